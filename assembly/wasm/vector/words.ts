// Converts random words (wasm/random.ts) to uniform reals and indices.
import { addScalar } from './f64x2';

/** 2^-32: a signed word times this is U(-1/2, 1/2). */
export const WORD_SCALE: f64 = 1.0 / 4294967296.0;

/** The two signed 32-bit words at `pointer`, as two lanes. */
export function loadSignedWords(pointer: usize): v128 {
  return f64x2.convert_low_i32x4_s(v128.load64_zero(pointer));
}

/** 2^-16: an unsigned half-word times this is U[0, 1). */
export const HALF_WORD_SCALE: f64 = 1.0 / 65536.0;

/** The two 16-bit halves of the word at `pointer`, as two lanes: precise enough for a coefficient, and half the cost. */
export function loadHalfWords(pointer: usize): v128 {
  return f64x2.convert_low_i32x4_s(i32x4.extend_low_i16x8_u(v128.load32_zero(pointer)));
}

/** Two 64-bit words as U[0, 1) with 52 random bits each. */
export function toUnitInterval(words: v128): v128 {
  return addScalar(v128.or(i64x2.shr_u(words, 12), f64x2.splat(1)), -1);
}

/**
 * Maps words[position] to an integer in [0, limit).
 * @param words IN u32[position + 1]
 */
export function drawIndex(words: usize, position: i32, limit: i32): i32 {
  // Loaded as u32: the optimiser turns a widened load<i32> into a signed one, even through a cast to u32.
  return i32((u64(load<u32>(words + (usize(position) << 2))) * u64(limit)) >> 32);
}
