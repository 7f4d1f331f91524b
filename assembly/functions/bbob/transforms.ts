// The transforms that BBOB applies before a formula (Hansen, Finck, Ros and Auger 2009), on a pair of points.
import { add, addScalar, mul, mulAdd, mulScalar, splat, square, sub } from '../../wasm/vector/f64x2';
import { Lanes } from '../../wasm/vector/math';
import { loadCoordinate, storeCoordinate } from '../../wasm/vector/row-pairs';

/** Loads the f64 `array[index]` into both lanes. */
export function loadSplat(array: usize, index: i32): v128 {
  return v128.load64_splat(array + (usize(index) << 3));
}

export function selectByPositive(x: v128, ifPositive: v128, ifNotPositive: v128): v128 {
  return v128.bitselect(ifPositive, ifNotPositive, f64x2.gt(x, splat(0)));
}

/** ln |x|, finite at 0. */
export function logAbs(x: v128): v128 {
  return Lanes.logPositive(f64x2.pmax(f64x2.abs(x), splat(1e-300)));
}

/** The sum of the coordinates' squared distances from [-limit, limit]. */
export function computeBoundaryPenalty(x: usize, dimensions: i32, limit: f64): v128 {
  let sum = splat(0);
  for (let i = 0; i < dimensions; i++) {
    sum = add(sum, square(f64x2.pmax(addScalar(f64x2.abs(loadCoordinate(x, i)), -limit), splat(0))));
  }
  return sum;
}

export function subtractShift(x: usize, dimensions: i32, shift: usize): void {
  for (let i = 0; i < dimensions; i++) storeCoordinate(x, i, sub(loadCoordinate(x, i), loadSplat(shift, i)));
}

export function scaleCoordinates(x: usize, dimensions: i32, weights: usize): void {
  for (let i = 0; i < dimensions; i++) storeCoordinate(x, i, mul(loadCoordinate(x, i), loadSplat(weights, i)));
}

export function addToCoordinates(x: usize, dimensions: i32, term: f64): void {
  for (let i = 0; i < dimensions; i++) storeCoordinate(x, i, addScalar(loadCoordinate(x, i), term));
}

/**
 * z = x M, four coordinates at a time, so `z` needs three padding coordinates. The last block may read into the next
 * row of M or past its end, which affects only the padding.
 */
export function multiplyByMatrix(z: usize, x: usize, dimensions: i32, matrix: usize): void {
  const rowBytes = usize((dimensions + 1) & ~1) << 3;
  const end = x + (usize(dimensions) << 4);
  for (let i = 0; i < dimensions; i += 4) {
    let a = splat(0);
    let b = splat(0);
    let c = splat(0);
    let d = splat(0);
    let entry = matrix + (usize(i) << 3);
    for (let address = x; address < end; address += 16) {
      const value = v128.load(address);
      a = mulAdd(value, v128.load64_splat(entry), a);
      b = mulAdd(value, v128.load64_splat(entry, 8), b);
      c = mulAdd(value, v128.load64_splat(entry, 16), c);
      d = mulAdd(value, v128.load64_splat(entry, 24), d);
      entry += rowBytes;
    }
    storeCoordinate(z, i, a);
    storeCoordinate(z, i + 1, b);
    storeCoordinate(z, i + 2, c);
    storeCoordinate(z, i + 3, d);
  }
}

/** T_osz multiplies x by e to this power, which lies within 0.098 of 0. `logarithm` is ln |x|. */
function computeOscillationExponent(x: v128, logarithm: v128): v128 {
  const first = Lanes.sinBounded(mul(logarithm, selectByPositive(x, splat(10), splat(5.5))));
  const second = Lanes.sinBounded(mul(logarithm, selectByPositive(x, splat(7.9), splat(3.1))));
  return mulScalar(add(first, second), 0.049);
}

export function applyOscillationToValue(x: v128): v128 {
  return mulAdd(x, Lanes.expm1NearZero(computeOscillationExponent(x, logAbs(x))), x);
}

/** T_osz. Separate short loops let the CPU pipeline the coordinates; one loop would be a long dependency chain. */
export function applyOscillation(x: usize, dimensions: i32, scratch: usize): void {
  for (let i = 0; i < dimensions; i++) storeCoordinate(scratch, i, inline.always(logAbs(loadCoordinate(x, i))));
  for (let i = 0; i < dimensions; i++) {
    storeCoordinate(
      scratch,
      i,
      inline.always(computeOscillationExponent(loadCoordinate(x, i), loadCoordinate(scratch, i))),
    );
  }
  for (let i = 0; i < dimensions; i++) {
    const value = loadCoordinate(x, i);
    storeCoordinate(x, i, mulAdd(value, Lanes.expm1NearZero(loadCoordinate(scratch, i)), value));
  }
}

/** T_asy raises a positive x_i to the power 1 + beta sqrt(x_i) i / (D - 1). */
export function applyAsymmetry(x: usize, dimensions: i32, beta: f64, scratch: usize): void {
  const slope = beta / f64(dimensions - 1);
  for (let i = 1; i < dimensions; i++) {
    const base = selectByPositive(loadCoordinate(x, i), loadCoordinate(x, i), splat(1));
    storeCoordinate(scratch, i, mulScalar(mul(f64x2.sqrt(base), inline.always(logAbs(base))), slope * f64(i)));
  }
  for (let i = 1; i < dimensions; i++)
    storeCoordinate(x, i, mul(loadCoordinate(x, i), Lanes.exp(loadCoordinate(scratch, i))));
}
