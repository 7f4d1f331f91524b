import { InputError } from '../../core/errors.ts';
import { formatCount } from '../../core/format.ts';
import { message, param } from '../../core/message.ts';
import type { Context, Steps } from '../../search/contract.ts';
import type { SelectionAlgorithm } from './algorithm.ts';
import type { SubsetProblem } from './subset-problem.ts';

const MAX_SUBSETS = 2 ** 17;

/** The number of subsets of `count` features with at most `maxSize` members, including the empty subset. */
function countSubsets(count: number, maxSize: number): number {
  let [total, binomial] = [1, 1];
  for (let size = 1; size <= Math.min(count, maxSize); size++) {
    binomial = (binomial * (count - size + 1)) / size;
    total += binomial;
  }
  return Math.round(total);
}

function* generateCombinations(items: readonly number[], size: number, from = 0): Generator<number[]> {
  if (size === 0) yield [];
  else {
    for (let first = from; first <= items.length - size; first++) {
      for (const rest of generateCombinations(items, size - 1, first + 1)) yield [items[first], ...rest];
    }
  }
}

/** Every subset, the smallest first. A generation is one size. */
function* searchExhaustively(context: Context, problem: SubsetProblem): Steps {
  const { requiredFeatures, ranking, maxFeatures } = problem.constraints;
  for (
    let size = requiredFeatures.length > 0 ? 0 : 1;
    size <= Math.min(ranking.length, maxFeatures - requiredFeatures.length);
    size++
  ) {
    for (const subset of generateCombinations(ranking, size)) yield* problem.requestScore(subset);
    context.endGeneration();
  }
}

export const exhaustiveSelection: SelectionAlgorithm = {
  name: 'exhaustive',
  description: 'Tries every subset, the smallest first',
  citation: 'Exhaustive enumeration',
  options: {},
  checkSize(featureCount, maxFeatures) {
    if (countSubsets(featureCount, maxFeatures) <= MAX_SUBSETS) return;
    throw new InputError(
      'limit-exceeded',
      message`exhaustive tries at most ${formatCount(MAX_SUBSETS)} subsets, and ${formatCount(featureCount)} columns have more. Decrease ${param('maxFeatures')}, or set ${param('evaluations')}.`,
      { featureCount, maxFeatures, maxSubsets: MAX_SUBSETS },
    );
  },
  bind({ problem }) {
    const { requiredFeatures, ranking, maxFeatures } = problem.constraints;
    return {
      search: (context) => searchExhaustively(context, problem),
      defaultLimits: {},
      expectedEvaluations: countSubsets(ranking.length, maxFeatures - requiredFeatures.length),
    };
  },
};
