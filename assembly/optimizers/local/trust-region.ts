// The steps of the trust-region search (src/optimizers/local/trust-region.ts). Points are offsets from `origin`, in
// units of the widths.
import { copyRow, getRowAddress, getScoreAddress, loadViolation } from '../../wasm/vector/rows';
import { Bounds } from '../bounds';
import { beginLayout, endLayout, reserveArray, reserveStruct } from '../layout';
import {
  clearRow,
  combineRows,
  divideElementwise,
  dot,
  getEntry,
  multiplyElementwise,
  norm,
  scaleRow,
  setEntry,
  sumWeightedRows,
} from '../linear-algebra/products';
import { getMerit } from '../merit';
import { QuadraticModel } from './quadratic-model';

@unmanaged
class TrustRegion {
  /** IN */
  bounds: Bounds;
  /** The maximum number of interpolation points. */
  capacity: i32;
  /** INOUT */
  model: QuadraticModel = changetype<QuadraticModel>(0);
  isFeasible: bool = false;
  /** INOUT f64[n]: the starting point. */
  origin: usize = 0;
  /** INOUT f64[n]: the lower bounds, as offsets. */
  low: usize = 0;
  /** INOUT f64[n]: the upper bounds, as offsets. */
  high: usize = 0;
  /** INOUT f64[n], from the best point. */
  step: usize = 0;
  /** SCRATCH f64[n] */
  point: usize = 0;
  /** SCRATCH f64[n], as are `direction` and `hessianDirection`: the vectors of conjugate gradients. */
  residual: usize = 0;
  direction: usize = 0;
  hessianDirection: usize = 0;
  /** SCRATCH f64[n]: 0 where a bound is active, and otherwise 1. */
  freeMask: usize = 0;

  toPoint(point: usize, row: usize): usize {
    combineRows(point, 1, row, -1, this.origin, this.bounds.rowBytes);
    divideElementwise(point, point, this.bounds.widths, this.bounds.rowBytes);
    return point;
  }

  /** Coordinate `axis` of the best point plus `step`. */
  getStepEnd(axis: i32): f64 {
    return getEntry(this.model.getPoint(this.model.bestIndex), axis) + getEntry(this.step, axis);
  }

  writeTrial(trial: usize): void {
    const rowBytes = this.bounds.rowBytes;
    combineRows(trial, 1, this.model.getPoint(this.model.bestIndex), 1, this.step, rowBytes);
    multiplyElementwise(trial, trial, this.bounds.widths, rowBytes);
    combineRows(trial, 1, this.origin, 1, trial, rowBytes);
  }
}

/**
 * See layout.ts for `buffer` and the result.
 * @param state INOUT TrustRegion
 */
export function layOutTrustRegion(state: usize, buffer: usize): f64 {
  const region = changetype<TrustRegion>(state);
  const rowBytes = region.bounds.rowBytes;
  beginLayout(buffer);
  region.model = reserveStruct<QuadraticModel>();
  region.model.layOut(region.bounds.dimensions, rowBytes, region.capacity);
  region.origin = reserveArray(1, rowBytes);
  region.low = reserveArray(1, rowBytes);
  region.high = reserveArray(1, rowBytes);
  region.step = reserveArray(1, rowBytes);
  region.point = reserveArray(1, rowBytes);
  region.residual = reserveArray(1, rowBytes);
  region.direction = reserveArray(1, rowBytes);
  region.hessianDirection = reserveArray(1, rowBytes);
  region.freeMask = reserveArray(1, rowBytes);
  return endLayout();
}

/**
 * Sets the starting point. Returns false if its merit value is not finite.
 * @param state INOUT TrustRegion
 * @param row IN f64[n]
 * @param score IN f64[2]
 */
export function startTrustRegion(state: usize, row: usize, score: usize): bool {
  const region = changetype<TrustRegion>(state);
  copyRow(region.origin, row, region.bounds.rowBytes);
  region.toPoint(region.low, region.bounds.lower);
  region.toPoint(region.high, region.bounds.upper);
  region.isFeasible = loadViolation(score) == 0;
  const merit = getMerit(score, region.isFeasible);
  region.model.setPoint(0, region.point, merit);
  return isFinite(merit);
}

/**
 * Writes the starting point moved inward along each axis, then outward or, near a bound, twice as far inward.
 * @param state IN TrustRegion
 * @param rows OUT f64[count][n]
 */
export function writeInitialPoints(state: usize, rows: usize, count: i32, radius: f64): void {
  const region = changetype<TrustRegion>(state);
  const bounds = region.bounds;
  for (let index = 0; index < count; index++) {
    const axis = index % bounds.dimensions;
    const row = getRowAddress(rows, index, bounds.rowBytes);
    const inward = getEntry(region.high, axis) > 0.5 ? radius : -radius;
    const isNearBound = min(getEntry(region.high, axis), -getEntry(region.low, axis)) < radius / 2;
    const multiple: f64 = index < bounds.dimensions ? 1 : isNearBound ? 2 : -1;
    copyRow(row, region.origin, bounds.rowBytes);
    setEntry(row, axis, getEntry(row, axis) + multiple * inward * getEntry(bounds.widths, axis));
  }
}

/**
 * @param state INOUT TrustRegion
 * @param rows IN f64[count][n]
 * @param scores IN f64[count][2]
 */
export function fitInitialModel(state: usize, rows: usize, scores: usize, count: i32): void {
  const region = changetype<TrustRegion>(state);
  for (let index = 0; index < count; index++) {
    const point = region.toPoint(region.point, getRowAddress(rows, index, region.bounds.rowBytes));
    region.model.setPoint(index + 1, point, getMerit(getScoreAddress(scores, index), region.isFeasible));
  }
  region.model.fitModel(false);
}

/** @param state IN TrustRegion */
export function isModelValid(state: usize): bool {
  return changetype<TrustRegion>(state).model.isValid;
}

/**
 * Minimizes the model within `radius` and the bounds. Returns the length of the step.
 * @param state INOUT TrustRegion
 * @param trial OUT f64[n]
 */
export function writeTrustRegionTrial(state: usize, trial: usize, radius: f64): f64 {
  const region = changetype<TrustRegion>(state);
  solveSubproblem(region, radius);
  region.writeTrial(trial);
  return norm(region.step, region.bounds.rowBytes);
}

/** Truncated conjugate gradients. A coordinate that reaches a bound is fixed there. */
function solveSubproblem(region: TrustRegion, radius: f64): void {
  const dimensions = region.bounds.dimensions;
  const rowBytes = region.bounds.rowBytes;
  const step = region.step;
  const residual = region.residual;
  const direction = region.direction;
  clearRow(step, rowBytes);
  for (let axis = 0; axis < dimensions; axis++) setEntry(region.freeMask, axis, 1);
  copyRow(residual, region.model.gradient, rowBytes);
  const tolerance = 1e-16 * dot(residual, residual, rowBytes);
  let previousSquaredResidual: f64 = Infinity;
  for (let iteration = 0; iteration < 4 * dimensions; iteration++) {
    multiplyElementwise(residual, residual, region.freeMask, rowBytes);
    const squaredResidual = dot(residual, residual, rowBytes);
    if (!(squaredResidual > tolerance && squaredResidual < Infinity)) return;
    combineRows(direction, squaredResidual / previousSquaredResidual, direction, -1, residual, rowBytes);
    sumWeightedRows(region.hessianDirection, direction, region.model.hessian, dimensions, rowBytes);
    const stepDotDirection = dot(step, direction, rowBytes);
    const squaredDirection = dot(direction, direction, rowBytes);
    const curvature = dot(direction, region.hessianDirection, rowBytes);
    const slack = max(0, radius * radius - dot(step, step, rowBytes));
    const lengthToRadius =
      (sqrt(stepDotDirection * stepDotDirection + squaredDirection * slack) - stepDotDirection) / squaredDirection;
    let length = curvature > 0 ? min(squaredResidual / curvature, lengthToRadius) : lengthToRadius;
    let blockingAxis = -1;
    for (let axis = 0; axis < dimensions; axis++) {
      const component = getEntry(direction, axis);
      const lengthToBound =
        (getEntry(component > 0 ? region.high : region.low, axis) - region.getStepEnd(axis)) / component;
      if (component == 0 || !(lengthToBound < length)) continue;
      length = max(lengthToBound, 0);
      blockingAxis = axis;
    }
    combineRows(step, 1, step, length, direction, rowBytes);
    combineRows(residual, 1, residual, length, region.hessianDirection, rowBytes);
    if (length == lengthToRadius) return;
    if (blockingAxis >= 0) setEntry(region.freeMask, blockingAxis, 0);
    previousSquaredResidual = blockingAxis >= 0 ? Infinity : squaredResidual;
  }
}

/**
 * The decrease that the model predicts for the last step.
 * @param state INOUT TrustRegion
 */
export function computePredictedReduction(state: usize): f64 {
  const region = changetype<TrustRegion>(state);
  return region.model.predictReduction(region.step);
}

/**
 * Refits with the trial, preferably replacing a point beyond `radius`. Returns the actual reduction.
 * @param state INOUT TrustRegion
 * @param trial IN f64[n]
 * @param score IN f64[2]
 */
export function insertTrial(state: usize, trial: usize, score: usize, radius: f64): f64 {
  const region = changetype<TrustRegion>(state);
  const model = region.model;
  const previousMerit = getEntry(model.merits, model.bestIndex);
  const point = region.toPoint(region.point, trial);
  model.prepareCandidate(point);
  const index = model.selectIndex(model.computeDistanceToBest(point), radius);
  model.insertPoint(index, point, getMerit(score, region.isFeasible));
  return previousMerit - getEntry(model.merits, index);
}

/**
 * The maximum distance from the best point to an interpolation point.
 * @param state IN TrustRegion
 */
export function getMaxDistance(state: usize): f64 {
  const model = changetype<TrustRegion>(state).model;
  return getEntry(model.distances, model.farthestIndex);
}

/**
 * Writes a replacement for the farthest point, at `distance` from the best, that improves the model's geometry.
 * @param state INOUT TrustRegion
 * @param trial OUT f64[n]
 */
export function writeGeometryTrial(state: usize, trial: usize, distance: f64): void {
  const region = changetype<TrustRegion>(state);
  const rowBytes = region.bounds.rowBytes;
  const step = region.step;
  region.model.writeLagrangeGradient(step, region.model.farthestIndex);
  const descentSign: f64 = dot(step, region.model.gradient, rowBytes) > 0 ? -1 : 1;
  scaleRow(step, (descentSign * distance) / norm(step, rowBytes), step, rowBytes);
  // Negate coordinates that violate a bound, because points on a bound give no information about the interior.
  for (let axis = 0; axis < region.bounds.dimensions; axis++) {
    const end = region.getStepEnd(axis);
    if (end < getEntry(region.low, axis) || end > getEntry(region.high, axis))
      setEntry(step, axis, -getEntry(step, axis));
  }
  region.writeTrial(trial);
}

/**
 * @param state INOUT TrustRegion
 * @param trial IN f64[n]
 * @param score IN f64[2]
 */
export function replaceFarthest(state: usize, trial: usize, score: usize): void {
  const region = changetype<TrustRegion>(state);
  const point = region.toPoint(region.point, trial);
  region.model.prepareCandidate(point);
  region.model.insertPoint(region.model.farthestIndex, point, getMerit(score, region.isFeasible));
}
