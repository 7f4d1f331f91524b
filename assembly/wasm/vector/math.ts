// Elementary functions on two f64 lanes, accurate to a few units in the last place.
// Polynomials are Taylor series economised with Chebyshev polynomials on the stated interval.
// Static methods, because the linter's parser rejects @inline on a function.
import { add, addScalar, div, horner, mul, mulAdd, mulScalar, splat, square, sub } from './f64x2';

// Adding 1.5 * 2^52 rounds to an integer and leaves it in the low bits.
const ROUNDING_BIAS: f64 = 6755399441055744.0;
// Pi in parts of 22 bits, so that each product with a multiple below 2^31 is exact (Cody and Waite).
const PI_1: f64 = 3.141592025756836;
const PI_2: f64 = 6.278328328335192e-7;
const PI_3: f64 = 1.2446743939339977e-13;
const PI_4: f64 = 4.044532497591901e-21;
const MAX_REDUCIBLE_ARGUMENT: f64 = 2e9;
const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;
const SQRT_HALF_BITS: i64 = 0x3fe6a09e667f3bcd;

export class Lanes {
  /** sin r for |r| <= pi / 2. */
  @inline
  static sinNearZero(r: v128): v128 {
    const z = square(r);
    const z2 = square(z);
    // Two interleaved chains halve the latency.
    let odd = horner(splat(2.731368945932043e-15), z2, 1.605897712487885e-10);
    odd = horner(horner(odd, z2, 2.7557319219141012e-6), z2, 0.008333333333333316);
    let even = horner(splat(-7.643964258046905e-13), z2, -2.505210761413159e-8);
    even = horner(horner(even, z2, -0.00019841269841254893), z2, -0.16666666666666666);
    return mulAdd(mul(r, z), mulAdd(odd, z, even), r);
  }

  /** sin(x - multiple * pi), negated where the lowest bit of `parity` is set. */
  @inline
  static sinReduced(x: v128, multiple: v128, parity: v128): v128 {
    let r = sub(sub(x, mulScalar(multiple, PI_1)), mulScalar(multiple, PI_2));
    r = sub(sub(r, mulScalar(multiple, PI_3)), mulScalar(multiple, PI_4));
    // Rounding can exceed 1 near a maximum. This operand order propagates NaN.
    const sine = f64x2.pmax(f64x2.pmin(Lanes.sinNearZero(r), splat(1)), splat(-1));
    return v128.xor(sine, i64x2.shl(parity, 63));
  }

  /** For |x| <= 2e9. */
  @inline
  static sinBounded(x: v128): v128 {
    const rounded = addScalar(mulScalar(x, 1 / Math.PI), ROUNDING_BIAS);
    return Lanes.sinReduced(x, addScalar(rounded, -ROUNDING_BIAS), rounded);
  }

  /** For |x| <= 2e9. */
  @inline
  static cosBounded(x: v128): v128 {
    const rounded = addScalar(addScalar(mulScalar(x, 1 / Math.PI), 0.5), ROUNDING_BIAS);
    return Lanes.sinReduced(x, addScalar(addScalar(rounded, -ROUNDING_BIAS), -0.5), rounded);
  }

  @inline
  static sin(x: v128): v128 {
    if (isBeyondReduction(x)) return f64x2(Math.sin(f64x2.extract_lane(x, 0)), Math.sin(f64x2.extract_lane(x, 1)));
    return Lanes.sinBounded(x);
  }

  @inline
  static cos(x: v128): v128 {
    if (isBeyondReduction(x)) return f64x2(Math.cos(f64x2.extract_lane(x, 0)), Math.cos(f64x2.extract_lane(x, 1)));
    return Lanes.cosBounded(x);
  }

  /** sin^2(pi x), which is (1 - cos(2 pi x)) / 2. The reduction is exact for every x. */
  @inline
  static sinPiSquared(x: v128): v128 {
    // The polynomial of sin(pi r) / r in z = r^2, as four quadratic factors, which have no data dependency.
    const z = square(sub(x, f64x2.nearest(x)));
    const highFactors = mul(
      evaluateQuadratic(z, 1.642006704849695, 229.3993350734401),
      evaluateQuadratic(z, -11.668257960007796, 90.36582541909071),
    );
    const lowFactors = mul(
      evaluateQuadratic(z, -13.437763149868875, 49.3408455987847),
      evaluateQuadratic(z, -4.990043387175214, 3.9900433991061655),
    );
    return mul(square(mul(highFactors, lowFactors)), mulScalar(z, 5.925685267831276e-13));
  }

  /** e^r - 1 for |r| <= ln(2) / 2. */
  @inline
  static expm1NearZero(r: v128): v128 {
    const z = square(r);
    let even = horner(horner(splat(2.0918231853142405e-9), z, 2.755726302426989e-7), z, 2.480158733668076e-5);
    even = horner(horner(horner(even, z, 0.0013888888888878984), z, 0.04166666666666668), z, 0.5);
    let odd = horner(horner(splat(2.5105337938760716e-8), z, 2.7557255109098465e-6), z, 0.00019841269875050602);
    odd = horner(horner(odd, z, 0.00833333333332607), z, 0.1666666666666667);
    return mulAdd(z, mulAdd(odd, r, even), r);
  }

  /** e^(high + low), where `low` is a small correction. */
  @inline
  static expOfSum(high: v128, low: v128): v128 {
    // This operand order propagates NaN.
    const x = f64x2.pmin(f64x2.pmax(high, splat(-760)), splat(720));
    const correction = v128.and(low, f64x2.eq(x, high));
    const k = f64x2.nearest(mulScalar(x, Math.LOG2E));
    const fraction = addScalar(Lanes.expm1NearZero(add(subtractLn2(x, k), correction)), 1);
    // Two factors, since 2^k alone may overflow or be subnormal.
    const halfExponent = f64x2.floor(mulScalar(k, 0.5));
    return mul(mul(fraction, computePowerOfTwo(halfExponent)), computePowerOfTwo(sub(k, halfExponent)));
  }

  @inline
  static exp(x: v128): v128 {
    return Lanes.expOfSum(x, splat(0));
  }

  @inline
  static tanh(x: v128): v128 {
    const doubled = mulScalar(f64x2.pmin(f64x2.abs(x), splat(20)), 2);
    const k = f64x2.nearest(mulScalar(doubled, Math.LOG2E));
    const scale = computePowerOfTwo(k);
    const expm1 = mulAdd(scale, Lanes.expm1NearZero(subtractLn2(doubled, k)), addScalar(scale, -1));
    return v128.or(div(expm1, addScalar(expm1, 2)), v128.and(x, splat(-0.0)));
  }

  /** 2 atanh(s) - 2 s for |s| <= 0.1716. */
  @inline
  static atanhTail(s: v128): v128 {
    const z = square(s);
    const z2 = square(z);
    let odd = horner(splat(0.13087827627497756), z2, 0.15386244347884767);
    odd = horner(horner(odd, z2, 0.22222222392598603), z2, 0.40000000000000885);
    let even = horner(splat(0.13268653860320542), z2, 0.18181795550579888);
    even = horner(horner(even, z2, 0.28571428570799456), z2, 0.6666666666666666);
    return mul(mul(s, z), mulAdd(odd, z, even));
  }

  /** For positive, finite, normal x. With x = 2^k m, ln x = k ln 2 + 2 atanh((m - 1) / (m + 1)). */
  @inline
  static logPositive(x: v128): v128 {
    const k = getExponent(x);
    const f = addScalar(getMantissa(x), -1);
    const s = div(f, addScalar(f, 2));
    // 2 s = f - s f keeps the leading term exact.
    return add(mulScalar(k, LN2_HIGH), add(f, sub(add(Lanes.atanhTail(s), mulScalar(k, LN2_LOW)), mul(s, f))));
  }

  @inline
  static log(x: v128): v128 {
    if (isPositiveNormal(x)) return Lanes.logPositive(x);
    return f64x2(Math.log(f64x2.extract_lane(x, 0)), Math.log(f64x2.extract_lane(x, 1)));
  }

  /** For positive, finite, normal x and finite y. ln x is carried in two parts, since y magnifies its error. */
  static powPositive(x: v128, y: v128): v128 {
    const k = getExponent(x);
    const m = getMantissa(x);
    const f = addScalar(m, -1);
    const inverse = div(splat(1), addScalar(m, 1));
    const s = mul(f, inverse);
    const sHigh = getLeadingBits(s);
    const sumHigh = getLeadingBits(addScalar(m, 1));
    const sumLow = sub(m, addScalar(sumHigh, -1));
    const sLow = mul(inverse, sub(sub(f, mul(sHigh, sumHigh)), mul(sHigh, sumLow)));
    const exponentTerm = mulScalar(k, LN2_HIGH);
    const leadingTerm = mulScalar(sHigh, 2);
    const remainder = add(Lanes.atanhTail(add(sHigh, sLow)), add(mulScalar(sLow, 2), mulScalar(k, LN2_LOW)));
    const logHigh = getLeadingBits(add(add(exponentTerm, leadingTerm), remainder));
    const logLow = add(add(sub(exponentTerm, logHigh), leadingTerm), remainder);
    const yHigh = getLeadingBits(y);
    const productHigh = mul(yHigh, logHigh);
    const productLow = add(mul(sub(y, yHigh), logHigh), mul(y, logLow));
    const product = add(productHigh, productLow);
    return Lanes.expOfSum(product, add(sub(productHigh, product), productLow));
  }

  @inline
  static pow(x: v128, y: v128): v128 {
    if (isPositiveNormal(x) && i64x2.all_true(f64x2.lt(f64x2.abs(y), splat(1e300)))) return Lanes.powPositive(x, y);
    return f64x2(
      Math.pow(f64x2.extract_lane(x, 0), f64x2.extract_lane(y, 0)),
      Math.pow(f64x2.extract_lane(x, 1), f64x2.extract_lane(y, 1)),
    );
  }
}

/** z^2 + a z + b. */
function evaluateQuadratic(z: v128, a: f64, b: f64): v128 {
  return horner(addScalar(z, a), z, b);
}

function isBeyondReduction(x: v128): bool {
  return v128.any_true(f64x2.gt(f64x2.abs(x), splat(MAX_REDUCIBLE_ARGUMENT)));
}

function isPositiveNormal(x: v128): bool {
  return i64x2.all_true(v128.and(f64x2.ge(x, splat(f64.MIN_NORMAL_VALUE)), f64x2.le(x, splat(f64.MAX_VALUE))));
}

function subtractLn2(x: v128, k: v128): v128 {
  return sub(sub(x, mulScalar(k, LN2_HIGH)), mulScalar(k, LN2_LOW));
}

/** 2^k for integer k from -1022 to 1023. */
function computePowerOfTwo(k: v128): v128 {
  return i64x2.shl(addScalar(k, ROUNDING_BIAS + 1023), 52);
}

/** k in x = 2^k m, with m from sqrt(1/2) to sqrt(2). */
function getExponent(x: v128): v128 {
  const biased = i64x2.shr_u(i64x2.add(x, i64x2.splat(0x3ff0000000000000 - SQRT_HALF_BITS)), 52);
  return addScalar(v128.or(biased, splat(ROUNDING_BIAS)), -(ROUNDING_BIAS + 1023));
}

function getMantissa(x: v128): v128 {
  const base = i64x2.splat(SQRT_HALF_BITS);
  return i64x2.add(v128.and(i64x2.sub(x, base), i64x2.splat(0x000fffffffffffff)), base);
}

/** Keeps the 26 most significant bits of the significand, so that the product of two such numbers is exact. */
function getLeadingBits(x: v128): v128 {
  return v128.and(x, i64x2.splat(-0x8000000));
}
