// Feature selection as a problem on bit masks: a bit for each feature that the search is free to choose.

import { type Context, newPopulation, type Steps } from '../../search/contract.ts';
import type { Population } from '../../search/population.ts';
import type { Exchange, Problem } from '../../search/problem.ts';
import { requestTrials } from '../../search/request.ts';
import { type BitSpace, createBitSpace } from '../../search/spaces/bits.ts';
import type { Workspace } from '../../wasm/workspace.ts';
import type { SubsetEvaluator, SubsetScore } from './subset-evaluator.ts';
import { type Subset, sortAscending } from './subsets.ts';

export interface SubsetConstraints {
  /** In every subset. */
  readonly requiredFeatures: Subset;
  /** The other features, from the most relevant to the least. */
  readonly ranking: readonly number[];
  /** The maximum subset size, including `requiredFeatures`. */
  readonly maxFeatures: number;
}

export interface ScoredSubset extends SubsetScore {
  readonly subset: Subset;
}

/** Adds the required features, drops the least relevant beyond `maxFeatures`, and gives an empty subset the most relevant. */
export function applyConstraints(
  features: readonly number[],
  { requiredFeatures, ranking, maxFeatures }: SubsetConstraints,
): Subset {
  let optionalFeatures = features.filter((feature) => !requiredFeatures.includes(feature));
  if (optionalFeatures.length + requiredFeatures.length > maxFeatures) {
    const featureSet = new Set(optionalFeatures);
    optionalFeatures = ranking
      .filter((feature) => featureSet.has(feature))
      .slice(0, maxFeatures - requiredFeatures.length);
  }
  return optionalFeatures.length + requiredFeatures.length === 0
    ? [ranking[0]]
    : sortAscending([...requiredFeatures, ...optionalFeatures]);
}

/** The initial limit on optional features, for a search with `limitInitialSize`. */
export const INITIAL_SIZE_LIMIT = 12;

export class SubsetProblem implements Problem<BitSpace, SubsetScore, ScoredSubset> {
  private readonly evaluator: SubsetEvaluator;
  readonly constraints: SubsetConstraints;
  readonly space: BitSpace;
  /** The lowest-cost subset of each size. */
  readonly bestBySize = new Map<number, ScoredSubset>();

  private readonly optionalFeatures: readonly number[];
  private readonly bitByFeature: ReadonlyMap<number, number>;
  /** Keyed by the mask's bytes. */
  private readonly costCache = new Map<string, number>();
  private readonly singleton: Population;
  private minCost = Infinity;
  private sizeLimit: number;
  private truncationCount = 0;

  /** With `limitInitialSize`, a subset may have INITIAL_SIZE_LIMIT features, or 1.5 times the best subset's. */
  constructor(
    workspace: Workspace,
    evaluator: SubsetEvaluator,
    constraints: SubsetConstraints,
    limitInitialSize = false,
  ) {
    this.evaluator = evaluator;
    this.constraints = constraints;
    this.sizeLimit = limitInitialSize ? constraints.requiredFeatures.length + INITIAL_SIZE_LIMIT : Infinity;
    this.optionalFeatures = sortAscending(constraints.ranking);
    this.bitByFeature = new Map(this.optionalFeatures.map((feature, bit) => [feature, bit]));
    this.space = createBitSpace(workspace, Math.max(1, this.optionalFeatures.length));
    this.singleton = newPopulation(this.space, 1);
  }

  decodeSubset(batch: Population, index: number): Subset {
    const bits = this.space.getOnes(batch, index).filter((bit) => bit < this.optionalFeatures.length);
    return applyConstraints(
      bits.map((bit) => this.optionalFeatures[bit]),
      this.constraints,
    );
  }

  /** Evaluates one member per call, so that the runner can stop between any two. */
  evaluate(
    batch: Population,
    { parameters: incumbent, details }: Exchange<SubsetScore, ScoredSubset> = {},
  ): number | Promise<number> {
    const subset = this.truncateToSizeLimit(this.decodeSubset(batch, 0));
    this.encodeSubset(batch, subset);
    const key = String.fromCharCode(...new Uint16Array(batch.workspace.buffer, batch.rows, batch.rowBytes / 2));
    const recordScore = (score: SubsetScore): number => {
      const scored = { ...score, subset };
      details?.push(scored);
      batch.setScore(0, score.cost);
      if (score.isPruned) return 1;
      this.costCache.set(key, score.cost);
      if (score.cost < this.minCost) {
        this.minCost = score.cost;
        this.sizeLimit = Math.max(this.sizeLimit, Math.ceil(1.5 * subset.length));
      }
      if (!(score.cost >= (this.bestBySize.get(subset.length)?.cost ?? Infinity)))
        this.bestBySize.set(subset.length, scored);
      return 1;
    };
    const cachedCost = this.costCache.get(key);
    if (cachedCost !== undefined) {
      const best = this.bestBySize.get(subset.length);
      return recordScore({
        cost: cachedCost,
        rowCosts: String(best?.subset) === String(subset) ? best?.rowCosts : undefined,
      });
    }
    const score = this.evaluator.evaluateSubset(subset, incumbent);
    return score instanceof Promise ? score.then(recordScore) : recordScore(score);
  }

  /** Requests one evaluation from the runner. The subset may be pruned if it is worse than `incumbent`. */
  *requestScore(subset: Subset, incumbent?: SubsetScore): Steps<ScoredSubset> {
    this.encodeSubset(this.singleton, subset);
    const [trial] = yield* requestTrials<ScoredSubset, SubsetScore>(this.singleton, incumbent);
    return trial;
  }

  /** Makes this subset the run's result, even if the run has seen a lower cost. */
  recommend(context: Context, { subset, cost }: ScoredSubset): void {
    this.encodeSubset(this.singleton, subset);
    this.singleton.setScore(0, cost);
    context.recommend(this.singleton);
  }

  /** Cycles through the allowed sizes, or masks that always exceed the limit would be truncated to one size. */
  private truncateToSizeLimit(subset: Subset): Subset {
    if (subset.length <= this.sizeLimit) return subset;
    const maxFeatures =
      this.sizeLimit - (this.truncationCount++ % (this.sizeLimit - this.constraints.requiredFeatures.length));
    return applyConstraints(subset, { ...this.constraints, maxFeatures });
  }

  private encodeSubset(batch: Population, subset: Subset): void {
    this.space.setOnes(
      batch,
      0,
      subset.flatMap((feature) => this.bitByFeature.get(feature) ?? []),
    );
  }
}
