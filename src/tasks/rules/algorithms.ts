import { describeValue, InputError } from '../../core/errors.ts';
import { message, param } from '../../core/message.ts';
import type { Algorithm } from '../../search/algorithm.ts';
import type { OptionSchema } from '../../search/options.ts';
import { type AlgorithmInput, Registry } from '../../search/registry.ts';
import type { RuleSearch, RuleTask } from './algorithm.ts';
import { auto } from './auto.ts';
import { ea, emaAis, emaMga } from './ema.ts';

type RuleAlgorithm = Algorithm<OptionSchema, RuleTask, RuleSearch>;

/** Has no parent registry, because no adapter maps real vectors or bit masks to rule lists. */
export const ruleRegistry = new Registry<RuleAlgorithm>([auto, ea, emaMga, emaAis]);

/** As `ruleRegistry.find`, but throws if `input` is an optimiser or a generator function. */
export function findRuleAlgorithm(input: AlgorithmInput): RuleAlgorithm {
  const algorithm = ruleRegistry.find(input);
  const builtIn = ruleRegistry.list();
  if (builtIn.includes(algorithm)) return algorithm;
  const choices = builtIn.map(({ name }) => name);
  throw new InputError(
    'invalid-algorithm',
    message`${param('algorithm')} must be one of ${choices.join(', ')}; received the optimiser ${describeValue(algorithm.name)}. An optimiser or generator function searches vectors, not rule lists.`,
    { received: algorithm.name, choices },
  );
}
