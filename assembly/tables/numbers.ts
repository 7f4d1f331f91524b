// Parses the literals that `parseNumberLiteral` in src/tables/parsers/numbers.ts accepts, rounded as `Number` rounds.
import { loadByte, MINUS, SPACE, ZERO } from './bytes';

const PLUS: u32 = 43;
const LETTER_E: u32 = 101;

/** 10^0 to 10^22, the powers that a double represents exactly. */
const POWERS_OF_TEN = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);

/** The 16 bytes at offset n are a mask for a vector's last n bytes. */
const SUFFIX_MASKS = memory.data<u64>([0, 0, 0xffffffffffffffff, 0xffffffffffffffff]);

function getPowerOfTen(exponent: i32): f64 {
  return load<f64>(POWERS_OF_TEN + (usize(exponent) << 3));
}

/** The value of 16 decimal digits, combined in groups of two, four and eight. */
function combineDigits(aligned: v128): u64 {
  const twos = i16x8.shr_u(i16x8.mul(aligned, i16x8.splat(10 * 256 + 1)), 8);
  const fours = i32x4.dot_i16x8_s(twos, i16x8(100, 1, 100, 1, 100, 1, 100, 1));
  const eights = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(fours, fours), i16x8(10000, 1, 10000, 1, 0, 0, 0, 0));
  const packed = u64(i64x2.extract_lane(eights, 0));
  return (packed & 0xffffffff) * 100_000_000 + (packed >> 32);
}

/** The upper 26 bits of a double (Veltkamp's split). */
function getUpperHalf(value: f64): f64 {
  const scaled = value * 134217729;
  return scaled - (scaled - value);
}

/** The rounding error of x * y (Dekker's product). */
function computeProductError(x: f64, y: f64): f64 {
  const a = inline.always(getUpperHalf(x));
  const b = inline.always(getUpperHalf(y));
  return a * b - x * y + a * (y - b) + (x - a) * b + (x - a) * (y - b);
}

/** mantissa * 10^exponent in double-double arithmetic. Infinity if |exponent| > 270, or the result is near a rounding tie. */
function scaleExtended(mantissa: u64, exponent: i32): f64 {
  if (abs(exponent) > 270) return Infinity;
  let high = f64(i64(mantissa >> 11)) * 2048;
  let low = f64(i64(mantissa & 2047));
  const rounded = high + low;
  low -= rounded - high;
  high = rounded;
  for (let remaining = abs(exponent); remaining > 0; remaining -= 22) {
    const power = inline.always(getPowerOfTen(min(remaining, 22)));
    const next = exponent > 0 ? high * power : high / power;
    if (exponent > 0) low = inline.always(computeProductError(high, power)) + low * power;
    else low = (high - next * power - inline.always(computeProductError(next, power)) + low) / power;
    high = next;
  }
  // high + low is accurate to about 98 bits.
  const margin = high * 1e-27;
  const result = high + (low + margin);
  return result == high + (low - margin) ? result : Infinity;
}

/**
 * The common case, with no unpredictable branch: a sign and up to 15 bytes of digits with at most one decimal mark, which
 * is not last. NaN for any other cell. `marks` has the decimal mark minus ZERO in every lane.
 */
export function parseShortNumber(start: usize, end: usize, marks: v128): f64 {
  const sign = u32(loadByte(start) == MINUS);
  const length = u32(end - start) - sign;
  if (length - 1 >= 15) return NaN;
  const digits = v128.and(
    i8x16.sub(v128.load(end - 16), i8x16.splat(i8(ZERO))),
    v128.load(usize(length), SUFFIX_MASKS),
  );
  // Bitmasks with one bit per lane.
  const markMask = i8x16.bitmask(i8x16.eq(digits, marks));
  const nonDigitMask = i8x16.bitmask(i8x16.le_u(digits, i8x16.splat(9))) ^ 0xffff;
  const firstLaneMask = 0x10000 >> length;
  const leadingZero = i8x16.bitmask(i8x16.eq(digits, i8x16.splat(0))) & firstLaneMask & ~((markMask | 0x10000) >> 1);
  if ((nonDigitMask ^ markMask) | (markMask & ((markMask - 1) | 0x8000)) | leadingZero) return NaN;
  // The digits before the mark shift up one lane and overwrite it.
  const unshiftedCount = clz(markMask) - 16;
  const shifted = i8x16.shuffle(i8x16.splat(0), digits, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30);
  const mantissa = inline.always(
    combineDigits(v128.bitselect(digits, shifted, v128.load(usize(unshiftedCount), SUFFIX_MASKS))),
  );
  const magnitude = f64(i64(mantissa)) / inline.always(getPowerOfTen(unshiftedCount & 15));
  return reinterpret<f64>(reinterpret<u64>(magnitude) | (u64(sign) << 63));
}

function scaleMantissa(mantissa: u64, exponent: i32): f64 {
  if (mantissa >> 53 != 0 || abs(exponent) > 22) return scaleExtended(mantissa, exponent);
  const power = inline.always(getPowerOfTen(abs(exponent)));
  return exponent > 0 ? f64(i64(mantissa)) * power : f64(i64(mantissa)) / power;
}

/** The cell's value, NaN if it is not a number literal, or an infinity if `scaleExtended` can't round it. */
export function parseNumber(start: usize, end: usize, decimalMark: u32): f64 {
  let address = start;
  while (loadByte(address) == SPACE && address < end) address++;
  const isNegative = loadByte(address) == MINUS;
  address += usize(isNegative || loadByte(address) == PLUS);
  const integerStart = address;
  let mantissa: u64 = 0;
  for (; loadByte(address) - ZERO < 10; address++) mantissa = mantissa * 10 + u64(loadByte(address) - ZERO);
  const integerDigitCount = i32(address - integerStart);
  // Leading zeros and very long integers may be codes, so their source text must be preserved.
  if (integerDigitCount > 15 || (integerDigitCount > 1 && loadByte(integerStart) == ZERO)) return NaN;
  let isTooLong = false;
  let exponent = 0;
  if (loadByte(address) == decimalMark && address < end) {
    const digits = i8x16.sub(v128.load(++address), i8x16.splat(i8(ZERO)));
    const fractionDigitCount = ctz(i8x16.bitmask(i8x16.gt_u(digits, i8x16.splat(9))) | 0x10000);
    if (fractionDigitCount == 0) return NaN;
    const lanes = i8x16(-16, -15, -14, -13, -12, -11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1);
    const decimals = inline.always(
      combineDigits(i8x16.swizzle(digits, i8x16.add(lanes, i8x16.splat(i8(fractionDigitCount))))),
    );
    isTooLong = integerDigitCount + fractionDigitCount > 19;
    mantissa = mantissa * u64(i64(inline.always(getPowerOfTen(fractionDigitCount)))) + decimals;
    exponent = -fractionDigitCount;
    for (address += usize(fractionDigitCount); loadByte(address) - ZERO < 10; address++, exponent--) {
      if (mantissa >= 1_000_000_000_000_000_000) isTooLong = true;
      mantissa = mantissa * 10 + u64(loadByte(address) - ZERO);
    }
  }
  if (address == integerStart) return NaN;
  if ((loadByte(address) | 32) == LETTER_E) {
    const sign = loadByte(++address);
    address += usize(sign == MINUS || sign == PLUS);
    const digitsStart = address;
    let explicitExponent = 0;
    for (; loadByte(address) - ZERO < 10; address++)
      explicitExponent = explicitExponent * 10 + i32(loadByte(address) - ZERO);
    if (sign == MINUS) explicitExponent = -explicitExponent;
    if (address == digitsStart || address - digitsStart > 3 || integerDigitCount + explicitExponent > 308) return NaN;
    exponent += explicitExponent;
  }
  while (loadByte(address) == SPACE && address < end) address++;
  if (address != end) return NaN;
  const magnitude = isTooLong ? Infinity : inline.always(scaleMantissa(mantissa, exponent));
  return reinterpret<f64>(reinterpret<u64>(magnitude) | (u64(isNegative) << 63));
}
