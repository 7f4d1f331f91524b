import type { CenterProblem } from './center-problem.ts';

/** A cost within this relative difference of the best increments `hitCount`. */
const RELATIVE_TOLERANCE = 1e-4;
const MIN_HIT_COUNT = 20;
const HITS_PER_CENTER = 3;
/** Below this work (cost-model.ts), stopping early saves no noticeable time. */
const MIN_WORK = 1e8;

/** Detects that a search has reached its best cost repeatedly, with no significant improvement. */
export class ConvergenceMonitor {
  private readonly problem: CenterProblem;
  private readonly initialWork: number;
  private cost = Infinity;
  private hitCount = 0;

  constructor(problem: CenterProblem) {
    this.problem = problem;
    this.initialWork = problem.work;
  }

  recordCost(cost: number): void {
    if (cost < (1 - RELATIVE_TOLERANCE) * this.cost) [this.cost, this.hitCount] = [cost, 0];
    if (cost <= (1 + RELATIVE_TOLERANCE) * this.cost) this.hitCount++;
  }

  get hasConverged(): boolean {
    const { partition, work } = this.problem;
    return (
      this.hitCount >= Math.max(MIN_HIT_COUNT, HITS_PER_CENTER * partition.k) && work - this.initialWork >= MIN_WORK
    );
  }
}
