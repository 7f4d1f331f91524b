import { TreeLayout } from '#wasm/kmeans';
import { allocateStruct } from '../../wasm/struct.ts';
import type { Points } from './points.ts';

const MAX_TREE_COLUMNS = 3;
/** An 80-byte node and its parent for every eight rows. */
const NODE_BYTES_PER_ROW = 20;

/** A 32-byte candidate for each of 64 levels: 30 split on a key bit, and the rest at the middle. */
export const STACK_BYTES_PER_CENTER = 32 * 64;

/** With small clusters nearly every node spans a cluster boundary, and more so with each column. */
export function shouldUseTree({ rowCount, columnCount }: Points, k: number): boolean {
  return columnCount <= MAX_TREE_COLUMNS && rowCount / k >= 2 * 4 ** columnCount;
}

/** Returns the address of a k-d tree of the rows (assembly/tasks/clustering/tree.ts), to serve one partition. */
export function buildTree({ workspace, kernels, pointer, rowCount, columnCount }: Points): number {
  // Rows are read four at a time.
  const paddedRowCount = rowCount + 3;
  const tree = allocateStruct(workspace, TreeLayout, {
    root: workspace.allocate(NODE_BYTES_PER_ROW * paddedRowCount),
    order: workspace.allocate(4 * rowCount),
    labels: workspace.allocate(4 * paddedRowCount),
    xs: workspace.allocate(8 * paddedRowCount),
    ys: workspace.allocate(8 * paddedRowCount),
    zs: columnCount > 2 ? workspace.allocate(8 * paddedRowCount) : 0,
  });
  kernels.buildTree(pointer, tree, workspace.getScratch(8 * rowCount));
  return tree;
}
