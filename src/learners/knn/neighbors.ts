import learnersBinary, { KdTreeLayout, VoteStateLayout } from '#wasm/learners';
import { allocateStruct } from '../../wasm/struct.ts';
import { alignToVector, type Block } from '../../wasm/workspace.ts';
import { type EncodedTargets, getColumnPointer, type Matrix, splitColumns } from '../matrix.ts';

export const MAX_NEIGHBORS = 256;
/** As in assembly/learners/knn/kd-tree.ts. */
const LEAF_ROWS = 32;
/** The size of the cache of accumulators (assembly/learners/knn/votes.ts). */
const ROWS_PER_CACHE_SLOT = 8;
const MAX_CACHE_SLOTS = 1024;

/** The rows that may not vote for a query: only itself, or those whose key is from its key to its key plus `span`. */
export type NeighborExclusion = 'self' | { readonly keys: Block<Int32Array>; readonly span: number };

/** Writes `outputs` for the listed `rows` of `queries`, which has the same columns as the inputs. */
export type NeighborVote = (queries: Matrix, rows: Block<Int32Array>, outputs: Matrix) => void;

/** `columns` points to pointers: to the dense columns, and then to the levels of the high-cardinality categories. */
function loadColumnTable(
  matrix: Matrix,
  columns: readonly number[],
): { columns: number; numericCount: number; categoryCount: number } {
  const { dense, categories } = splitColumns(matrix, columns);
  const pointers = [
    ...dense.map((column) => getColumnPointer(matrix, column)),
    ...categories.map(({ levels }) => levels),
  ];
  return {
    columns: matrix.workspace.int32(pointers).pointer,
    numericCount: dense.length,
    categoryCount: categories.length,
  };
}

/** Returns a pointer to a `KdTree` of the rows. Set `splitsByKey` if a query excludes many rows by key. */
export function createKdTree(
  inputs: Matrix,
  columns: readonly number[],
  keys: Block<Int32Array>,
  splitsByKey: boolean,
): number {
  const { workspace, rowCount } = inputs;
  const columnTable = loadColumnTable(inputs, columns);
  const pairCount = Math.ceil(columnTable.numericCount / 2);
  const leafCount = Math.ceil(rowCount / LEAF_ROWS);
  const paddedRowCount = leafCount * LEAF_ROWS;
  // Kernels process up to 16 words at once, and so access that many past the end.
  const allocateWords = (count: number): number => workspace.allocate(4 * (count + 16));
  const tree = allocateStruct(workspace, KdTreeLayout, {
    columns: columnTable.columns,
    numericCount: columnTable.numericCount,
    categoryCount: columnTable.categoryCount,
    rowCount,
    keys: keys.pointer,
    order: allocateWords(paddedRowCount),
    leaves: allocateWords(paddedRowCount * (2 + pairCount + columnTable.categoryCount)),
    boxes: allocateWords(8 * Math.ceil(leafCount / 4) * (1 + pairCount)),
    point: allocateWords(pairCount),
    boxDistances: allocateWords(leafCount),
    visited: allocateWords(leafCount),
    distances: allocateWords(paddedRowCount),
    neighbors: allocateWords(paddedRowCount),
    candidates: allocateWords(paddedRowCount),
  });
  workspace.load(learnersBinary).buildKdTree(tree, splitsByKey);
  return tree;
}

/** k-NN on some `columns` of `inputs`. With an `exclusion`, the queries must be the rows of `inputs`. */
export function createNeighborVote(
  inputs: Matrix,
  columns: readonly number[],
  { labels, matrix }: EncodedTargets,
  k: number,
  exclusion?: NeighborExclusion,
): NeighborVote {
  const { workspace } = inputs;
  const { voteNeighbors } = workspace.load(learnersBinary);
  const { keys, span } =
    typeof exclusion === 'object' ? exclusion : { keys: workspace.int32(inputs.rowCount), span: -1 };
  const tree = createKdTree(inputs, columns, keys, span > 0);
  const accumulatorBytes = alignToVector(16 + 16 * matrix.width + 4 * columns.length);
  const cacheSlotCount = Math.min(MAX_CACHE_SLOTS, Math.ceil(inputs.rowCount / ROWS_PER_CACHE_SLOT));
  const state = allocateStruct(workspace, VoteStateLayout, {
    labels: labels?.pointer ?? 0,
    targets: matrix.cells.pointer,
    targetBytes: 4 * matrix.stride,
    outputCount: matrix.width,
    k,
    leavesOneOut: Number(exclusion === 'self'),
    keySpan: span,
    accumulators: workspace.allocate((1 + cacheSlotCount) * accumulatorBytes),
    accumulatorBytes,
    cacheSlotCount,
  });

  return (queries, rows, outputs) =>
    workspace.runScoped(() => {
      const queryColumns = loadColumnTable(queries, columns).columns;
      voteNeighbors(state, tree, queryColumns, rows.pointer, rows.length, outputs.cells.pointer, 4 * outputs.stride);
    });
}
