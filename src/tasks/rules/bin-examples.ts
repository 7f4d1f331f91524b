// Class-aware binning of the features.
import { type BinnedColumn, binColumn } from '../../preprocessing/binning.ts';
import type { SortedColumn } from '../../preprocessing/binning-sort.ts';
import type { Workspace } from '../../wasm/workspace.ts';
import { countClasses, type Examples } from './examples.ts';
import { findClassBoundaries } from './supervised-discretization.ts';

/** The bin count is reduced to keep the bit sets of all tests within this size. */
const MAX_TOTAL_SET_BYTES = 128e6;
const MIN_BINS = 8;
/** Up to this row count a bin holds few rows, so supervised boundaries are not added. */
const MAX_UNSUPERVISED_ROWS = 1000;

/** Half of the weight is uniform over rows and half over classes, so bins are narrow wherever a rare class lies. */
function computeRowWeights(examples: Examples): Float64Array {
  const { labels } = examples;
  const counts = countClasses(examples);
  const classCount = counts.filter((count) => count > 0).length;
  const weightByClass = counts.map((count) => 0.5 / labels.length + 0.5 / (classCount * count));
  const rowWeights = new Float64Array(labels.length);
  for (let row = 0; row < labels.length; row++) rowWeights[row] = weightByClass[labels[row]];
  return rowWeights;
}

/** `maxBins` is at most 80. `totalRowCount` includes any synthetic rows. */
export function binExamples(
  workspace: Workspace,
  examples: Examples,
  maxBins: number,
  totalRowCount: number = examples.labels.length,
): BinnedColumn[] {
  const { labels, features } = examples;
  // Each bin takes two bits per row: one for its test and one for the negation.
  const binLimit = Math.floor((4 * MAX_TOTAL_SET_BYTES) / (totalRowCount * features.length));
  const options = {
    quantileCount: Math.max(MIN_BINS, Math.min(maxBins, binLimit)),
    rowWeights: computeRowWeights(examples),
    // If a bin spans a sharp class boundary, the search adds extra rules to correct its errors.
    findBoundaries: (sorted: SortedColumn): number[] =>
      labels.length > MAX_UNSUPERVISED_ROWS ? findClassBoundaries(sorted, examples) : [],
  };
  return features.map((column) => binColumn(workspace, column, options));
}
