// The factors of a tuning: an algorithm's options, and optionally the budget.
import { createNote, type Diagnostic } from '../../core/diagnostics.ts';
import { createUnknownNameError, InputError } from '../../core/errors.ts';
import { message, param } from '../../core/message.ts';
import { type AlgorithmInfo, type Option, type OptionOverrides, resolveOptions } from '../../search/options.ts';
import { log, pow } from '../../wasm/math.ts';
import type { Level, TuneDescription } from './settings.ts';

interface Range {
  readonly min: number;
  readonly max: number;
  /** Whether the values are integers. */
  readonly whole: boolean;
}

export type Factor = { readonly name: string; readonly default?: Level } & (
  | { readonly levels: readonly Level[] }
  | Range
);

export const BUDGET_FACTORS = ['iterations', 'evaluations'];
const BUDGET_OPTION: Option = {
  kind: 'integer',
  min: 1,
  max: Number.MAX_SAFE_INTEGER,
  description: 'The budget of a run',
};
/** The default range of a numeric option is [default / ratio, default * ratio]. */
const DEFAULT_RANGE_RATIO = 4;
/** The centre of the range for algorithms that derive `populationSize` from the problem. */
const TYPICAL_POPULATION_SIZE = 32;

function isLogarithmic({ min, max }: Range): boolean {
  return min > 0 && max >= 8 * min;
}

/** The factor's value at `position` in [0, 1], rounded to about three significant digits. */
export function interpolateFactor(factor: Factor, position: number): Level {
  if ('levels' in factor)
    return factor.levels[Math.min(factor.levels.length - 1, Math.floor(position * factor.levels.length))];
  const { min, max, whole: isInteger } = factor;
  const value = isLogarithmic(factor) ? min * pow(max / min, position) : min + position * (max - min);
  // A narrow range, such as 0.99 to 0.999, needs more digits.
  const digits = 3 + Math.min(12, Math.max(0, Math.floor(log(Math.abs(value) / (max - min)) / Math.LN10)));
  return Math.min(max, Math.max(min, isInteger ? Math.round(value) : Number(value.toPrecision(digits))));
}

/** The position of the default in [0, 1], or 0.5 if it is absent or out of range. */
export function getDefaultPosition(factor: Factor): number {
  if ('levels' in factor) {
    const index = factor.levels.indexOf(factor.default as Level);
    return index < 0 ? 0.5 : (index + 0.5) / factor.levels.length;
  }
  const { min, max, default: value } = factor;
  if (typeof value !== 'number' || value < min || value > max) return 0.5;
  return isLogarithmic(factor) ? log(value / min) / log(max / min) : (value - min) / (max - min);
}

export function getLevels(factor: Factor, count: number): readonly Level[] {
  if ('levels' in factor) return factor.levels;
  return [...new Set(Array.from({ length: count }, (_, index) => interpolateFactor(factor, index / (count - 1))))];
}

const roundToTwoDigits = (value: number): number => Number(value.toPrecision(2));

/** Undefined for a numeric option without a default. */
function createDefaultFactor(name: string, option: Option): Factor | undefined {
  if (option.kind === 'choice') return { name, levels: option.choices };
  if (option.kind === 'boolean') return { name, levels: [false, true] };
  const center = option.default ?? (name === 'populationSize' ? TYPICAL_POPULATION_SIZE : undefined);
  if (center === undefined) return undefined;
  const isInteger = option.kind === 'integer';
  const [low, high] =
    center > 0
      ? [center / DEFAULT_RANGE_RATIO, center * DEFAULT_RANGE_RATIO].map(roundToTwoDigits)
      : [option.min, option.max];
  return {
    name,
    whole: isInteger,
    min: Math.max(option.min, isInteger ? Math.ceil(low) : low),
    max: Math.min(option.max, high),
  };
}

type FactorInput = NonNullable<TuneDescription['factors']>[string];

function createFactor(name: string, input: FactorInput, option: Option | undefined): Factor {
  if ('length' in input) {
    const levels = [...new Set(input)];
    if (levels.length < 2)
      throw new InputError(
        'invalid-setting',
        message`The factor ${name} needs two different levels. To fix an option, use ${param('options')}.`,
        { factor: name, received: levels },
      );
    return { name, levels };
  }
  const defaultFactor = option && createDefaultFactor(name, option);
  if (defaultFactor && 'levels' in defaultFactor) {
    if ((input.min ?? input.max) === undefined) return defaultFactor;
    throw new InputError(
      'invalid-setting',
      message`${name} is not numeric, so it has no range. List its levels: ${param('factors', { [name]: defaultFactor.levels })}.`,
      { factor: name },
    );
  }
  const { min = defaultFactor?.min, max = defaultFactor?.max } = input;
  if (min === undefined || max === undefined || !(min < max)) {
    throw new InputError(
      'invalid-setting',
      message`The factor ${name} needs an ascending range, or levels such as ${param('factors', { [name]: [1, 2, 5] })}.`,
      { factor: name, min, max },
    );
  }
  return { name, min, max, whole: option?.kind === 'integer' };
}

/**
 * `info` is undefined for an ask-and-tell optimiser, which has no option schema. `preset` holds the options of a
 * study's entry: each is fixed unless `inputs` names it, in which case it is that factor's default.
 */
export function planFactors(
  info: AlgorithmInfo | undefined,
  inputs: TuneDescription['factors'] = {},
  fixed: OptionOverrides = {},
  preset: OptionOverrides = {},
): { factors: Factor[]; diagnostics: Diagnostic[] } {
  const declared = new Map(Object.entries(info?.options ?? {}));
  const tunable = [...declared].filter(([name]) => (fixed[name] ?? preset[name]) === undefined);
  const isAutomatic = Object.keys(inputs).length === 0;
  const namesWithoutRange = tunable
    .filter(([name, option]) => isAutomatic && !createDefaultFactor(name, option))
    .map(([name]) => name);
  const requested: [string, FactorInput][] = isAutomatic
    ? tunable.flatMap(([name]) => (namesWithoutRange.includes(name) ? [] : [[name, {}] as [string, FactorInput]]))
    : Object.entries(inputs);
  if (requested.length === 0) {
    throw new InputError(
      'missing-setting',
      info && declared.size === 0
        ? message`${info.name} has no options to tune. Set another ${param('algorithm')}.`
        : message`Name the options to tune, as in ${param('factors', { populationSize: [10, 20, 40] })}.`,
    );
  }
  const factors = requested.map(([name, values]) => {
    if (Object.hasOwn(fixed, name))
      throw new InputError(
        'conflicting-settings',
        message`${name} is both a factor and fixed by ${param('options')}. Remove one.`,
        { factor: name },
      );
    const option = BUDGET_FACTORS.includes(name) ? BUDGET_OPTION : declared.get(name);
    if (info && !option)
      throw createUnknownNameError(`${info.name} option`, name, [...declared.keys(), ...BUDGET_FACTORS]);
    const factor = createFactor(name, values, option);
    for (const value of 'levels' in factor ? factor.levels : [factor.min, factor.max]) {
      if (option)
        resolveOptions({ name: info?.name ?? 'the algorithm', options: { [name]: option } }, { [name]: value });
    }
    return { ...factor, default: preset[name] ?? option?.default };
  });
  return {
    factors,
    diagnostics: namesWithoutRange.map((name) =>
      createNote(
        'setting-ignored',
        message`${name} has no default from which to derive a range. To tune it, set its range with ${param('factors')}.`,
        { factor: name },
      ),
    ),
  };
}
