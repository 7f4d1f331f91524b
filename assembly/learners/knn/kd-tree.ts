// The nearest-neighbor index: the leaves of a k-d tree, with their bounding boxes. Values are quantized to 16 bits,
// two columns to a 32-bit word, so that one instruction multiplies eight of them.
import { loadIndex } from '../../wasm/vector/rows';
import { addProduct, F32Lanes, getElementAddress, loadColumnPointer, ROUNDING_BIAS } from '../f32x4';

export const LEAF_ROWS = 32;
/** One word for each row of a leaf. */
export const LINE_BYTES: usize = 4 * LEAF_ROWS;
/** The maximum scaled row norm. A query of twice that norm fits in i16, and every quantized distance in 30 bits. */
export const MAX_ROW_NORM: f32 = 10000;
/** The half norm of an excluded row or a padding row: greater than any distance, with no overflow. */
export const EXCLUDED_NORM = 0x50000000;
/** A node is split on the column that varies most over this many of its rows. */
const SAMPLED_ROWS: usize = 16;

/** Allocated by src/learners/knn/neighbors.ts. `paddedRowCount` is leafCount * LEAF_ROWS. Outputs have 16 words of padding. */
@unmanaged
export class KdTree {
  /** IN usize[numericCount + categoryCount]: pointers to numeric columns (f32), then to columns of levels (i32). */
  columns: usize;
  numericCount: i32;
  categoryCount: i32;
  rowCount: i32;
  /** IN i32[rowCount]: the keys by which a query may exclude rows. */
  keys: usize;
  /** OUT i32[paddedRowCount]: row indexes, leaf by leaf. */
  order: usize;
  /** OUT i32[leafCount][2 + pairCount + categoryCount][LEAF_ROWS]: half norms, keys, i16 column pairs, levels. */
  leaves: usize;
  /** OUT i32[ceil(leafCount / 4)][1 + pairCount][2][4]: minima and maxima of the keys and of each column pair. */
  boxes: usize;
  /** SCRATCH i16[pairCount][2]: the quantized query. */
  point: usize;
  /** SCRATCH u32[leafCount]. */
  boxDistances: usize;
  /** SCRATCH i32[leafCount]: the leaves scanned for the query. */
  visited: usize;
  /** SCRATCH u32[paddedRowCount] of quantized distances, or f32 of exact ones. */
  distances: usize;
  /** SCRATCH i32[paddedRowCount]: the result of `findNearest`. */
  neighbors: usize;
  /** SCRATCH i32[paddedRowCount]: rows that are neither accepted nor pruned yet. */
  candidates: usize;
  /** Set by `buildKdTree`. An integer, so that a one-hot 1 is quantized exactly. */
  scale: f32 = 0;
  /** Set by `buildKdTree`: the maximum norm of a row's quantization error. */
  maxQuantizationError: f32 = 0;

  @inline
  get pairCount(): i32 {
    return (this.numericCount + 1) >> 1;
  }

  @inline
  get leafCount(): i32 {
    return (this.rowCount + LEAF_ROWS - 1) >> 5;
  }

  @inline
  getLeafAddress(leafIndex: i32): usize {
    return this.leaves + usize(leafIndex * (2 + this.pairCount + this.categoryCount)) * LINE_BYTES;
  }
}

/** The quantization error of `values` times `scale`. */
export function computeQuantizationError(values: v128, scale: v128): v128 {
  const scaled = f32x4.mul(values, scale);
  return f32x4.sub(scaled, f32x4.nearest(scaled));
}

/** The maximum norm of a row or, with `isErrorNorm`, of its quantization error. */
function computeMaxNorm(tree: KdTree, isErrorNorm: bool): f32 {
  const scale = f32x4.splat(tree.scale);
  let maxSquares = f32x4.splat(0);
  for (let offset: usize = 0; offset < usize(tree.rowCount) << 2; offset += 16) {
    let squares = f32x4.splat(isErrorNorm ? 0 : f32(tree.categoryCount));
    for (let column = 0; column < tree.numericCount; column++) {
      let values = v128.load(loadColumnPointer(tree.columns, column) + offset);
      if (isErrorNorm) values = computeQuantizationError(values, scale);
      squares = addProduct(squares, values, values);
    }
    maxSquares = f32x4.pmax(maxSquares, squares);
  }
  maxSquares = f32x4.pmax(maxSquares, v128.shuffle<f32>(maxSquares, maxSquares, 2, 3, 0, 1));
  return sqrt(max(f32x4.extract_lane(maxSquares, 0), f32x4.extract_lane(maxSquares, 1)));
}

// While the tree is built, an entry (i64) has the sort value in its high half and the row index in its low half.
function getEntryRow(entry: usize): i32 {
  return load<i32>(entry);
}

function findSplitColumn(tree: KdTree, start: usize, end: usize): usize {
  const step = ((end - start) / SAMPLED_ROWS) & ~7;
  let splitColumn = tree.keys;
  let maxVariance: f32 = -1;
  for (let column = 0; column < tree.numericCount; column++) {
    const values = loadColumnPointer(tree.columns, column);
    const origin = load<f32>(getElementAddress(values, getEntryRow(start)));
    let sum: f32 = 0;
    let squares: f32 = 0;
    for (let entry = start + step; entry < start + SAMPLED_ROWS * step; entry += step) {
      const value = load<f32>(getElementAddress(values, getEntryRow(entry))) - origin;
      sum += value;
      squares += value * value;
    }
    const variance = squares - (sum * sum) / f32(SAMPLED_ROWS);
    splitColumn = select(values, splitColumn, variance > maxVariance);
    maxVariance = max(maxVariance, variance);
  }
  return splitColumn;
}

function hasDistinctKeys(tree: KdTree, start: usize, end: usize): bool {
  const first = loadIndex(tree.keys, getEntryRow(start));
  for (let entry = start; entry < end; entry += 8) if (loadIndex(tree.keys, getEntryRow(entry)) != first) return true;
  return false;
}

/** Quickselect, with no branch on a comparison. No two entries are equal. */
function partitionEntries(start: usize, middle: usize, end: usize): void {
  while (start < middle && middle < end) {
    const last = end - 8;
    const pivotAddress = start + (((end - start) >> 1) & ~7);
    const pivot = load<i64>(pivotAddress);
    store<i64>(pivotAddress, load<i64>(last));
    let boundary = start;
    for (let entry = start; entry < last; entry += 8) {
      const value = load<i64>(entry);
      store<i64>(entry, load<i64>(boundary));
      store<i64>(boundary, value);
      boundary += usize(value < pivot) << 3;
    }
    store<i64>(last, load<i64>(boundary));
    store<i64>(boundary, pivot);
    if (boundary < middle) start = boundary + 8;
    else end = boundary;
  }
}

function splitNode(tree: KdTree, start: usize, end: usize, splitsByKey: bool): void {
  const leafBytes: usize = 2 * LINE_BYTES;
  if (end - start <= leafBytes) return;
  const values = splitsByKey && hasDistinctKeys(tree, start, end) ? tree.keys : findSplitColumn(tree, start, end);
  for (let entry = start; entry < end; entry += 8) {
    // As integers, negative floats are in reverse order.
    const bits = loadIndex(values, getEntryRow(entry));
    store<i32>(entry, bits ^ ((bits >> 31) >>> 1), 4);
  }
  const middle = start + ((end - start + leafBytes) / (2 * leafBytes)) * leafBytes;
  partitionEntries(start, middle, end);
  splitNode(tree, start, middle, splitsByKey);
  splitNode(tree, middle, end, splitsByKey);
}

/** Quantizes two columns into the halves of each word. */
export function quantizePair(first: v128, second: v128, scale: v128): v128 {
  const low = addProduct(f32x4.splat(ROUNDING_BIAS), first, scale);
  const high = addProduct(f32x4.splat(ROUNDING_BIAS), second, scale);
  return v128.shuffle<i16>(low, high, 0, 8, 2, 10, 4, 12, 6, 14);
}

/** Writes the minimum and maximum of a line's keys, or of each half of its words, to one lane of a box. */
function writeLineBounds(line: usize, box: usize, isKeys: bool): void {
  let minima = v128.load32_splat(line);
  let maxima = minima;
  for (let word = line; word < line + LINE_BYTES; word += 4) {
    const value = v128.load32_splat(word);
    minima = isKeys ? i32x4.min_s(minima, value) : i16x8.min_s(minima, value);
    maxima = isKeys ? i32x4.max_s(maxima, value) : i16x8.max_s(maxima, value);
  }
  v128.store32_lane(box, minima, 0);
  v128.store32_lane(box + 16, maxima, 0);
}

function fillLeaf(tree: KdTree, leafIndex: i32): void {
  const columns = tree.columns;
  const numericCount = tree.numericCount;
  const pairCount = tree.pairCount;
  const leaf = tree.getLeafAddress(leafIndex);
  const scale = f32x4.splat(tree.scale);
  for (let offset: usize = 0; offset < LINE_BYTES; offset += 16) {
    const rows = getElementAddress(tree.order, leafIndex * LEAF_ROWS) + offset;
    let squares = i32x4.splat(1);
    let cell = leaf + LINE_BYTES + offset;
    v128.store(cell, F32Lanes.gather(tree.keys, rows));
    for (let column = 0; column < numericCount; column += 2) {
      const second =
        column + 1 < numericCount ? F32Lanes.gather(loadColumnPointer(columns, column + 1), rows) : f32x4.splat(0);
      const words = quantizePair(F32Lanes.gather(loadColumnPointer(columns, column), rows), second, scale);
      squares = i32x4.add(squares, i32x4.dot_i16x8_s(words, words));
      cell += LINE_BYTES;
      v128.store(cell, words);
    }
    for (let category = 0; category < tree.categoryCount; category++) {
      cell += LINE_BYTES;
      v128.store(cell, F32Lanes.gather(loadColumnPointer(columns, numericCount + category), rows));
    }
    v128.store(leaf + offset, i32x4.shr_u(squares, 1));
  }
  for (let row = tree.rowCount - leafIndex * LEAF_ROWS; row < LEAF_ROWS; row++)
    store<i32>(getElementAddress(leaf, row), EXCLUDED_NORM);
  const box = getElementAddress(tree.boxes, 8 * (leafIndex >> 2) * (1 + pairCount) + (leafIndex & 3));
  inline.always(writeLineBounds(leaf + LINE_BYTES, box, true));
  for (let pair = 1; pair <= pairCount; pair++) {
    inline.always(writeLineBounds(leaf + usize(1 + pair) * LINE_BYTES, box + (usize(pair) << 5), false));
  }
}

/**
 * With `splitsByKey`, rows with different keys go to different leaves, so that a query can exclude entire leaves.
 * @param treePointer INOUT KdTree
 */
export function buildKdTree(treePointer: usize, splitsByKey: bool): void {
  const tree = changetype<KdTree>(treePointer);
  const rowCount = tree.rowCount;
  // `leaves` is not filled yet, and has capacity for two words per row.
  const entries = tree.leaves;
  for (let row = 0; row < rowCount; row++) store<i32>(getElementAddress(entries, 2 * row), row);
  splitNode(tree, entries, getElementAddress(entries, 2 * rowCount), splitsByKey);
  for (let position = 0; position < tree.leafCount * LEAF_ROWS; position++) {
    store<i32>(
      getElementAddress(tree.order, position),
      getEntryRow(getElementAddress(entries, 2 * min(position, rowCount - 1))),
    );
  }
  tree.scale = floor(MAX_ROW_NORM / max<f32>(1, computeMaxNorm(tree, false)));
  tree.maxQuantizationError = computeMaxNorm(tree, true);
  for (let leaf = 0; leaf < tree.leafCount; leaf++) fillLeaf(tree, leaf);
}
