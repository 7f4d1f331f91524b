// Fixed-target performance measures.
import { sumBy } from '../core/arrays.ts';
import type { TracePoint } from '../search/trace.ts';

/** The evaluation count at which a run first reached each of the descending `targets`. Unreached targets are omitted. */
export function hittingTimes(trace: readonly TracePoint[], targets: readonly number[], optimum = 0): number[] {
  const times: number[] = [];
  for (const { evaluations, cost } of trace) {
    while (times.length < targets.length && cost - optimum <= targets[times.length]) times.push(evaluations);
  }
  return times;
}

/** The result of one run for one target, or the sum over several runs. */
export interface Attempt {
  /** The evaluation count when the target was reached, or the total for an unsuccessful run. */
  readonly evaluations: number;
  readonly successes: number;
}

/** Total evaluations divided by successes: the expected cost of restarting until success. Infinity without a success. */
export function expectedRunningTime(attempts: readonly Attempt[]): number {
  const successes = sumBy(attempts, (attempt) => attempt.successes);
  return successes === 0 ? Infinity : sumBy(attempts, (attempt) => attempt.evaluations) / successes;
}

/** The ECDF of hitting times. `hits` counts them per ascending budget interval, out of `pairCount` (run, target) pairs. */
export function targetEcdf(hits: readonly number[], pairCount: number): number[] {
  let cumulativeCount = 0;
  return hits.map((count) => {
    cumulativeCount += count;
    return cumulativeCount / pairCount;
  });
}
