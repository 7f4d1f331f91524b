// Short names for arithmetic on two f64 lanes. The optimiser inlines them all.

export function splat(value: f64): v128 {
  return f64x2.splat(value);
}

export function add(a: v128, b: v128): v128 {
  return f64x2.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f64x2.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f64x2.mul(a, b);
}

export function div(a: v128, b: v128): v128 {
  return f64x2.div(a, b);
}

export function square(a: v128): v128 {
  return f64x2.mul(a, a);
}

export function mulScalar(a: v128, factor: f64): v128 {
  return f64x2.mul(a, f64x2.splat(factor));
}

export function addScalar(a: v128, term: f64): v128 {
  return f64x2.add(a, f64x2.splat(term));
}

/** a b + c, rounded twice: a fused operation would give different bits on different processors. */
export function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f64x2.add(f64x2.mul(a, b), c);
}

/** One step of Horner's rule. */
export function horner(sum: v128, x: v128, coefficient: f64): v128 {
  return f64x2.add(f64x2.mul(sum, x), f64x2.splat(coefficient));
}

/** NaN becomes `lower`. */
export function clamp(x: v128, lower: v128, upper: v128): v128 {
  return f64x2.pmin(f64x2.pmax(lower, x), upper);
}

export function sumLanes(a: v128): f64 {
  return f64x2.extract_lane(a, 0) + f64x2.extract_lane(a, 1);
}
