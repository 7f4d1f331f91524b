// Selection of the k smallest distances, with few branches. Distances are u32 below 2^31, or the bits of non-negative
// floats, which have the same order. An excluded distance has all its bits set, which as a float is NaN.
import { loadIndex } from '../../wasm/vector/rows';
import { getElementAddress } from '../f32x4';

export const EXCLUDED: u32 = 0xffffffff;

export function getMinLane(values: v128): u32 {
  const halves = i32x4.min_u(values, v128.shuffle<f32>(values, values, 2, 3, 0, 1));
  return min<u32>(i32x4.extract_lane(halves, 0), i32x4.extract_lane(halves, 1));
}

/** Sets to EXCLUDED each lane of `values` that is below the k-th smallest of `allValues` (IN u32[16]). */
function maskBelowKth(values: v128, allValues: usize, k: i32): v128 {
  let greater = i32x4.splat(0);
  for (let offset: usize = 0; offset < 64; offset += 16) {
    const low = i32x4.add(
      i32x4.gt_s(v128.load32_splat(allValues + offset), values),
      i32x4.gt_s(v128.load32_splat(allValues + offset, 4), values),
    );
    const high = i32x4.add(
      i32x4.gt_s(v128.load32_splat(allValues + offset, 8), values),
      i32x4.gt_s(v128.load32_splat(allValues + offset, 12), values),
    );
    greater = i32x4.sub(greater, i32x4.add(low, high));
  }
  return v128.or(values, i32x4.gt_s(greater, i32x4.splat(16 - k)));
}

/** The k-th smallest of `values` (IN u32[16]), none of them EXCLUDED. Returns EXCLUDED if k > 16. */
export function findKthOfSixteen(values: usize, k: i32): u32 {
  let smallest = i32x4.splat(-1);
  for (let offset: usize = 0; offset < 64; offset += 16) {
    smallest = i32x4.min_u(smallest, inline.always(maskBelowKth(v128.load(values + offset), values, k)));
  }
  return inline.always(getMinLane(smallest));
}

/**
 * Lists the indexes of the values up to `bound`, and returns their count.
 * @param values IN u32[count], where `count` is a multiple of 16
 * @param indexes OUT i32[count + 4]
 */
export function listWithinBound(values: usize, count: i32, bound: u32, indexes: usize): i32 {
  const bounds = i32x4.splat(bound);
  let next = indexes;
  for (let first = 0; first < count; first += 64) {
    let bits: u64 = 0;
    const size = min(64, count - first);
    for (let shift = 0; shift < size; shift += 16) {
      const cell = getElementAddress(values, first + shift);
      const lowMask = i16x8.narrow_i32x4_s(f32x4.le(v128.load(cell), bounds), f32x4.le(v128.load(cell, 16), bounds));
      const highMask = i16x8.narrow_i32x4_s(
        f32x4.le(v128.load(cell, 32), bounds),
        f32x4.le(v128.load(cell, 48), bounds),
      );
      bits |= u64(i8x16.bitmask(i8x16.narrow_i16x8_s(lowMask, highMask))) << u64(shift);
    }
    // Four at a time, which makes the branch predictable. Entries written past `end` are ignored.
    const end = getElementAddress(next, i32(popcnt(bits)));
    do {
      store<i32>(next, first + i32(ctz(bits)));
      bits &= bits - 1;
      store<i32>(next, first + i32(ctz(bits)), 4);
      bits &= bits - 1;
      store<i32>(next, first + i32(ctz(bits)), 8);
      bits &= bits - 1;
      store<i32>(next, first + i32(ctz(bits)), 12);
      bits &= bits - 1;
      next += 16;
    } while (next < end);
    next = end;
  }
  return i32((next - indexes) >> 2);
}

/**
 * The k-th smallest value, for k <= 512. If count < k, an upper bound of all the values.
 * @param values IN u32[max(count, 16)], of which the first `count` are not EXCLUDED
 */
export function findKthSmallest(values: usize, count: i32, k: i32): u32 {
  const smallest = memory.data(2048, 16);
  if (count <= 16) {
    for (let index = 0; index < 16; index += 4) {
      const isPadding = i32x4.gt_s(i32x4(1, 2, 3, 4), i32x4.splat(count - index));
      v128.store(
        getElementAddress(smallest, index),
        v128.bitselect(i32x4.splat(i32.MAX_VALUE), v128.load(getElementAddress(values, index)), isPadding),
      );
    }
    return findKthOfSixteen(smallest, k);
  }
  for (let slot = 0; slot < k; slot++) store<u32>(getElementAddress(smallest, slot), EXCLUDED);
  for (let index = 0; index < count; index++) {
    let value = u32(loadIndex(values, index));
    if (value >= load<u32>(getElementAddress(smallest, k - 1))) continue;
    for (let slot = smallest; slot < getElementAddress(smallest, k); slot += 4) {
      const current = load<u32>(slot);
      store<u32>(slot, min(current, value));
      value = max(current, value);
    }
  }
  return load<u32>(getElementAddress(smallest, k - 1));
}
