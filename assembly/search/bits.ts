// Bit masks, packed with bit i as bit i % 8 of byte i / 8 and padded with zeros, and their maps to real vectors.
import { clamp, div, mulAdd, mulScalar, splat, sub } from '../wasm/vector/f64x2';
import { getRowAddress } from '../wasm/vector/rows';

/**
 * Clears the bits from index `length` on.
 * @param rows INOUT u8[count][rowBytes]
 */
export function clearPadding(rows: usize, count: i32, rowBytes: usize, length: i32): void {
  // The padding lies in the last vector of a row.
  const usedBitCount = length - i32((rowBytes - 16) << 3);
  const mask = i64x2(createLowBitMask(usedBitCount), createLowBitMask(usedBitCount - 64));
  for (let index = 1; index <= count; index++) {
    const lastVector = getRowAddress(rows, index, rowBytes) - 16;
    v128.store(lastVector, v128.and(v128.load(lastVector), mask));
  }
}

function createLowBitMask(count: i32): i64 {
  return count >= 64 ? -1 : count <= 0 ? 0 : (i64(1) << count) - 1;
}

/**
 * Sets each bit whose coordinate is above 0.5.
 * @param reals IN f64[count][realBytes / 8]
 * @param bits OUT u8[count][bitBytes]
 */
export function thresholdToBits(reals: usize, realBytes: usize, bits: usize, bitBytes: usize, count: i32): void {
  for (let index = 0; index < count; index++) {
    const row = getRowAddress(reals, index, realBytes);
    const mask = getRowAddress(bits, index, bitBytes);
    for (let byte: usize = 0; byte < bitBytes; byte += 8) {
      const start = byte << 6;
      const end = min(start + 512, realBytes);
      let word: u64 = 0;
      for (let offset = start; offset < end; offset += 16) {
        word |= u64(i64x2.bitmask(f64x2.gt(v128.load(row + offset), splat(0.5)))) << u64((offset - start) >> 3);
      }
      store<u64>(mask + byte, word);
    }
  }
}

/**
 * Sets each coordinate that disagrees with its bit to 0.75 (for 1) or 0.25 (for 0).
 * @param reals INOUT f64[count][realBytes / 8]
 * @param bits IN u8[count][bitBytes]
 */
export function syncRealsToBits(reals: usize, realBytes: usize, bits: usize, bitBytes: usize, count: i32): void {
  const laneBits = i64x2(1, 2);
  for (let index = 0; index < count; index++) {
    const row = getRowAddress(reals, index, realBytes);
    const mask = getRowAddress(bits, index, bitBytes);
    for (let offset: usize = 0; offset < realBytes; offset += 16) {
      const bitPair = i64(load<u8>(mask + (offset >> 6)) >> u8((offset >> 3) & 7));
      const isSet = i64x2.eq(v128.and(i64x2.splat(bitPair), laneBits), laneBits);
      const x = v128.load(row + offset);
      const disagrees = v128.xor(isSet, f64x2.gt(x, splat(0.5)));
      v128.store(row + offset, v128.bitselect(v128.bitselect(splat(0.75), splat(0.25), isSet), x, disagrees));
    }
  }
}

// A Gray-coded variable is 24 bits, so two variables are six bytes.
const MAX_GRAY_LEVEL: f64 = 16777215;

/**
 * Maps each 24-bit Gray code to one of 2^24 evenly spaced values from `lower` to `upper`.
 * @param reals OUT f64[count][realBytes / 8]
 * @param bits IN u8[count][bitBytes]
 * @param lower IN f64[realBytes / 8]
 * @param upper IN f64[realBytes / 8]
 */
export function decodeGray(
  reals: usize,
  realBytes: usize,
  bits: usize,
  bitBytes: usize,
  count: i32,
  lower: usize,
  upper: usize,
): void {
  for (let index = 0; index < count; index++) {
    const row = getRowAddress(reals, index, realBytes);
    let genes = getRowAddress(bits, index, bitBytes);
    for (let offset: usize = 0; offset < realBytes; offset += 16) {
      let code = i8x16.swizzle(v128.load64_zero(genes), i32x4(0xff020100, 0xff050403, -1, -1));
      code = v128.xor(code, i32x4.shr_u(code, 1));
      code = v128.xor(code, i32x4.shr_u(code, 2));
      code = v128.xor(code, i32x4.shr_u(code, 4));
      code = v128.xor(code, i32x4.shr_u(code, 8));
      code = v128.xor(code, i32x4.shr_u(code, 16));
      const lowerBound = v128.load(lower + offset);
      const upperBound = v128.load(upper + offset);
      const fraction = mulScalar(f64x2.convert_low_i32x4_s(code), 1 / MAX_GRAY_LEVEL);
      v128.store(
        row + offset,
        clamp(mulAdd(fraction, sub(upperBound, lowerBound), lowerBound), lowerBound, upperBound),
      );
      genes += 6;
    }
  }
}

/**
 * The inverse of `decodeGray`, rounded to the nearest code.
 * @param reals IN f64[count][realBytes / 8]
 * @param bits OUT u8[count][bitBytes]
 * @param lower IN f64[realBytes / 8]
 * @param upper IN f64[realBytes / 8]
 */
export function encodeGray(
  reals: usize,
  realBytes: usize,
  bits: usize,
  bitBytes: usize,
  count: i32,
  lower: usize,
  upper: usize,
): void {
  for (let index = 0; index < count; index++) {
    const row = getRowAddress(reals, index, realBytes);
    const mask = getRowAddress(bits, index, bitBytes);
    for (let offset: usize = 0; offset < realBytes; offset += 16) {
      const lowerBound = v128.load(lower + offset);
      // A fixed variable gives NaN, which clamps to 0.
      const fraction = clamp(
        div(sub(v128.load(row + offset), lowerBound), sub(v128.load(upper + offset), lowerBound)),
        splat(0),
        splat(1),
      );
      // Adding 2^52 rounds to an integer and leaves it in the low bits.
      const levels = v128.and(
        f64x2.add(mulScalar(fraction, MAX_GRAY_LEVEL), splat(4503599627370496.0)),
        i64x2.splat(0xffffff),
      );
      const code = v128.xor(levels, i32x4.shr_u(levels, 1));
      const start = (offset >> 4) * 6;
      // Each store writes an extra zero byte, which the next overwrites; the last variable is written byte by byte.
      if (start + 7 <= bitBytes) {
        v128.store32_lane(mask + start, code, 0);
        v128.store32_lane(mask + start + 3, code, 2);
        continue;
      }
      const packed = u64(i64x2.extract_lane(code, 0)) | (u64(i64x2.extract_lane(code, 1)) << 24);
      for (let byte: usize = 0; byte < 6 && start + byte < bitBytes; byte++) {
        store<u8>(mask + start + byte, u8(packed >> (u64(byte) << 3)));
      }
    }
  }
}
