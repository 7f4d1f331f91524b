import { sum } from '../../core/arrays.ts';
import { newPopulation } from '../../search/contract.ts';
import type { Population } from '../../search/population.ts';
import type { RealSpace } from '../../search/spaces/real.ts';
import type { Random } from '../../wasm/random.ts';
import type { Block } from '../../wasm/workspace.ts';
import { allocateBounds, loadOptimizerKernels } from '../kernel-state.ts';

const ARCHIVE_CAPACITY = 10;
/** Points with a smaller normalized distance are treated as the same optimum. */
const NICHE_RADIUS = 0.01;

/** The best distinct results of completed stages, which approximate the best known local optima. */
export class EliteArchive {
  private readonly space: RealSpace;
  /** Best first. */
  members: Population;
  private readonly storage: Population;
  private readonly bounds: number;
  private readonly weights: Block<Float64Array>;

  constructor(space: RealSpace) {
    this.space = space;
    this.storage = newPopulation(space, ARCHIVE_CAPACITY);
    this.members = this.storage.slice(0, 0);
    this.bounds = allocateBounds(space);
    this.weights = space.workspace.float64(ARCHIVE_CAPACITY);
  }

  /** The Euclidean distance between two rows, with each coordinate divided by its range. */
  computeDistance(a: number, b: number): number {
    return loadOptimizerKernels(this.space).computeNormalizedDistance(this.bounds, a, b);
  }

  /** Discards `result` if a better member is within NICHE_RADIUS, and replaces a worse member that is. */
  insertResult(result: Population): void {
    const { members, storage } = this;
    const isSameNiche = (index: number): boolean =>
      this.computeDistance(members.getRowAddress(index), result.rows) < NICHE_RADIUS;
    let rank = 0;
    for (; rank < members.size && !result.isBetterThan(0, members, rank); rank++) if (isSameNiche(rank)) return;
    if (rank === ARCHIVE_CAPACITY) return;
    let evictedIndex = rank;
    while (evictedIndex < Math.min(members.size, ARCHIVE_CAPACITY - 1) && !isSameNiche(evictedIndex)) evictedIndex++;
    this.members = storage.slice(0, Math.max(members.size, evictedIndex + 1));
    for (let index = evictedIndex; index > rank; index--) storage.copyMember(index, storage, index - 1);
    storage.copyMember(rank, result, 0);
  }

  /**
   * Writes a randomly weighted mean of the best members, which approximates the center of a globally convex function.
   */
  writeWeightedMean(mean: Population, random: Random): void {
    const { members, weights, space } = this;
    const count = Math.min(members.size, ARCHIVE_CAPACITY - random.drawIndex(ARCHIVE_CAPACITY / 2));
    const rawWeights = Array.from(
      { length: count },
      (_, index) => (2 * ARCHIVE_CAPACITY - index) * (0.5 + random.uniform()),
    );
    const total = sum(rawWeights);
    weights.values.set(rawWeights.map((weight) => weight / total));
    loadOptimizerKernels(space).sumWeightedRows(mean.rows, weights.pointer, members.rows, count, space.rowBytes);
  }
}
