import { exp, log } from '../../wasm/math.ts';
import { getRowLength, multiplyMatrices, padRows } from './matrices.ts';
import { generatePermutation, generateUniforms } from './random.ts';

export interface PeakLayout {
  readonly count: number;
  /** The maximum absolute value of a peak's coordinates. */
  readonly maxCoordinate: number;
  /** The condition number of the global peak. */
  readonly globalCondition: number;
}

/** Gallagher's peaks in rotated coordinates, as `gallagher` in assembly/functions/bbob/formulas.ts reads them. */
export function generateGallagherPeaks(
  { count, maxCoordinate, globalCondition }: PeakLayout,
  rotation: Float64Array,
  dimensions: number,
  seed: number,
): Float64Array {
  const positions = generateUniforms(count * dimensions, seed).map(
    (value, index) => (index < dimensions ? 0.8 : 1) * maxCoordinate * (2 * value - 1),
  );
  const centers = multiplyMatrices(padRows(positions, dimensions), rotation, dimensions);
  const conditionRanks = generatePermutation(count - 1, seed);
  const peaks = new Float64Array(count * (1 + 2 * dimensions));
  let offset = 0;
  for (let peak = 0; peak < count; peak++) {
    const height = peak === 0 ? 10 : 1.1 + (8 * (peak - 1)) / (count - 2);
    const logCondition = peak === 0 ? log(globalCondition) : (log(1000) * conditionRanks[peak - 1]) / (count - 2);
    peaks[offset++] = log(height / 10);
    for (const [index, rank] of generatePermutation(dimensions, seed + 1000 * peak).entries()) {
      peaks[offset++] = centers[peak * getRowLength(dimensions) + index];
      peaks[offset++] = -exp(logCondition * (rank / (dimensions - 1) - 0.5)) / (2 * dimensions);
    }
  }
  return peaks;
}
