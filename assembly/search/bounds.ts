// Real vectors within bounds. `lower` and `upper` are rows, with 0 in the padding.
import { clamp, mulAdd, sub } from '../wasm/vector/f64x2';
import { getRowAddress } from '../wasm/vector/rows';

/**
 * Clamps each coordinate. NaN becomes the lower bound.
 * @param rows INOUT f64[count][rowBytes / 8]
 * @param lower IN f64[rowBytes / 8]
 * @param upper IN f64[rowBytes / 8]
 */
export function clampToBounds(rows: usize, count: i32, rowBytes: usize, lower: usize, upper: usize): void {
  // Column by column, which keeps the bounds in registers.
  const end = getRowAddress(rows, count, rowBytes);
  for (let offset: usize = 0; offset < rowBytes; offset += 16) {
    const lowerBound = v128.load(lower + offset);
    const upperBound = v128.load(upper + offset);
    for (let address = rows + offset; address < end; address += rowBytes)
      v128.store(address, clamp(v128.load(address), lowerBound, upperBound));
  }
}

/**
 * Maps rows from the unit cube to the bounds.
 * @param rows INOUT f64[count][rowBytes / 8]
 * @param lower IN f64[rowBytes / 8]
 * @param upper IN f64[rowBytes / 8]
 */
export function scaleToBounds(rows: usize, count: i32, rowBytes: usize, lower: usize, upper: usize): void {
  const end = getRowAddress(rows, count, rowBytes);
  for (let offset: usize = 0; offset < rowBytes; offset += 16) {
    const lowerBound = v128.load(lower + offset);
    const width = sub(v128.load(upper + offset), lowerBound);
    for (let address = rows + offset; address < end; address += rowBytes)
      v128.store(address, mulAdd(v128.load(address), width, lowerBound));
  }
}
