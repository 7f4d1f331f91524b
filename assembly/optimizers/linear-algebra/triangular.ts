// Upper triangular matrices U, stored as full rows with zeros below the diagonal.
import { getRowAddress } from '../../wasm/vector/rows';
import { combineRows, dot, getEntry, scaleRow, setEntry, sumWeightedRowsFrom } from './products';

/** The byte offset of the v128 that contains entry `index`. */
function getVectorOffset(index: i32): usize {
  return usize(index >> 1) << 4;
}

/**
 * Computes U with U'U = multiplier M + shift I. Returns false if that matrix is not positive definite.
 * @param factor OUT f64[size][rowBytes / 8]: U; must already be zero below the diagonal
 * @param matrix IN f64[size][rowBytes / 8]: the symmetric M, of which only the upper triangle is read
 */
export function factorizeCholesky(
  factor: usize,
  matrix: usize,
  multiplier: f64,
  shift: f64,
  size: i32,
  rowBytes: usize,
): bool {
  for (let index = 0; index < size; index++) {
    const row = getRowAddress(factor, index, rowBytes);
    const startOffset = getVectorOffset(index);
    sumWeightedRowsFrom(row, factor + (usize(index) << 3), rowBytes, factor, index, rowBytes, startOffset);
    combineRows(
      row + startOffset,
      multiplier,
      getRowAddress(matrix, index, rowBytes) + startOffset,
      -1,
      row + startOffset,
      rowBytes - startOffset,
    );
    const pivot = getEntry(row, index) + shift;
    if (index & 1) setEntry(row, index - 1, 0);
    if (!(pivot > 0 && pivot < Infinity)) return false;
    scaleRow(row + startOffset, 1 / sqrt(pivot), row + startOffset, rowBytes - startOffset);
    setEntry(row, index, sqrt(pivot));
  }
  return true;
}

/**
 * Solves U' x = b by forward substitution.
 * @param row INOUT f64[size]: b, then x
 * @param upper IN f64[size][rowBytes / 8]
 */
export function solveTransposedUpper(row: usize, upper: usize, size: i32, rowBytes: usize): void {
  for (let index = 0; index < size; index++) {
    const upperRow = getRowAddress(upper, index, rowBytes);
    const startOffset = getVectorOffset(index + 1);
    const x = getEntry(row, index) / getEntry(upperRow, index);
    inline.always(
      combineRows(row + startOffset, -x, upperRow + startOffset, 1, row + startOffset, rowBytes - startOffset),
    );
    setEntry(row, index, x);
  }
}

/**
 * Solves U x = b by back substitution.
 * @param row INOUT f64[size]: b, then x
 * @param upper IN f64[size][rowBytes / 8]
 */
export function solveUpper(row: usize, upper: usize, size: i32, rowBytes: usize): void {
  for (let index = size - 1; index >= 0; index--) {
    const upperRow = getRowAddress(upper, index, rowBytes);
    const startOffset = getVectorOffset(index + 2);
    const adjacentTerm = index & 1 ? 0 : getEntry(upperRow, index + 1) * getEntry(row, index + 1);
    const partialSum = adjacentTerm + dot(upperRow + startOffset, row + startOffset, rowBytes - startOffset);
    setEntry(row, index, (getEntry(row, index) - partialSum) / getEntry(upperRow, index));
  }
}

/**
 * output = U x.
 * @param output OUT f64[size]
 * @param upper IN f64[size][rowBytes / 8]
 * @param x IN f64[size]
 */
export function multiplyUpper(output: usize, upper: usize, x: usize, size: i32, rowBytes: usize): void {
  for (let index = 0; index < size; index++) {
    const startOffset = getVectorOffset(index);
    setEntry(
      output,
      index,
      dot(getRowAddress(upper, index, rowBytes) + startOffset, x + startOffset, rowBytes - startOffset),
    );
  }
}
