// Arithmetic on f32 vectors of `bytes`, and on small row-major matrices, for the trainer in src/learners.
import { addProduct, getElementAddress, sumLanes } from '../f32x4';

/**
 * @param a IN f32[bytes / 4], where `bytes` is a multiple of 16
 * @param b IN f32[bytes / 4]
 */
export function dot(a: usize, b: usize, bytes: usize): f32 {
  let sum = f32x4.splat(0);
  for (let offset: usize = 0; offset < bytes; offset += 16)
    sum = addProduct(sum, v128.load(a + offset), v128.load(b + offset));
  return sumLanes(sum);
}

/**
 * output = base + factor * step. `bytes` need not be a multiple of 16.
 * @param output OUT f32[bytes / 4], which may be `base` or `step`
 * @param base IN f32[bytes / 4]
 * @param step IN f32[bytes / 4]
 */
export function addScaled(output: usize, base: usize, step: usize, factor: f32, bytes: usize): void {
  const scale = f32x4.splat(factor);
  let offset: usize = 0;
  for (; offset + 16 <= bytes; offset += 16) {
    v128.store(output + offset, addProduct(v128.load(base + offset), scale, v128.load(step + offset)));
  }
  for (; offset < bytes; offset += 4)
    store<f32>(output + offset, load<f32>(base + offset) + factor * load<f32>(step + offset));
}

/**
 * The elementwise product. `bytes` is a multiple of 16.
 * @param output OUT f32[bytes / 4]
 * @param a IN f32[bytes / 4]
 * @param b IN f32[bytes / 4]
 */
export function multiplyElementwise(output: usize, a: usize, b: usize, bytes: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += 16)
    v128.store(output + offset, f32x4.mul(v128.load(a + offset), v128.load(b + offset)));
}

/**
 * The matrix product a b.
 * @param output OUT f32[height][width]
 * @param a IN f32[height][inner]
 * @param b IN f32[inner][width]
 */
export function multiplyMatrices(output: usize, a: usize, b: usize, height: i32, inner: i32, width: i32): void {
  const rowBytes = usize(width) << 2;
  // A row's last vector overruns into the next row, which is written later, or past the end, which is restored.
  const end = getElementAddress(output, height * width);
  const savedTail = v128.load(end);
  for (let row = output; row < end; row += rowBytes) {
    const next = getElementAddress(a, inner);
    for (let offset: usize = 0; offset < rowBytes; offset += 16) {
      let sum = f32x4.splat(0);
      let source = b + offset;
      for (let factor = a; factor < next; factor += 4) {
        sum = addProduct(sum, v128.load32_splat(factor), v128.load(source));
        source += rowBytes;
      }
      v128.store(row + offset, sum);
    }
    a = next;
  }
  v128.store(end, savedTail);
}

/**
 * Replaces M with the inverse of scale M + ridge I, by Gauss-Jordan. That is positive definite, so needs no pivoting.
 * @param matrix INOUT f32[size][size]
 */
export function invertMatrix(matrix: usize, size: i32, scale: f32, ridge: f32): void {
  const rowBytes = usize(size) << 2;
  for (let cell = matrix; cell < getElementAddress(matrix, size * size); cell += 4)
    store<f32>(cell, scale * load<f32>(cell));
  for (let index = 0; index < size; index++) {
    const pivotRow = getElementAddress(matrix, index * size);
    const inverse = f32(1) / (load<f32>(getElementAddress(pivotRow, index)) + ridge);
    store<f32>(getElementAddress(pivotRow, index), 1);
    for (let cell = pivotRow; cell < pivotRow + rowBytes; cell += 4) store<f32>(cell, inverse * load<f32>(cell));
    for (let row = matrix; row < getElementAddress(matrix, size * size); row += rowBytes) {
      if (row == pivotRow) continue;
      const factor = load<f32>(getElementAddress(row, index));
      store<f32>(getElementAddress(row, index), 0);
      inline.always(addScaled(row, row, pivotRow, -factor, rowBytes));
    }
  }
}
