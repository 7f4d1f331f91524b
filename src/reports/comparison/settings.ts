import { describeValue, InputError } from '../../core/errors.ts';
import { message, param } from '../../core/message.ts';
import {
  defineBoolean,
  defineChoice,
  defineNumber,
  defineString,
  type ParsedSettings,
  parseSettings,
  type SettingsOf,
  withDefault,
} from '../../core/settings.ts';
import { DEFAULT_ERROR_FLOOR } from '../../statistics/roundoff.ts';
import type { Direction } from '../../statistics/summary.ts';
import { DEFAULT_ALPHA } from '../../statistics/verdict.ts';
import { isResourceMetric } from './run.ts';

export const COMPARISON_SETTINGS = {
  /** `cost`, `error`, `seconds`, `evaluations` or a measure. Default: the error where it is known, else the cost. */
  value: defineString(),
  /** Required when `value` is a measure, whose direction is unknown. Otherwise the default is `lower`. */
  better: defineChoice(['lower', 'higher']),
  /** Tests only this algorithm against each other one, instead of every pair. */
  baseline: defineString(),
  /** The significance level. Default: 0.05. */
  alpha: withDefault(defineNumber({ min: 1e-12, max: 0.5 }), DEFAULT_ALPHA),
  /** Errors of smaller magnitude count as 0. Default: 1e-8. Costs and other values have no floor. */
  errorFloor: withDefault(defineNumber({ min: 0 }), DEFAULT_ERROR_FLOOR),
  /** `last`, the default, ranks a failed run below all others. `drop` excludes it. */
  failed: withDefault(defineChoice(['last', 'drop']), 'last'),
  /** Set to false to skip convergence curves, the ECDF and running times, which saves memory. */
  traces: withDefault(defineBoolean(), true),
};

export type ComparisonSettings = SettingsOf<typeof COMPARISON_SETTINGS>;

export interface ResolvedSettings extends ParsedSettings<typeof COMPARISON_SETTINGS> {
  readonly better: Direction;
}

export function isCostOrError(value: string | undefined): boolean {
  return value === undefined || value === 'cost' || value === 'error';
}

export function resolveSettings(input: ComparisonSettings): ResolvedSettings {
  const settings = parseSettings(COMPARISON_SETTINGS, input);
  const { value, better = 'lower', traces } = settings;
  const isCost = isCostOrError(value);
  if (!isCost && !isResourceMetric(value) && settings.better === undefined) {
    const text = message`Set ${param('better')} to lower or higher: the direction of ${describeValue(value)} is unknown.`;
    throw new InputError('missing-setting', text, { value });
  }
  return { ...settings, better, traces: traces && isCost && better === 'lower' };
}
