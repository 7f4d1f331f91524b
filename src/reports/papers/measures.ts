import { formatCount, formatNumber, formatPercent } from '../../core/format.ts';
import { applyErrorFloor, DEFAULT_ERROR_FLOOR } from '../../statistics/roundoff.ts';
import type { Direction } from '../../statistics/summary.ts';
import type { Measure } from './runs.ts';

/** Errors below this are tied in tests, since their differences are roundoff. */
export const SUCCESS_THRESHOLD = DEFAULT_ERROR_FLOOR;

export const formatThreeDigits = (value: number): string => formatNumber(value, 3);
export const formatRoundedCount = (value: number): string => formatCount(Math.round(value));
export const createFixedFormatter =
  (decimals: number) =>
  (value: number): string =>
    value.toFixed(decimals);
export const formatPercentage = (value: number): string => formatPercent(value);

/** A measure that reads `key` from a record's `measures`. */
export function defineTaskMeasure(name: string, key: string, format: Measure['format'], better?: Direction): Measure {
  return { name, better, format, read: ({ measures }) => measures?.[key] ?? Number.NaN };
}

export const COST: Measure = {
  name: 'Cost',
  read: ({ cost }) => cost,
  readForTest: ({ cost, error }) => (error === undefined ? cost : applyErrorFloor(error, SUCCESS_THRESHOLD)),
  format: (value) => formatNumber(value, 4),
};
export const MILLISECONDS: Measure = {
  name: 'Time, ms',
  read: ({ seconds }) => 1000 * seconds,
  format: formatThreeDigits,
};
export const EVALUATIONS: Measure = {
  name: 'Evaluations',
  read: ({ evaluations }) => evaluations,
  format: formatRoundedCount,
};
