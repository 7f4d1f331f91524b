import searchBinary, { type Kernels } from '#wasm/search';
import type { Block, Workspace } from '../wasm/workspace.ts';

export type SearchKernels = Kernels;

const SCORE_BYTES = 16;

/**
 * Candidates in WASM memory: `size` rows of `rowBytes`, and a (cost, violation) pair of f64 for each.
 * The space defines a row's encoding, so this class holds real vectors, bit masks and rule sets.
 */
export class Population {
  readonly workspace: Workspace;
  private readonly kernels: SearchKernels;
  readonly size: number;
  readonly rowBytes: number;
  /** Pointer to the first row. */
  readonly rows: number;
  /** Pointer to the first score. */
  readonly scores: number;

  private constructor(
    workspace: Workspace,
    kernels: SearchKernels,
    size: number,
    rowBytes: number,
    rows: number,
    scores: number,
  ) {
    this.workspace = workspace;
    this.kernels = kernels;
    this.size = size;
    this.rowBytes = rowBytes;
    this.rows = rows;
    this.scores = scores;
  }

  static allocate(workspace: Workspace, size: number, rowBytes: number): Population {
    const rows = workspace.allocate(size * rowBytes);
    const scores = workspace.allocate(size * SCORE_BYTES);
    return new Population(workspace, workspace.load(searchBinary), size, rowBytes, rows, scores);
  }

  /** A view of some members, sharing their memory. */
  slice(start: number, count: number = this.size - start): Population {
    if (start === 0 && count === this.size) return this;
    return new Population(
      this.workspace,
      this.kernels,
      count,
      this.rowBytes,
      this.getRowAddress(start),
      this.getScoreAddress(start),
    );
  }

  /** Pointer to a member's row. */
  getRowAddress(index: number): number {
    return this.rows + index * this.rowBytes;
  }

  /** Pointer to a member's score. */
  getScoreAddress(index: number): number {
    return this.scores + index * SCORE_BYTES;
  }

  cost(index: number): number {
    return this.workspace.doubles[(this.scores >>> 3) + 2 * index];
  }

  /** The total constraint violation: 0 for a feasible member. */
  violation(index: number): number {
    return this.workspace.doubles[(this.scores >>> 3) + 2 * index + 1];
  }

  /** Whether the evaluation failed. The runner gives such a member the worst possible score. */
  isFailed(index: number): boolean {
    return this.cost(index) === Infinity && this.violation(index) === Infinity;
  }

  setScore(index: number, cost: number, violation = 0): void {
    const costIndex = (this.scores >>> 3) + 2 * index;
    this.workspace.doubles[costIndex] = cost;
    this.workspace.doubles[costIndex + 1] = violation;
  }

  /** Whether this population's member is strictly better than the other's. */
  isBetterThan(index: number, other: Population, otherIndex: number): boolean {
    return this.kernels.isBetterScore(this.getScoreAddress(index), other.getScoreAddress(otherIndex)) === 1;
  }

  findBestIndex(): number {
    return this.kernels.findBestIndex(this.scores, this.size);
  }

  findWorstIndex(): number {
    return this.kernels.findWorstIndex(this.scores, this.size);
  }

  /** Whether all scores are equal, so that there is no selection pressure. */
  hasConverged(): boolean {
    return this.kernels.areScoresEqual(this.scores, this.size) === 1;
  }

  /** Writes the indices from best to worst. Uses the scratch space. */
  rank(order: Block<Int32Array>): void {
    this.kernels.rankScores(this.scores, this.size, order.pointer, this.workspace.getScratch(4 * this.size));
  }

  /** Writes each member's normalised cost, from 0 (best) to 1 (worst): finite, and ordered as by `isBetterThan`. */
  computeNormalizedCosts(output: Block<Float64Array>): void {
    this.kernels.computeNormalizedCosts(this.scores, this.size, output.pointer);
  }

  copyMember(index: number, source: Population, sourceIndex: number): void {
    const { rowBytes } = this;
    this.kernels.copyMember(
      this.getRowAddress(index),
      this.getScoreAddress(index),
      source.getRowAddress(sourceIndex),
      source.getScoreAddress(sourceIndex),
      rowBytes,
    );
  }

  /** Overwrites the first members with all of the source's. */
  copyFrom(source: Population): void {
    this.workspace.bytes.copyWithin(this.rows, source.rows, source.getRowAddress(source.size));
    this.copyScores(source);
  }

  copyScores(source: Population): void {
    this.workspace.bytes.copyWithin(this.scores, source.scores, source.getScoreAddress(source.size));
  }

  /** Member i becomes the source's member indices[i]. The two populations must not overlap. */
  gather(source: Population, indices: Block<Int32Array>): void {
    this.kernels.gatherMembers(
      this.rows,
      this.scores,
      source.rows,
      source.scores,
      indices.pointer,
      this.size,
      this.rowBytes,
    );
  }

  /** The first member becomes the best of `members`, if that is better. */
  keepBestOf(members: Population): void {
    const best = members.size === 1 ? 0 : members.findBestIndex();
    if (members.isBetterThan(best, this, 0)) this.copyMember(0, members, best);
  }

  /** Trial i replaces member i if it is better. Returns the number of replacements. */
  keepImproved(trials: Population): number {
    return this.kernels.keepImproved(this.rows, this.scores, trials.rows, trials.scores, this.size, this.rowBytes);
  }
}
