import { createUnknownNameError, InputError } from '../core/errors.ts';
import { defineSetting, withDefault } from '../core/settings.ts';
import { checkOptimizer, type Optimizer } from './algorithm.ts';
import { type AskTellSearch, adaptAskTellSearch } from './ask-tell.ts';
import type { OptionOverrides } from './options.ts';

/** A registered name, an optimiser, or an ask-and-tell generator function. */
export type AlgorithmInput = string | Optimizer | AskTellSearch;

/** `Registry.find` and `resolveOptions` check these. */
export const ALGORITHM_SETTINGS = {
  /** A registered name, an optimiser, or an ask-and-tell generator function. Default: auto. */
  algorithm: withDefault(defineSetting<AlgorithmInput>(), 'auto'),
  /** The algorithm's options. */
  options: defineSetting<OptionOverrides>(),
};

/** Algorithms by name. A task's registry extends that of the optimisers, and its built-in names take precedence. */
export class Registry<Entry extends Optimizer = Optimizer> {
  private readonly builtIn: readonly Entry[];
  private readonly parent: Registry | undefined;
  private readonly registered: Optimizer[] = [];

  constructor(builtIn: readonly Entry[], parent?: Registry) {
    this.builtIn = builtIn;
    this.parent = parent;
  }

  /** The members that `Entry` adds to an optimiser are optional, so every optimiser is an entry. */
  list(): Entry[] {
    const inherited = this.parent?.list().filter(({ name }) => !this.builtIn.some((entry) => entry.name === name));
    return [...this.builtIn, ...this.registered, ...(inherited ?? [])] as Entry[];
  }

  find(input: AlgorithmInput): Entry {
    if (typeof input === 'function') return adaptAskTellSearch(input) as Entry;
    if (typeof input !== 'string') return checkOptimizer(input) as Entry;
    const algorithms = this.list();
    const algorithm = algorithms.find(({ name }) => name === input);
    if (algorithm) return algorithm;
    throw createUnknownNameError(
      'algorithm',
      input,
      algorithms.map(({ name }) => name),
    );
  }

  register(optimizer: Optimizer): void {
    const { name } = checkOptimizer(optimizer);
    if (this.list().some((entry) => entry.name === name)) {
      throw new InputError(
        'invalid-algorithm',
        `An optimiser named "${name}" is already registered. Choose another name.`,
        { name },
      );
    }
    this.registered.push(optimizer);
  }

  /** Whether only this thread can run the algorithm, because it is user-defined and functions can't be cloned. */
  isThreadLocal(input: AlgorithmInput): boolean {
    if (typeof input !== 'string' || this.registered.some(({ name }) => name === input)) return true;
    return this.parent?.isThreadLocal(input) ?? false;
  }
}
