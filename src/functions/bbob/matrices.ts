// Matrices are row-major, with rows padded to an even length, and right-multiply a row vector: z = x M.
import bbobBinary from '#wasm/bbob';
import { alignToVector } from '../../wasm/workspace.ts';
import { borrowWorkspace } from '../../wasm/workspace-pool.ts';
import { generateUniforms } from './random.ts';

export function getRowLength(size: number): number {
  return size + (size & 1);
}

export function padRows(values: Float64Array, size: number): Float64Array {
  if (size % 2 === 0) return values;
  const count = values.length / size;
  const padded = new Float64Array(count * (size + 1));
  for (let row = 0; row < count; row++) padded.set(values.subarray(row * size, (row + 1) * size), row * (size + 1));
  return padded;
}

/** A random orthogonal matrix: Gram-Schmidt on standard normal rows. */
export function generateRotation(size: number, seed: number): Float64Array {
  const values = generateUniforms(2 * size * size, seed);
  using workspace = borrowWorkspace();
  const kernels = workspace.load(bbobBinary);
  const radii = workspace.float64(values.subarray(0, size * size));
  const angles = workspace.float64(values.subarray(size * size));
  kernels.boxMuller(radii.pointer, angles.pointer, radii.byteLength);
  const matrix = workspace.float64(padRows(radii.values.slice(), size));
  for (let row = 0; row < size; row++) kernels.orthonormalizeRow(matrix.pointer, row, alignToVector(8 * size));
  return matrix.values.slice();
}

export function scaleColumns(matrix: Float64Array, scales: Float64Array): Float64Array {
  const length = getRowLength(scales.length);
  return matrix.map((value, index) => value && value * scales[index % length]);
}

/** The product a b, where `b` is `size` by `size`. */
export function multiplyMatrices(a: Float64Array, b: Float64Array, size: number): Float64Array {
  using workspace = borrowWorkspace();
  const [product, left, right] = [a.length, a, b].map((lengthOrValues) => workspace.float64(lengthOrValues));
  const count = a.length / getRowLength(size);
  workspace
    .load(bbobBinary)
    .multiplyMatrices(product.pointer, left.pointer, right.pointer, count, size, alignToVector(8 * size));
  return product.values.slice();
}
