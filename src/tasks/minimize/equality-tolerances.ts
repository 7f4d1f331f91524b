// Default tolerances of formula and function equalities, which are cheap enough to sample before the search.
import { clamp } from '../../core/arrays.ts';
import { ResidualScale, SCALE_SAMPLE_COUNT, UNIT_TOLERANCE } from './equality-scale.ts';
import { createProjector } from './projection.ts';
import type { Axis } from './variables.ts';

/** Rounding error allowed, relative to the magnitude of an equality's terms. */
const ROUNDING_TOLERANCE = 4 * Number.EPSILON;
const PROJECTED_SAMPLE_COUNT = 3;
const RELATIVE_STEP = 2 ** -30;

export interface EqualitySystem {
  readonly axes: readonly Axis[];
  /** The indices of the coordinates that are neither rounded nor fixed. */
  readonly freeIndices: readonly number[];
  /** Whether each equality must hold. An operand of `or` need not, so points are not projected onto it. */
  readonly isRequired: readonly boolean[];
  getResiduals(point: Float64Array): number[];
}

/** Uniform points from the MINSTD generator. They do not depend on the seed, so neither does feasibility. */
function samplePoints(axes: readonly Axis[]): Float64Array[] {
  const modulus = 2 ** 31 - 1;
  let state = 123_456_789;
  return Array.from({ length: SCALE_SAMPLE_COUNT }, () =>
    Float64Array.from(axes, ({ bounds: [lower, upper] }) => {
      state = (state * 48_271) % modulus;
      return lower + (state / modulus) * (upper - lower);
    }),
  );
}

/** The point whose values are nearest 0, where a residual is mostly the equality's constant term. */
function getOrigin(axes: readonly Axis[]): Float64Array {
  return Float64Array.from(axes, ({ bounds: [lower, upper], step, decode }) =>
    decode && step === 0 ? lower : clamp(0, lower, upper),
  );
}

/** For each equality g, the sum of |x[i] * dg/dx[i]| at `point`: the magnitude of its terms. */
function computeTermMagnitudes({ axes, freeIndices, getResiduals }: EqualitySystem, point: Float64Array): number[] {
  const residuals = getResiduals(point);
  const sums = residuals.map(() => 0);
  for (const coordinate of freeIndices) {
    const [value, [lower, upper]] = [point[coordinate], axes[coordinate].bounds];
    const step = RELATIVE_STEP * Math.abs(value);
    point[coordinate] = value + step <= upper ? value + step : Math.max(lower, value - step);
    for (const [index, perturbedResidual] of getResiduals(point).entries()) {
      const term = Math.abs(perturbedResidual - residuals[index]) / RELATIVE_STEP;
      if (Number.isFinite(term)) sums[index] += term;
    }
    point[coordinate] = value;
  }
  return sums;
}

/** Projects onto the required equalities, each to within `tolerance` times its entry in `units`. */
export function createScaledProjector(
  { axes, freeIndices, isRequired, getResiduals }: EqualitySystem,
  units: readonly number[],
  tolerance: number,
): (point: Float64Array) => void {
  const requiredIndices = [...isRequired.keys()].filter((index) => isRequired[index]);
  const getScaledResiduals = (point: Float64Array): number[] => {
    const residuals = getResiduals(point);
    return requiredIndices.map((index) => residuals[index] / units[index]);
  };
  return createProjector({
    bounds: axes.map((axis) => axis.bounds),
    freeIndices,
    tolerance,
    getResiduals: getScaledResiduals,
  });
}

/** 1e-6 times each equality's scale and at most 1e-6, unless its terms are too large for doubles to resolve that. */
export function estimateTolerances(system: EqualitySystem): number[] {
  const points = samplePoints(system.axes);
  const samples = points.map(system.getResiduals);
  const scales = system.getResiduals(getOrigin(system.axes)).map((constantTerm, index) => {
    const estimate = new ResidualScale();
    for (const residuals of samples) estimate.add(residuals[index]);
    return estimate.getScale(Math.abs(constantTerm)) || 1;
  });
  const project = createScaledProjector(system, scales, ROUNDING_TOLERANCE);
  const termSamples = points.slice(0, PROJECTED_SAMPLE_COUNT).map((point) => {
    project(point);
    return computeTermMagnitudes(system, point);
  });
  return scales.map((scale, index) => {
    const roundingError = ROUNDING_TOLERANCE * Math.max(scale, ...termSamples.map((terms) => terms[index]));
    return Math.max(UNIT_TOLERANCE * Math.min(1, scale), roundingError);
  });
}
