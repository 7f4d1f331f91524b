// Scalar wrappers of the elementary functions, for src/wasm/math.ts.
import { splat } from './vector/f64x2';
import { Lanes } from './vector/math';

export function sin(x: f64): f64 {
  return f64x2.extract_lane(Lanes.sin(splat(x)), 0);
}

export function cos(x: f64): f64 {
  return f64x2.extract_lane(Lanes.cos(splat(x)), 0);
}

export function exp(x: f64): f64 {
  return f64x2.extract_lane(Lanes.exp(splat(x)), 0);
}

export function log(x: f64): f64 {
  return f64x2.extract_lane(Lanes.log(splat(x)), 0);
}

export function pow(x: f64, y: f64): f64 {
  return f64x2.extract_lane(Lanes.pow(splat(x), splat(y)), 0);
}
