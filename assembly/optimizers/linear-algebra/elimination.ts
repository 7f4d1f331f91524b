// Gaussian elimination on square matrices of f64 rows.
import { getRowAddress } from '../../wasm/vector/rows';
import { combineRows, getEntry, scaleRow, setEntry } from './products';

/**
 * Inverts in place by Gauss-Jordan elimination with partial pivoting. Returns false if `matrix` is singular.
 * @param matrix INOUT f64[size][rowBytes / 8]
 * @param pivotIndices SCRATCH f64[size]
 */
export function invertMatrix(matrix: usize, pivotIndices: usize, size: i32, rowBytes: usize): bool {
  for (let index = 0; index < size; index++) {
    const pivotRow = getRowAddress(matrix, index, rowBytes);
    let pivotIndex = index;
    let pivot: f64 = 0;
    for (let rowIndex = index; rowIndex < size; rowIndex++) {
      const candidate = getEntry(getRowAddress(matrix, rowIndex, rowBytes), index);
      if (abs(candidate) <= abs(pivot)) continue;
      pivot = candidate;
      pivotIndex = rowIndex;
    }
    if (!isFinite(1 / pivot)) return false;
    setEntry(pivotIndices, index, pivotIndex);
    const swapRow = getRowAddress(matrix, pivotIndex, rowBytes);
    for (let offset: usize = 0; offset < rowBytes; offset += 16) {
      const swapped = v128.load(swapRow + offset);
      v128.store(swapRow + offset, v128.load(pivotRow + offset));
      v128.store(pivotRow + offset, swapped);
    }
    setEntry(pivotRow, index, 1);
    scaleRow(pivotRow, 1 / pivot, pivotRow, rowBytes);
    for (let rowIndex = 0; rowIndex < size; rowIndex++) {
      const row = getRowAddress(matrix, rowIndex, rowBytes);
      const factor = getEntry(row, index);
      if (rowIndex == index || factor == 0) continue;
      combineRows(row, -factor, pivotRow, 1, row, rowBytes);
      setEntry(row, index, -factor / pivot);
    }
  }
  for (let index = size - 1; index >= 0; index--) {
    const pivotIndex = i32(getEntry(pivotIndices, index));
    for (let row = matrix; row < getRowAddress(matrix, size, rowBytes); row += rowBytes) {
      const swapped = getEntry(row, pivotIndex);
      setEntry(row, pivotIndex, getEntry(row, index));
      setEntry(row, index, swapped);
    }
  }
  return true;
}
