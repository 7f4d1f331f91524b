// The current query point, quantized like the tree's rows.
import { addProduct, getElementAddress, loadColumnPointer, sumLanes } from '../f32x4';
import { computeQuantizationError, KdTree, MAX_ROW_NORM, quantizePair } from './kd-tree';

/** The query is row `queryRow` of a table of columns in the layout of `KdTree.columns`. */
let queryColumns: usize = 0;
let queryRow: i32 = 0;
export let queryHalfNorm: i32 = 0;
/** Bounds the quantization error of the difference between the square roots of two distances. */
export let quantizationMargin: f32 = 0;

export function getQueryAddress(column: i32): usize {
  return getElementAddress(loadColumnPointer(queryColumns, column), queryRow);
}

/**
 * Quantizes the query into `tree.point`, and sets `queryHalfNorm` and `quantizationMargin`.
 * @param columns IN usize[numericCount + categoryCount], in the layout of `KdTree.columns`
 */
export function setQuery(tree: KdTree, columns: usize, row: i32): void {
  queryColumns = columns;
  queryRow = row;
  const numericCount = tree.numericCount;
  const scale = f32x4.splat(tree.scale);
  let squares = f32x4.splat(0);
  let errors = squares;
  let quantizedSquares = i32x4.splat(1);
  for (let column = 0; column < numericCount; column += 2) {
    const first = v128.load32_zero(getQueryAddress(column));
    const second = column + 1 < numericCount ? v128.load32_zero(getQueryAddress(column + 1)) : f32x4.splat(0);
    const words = inline.always(quantizePair(first, second, scale));
    v128.store32_lane(getElementAddress(tree.point, column >> 1), words, 0);
    const pair = v128.shuffle<f32>(first, second, 0, 4, 1, 5);
    const error = computeQuantizationError(pair, scale);
    squares = addProduct(squares, pair, pair);
    errors = addProduct(errors, error, error);
    quantizedSquares = i32x4.add(quantizedSquares, i32x4.dot_i16x8_s(words, words));
  }
  queryHalfNorm = i32x4.extract_lane(quantizedSquares, 0) >> 1;
  const norm = sqrt(sumLanes(squares)) * tree.scale;
  // A root's error is the quantization error of both rows, plus 1 for the half norms, plus the f32 rounding of each term.
  const termCount = f32(numericCount + tree.categoryCount + 8);
  const floatError: f32 = 0.01 + 4e-8 * termCount * (norm + MAX_ROW_NORM);
  quantizationMargin = 1.42 * (tree.maxQuantizationError + sqrt(sumLanes(errors)) + floatError) + 2.1;
  if (norm <= 2 * MAX_ROW_NORM) return;
  // The query overflows 16 bits, so every row remains a candidate.
  memory.fill(tree.point, 0, usize(tree.pairCount) << 2);
  queryHalfNorm = 0;
  quantizationMargin = Infinity;
}
