// Testing on a duplicate of a training row biases every score upward. Joins and oversampling create duplicates.
import { maximum } from '../core/arrays.ts';
import { createNote } from '../core/diagnostics.ts';
import { formatQuantity } from '../core/format.ts';
import { type Column, createRowIndices } from '../tables/table.ts';
import { appendDiagnostics, type Dataset } from './dataset.ts';

/** A smaller fraction of duplicate rows biases a score by less than its standard error. */
const MIN_DUPLICATE_RATE = 0.01;
/** Equal rows are coincidental if over this fraction of the distinct rows collide on half of the features. */
const MAX_COLLISION_RATE = 0.02;
const MIN_DISTINCT_COUNT = 20;

/** Gives equal rows the same id, from 0, by partition refinement. Stops early once duplicates are too few. */
function partitionRows(columns: readonly Column[], rowCount: number): { ids: Int32Array; distinctCount: number } {
  const ids = new Int32Array(rowCount);
  let distinctCount = 1;
  for (const { values } of columns) {
    if (distinctCount > (1 - MIN_DUPLICATE_RATE) * rowCount) break;
    // Rows equal to the first of their set retain its id, and most columns split no set.
    const firstRows = new Int32Array(distinctCount).fill(-1);
    const splits = new Map<number, Map<number, number>>();
    for (let row = 0; row < rowCount; row++) {
      const id = ids[row];
      if (firstRows[id] < 0) firstRows[id] = row;
      const [value, firstValue] = [values[row], values[firstRows[id]]];
      if (value === firstValue || Object.is(value, firstValue)) continue;
      const idByValue = splits.get(id) ?? new Map<number, number>();
      if (idByValue.size === 0) splits.set(id, idByValue);
      if (!idByValue.has(value)) idByValue.set(value, distinctCount++);
      ids[row] = idByValue.get(value) as number;
    }
  }
  return { ids, distinctCount };
}

/** The connected components of rows that have the same group or the same entry of `rowIds`, by union-find. */
function mergeGroups(groups: Int32Array, rowIds: Int32Array): Int32Array {
  const parents = createRowIndices(maximum(groups) + 1);
  const findRoot = (group: number): number => {
    let root = group;
    while (parents[root] !== root) {
      parents[root] = parents[parents[root]];
      root = parents[root];
    }
    return root;
  };
  const firstGroups = new Int32Array(rowIds.length).fill(-1);
  for (const [row, rowId] of rowIds.entries()) {
    if (firstGroups[rowId] < 0) firstGroups[rowId] = groups[row];
    else parents[findRoot(groups[row])] = findRoot(firstGroups[rowId]);
  }
  return groups.map(findRoot);
}

/** Makes each set of duplicate rows a group, unless `group` or `orderBy` named a column. */
export function groupDuplicateRows(dataset: Dataset): Dataset {
  const { features, targets, rowCount, groups, order } = dataset;
  if ((groups && dataset.inferredGroupColumn === undefined) || order) return dataset;
  const { ids, distinctCount } = partitionRows([...features, ...targets], rowCount);
  if (distinctCount > (1 - MIN_DUPLICATE_RATE) * rowCount || distinctCount < MIN_DISTINCT_COUNT) return dataset;
  // Where a few low-cardinality columns are equal by chance, far more rows are equal in half of them.
  const halves = [0, 1].map((parity) => features.filter((_, index) => index % 2 === parity));
  const distinguishesRows = (half: readonly Column[]): boolean =>
    half.length < features.length &&
    partitionRows(half, rowCount).distinctCount >= (1 - MAX_COLLISION_RATE) * distinctCount;
  if (!halves.some(distinguishesRows)) return dataset;
  const merged = groups ? mergeGroups(groups, ids) : ids;
  if (groups && (merged.every((group, row) => group === groups[row]) || new Set(merged).size < MIN_DISTINCT_COUNT))
    return dataset;
  const duplicateCount = rowCount - distinctCount;
  const text = `Found ${formatQuantity(duplicateCount, 'duplicate row')}. Duplicates stay in one fold, so that no test row is also a training row.`;
  return appendDiagnostics({ ...dataset, groups: merged }, [createNote('rows-grouped', text, { duplicateCount })]);
}
