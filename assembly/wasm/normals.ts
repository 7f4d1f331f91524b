// The Box-Muller transform on four f32 lanes. Polynomials are Taylor series.

const SQRT_HALF_BITS = 0x3f3504f3;

function horner(sum: v128, x: v128, coefficient: f32): v128 {
  return f32x4.add(f32x4.mul(sum, x), f32x4.splat(coefficient));
}

/** sqrt(-ln u), with u from each word's top 31 bits. For u = 2^k m, ln u = k ln 2 + 2 atanh((m - 1) / (m + 1)). */
function computeRadii(words: v128): v128 {
  const scaled = f32x4.add(f32x4.convert_i32x4_s(i32x4.shr_u(words, 1)), f32x4.splat(0.5));
  const shifted = i32x4.sub(scaled, i32x4.splat(SQRT_HALF_BITS));
  const minusK = f32x4.convert_i32x4_s(i32x4.sub(i32x4.splat(31), i32x4.shr_s(shifted, 23)));
  const m = i32x4.add(v128.and(shifted, i32x4.splat(0x7fffff)), i32x4.splat(SQRT_HALF_BITS));
  const s = f32x4.div(f32x4.sub(f32x4.splat(1), m), f32x4.add(f32x4.splat(1), m));
  const z = f32x4.mul(s, s);
  const series = horner(horner(horner(f32x4.splat(2.0 / 7), z, 2.0 / 5), z, 2.0 / 3), z, 2);
  return f32x4.sqrt(f32x4.add(f32x4.mul(minusK, f32x4.splat(Mathf.LN2)), f32x4.mul(s, series)));
}

function storeAsDoubles(output: usize, singles: v128): void {
  v128.store(output, f64x2.promote_low_f32x4(singles));
  v128.store(output, f64x2.promote_low_f32x4(v128.shuffle<f64>(singles, singles, 1, 1)), 16);
}

/**
 * Each 8 words (four radii, then four angles) give 8 normals.
 * @param words INOUT u32[outputBytes / 8], overwritten
 * @param output OUT f64[outputBytes / 8]
 */
export function wordsToNormals(words: usize, output: usize, outputBytes: usize): void {
  // Two short loops pipeline better than one long dependency chain.
  for (let address = words; address < words + (outputBytes >> 1); address += 32)
    v128.store(address, inline.always(computeRadii(v128.load(address))));
  for (let address = output; address < output + outputBytes; address += 64) {
    const radius = v128.load(words);
    const bits = v128.load(words, 16);
    // An angle within pi / 4 of the diagonal covers one quadrant, and the two lowest bits select the quadrant.
    const angle = f32x4.mul(f32x4.convert_i32x4_s(bits), f32x4.splat(Mathf.PI / 4 / 2147483648));
    const z = f32x4.mul(angle, angle);
    const sine = f32x4.mul(angle, horner(horner(horner(f32x4.splat(-1.0 / 5040), z, 1.0 / 120), z, -1.0 / 6), z, 1));
    const cosine = horner(horner(horner(horner(f32x4.splat(1.0 / 40320), z, -1.0 / 720), z, 1.0 / 24), z, -0.5), z, 1);
    const x = f32x4.mul(v128.xor(radius, i32x4.shl(bits, 31)), f32x4.sub(cosine, sine));
    const y = f32x4.mul(v128.xor(radius, i32x4.shl(i32x4.shr_u(bits, 1), 31)), f32x4.add(cosine, sine));
    inline.always(storeAsDoubles(address, x));
    inline.always(storeAsDoubles(address + 32, y));
    words += 32;
  }
}
