export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

export function sumLanes(a: v128): f32 {
  const halves = f32x4.add(a, v128.shuffle<f32>(a, a, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

export function storeFourVectors(pointer: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(pointer, a);
  v128.store(pointer, b, 16);
  v128.store(pointer, c, 32);
  v128.store(pointer, d, 48);
}

/** The address of element `index` in an array of 4-byte values. */
export function getElementAddress(array: usize, index: i32): usize {
  return array + (usize(index) << 2);
}

export function loadColumnPointer(columns: usize, index: i32): usize {
  return load<usize>(getElementAddress(columns, index));
}

/** Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits. */
export const ROUNDING_BIAS: f32 = 12582912;

export class F32Lanes {
  /** Loads `column` at the four row indexes (i32) at `rows`. */
  @inline
  static gather(column: usize, rows: usize): v128 {
    let cells = v128.load32_zero(getElementAddress(column, load<i32>(rows)));
    cells = v128.load32_lane(getElementAddress(column, load<i32>(rows, 4)), cells, 1);
    cells = v128.load32_lane(getElementAddress(column, load<i32>(rows, 8)), cells, 2);
    return v128.load32_lane(getElementAddress(column, load<i32>(rows, 12)), cells, 3);
  }

  /**
   * 2^x = numerator / denominator, with a relative error of 6e-7, by a rational quadratic in x - round(x).
   * x is clamped to [-40, 40], so that no later product is a slow subnormal.
   */
  @inline
  static approximateExp2(x: v128, isTanh: bool): v128 {
    const clamped = f32x4.pmin(f32x4.pmax(x, f32x4.splat(-40)), f32x4.splat(40));
    const rounded = f32x4.add(clamped, f32x4.splat(ROUNDING_BIAS));
    const r = f32x4.sub(clamped, f32x4.sub(rounded, f32x4.splat(ROUNDING_BIAS)));
    const even = addProduct(f32x4.splat(25.0389268), r, r);
    const odd = f32x4.mul(r, f32x4.splat(8.67777697));
    const numerator = i32x4.add(f32x4.add(even, odd), i32x4.shl(rounded, 23));
    const denominator = f32x4.sub(even, odd);
    return isTanh
      ? f32x4.div(f32x4.sub(numerator, denominator), f32x4.add(numerator, denominator))
      : f32x4.div(numerator, denominator);
  }

  @inline
  static exp(x: v128): v128 {
    return F32Lanes.approximateExp2(f32x4.mul(x, f32x4.splat(Mathf.LOG2E)), false);
  }

  @inline
  static tanh(x: v128): v128 {
    return F32Lanes.approximateExp2(f32x4.mul(x, f32x4.splat(2 * Mathf.LOG2E)), true);
  }
}
