// The feasible set of an equality has no volume, so random steps make no progress along it where it is curved. Each
// candidate is therefore projected onto it by Newton's method, which calls the constraints but never the objective.
import { addScaled, clamp, dot } from '../../core/arrays.ts';
import type { Bounds } from '../../search/spaces/real.ts';

const MAX_ITERATIONS = 40;
/** The finite-difference step, as a fraction of a variable's range. */
const DIFFERENCE_STEP = 1e-7;
/** The Jacobian is recomputed when its prediction error exceeds this fraction of the residual norm. */
const MAX_PREDICTION_ERROR = 0.1;
/** A step that reduces the residual norm by a smaller fraction has reached a bound or a local minimum. */
const MIN_RELATIVE_DECREASE = 0.01;
/** Backtracking stops below this fraction of the Newton step. */
const MIN_STEP_SIZE = 0.01;
/** A gradient is linearly dependent if orthogonalisation leaves less than this fraction of its squared norm. */
const DEPENDENCE_THRESHOLD = 1e-12;

export interface ProjectionProblem {
  readonly bounds: Bounds;
  /** The indices of the coordinates that are neither rounded nor fixed. */
  readonly freeIndices: readonly number[];
  readonly tolerance: number;
  /** One signed residual for each equality. */
  getResiduals(point: Float64Array): number[];
}

/** One gradient for each equality, with an entry for each free coordinate. */
type Jacobian = readonly number[][];

function norm(vector: readonly number[]): number {
  return Math.sqrt(dot(vector, vector));
}

/** The minimum-norm step that zeroes the linearised residuals and is 0 where `isLocked`, by Gram-Schmidt. */
function solveMinimumNormStep(
  jacobian: Jacobian,
  residuals: readonly number[],
  isLocked: readonly boolean[],
): number[] {
  const step = isLocked.map(() => 0);
  const directions: number[][] = [];
  for (const [index, gradient] of jacobian.entries()) {
    const direction = gradient.map((value, column) => (isLocked[column] ? 0 : value));
    for (const other of directions) addScaled(direction, -dot(direction, other) / dot(other, other), other);
    const squaredNorm = dot(direction, direction);
    if (!(squaredNorm > DEPENDENCE_THRESHOLD * dot(gradient, gradient))) continue;
    addScaled(step, -(residuals[index] + dot(gradient, step)) / squaredNorm, direction);
    directions.push(direction);
  }
  return step;
}

/** Returns a function that reduces a point's residual norm in place, within the bounds. It never increases the norm. */
export function createProjector(problem: ProjectionProblem): (point: Float64Array) => void {
  const { bounds, freeIndices, tolerance, getResiduals } = problem;
  const lower = freeIndices.map((coordinate) => bounds[coordinate][0]);
  const upper = freeIndices.map((coordinate) => bounds[coordinate][1]);
  // Gradients and steps are relative to these ranges, so that they don't depend on the variables' units.
  const ranges = upper.map((bound, column) => bound - lower[column]);
  const noneLocked = freeIndices.map(() => false);
  const trial = new Float64Array(bounds.length);
  // Reused across points, so the Jacobian of linear equalities is computed once.
  let cachedJacobian: Jacobian | undefined;

  function computeJacobian(point: Float64Array, residuals: readonly number[]): Jacobian {
    trial.set(point);
    const columns = freeIndices.map((coordinate, column) => {
      const isInUpperHalf = point[coordinate] - lower[column] > ranges[column] / 2;
      const step = isInUpperHalf ? -DIFFERENCE_STEP : DIFFERENCE_STEP;
      trial[coordinate] += step * ranges[column];
      const perturbedResiduals = getResiduals(trial);
      trial[coordinate] = point[coordinate];
      return perturbedResiduals.map((residual, index) => (residual - residuals[index]) / step || 0);
    });
    return residuals.map((_, index) => columns.map((column) => column[index]));
  }

  /** Writes the next iterate into `trial`, and returns the step after clamping to the bounds. */
  function takeStep(point: Float64Array, residuals: readonly number[], jacobian: Jacobian, stepSize: number): number[] {
    const unboundedStep = solveMinimumNormStep(jacobian, residuals, noneLocked);
    const isLocked = freeIndices.map(
      (coordinate, column) => point[coordinate] === (unboundedStep[column] < 0 ? lower[column] : upper[column]),
    );
    const step = isLocked.includes(true) ? solveMinimumNormStep(jacobian, residuals, isLocked) : unboundedStep;
    trial.set(point);
    return freeIndices.map((coordinate, column) => {
      const unclamped = point[coordinate] + (stepSize * step[column] * ranges[column] || 0);
      trial[coordinate] = clamp(unclamped, lower[column], upper[column]);
      return (trial[coordinate] - point[coordinate]) / ranges[column];
    });
  }

  const exceedsTolerance = (residual: number): boolean => Math.abs(residual) > tolerance / 2;

  return (point) => {
    let residuals = getResiduals(point);
    let isJacobianCurrent = false;
    let stepSize = 1;
    for (let iteration = 0; iteration < MAX_ITERATIONS && residuals.some(exceedsTolerance); iteration++) {
      isJacobianCurrent ||= cachedJacobian === undefined;
      cachedJacobian ??= computeJacobian(point, residuals);
      const step = takeStep(point, residuals, cachedJacobian, stepSize);
      const trialResiduals = getResiduals(trial);
      const [residualNorm, trialNorm] = [norm(residuals), norm(trialResiduals)];
      if (trialNorm < residualNorm) {
        point.set(trial);
        const hasStalled = trialNorm > (1 - MIN_RELATIVE_DECREASE) * residualNorm;
        if (isJacobianCurrent && hasStalled) return;
        const predictionErrors = cachedJacobian.map(
          (gradient, index) => trialResiduals[index] - residuals[index] - dot(gradient, step),
        );
        if (hasStalled || norm(predictionErrors) > MAX_PREDICTION_ERROR * residualNorm) cachedJacobian = undefined;
        [residuals, isJacobianCurrent, stepSize] = [trialResiduals, false, 1];
      } else if (!isJacobianCurrent) cachedJacobian = undefined;
      else if (stepSize < MIN_STEP_SIZE) return;
      else stepSize /= 4;
    }
  };
}
