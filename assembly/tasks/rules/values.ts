// Scans of a column's unbinned values.
import { getRowAddress } from '../../wasm/vector/rows';

/** All ones if bit number `bit` of `bits` is set, or else zero. */
function expandBit(bits: i32, bit: i32): v128 {
  return i32x4.splat(-((bits >> bit) & 1));
}

/**
 * Finds the rows that satisfy a comparison with `threshold`. Bits 0 to 3 of `operatorMask` select values that are
 * missing, less, greater and equal.
 * @param values IN f64[count], padded with NaN to a multiple of 8
 * @param set OUT u8[ceil(count / 8)]
 */
export function compareValues(values: usize, count: i32, operatorMask: i32, threshold: f64, set: usize): void {
  const limit = f64x2.splat(threshold);
  const missing = expandBit(operatorMask, 0);
  const less = expandBit(operatorMask, 1);
  const greater = expandBit(operatorMask, 2);
  const equal = expandBit(operatorMask, 3);
  for (let row = 0; row < count; row += 8) {
    let bits = 0;
    for (let step = 6; step >= 0; step -= 2) {
      const pair = v128.load(getRowAddress(values, row + step, 8));
      const isAtMost = f64x2.le(pair, limit);
      const ifAtLeast = v128.bitselect(equal, greater, isAtMost);
      const isMatch = v128.bitselect(ifAtLeast, v128.bitselect(less, missing, isAtMost), f64x2.ge(pair, limit));
      bits = (bits << 2) | i64x2.bitmask(isMatch);
    }
    store<u8>(set + usize(row >> 3), bits & ((1 << min(8, count - row)) - 1));
  }
}

/**
 * @param values IN f64[count], padded with NaN to an even length
 * @param adjacentValues OUT f64[2]: the maximum value <= `threshold` and the minimum value > `threshold`; may alias `values`
 */
export function findAdjacentValues(values: usize, count: i32, threshold: f64, adjacentValues: usize): void {
  const limit = f64x2.splat(threshold);
  let low = f64x2.splat(-Infinity);
  let high = f64x2.splat(Infinity);
  for (let row = 0; row < count; row += 2) {
    const pair = v128.load(getRowAddress(values, row, 8));
    // Values on the other side of `threshold` become NaN, which pmax and pmin ignore.
    low = f64x2.pmax(low, v128.or(pair, f64x2.gt(pair, limit)));
    high = f64x2.pmin(high, v128.or(pair, f64x2.le(pair, limit)));
  }
  store<f64>(adjacentValues, max(f64x2.extract_lane(low, 0), f64x2.extract_lane(low, 1)));
  store<f64>(adjacentValues, min(f64x2.extract_lane(high, 0), f64x2.extract_lane(high, 1)), 8);
}
