import type { Context, Steps } from '../../search/contract.ts';
import type { SelectionAlgorithm } from './algorithm.ts';
import type { ScoredSubset, SubsetProblem } from './subset-problem.ts';

/** An estimate, for the progress bar. */
const TYPICAL_SUBSET_SIZE = 8;

interface ForwardOptions {
  readonly candidates?: readonly number[];
  readonly maxFeatures?: number;
  /** Whether to stop evaluating a candidate that is significantly worse than the best. */
  readonly enablePruning?: boolean;
}

/** Repeatedly adds the feature that lowers the cost most, until none lowers it. */
export function* selectForward(
  context: Context,
  problem: SubsetProblem,
  options: ForwardOptions = {},
): Steps<ScoredSubset> {
  const { requiredFeatures, ranking } = problem.constraints;
  const { candidates = ranking, maxFeatures = problem.constraints.maxFeatures, enablePruning } = options;
  let current: ScoredSubset | undefined =
    requiredFeatures.length > 0 ? yield* problem.requestScore(requiredFeatures) : undefined;
  while ((current?.subset.length ?? 0) < maxFeatures) {
    const base = current?.subset ?? [];
    let best = current;
    for (const feature of candidates.filter((each) => !base.includes(each))) {
      const scored = yield* problem.requestScore([...base, feature], enablePruning ? best : undefined);
      if (!best || scored.cost < best.cost) best = scored;
    }
    context.endGeneration();
    if (best === current) break;
    current = best;
  }
  return current as ScoredSubset;
}

export const forwardSelection: SelectionAlgorithm = {
  name: 'forward',
  description: 'Adds the best column at each step, until none lowers the cost',
  citation: 'Sequential forward selection',
  options: {},
  bind: ({ problem }) => ({
    *search(context) {
      yield* selectForward(context, problem);
    },
    defaultLimits: {},
    expectedEvaluations:
      1 + problem.constraints.ranking.length * Math.min(problem.constraints.maxFeatures, TYPICAL_SUBSET_SIZE),
  }),
};
