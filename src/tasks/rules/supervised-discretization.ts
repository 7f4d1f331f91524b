// Supervised bin boundaries: the splits of a shallow decision tree on one column.

import type { SortedColumn } from '../../preprocessing/binning-sort.ts';
import type { Examples } from './examples.ts';

const MAX_DEPTH = 3;

/** The dense rank and the label of each non-missing row, in ascending order of rank. */
interface SortedRows {
  readonly ranks: Int32Array;
  readonly labels: Uint16Array;
}

/** The index of the first row above the split with minimum Gini impurity, or `end` if no split reduces it. */
function findBestSplit({ ranks, labels }: SortedRows, start: number, end: number, classCount: number): number {
  const below = new Int32Array(classCount);
  const above = new Int32Array(classCount);
  let belowSquares = 0;
  let aboveSquares = 0;
  for (let index = start; index < end; index++) aboveSquares += 2 * above[labels[index]]++ + 1;
  let maxPurity = aboveSquares / (end - start);
  let bestIndex = end;
  for (let index = start + 1; index < end; index++) {
    belowSquares += 2 * below[labels[index - 1]]++ + 1;
    aboveSquares -= 2 * above[labels[index - 1]]-- - 1;
    const purity = belowSquares / (index - start) + aboveSquares / (end - index);
    if (purity > maxPurity && ranks[index] > ranks[index - 1]) {
      maxPurity = purity;
      bestIndex = index;
    }
  }
  return bestIndex;
}

/** Up to 7 ranks that should start a bin, in ascending order. */
export function findClassBoundaries({ rows, ranks }: SortedColumn, { labels, weights }: Examples): number[] {
  const sorted = { ranks, labels: new Uint16Array(rows.length) };
  for (let index = 0; index < rows.length; index++) sorted.labels[index] = labels[rows[index]];
  const splitRange = (start: number, end: number, depth: number): number[] => {
    const index = depth > 0 ? findBestSplit(sorted, start, end, weights.length) : end;
    return index === end
      ? []
      : [...splitRange(start, index, depth - 1), sorted.ranks[index], ...splitRange(index, end, depth - 1)];
  };
  return splitRange(0, sorted.ranks.length, MAX_DEPTH);
}
