// Sums and products of f64 rows. A matrix is rows of `rowBytes`, padded with zeros.
import { div, mul, mulAdd, splat, sumLanes } from '../../wasm/vector/f64x2';
import { getRowAddress } from '../../wasm/vector/rows';

export function getEntry(row: usize, index: i32): f64 {
  return load<f64>(row + (usize(index) << 3));
}

export function setEntry(row: usize, index: i32, value: f64): void {
  store<f64>(row + (usize(index) << 3), value);
}

/** output = a x + b y (BLAS axpby). */
export function combineRows(output: usize, a: f64, x: usize, b: f64, y: usize, bytes: usize): void {
  const aVector = splat(a);
  const bVector = splat(b);
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    v128.store(output + offset, mulAdd(aVector, v128.load(x + offset), mul(bVector, v128.load(y + offset))));
  }
}

export function clearRow(row: usize, bytes: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += 16) v128.store(row + offset, splat(0));
}

export function scaleRow(output: usize, factor: f64, row: usize, bytes: usize): void {
  combineRows(output, factor, row, 0, row, bytes);
}

export function dot(x: usize, y: usize, bytes: usize): f64 {
  let sum = splat(0);
  for (let offset: usize = 0; offset < bytes; offset += 16)
    sum = mulAdd(v128.load(x + offset), v128.load(y + offset), sum);
  return sumLanes(sum);
}

export function norm(row: usize, bytes: usize): f64 {
  return sqrt(dot(row, row, bytes));
}

export function multiplyElementwise(output: usize, x: usize, y: usize, bytes: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += 16)
    v128.store(output + offset, mul(v128.load(x + offset), v128.load(y + offset)));
}

/** output = x / y, or 0 where y is 0, as in the padding. */
export function divideElementwise(output: usize, x: usize, y: usize, bytes: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    const divisor = v128.load(y + offset);
    v128.store(output + offset, v128.and(div(v128.load(x + offset), divisor), f64x2.ne(divisor, splat(0))));
  }
}

/**
 * output = the sum of weights[i] * rows[i].
 * @param output OUT f64[rowBytes / 8]; must not overlap the inputs
 * @param weights IN f64[count]
 * @param rows IN f64[count][rowBytes / 8]
 */
export function sumWeightedRows(output: usize, weights: usize, rows: usize, count: i32, rowBytes: usize): void {
  sumWeightedRowsFrom(output, weights, 8, rows, count, rowBytes, 0);
}

/** `sumWeightedRows` from byte `startOffset` of each row, with a stride of `weightBytes` between weights. */
export function sumWeightedRowsFrom(
  output: usize,
  weights: usize,
  weightBytes: usize,
  rows: usize,
  count: i32,
  rowBytes: usize,
  startOffset: usize,
): void {
  // Four accumulators stay in registers. At the end of the row, the last vector is repeated.
  for (let offset = startOffset; offset < rowBytes; offset += 64) {
    const fourth = min<usize>(48, rowBytes - offset - 16);
    const third = min<usize>(32, fourth);
    const second = min<usize>(16, fourth);
    let sum0 = splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    let source = rows + offset;
    const weightsEnd = getRowAddress(weights, count, weightBytes);
    for (let weightAddress = weights; weightAddress < weightsEnd; weightAddress += weightBytes) {
      const weight = v128.load64_splat(weightAddress);
      sum0 = mulAdd(weight, v128.load(source), sum0);
      sum1 = mulAdd(weight, v128.load(source + second), sum1);
      sum2 = mulAdd(weight, v128.load(source + third), sum2);
      sum3 = mulAdd(weight, v128.load(source + fourth), sum3);
      source += rowBytes;
    }
    v128.store(output + offset + fourth, sum3);
    v128.store(output + offset + third, sum2);
    v128.store(output + offset + second, sum1);
    v128.store(output + offset, sum0);
  }
}

/** Flags of `multiplyMatrices`: A or B is upper triangular, with zeros below the diagonal. */
export const UPPER_A = 1;
export const UPPER_B = 2;
/** Only tiles that intersect the upper triangle of the output are written. */
export const UPPER_OUTPUT = 4;
/** The product is added to the output. */
export const ACCUMULATE = 8;

/**
 * output = A B.
 * @param output OUT f64[count][rowBytes / 8], INOUT with ACCUMULATE; may alias `b` with UPPER_A
 * @param a IN f64[count][innerCount], with A(i, k) at a + i aRowBytes + k aColumnBytes; swap the strides to transpose A
 * @param b IN f64[innerCount][rowBytes / 8]
 */
export function multiplyMatrices(
  output: usize,
  a: usize,
  aRowBytes: usize,
  aColumnBytes: usize,
  b: usize,
  count: i32,
  innerCount: i32,
  rowBytes: usize,
  flags: i32,
): void {
  // Tiles of four rows by two vectors stay in registers. At an edge, a tile repeats its last row, or reads one vector
  // past the end of B's rows and discards its sums.
  for (let firstRow = 0; firstRow < count; firstRow += 4) {
    const fourth = usize(min(3, count - 1 - firstRow));
    const second = min<usize>(1, fourth);
    const third = min<usize>(2, fourth);
    const firstTerm = flags & UPPER_A ? firstRow : 0;
    for (let offset: usize = flags & UPPER_OUTPUT ? usize(firstRow) << 3 : 0; offset < rowBytes; offset += 32) {
      const rightOffset: usize = offset + 16 < rowBytes ? 16 : 0;
      let left0 = splat(0);
      let left1 = left0;
      let left2 = left0;
      let left3 = left0;
      let right0 = left0;
      let right1 = left0;
      let right2 = left0;
      let right3 = left0;
      const target = getRowAddress(output, firstRow, rowBytes) + offset;
      if (flags & ACCUMULATE) {
        left0 = v128.load(target);
        right0 = v128.load(target + rightOffset);
        left1 = v128.load(target + second * rowBytes);
        right1 = v128.load(target + second * rowBytes + rightOffset);
        left2 = v128.load(target + third * rowBytes);
        right2 = v128.load(target + third * rowBytes + rightOffset);
        left3 = v128.load(target + fourth * rowBytes);
        right3 = v128.load(target + fourth * rowBytes + rightOffset);
      }
      // A pointer for each row, or V8 would multiply out their offsets again inside the loop.
      let factors0 = getRowAddress(getRowAddress(a, firstRow, aRowBytes), firstTerm, aColumnBytes);
      let factors1 = factors0 + second * aRowBytes;
      let factors2 = factors0 + third * aRowBytes;
      let factors3 = factors0 + fourth * aRowBytes;
      let source = getRowAddress(b, firstTerm, rowBytes) + offset;
      let termCount = (flags & UPPER_B ? min(innerCount, i32(offset >> 3) + 4) : innerCount) - firstTerm;
      do {
        const left = v128.load(source);
        const right = v128.load(source, 16);
        let factor = v128.load64_splat(factors0);
        left0 = mulAdd(factor, left, left0);
        right0 = mulAdd(factor, right, right0);
        factor = v128.load64_splat(factors1);
        left1 = mulAdd(factor, left, left1);
        right1 = mulAdd(factor, right, right1);
        factor = v128.load64_splat(factors2);
        left2 = mulAdd(factor, left, left2);
        right2 = mulAdd(factor, right, right2);
        factor = v128.load64_splat(factors3);
        left3 = mulAdd(factor, left, left3);
        right3 = mulAdd(factor, right, right3);
        factors0 += aColumnBytes;
        factors1 += aColumnBytes;
        factors2 += aColumnBytes;
        factors3 += aColumnBytes;
        source += rowBytes;
      } while (--termCount > 0);
      storePair(target, rightOffset, left0, right0);
      storePair(target + second * rowBytes, rightOffset, left1, right1);
      storePair(target + third * rowBytes, rightOffset, left2, right2);
      storePair(target + fourth * rowBytes, rightOffset, left3, right3);
    }
  }
}

function storePair(target: usize, rightOffset: usize, left: v128, right: v128): void {
  v128.store(target + rightOffset, right);
  v128.store(target, left);
}
