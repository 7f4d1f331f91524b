// Chooses the shortest threshold between two adjacent values of a column.
import { argmin, clamp } from '../../core/arrays.ts';
import { computeMidpoint } from '../../preprocessing/binning.ts';

const MAX_DIGITS = 17;
/** A day, an hour, a minute and a second, in milliseconds. */
const TIME_UNITS = [86_400_000, 3_600_000, 60_000, 1000];

/** The index of the first element of `sorted` that is >= `value`. */
export function findLowerBound(sorted: ArrayLike<number>, value: number): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** `value` rounded to `digits` significant digits, and that number minus and plus one unit in the last digit. */
function listRoundedNeighbors(value: number, digits: number): number[] {
  const [mantissa, exponent] = value.toExponential(digits - 1).split('e');
  const significand = BigInt(mantissa.replace('.', ''));
  return [0n, -1n, 1n].map((step) => Number(`${significand + step}e${Number(exponent) - digits + 1}`) + 0);
}

/**
 * The number in [low, high) with the fewest characters. Ties go to the fewest digits in the interval's central half, or
 * else to the nearest to the midpoint, which maximises the margin.
 */
export function findShortestNumber(low: number, high: number): number {
  const middle = computeMidpoint(low, high);
  if (!Number.isFinite(middle)) return clamp(middle, -Number.MAX_VALUE, Number.MAX_VALUE);
  // Excludes a threshold whose float32 rounding is `high`: src/models/widened-singles.ts would treat them as equal.
  const isInside = (value: number): boolean =>
    value === low || (value > low && value < high && (Math.fround(value) !== high || Number.isInteger(high)));
  const getDistance = (value: number): number => Math.abs(value - middle);
  const isCentral = (value: number): boolean => isInside(value) && getDistance(value) <= high / 4 - low / 4;
  const rounded: number[] = [];
  for (let digits = 1; digits <= MAX_DIGITS && !rounded.some(isCentral); digits++)
    rounded.push(...listRoundedNeighbors(middle, digits));
  const candidates = [...rounded, Math.round(middle) + 0, 0, low].filter(isInside);
  // All integers count as equally short; otherwise 9 would be preferred to 50 in [9, 91).
  const getLength = (value: number): number => (Number.isInteger(value) ? 0 : String(value).length);
  const minLength = Math.min(...candidates.map(getLength));
  const shortest = candidates.filter((value) => getLength(value) === minLength);
  return shortest.find(isCentral) ?? shortest[argmin(shortest.map(getDistance))];
}

/** A timestamp in (low, high] at the start of the largest possible unit: year, month, day, hour, minute or second. */
export function findAlignedTimestamp(low: number, high: number): number {
  const middle = computeMidpoint(low, high);
  const getPeriodStarts = (months: number): number[] =>
    [0, months].map((step) => {
      const start = new Date(middle);
      start.setUTCMonth(start.getUTCMonth() - (start.getUTCMonth() % months) + step, 1);
      return start.setUTCHours(0, 0, 0, 0);
    });
  const byUnit = TIME_UNITS.map((unit) => [0, 1].map((step) => (Math.floor(middle / unit) + step) * unit));
  for (const [before, after] of [getPeriodStarts(12), getPeriodStarts(1), ...byUnit]) {
    const nearestFirst = middle - before <= after - middle ? [before, after] : [after, before];
    const threshold = nearestFirst.find((timestamp) => timestamp > low && timestamp <= high);
    if (threshold !== undefined) return threshold;
  }
  return high;
}
