import { type BinnedColumn, computeMidpoint } from '../../preprocessing/binning.ts';
import type { Condition } from './conditions.ts';
import { findLowerBound } from './thresholds.ts';

/** Gains that differ by less than this are treated as equal. */
export const GAIN_TOLERANCE = 1e-9;

/** The rows with values in (lower, upper], in ascending order, and the nearest value outside each limit. */
interface ThresholdNeighborhood {
  readonly neighbors: readonly { readonly value: number; readonly gain: number }[];
  readonly valueBelow: number;
  readonly valueAbove: number;
}

function findNeighborhood(
  rowGains: Int32Array,
  values: Float64Array,
  lower: number,
  upper: number,
): ThresholdNeighborhood {
  const gains = new Float32Array(rowGains.buffer, rowGains.byteOffset, rowGains.length);
  const neighbors = [];
  let valueBelow = -Infinity;
  let valueAbove = Infinity;
  for (let index = 0; index < rowGains.length; index += 2) {
    const value = values[rowGains[index]];
    if (!(value > valueBelow && value < valueAbove)) continue;
    if (value <= lower) valueBelow = value;
    else if (value > upper) valueAbove = value;
    else neighbors.push({ value, gain: gains[index + 1] });
  }
  return { neighbors: neighbors.sort((left, right) => left.value - right.value), valueBelow, valueAbove };
}

/**
 * Moves a threshold from a bin edge to the best split among the values of the two adjacent bins. `rowGains` comes from
 * `listRowGains`, for the rule without `condition`.
 */
export function refineThreshold(
  condition: Condition,
  rowGains: Int32Array,
  values: Float64Array,
  { bounds }: BinnedColumn,
): Condition {
  const { operator, value = 0 } = condition;
  const bin = findLowerBound(bounds, value);
  const { neighbors, valueBelow, valueAbove } = findNeighborhood(
    rowGains,
    values,
    bounds[bin - 1] ?? -Infinity,
    bounds[bin + 1] ?? Infinity,
  );
  // `gain` is relative to a threshold below all `neighbors`.
  let [low, gain, bestGain, bestThreshold] = [valueBelow, 0, -Infinity, value];
  for (let index = 0; index <= neighbors.length; index++) {
    const high = index < neighbors.length ? neighbors[index].value : valueAbove;
    const isCurrent = low <= value && value < high;
    const isBetween = low < high && low > -Infinity && high < Infinity;
    if (isCurrent ? gain >= bestGain - GAIN_TOLERANCE : isBetween && gain > bestGain + GAIN_TOLERANCE) {
      bestGain = gain;
      bestThreshold = isCurrent ? value : computeMidpoint(low, high);
    }
    if (index < neighbors.length) gain += (operator === '<=' ? 1 : -1) * neighbors[index].gain;
    low = high;
  }
  return bestThreshold === value ? condition : { ...condition, value: bestThreshold };
}
