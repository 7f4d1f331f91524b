// Parses columns of numbers or dates, where one convention (decimal mark or date order) must hold for all cells.

import type { Diagnostic, ErrorCode } from '../../core/diagnostics.ts';
import { describeValue } from '../../core/errors.ts';
import { message, param } from '../../core/message.ts';
import type { RawColumn } from '../grid.ts';
import { expandYear, POSIX_YEAR_START, parseTimestamp, type Timestamp } from '../parsers/dates.ts';
import { type Amount, getUnitKey } from '../parsers/numbers.ts';
import { decodeValues } from '../passes.ts';
import { DATE_ORDERS, type DateOrder, DECIMAL_MARKS, type DecimalMark } from '../read-settings.ts';
import type { Column } from '../table.ts';
import { inferYearWindow } from './century.ts';
import {
  type ColumnContext,
  createCellError,
  createMissingValues,
  describeCell,
  suggestCategoryKind,
  type Token,
} from './context.ts';

export interface ParsedToken<Value> extends Token {
  readonly value: Value;
}

type NumericFields = Pick<Column, 'values' | 'diagnostic' | 'unit' | 'decimal' | 'dateOrder' | 'twoDigitYearStart'>;

/** Tokens with a value under each convention, NaN where the token is invalid under it. */
type Candidates<Convention extends string> = readonly ParsedToken<Record<Convention, number>>[];

interface ConventionInference<Convention> {
  /** Set if the tokens are valid under only one convention. */
  readonly required?: Convention;
  /** Two tokens that require different conventions. */
  readonly conflict?: readonly [Token, Token];
  /** A token whose value depends on the convention. */
  readonly ambiguous?: Token;
}

interface ConventionOptions<Convention> {
  readonly parameter: 'decimal' | 'dateOrder';
  readonly conventions: readonly [Convention, Convention];
  /** The value of the setting `parameter`. */
  readonly requested?: Convention;
  readonly getDefault: (ambiguous: Token) => Convention | undefined;
}

function inferConvention<Convention extends string>(
  tokens: Candidates<Convention>,
  [first, second]: readonly [Convention, Convention],
): ConventionInference<Convention> {
  const requiresFirst = tokens.find(({ value }) => Number.isNaN(value[second]));
  const requiresSecond = tokens.find(({ value }) => Number.isNaN(value[first]));
  if (requiresFirst && requiresSecond) return { conflict: [requiresFirst, requiresSecond] };
  if (requiresFirst || requiresSecond) return { required: requiresFirst ? first : second };
  return { ambiguous: tokens.find(({ value }) => value[first] !== value[second]) };
}

function applyConvention<Convention extends string>(
  raw: RawColumn,
  tokens: Candidates<Convention>,
  convention: Convention,
): Float64Array {
  if (tokens.length === 0) return raw.numbers;
  const valuesByCode = createMissingValues(raw);
  for (const { code, value } of tokens) valuesByCode[code] = value[convention];
  return decodeValues(raw, valuesByCode);
}

/** Applies the `requested` convention, or else the one that `tokens` require, or else the default. */
function resolveConvention<Convention extends string>(
  raw: RawColumn,
  tokens: Candidates<Convention>,
  context: ColumnContext,
  { parameter, conventions, requested, getDefault }: ConventionOptions<Convention>,
): NumericFields & { readonly convention?: Convention } {
  const { required, conflict, ambiguous } = inferConvention(tokens, conventions);
  const convention = requested ?? required ?? (ambiguous && getDefault(ambiguous));
  const values = applyConvention(raw, tokens, convention ?? conventions[0]);
  const invalid = requested && tokens.find(({ value }) => Number.isNaN(value[requested]));
  if (invalid) {
    const suffix = message`, which doesn't match ${param(parameter, requested)}. Correct the cell or the setting.`;
    return {
      values,
      convention: required,
      diagnostic: createCellError('malformed-input', raw, invalid, context, suffix),
    };
  }
  if (convention) return { values, convention };
  if (conflict) {
    const suffix = message` and ${describeCell(raw, conflict[1], context)}, and no value of ${param(parameter)} matches both. Write them in one format, or set ${suggestCategoryKind(context)}.`;
    return { values, diagnostic: createCellError('malformed-input', raw, conflict[0], context, suffix) };
  }
  if (!ambiguous) return { values };
  const suffix = message`, which is ambiguous. Set ${param(parameter, conventions[0])} or ${param(parameter, conventions[1])}.`;
  return { values, diagnostic: createCellError('ambiguous-input', raw, ambiguous, context, suffix) };
}

/** Whether `tokens` require another decimal mark than the one that `raw.numbers` were parsed with. */
export function contradictsFileDecimal(
  tokens: readonly ParsedToken<Amount>[],
  { rawTable, settings }: ColumnContext,
): boolean {
  const { decimal, text } = rawTable;
  return Boolean(text && decimal && !settings.decimal && tokens.some(({ value }) => Number.isNaN(value[decimal])));
}

/** Returns an error for mixed units. A unitless number is compatible with a currency, and a unitless 0 with any unit. */
function checkUnits(
  raw: RawColumn,
  tokens: readonly ParsedToken<Amount>[],
  context: ColumnContext,
): Diagnostic<ErrorCode> | undefined {
  const firstWithUnit = tokens.find(({ value }) => value.unit !== '');
  if (!firstWithUnit) return undefined;
  const { unit } = firstWithUnit.value;
  const allowsUnitless = /\p{Sc}$/u.test(unit);
  const mismatch = tokens.find(({ value }) =>
    value.unit === '' ? !allowsUnitless && value.point !== 0 : getUnitKey(value.unit) !== getUnitKey(unit),
  );
  if (!mismatch && (allowsUnitless || unit === context.unit || !raw.numbers.some(Boolean))) {
    context.addNote([
      unit === '%'
        ? 'percentages are read as fractions, so 12% is 0.12.'
        : `the numbers are read without their ${describeValue(unit)}.`,
    ]);
    return undefined;
  }
  const description = mismatch ? describeCell(raw, mismatch, context) : 'numbers with no unit';
  const suffix = message`, and also ${description}. Write them in one unit, or set ${suggestCategoryKind(context)}.`;
  return createCellError('malformed-input', raw, firstWithUnit, context, suffix);
}

export function readAmounts(
  raw: RawColumn,
  tokens: readonly ParsedToken<Amount>[],
  context: ColumnContext,
): NumericFields {
  const { decimal, isDecimalDetected, text } = context.rawTable;
  const getDefault = (ambiguous: Token): DecimalMark | undefined => {
    if (context.defaults?.decimal) return context.defaults.decimal;
    if (isDecimalDetected || !ambiguous.text.includes(',')) return decimal;
    // A comma-separated file seldom has decimal commas. With any other separator, 1,234 is ambiguous.
    if (text?.dialect.separator !== ',') return undefined;
    context.addNote(message`a comma separates thousands. If it is the decimal mark, set ${param('decimal', 'comma')}.`);
    return 'point';
  };
  const { values, diagnostic, convention } = resolveConvention(raw, tokens, context, {
    parameter: 'decimal',
    conventions: DECIMAL_MARKS,
    requested: context.settings.decimal,
    getDefault,
  });
  return {
    values,
    diagnostic: diagnostic ?? checkUnits(raw, tokens, context),
    unit: tokens.find(({ value }) => value.unit !== '')?.value.unit ?? context.unit,
    decimal: convention ?? getFileDecimal(context),
  };
}

/** `settings.decimal`, or else the decimal mark detected in the file's numbers. */
export function getFileDecimal({
  settings,
  rawTable,
}: Pick<ColumnContext, 'settings' | 'rawTable'>): DecimalMark | undefined {
  return settings.decimal ?? (rawTable.isDecimalDetected ? rawTable.decimal : undefined);
}

/** Maps two-digit years into the model's 100-year window, or else into the one that keeps the column contiguous. */
function resolveCentury(
  raw: RawColumn,
  tokens: readonly ParsedToken<Timestamp>[],
  context: ColumnContext,
): Pick<NumericFields, 'diagnostic' | 'twoDigitYearStart'> & { readonly tokens: readonly ParsedToken<Timestamp>[] } {
  const example = tokens.find(({ value }) => value.twoDigitYear);
  if (!example) return { tokens };
  const [twoDigitYears, fullYears] = [new Set<string>(), new Set<number>()];
  for (const { value } of tokens) {
    if (value.twoDigitYear) twoDigitYears.add(value.twoDigitYear);
    else fullYears.add(new Date(value['day-first'] || value['month-first'] || 0).getUTCFullYear());
  }
  const suffix = ', and their century is ambiguous. Write the years with four digits.';
  const createCenturyError = (token: Token): Diagnostic<ErrorCode> =>
    createCellError('ambiguous-input', raw, token, context, suffix, 'has two-digit years, such as');
  const start = context.defaults?.twoDigitYearStart ?? inferYearWindow([...twoDigitYears].map(Number), [...fullYears]);
  if (start === undefined)
    return { tokens, diagnostic: createCenturyError(example), twoDigitYearStart: POSIX_YEAR_START };
  const years = [...twoDigitYears].map((digits) => expandYear(digits, start));
  const range = [...new Set([Math.min(...years), Math.max(...years)])].join(' to ');
  context.addNote([`two-digit years are read as ${range}. If that is the wrong century, write them with four digits.`]);
  const resolvedTokens: ParsedToken<Timestamp>[] = [];
  for (const token of tokens) {
    const digits = token.value.twoDigitYear;
    const changesCentury = digits && expandYear(digits, start) !== expandYear(digits, POSIX_YEAR_START);
    const value = changesCentury ? parseTimestamp(token.text, start) : token.value;
    // 29 February exists in 2000, but not in 1900.
    if (!value) return { tokens, diagnostic: createCenturyError(token), twoDigitYearStart: start };
    resolvedTokens.push(changesCentury ? { ...token, value } : token);
  }
  return { tokens: resolvedTokens, twoDigitYearStart: start };
}

export function readTimestamps(
  raw: RawColumn,
  tokens: readonly ParsedToken<Timestamp>[],
  context: ColumnContext,
): NumericFields {
  // 24-01-31 could also be year-first.
  if (tokens.length > 0 && tokens.every(({ text }) => /^\d\d[-/.]\d\d[-/.]\d\d(?!\d)/.test(text))) {
    context.addNote(['the third field of a date is read as its year. If it is not, write years with four digits.']);
  }
  const getDefault = ({ text }: Token): DateOrder | undefined => {
    if (context.defaults?.dateOrder) return context.defaults.dateOrder;
    if (!/^\d+\./.test(text)) return undefined;
    context.addNote(
      message`dates are read as day.month.year. For month.day.year, set ${param('dateOrder', 'month-first')}.`,
    );
    return 'day-first';
  };
  const century = resolveCentury(raw, tokens, context);
  const { values, diagnostic, convention } = resolveConvention(raw, century.tokens, context, {
    parameter: 'dateOrder',
    conventions: DATE_ORDERS,
    requested: context.settings.dateOrder,
    getDefault,
  });
  const dateOrder = tokens.some(({ value }) => value.hasFieldOrder) ? convention : undefined;
  return {
    values,
    diagnostic: diagnostic ?? century.diagnostic,
    dateOrder,
    twoDigitYearStart: century.twoDigitYearStart,
  };
}
