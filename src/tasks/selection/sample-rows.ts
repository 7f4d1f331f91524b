import { type Dataset, takeRows } from '../../preprocessing/dataset.ts';
import { createRowIndices } from '../../tables/table.ts';
import { Random } from '../../wasm/random.ts';
import type { Workspace } from '../../wasm/workspace.ts';
import { countClasses } from './scoring.ts';

/** A wide table's sample has fewer rows, down to MIN_ROWS. */
const MAX_CELLS = 1e7;
const MIN_ROWS = 1000;

/** Equal quotas, with the unused quota of small classes redistributed to larger ones. */
function computeEqualQuotas(counts: readonly number[], total: number): number[] {
  const quotas = [...counts];
  let remaining = total;
  for (const [rank, label] of [...counts.keys()].sort((a, b) => counts[a] - counts[b]).entries()) {
    quotas[label] = Math.min(counts[label], Math.ceil(remaining / (counts.length - rank)));
    remaining -= quotas[label];
  }
  return quotas;
}

export interface SamplingOptions {
  readonly maxRows: number;
  /** Take the same number from each class where possible, instead of the same fraction. */
  readonly balanced?: boolean;
  /** A limit on rows times features, if lower than MAX_CELLS. */
  readonly maxCells?: number;
  readonly seed: string;
  /** Default: all. */
  readonly rows?: Int32Array;
}

/** A shuffled sample of about `maxRows` rows at most, which includes every class. */
export function sampleRows(
  workspace: Workspace,
  dataset: Dataset,
  { maxRows, maxCells = Infinity, balanced, seed, rows: sourceRows }: SamplingOptions,
): Dataset {
  const rows = workspace.runScoped(() =>
    new Random(workspace, `sample:${seed}`).shuffle(sourceRows?.slice() ?? createRowIndices(dataset.rowCount)),
  );
  const sampleSize = Math.min(
    maxRows,
    Math.max(MIN_ROWS, Math.floor(Math.min(MAX_CELLS, maxCells) / dataset.features.length)),
  );
  if (rows.length <= sampleSize || dataset.task !== 'classification')
    return takeRows(dataset, rows.subarray(0, sampleSize));
  const counts = countClasses(takeRows({ ...dataset, features: [] }, rows));
  const quotas = balanced
    ? computeEqualQuotas(counts, sampleSize)
    : counts.map((count) => Math.ceil((count * sampleSize) / rows.length));
  const labels = dataset.targets[0].values;
  const sampled = rows.filter((row) => quotas[labels[row]]-- > 0);
  // Frequent classes fill their quotas first, so the rows are shuffled again.
  return takeRows(
    dataset,
    workspace.runScoped(() => new Random(workspace, `mix:${seed}`).shuffle(sampled)),
  );
}
