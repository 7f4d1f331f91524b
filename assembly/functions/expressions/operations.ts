// A condition is represented by its violation: 0 if it is true, and positive otherwise.
import { add, addScalar, div, mul, mulScalar, splat, sub } from '../../wasm/vector/f64x2';
import { Lanes } from '../../wasm/vector/math';

/** In the order of OPERATIONS in src/functions/expressions/operations.ts. */
export enum Operation {
  Add,
  Subtract,
  Multiply,
  Divide,
  Negate,
  IntegerPower,
  Power,
  Modulo,
  LessOrEqual,
  Less,
  Within,
  IsZero,
  Select,
  Min,
  Max,
  Abs,
  Sqrt,
  Exp,
  Log,
  Sin,
  Cos,
  Tanh,
  Floor,
  Ceil,
  Round,
  Sign,
  Tan,
  Asin,
  Acos,
  Atan,
  Atan2,
  Sinh,
  Cosh,
  Cbrt,
  Log2,
  Log10,
  Hypot,
}

function raiseToInteger(x: v128, exponent: i32): v128 {
  let power = splat(1);
  let factor = x;
  for (let remainingBits = exponent; remainingBits > 0; remainingBits >>= 1) {
    if (remainingBits & 1) power = mul(power, factor);
    factor = mul(factor, factor);
  }
  return power;
}

/** 0 in the lanes of `isSatisfied`, and `distance` elsewhere. A NaN distance becomes Infinity. */
function toViolation(isSatisfied: v128, distance: v128): v128 {
  return v128.andnot(f64x2.pmin(splat(Infinity), distance), isSatisfied);
}

function maskToNumber(mask: v128): v128 {
  return v128.and(mask, splat(1));
}

/** Infrequent operations are not vectorised. */
function applyScalar(operation: i32, a: f64, b: f64): f64 {
  switch (operation) {
    case Operation.Modulo: {
      const remainder = a % b;
      return remainder !== 0 && remainder < 0 !== b < 0 ? remainder + b : remainder;
    }
    case Operation.Tan:
      return Math.tan(a);
    case Operation.Asin:
      return Math.asin(a);
    case Operation.Acos:
      return Math.acos(a);
    case Operation.Atan:
      return Math.atan(a);
    case Operation.Atan2:
      return Math.atan2(a, b);
    case Operation.Sinh:
      return Math.sinh(a);
    case Operation.Cosh:
      return Math.cosh(a);
    case Operation.Cbrt:
      return Math.cbrt(a);
    case Operation.Log2:
      return Math.log2(a);
    case Operation.Log10:
      return Math.log10(a);
    default:
      return Math.hypot(a, b);
  }
}

export class Operations {
  /** Inlined with a constant `operation`, this folds to that one case. */
  @inline
  static apply(operation: i32, a: v128, b: v128, c: v128): v128 {
    if (operation === Operation.Add) return add(a, b);
    if (operation === Operation.Subtract) return sub(a, b);
    if (operation === Operation.Multiply) return mul(a, b);
    if (operation === Operation.Divide) return div(a, b);
    if (operation === Operation.Negate) return f64x2.neg(a);
    if (operation === Operation.IntegerPower) return inline.always(raiseToInteger(a, i32(f64x2.extract_lane(b, 0))));
    if (operation === Operation.Power) return Lanes.pow(a, b);
    if (operation === Operation.LessOrEqual) return toViolation(f64x2.le(a, b), sub(a, b));
    if (operation === Operation.Less) return toViolation(f64x2.lt(a, b), addScalar(sub(a, b), f64.EPSILON));
    if (operation === Operation.Within) {
      const excess = sub(f64x2.abs(sub(a, b)), c);
      return toViolation(v128.or(f64x2.eq(a, b), f64x2.le(excess, splat(0))), excess);
    }
    if (operation === Operation.IsZero) return maskToNumber(f64x2.eq(a, splat(0)));
    if (operation === Operation.Select) return v128.bitselect(b, c, f64x2.eq(a, splat(0)));
    if (operation === Operation.Min) return f64x2.min(a, b);
    if (operation === Operation.Max) return f64x2.max(a, b);
    if (operation === Operation.Abs) return f64x2.abs(a);
    if (operation === Operation.Sqrt) return f64x2.sqrt(a);
    if (operation === Operation.Exp) return Lanes.exp(a);
    if (operation === Operation.Log) return Lanes.log(a);
    if (operation === Operation.Sin) return Lanes.sin(a);
    if (operation === Operation.Cos) return Lanes.cos(a);
    if (operation === Operation.Tanh) return Lanes.tanh(a);
    if (operation === Operation.Floor) return f64x2.floor(a);
    if (operation === Operation.Ceil) return f64x2.ceil(a);
    if (operation === Operation.Round) {
      const floored = f64x2.floor(a);
      return add(floored, maskToNumber(f64x2.ge(mulScalar(sub(a, floored), 2), splat(1))));
    }
    if (operation === Operation.Sign) {
      return v128.bitselect(v128.or(splat(1), v128.and(a, splat(-0.0))), a, f64x2.gt(f64x2.abs(a), splat(0)));
    }
    return f64x2(
      applyScalar(operation, f64x2.extract_lane(a, 0), f64x2.extract_lane(b, 0)),
      applyScalar(operation, f64x2.extract_lane(a, 1), f64x2.extract_lane(b, 1)),
    );
  }
}
