import { isTied } from './roundoff.ts';
import type { Sample } from './summary.ts';

export interface Ranking {
  /** Rank 1 is the minimum. Values that differ only by roundoff get their midrank. */
  readonly ranks: number[];
  /** The sum of t³ - t over groups of t tied values, for the variance correction of rank tests. */
  readonly tieTerm: number;
}

/** [7, 3, 7] has the ranks [2.5, 1, 2.5]. `magnitudes` has one entry for each value, as `isTied` defines it. */
export function computeRanks(values: Sample, magnitudes?: Sample): Ranking {
  // Infinity - Infinity is NaN, which sort treats as equal.
  const order = Array.from(values, (_, index) => index).sort((a, b) => values[a] - values[b]);
  const ranks = new Array<number>(order.length);
  const areIndexesTied = (a: number, b: number): boolean =>
    isTied(values[a], values[b], magnitudes && Math.max(magnitudes[a], magnitudes[b]));
  let tieTerm = 0;
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && areIndexesTied(order[start], order[end])) end++;
    for (let position = start; position < end; position++) ranks[order[position]] = (start + 1 + end) / 2;
    tieTerm += (end - start) ** 3 - (end - start);
  }
  return { ranks, tieTerm };
}
