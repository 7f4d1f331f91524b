// A k-d tree of rows with up to three columns, built by sorting them in Morton order.
import { ArrayView, asArrayView } from './arrays';
import { Points } from './points';

/** src/tasks/clustering/tree.ts sizes the nodes from these. */
const MIN_LEAF_SIZE = 8;
const NODE_BYTES: usize = 80;
const MAX_LEAF_SIZE = 64;
const DIGIT_BITS = 10;
const KEY_BITS = 3 * DIGIT_BITS;
const COUNTS = memory.data(4 << DIGIT_BITS, 16);

/** A range of sorted rows and their bounding box. Its left child follows it in memory. */
@unmanaged
export class Node {
  lowXY: v128;
  highXY: v128;
  lowZ: f64;
  highZ: f64;
  start: i32;
  end: i32;
  /** The address of the right child, or 0 in a leaf. */
  right: usize;
  /** The label of all its rows, or -1. */
  commonLabel: i32;

  @inline
  getLeftChild(): Node {
    return changetype<Node>(changetype<usize>(this) + NODE_BYTES);
  }
}

/** `buildTree` writes the arrays, which are in Morton order. Assignment updates `labels` and `Node.commonLabel`. */
@unmanaged
export class Tree {
  /** Node[], zeroed, in preorder. */
  root: Node;
  /** i32[rowCount]: row indices. */
  order: ArrayView<i32>;
  /** i32[rowCount + 3] */
  labels: ArrayView<i32>;
  /** f64[rowCount + 3] each. `ys` is zeros for one column, and `zs` is null for fewer than three. */
  xs: ArrayView<f64>;
  ys: ArrayView<f64>;
  zs: ArrayView<f64>;
}

/** Sets `keys[row]` to `(mortonCode << 32) | row`. */
function writeMortonKeys(points: Points, keys: ArrayView<u64>): void {
  const columnCount = points.columnCount;
  const dilated = asArrayView<u32>(COUNTS);
  dilated[0] = 0;
  for (let byte = 1, bit = 0; bit < 8; bit++) {
    for (; byte < 2 << bit; byte++) dilated[byte] = dilated[byte - (1 << bit)] | (1 << (bit * columnCount));
  }
  const droppedBits = max(0, 16 - KEY_BITS / columnCount);
  for (let row = 0; row < points.rowCount; row++) {
    let key: u32 = 0;
    for (let column = 0; column < columnCount; column++) {
      const value = (i32(asArrayView<i16>(points.getQuantizedRowAddress(row))[column]) + 0x8000) >> droppedBits;
      key = (key << 1) | dilated[value & 255] | (dilated[value >> 8] << (8 * columnCount));
    }
    keys[row] = (u64(key) << 32) | u64(row);
  }
}

function sortByDigit(source: ArrayView<u64>, target: ArrayView<u64>, rowCount: i32, digit: i32): void {
  const counts = asArrayView<i32>(COUNTS);
  const shift = u64(32 + DIGIT_BITS * digit);
  const mask = (1 << DIGIT_BITS) - 1;
  memory.fill(COUNTS, 0, 4 << DIGIT_BITS);
  for (let index = 0; index < rowCount; index++) counts[i32(source[index] >> shift) & mask] += 1;
  for (let value = 0, total = 0; value <= mask; value++) {
    const size = counts[value];
    counts[value] = total;
    total += size;
  }
  for (let index = 0; index < rowCount; index++) {
    const value = i32(source[index] >> shift) & mask;
    const position = counts[value];
    target[position] = source[index];
    counts[value] = position + 1;
  }
}

/** Splits at the highest differing key bit that leaves MIN_LEAF_SIZE rows on both sides, or else at the middle. */
function findSplit(keys: ArrayView<u64>, start: i32, end: i32): i32 {
  let low = start + MIN_LEAF_SIZE - 1;
  let high = end - MIN_LEAF_SIZE;
  const bit = 63 - clz(keys[low] ^ keys[high]);
  if (bit < 32) return (start + end) >> 1;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((keys[middle] >> bit) & 1) high = middle;
    else low = middle;
  }
  return high;
}

/**
 * Copies the rows of `node` into `tree`, and sets its bounding box.
 * @param points IN
 * @param tree OUT
 * @param keys IN u64[rowCount], sorted
 * @param node INOUT
 */
export function fillLeaf(points: Points, tree: Tree, keys: ArrayView<u64>, node: Node): void {
  const columnCount = points.columnCount;
  let lowXY = f64x2.splat(Infinity);
  let highXY = f64x2.splat(-Infinity);
  let lowZ = lowXY;
  let highZ = highXY;
  for (let index = node.start; index < node.end; index++) {
    const row = i32(keys[index]);
    const xy = columnCount > 1 ? v128.load(points.getRowAddress(row)) : v128.load64_zero(points.getRowAddress(row));
    const z = columnCount > 2 ? v128.load64_zero(points.getRowAddress(row), 16) : f64x2.splat(0);
    tree.order[index] = row;
    tree.xs[index] = f64x2.extract_lane(xy, 0);
    tree.ys[index] = f64x2.extract_lane(xy, 1);
    if (columnCount > 2) tree.zs[index] = f64x2.extract_lane(z, 0);
    lowXY = f64x2.pmin(lowXY, xy);
    highXY = f64x2.pmax(highXY, xy);
    lowZ = f64x2.pmin(lowZ, z);
    highZ = f64x2.pmax(highZ, z);
  }
  node.lowXY = lowXY;
  node.highXY = highXY;
  node.lowZ = f64x2.extract_lane(lowZ, 0);
  node.highZ = f64x2.extract_lane(highZ, 0);
}

/** Returns the next free node. */
function buildNode(points: Points, tree: Tree, keys: ArrayView<u64>, node: Node, start: i32, end: i32): Node {
  const left = node.getLeftChild();
  node.start = start;
  node.end = end;
  if (end - start <= MAX_LEAF_SIZE) {
    fillLeaf(points, tree, keys, node);
    return left;
  }
  const split = findSplit(keys, start, end);
  const right = buildNode(points, tree, keys, left, start, split);
  const next = buildNode(points, tree, keys, right, split, end);
  node.right = changetype<usize>(right);
  node.lowXY = f64x2.pmin(left.lowXY, right.lowXY);
  node.highXY = f64x2.pmax(left.highXY, right.highXY);
  node.lowZ = min(left.lowZ, right.lowZ);
  node.highZ = max(left.highZ, right.highZ);
  return next;
}

/**
 * Sorts the rows and builds the nodes.
 * @param points IN
 * @param tree OUT
 * @param keys SCRATCH u64[rowCount]
 */
export function buildTree(points: Points, tree: Tree, keys: ArrayView<u64>): void {
  const scratchKeys = changetype<ArrayView<u64>>(tree.xs);
  writeMortonKeys(points, scratchKeys);
  sortByDigit(scratchKeys, keys, points.rowCount, 0);
  sortByDigit(keys, scratchKeys, points.rowCount, 1);
  sortByDigit(scratchKeys, keys, points.rowCount, 2);
  buildNode(points, tree, keys, tree.root, 0, points.rowCount);
}
