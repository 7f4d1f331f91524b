// Matrices are `size` rows of `rowBytes`, padded with zeros to a multiple of 16 bytes.
import { add, mul, mulAdd, mulScalar, splat, sumLanes } from '../../wasm/vector/f64x2';
import { Lanes } from '../../wasm/vector/math';
import { getRowAddress } from '../../wasm/vector/rows';

/**
 * The Box-Muller transform.
 * @param radii INOUT f64[bytes / 8]: uniform in (0, 1) on entry, and standard normal on return
 * @param angles IN f64[bytes / 8]: uniform in (0, 1)
 */
export function boxMuller(radii: usize, angles: usize, bytes: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    const radius = f64x2.sqrt(mulScalar(Lanes.log(v128.load(radii + offset)), -2));
    v128.store(radii + offset, mul(radius, Lanes.cosBounded(mulScalar(v128.load(angles + offset), 2 * Math.PI))));
  }
}

function dot(a: usize, b: usize, rowBytes: usize): f64 {
  let even = splat(0);
  let odd = splat(0);
  if (rowBytes & 16) even = mul(v128.load(a), v128.load(b));
  for (let offset = rowBytes & 16; offset < rowBytes; offset += 32) {
    even = mulAdd(v128.load(a + offset), v128.load(b + offset), even);
    odd = mulAdd(v128.load(a + offset, 16), v128.load(b + offset, 16), odd);
  }
  return sumLanes(add(even, odd));
}

function addMultiple(target: usize, source: usize, factor: f64, rowBytes: usize): void {
  const factors = splat(factor);
  for (let offset: usize = 0; offset < rowBytes; offset += 16) {
    v128.store(target + offset, mulAdd(v128.load(source + offset), factors, v128.load(target + offset)));
  }
}

/**
 * One Gram-Schmidt step: makes row `index` a unit vector orthogonal to the previous rows.
 * @param matrix INOUT f64[index + 1][rowBytes / 8]
 */
export function orthonormalizeRow(matrix: usize, index: i32, rowBytes: usize): void {
  const row = getRowAddress(matrix, index, rowBytes);
  for (let previousRow = matrix; previousRow < row; previousRow += rowBytes) {
    addMultiple(row, previousRow, -dot(row, previousRow, rowBytes), rowBytes);
  }
  const inverse = 1 / Math.sqrt(dot(row, row, rowBytes));
  for (let address = row; address < row + rowBytes; address += 16)
    v128.store(address, mulScalar(v128.load(address), inverse));
}

/**
 * product += a b.
 * @param product INOUT f64[count][rowBytes / 8]
 * @param a IN f64[count][rowBytes / 8]
 * @param b IN f64[size][rowBytes / 8]
 */
export function multiplyMatrices(product: usize, a: usize, b: usize, count: i32, size: i32, rowBytes: usize): void {
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < size; k++) {
      const factor = load<f64>(getRowAddress(a, i, rowBytes) + (usize(k) << 3));
      addMultiple(getRowAddress(product, i, rowBytes), getRowAddress(b, k, rowBytes), factor, rowBytes);
    }
  }
}
