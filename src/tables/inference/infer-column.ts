// Infers a column's kind from its distinct texts, so the cost is proportional to their count and not to the row count.

import type { Diagnostic, ErrorCode } from '../../core/diagnostics.ts';
import { formatCount, formatQuantity } from '../../core/format.ts';
import { type Message, message, param } from '../../core/message.ts';
import type { RawColumn } from '../grid.ts';
import { parseDateNumber, parseTimestamp, type Timestamp } from '../parsers/dates.ts';
import { type Amount, DIGIT, isKnownUnit, parseAmount } from '../parsers/numbers.ts';
import { createListPredicate, createMissingPredicate, isMissingNumeric } from '../parsers/tokens.ts';
import { sumNumbers } from '../passes.ts';
import type { Column, ColumnKind } from '../table.ts';
import { readCategoricalColumn } from './categories.ts';
import {
  type ColumnContext,
  countCells,
  createCellError,
  listTokens,
  suggestCategoryKind,
  suggestNa,
  type Token,
  toErrorFields,
} from './context.ts';
import { detectHighCardinality, readHighCardinalityColumn } from './high-cardinality.ts';
import {
  contradictsFileDecimal,
  getFileDecimal,
  type ParsedToken,
  readAmounts,
  readTimestamps,
} from './numeric-columns.ts';
import { inferUniformColumn } from './uniform-format.ts';

const MAX_LOW_CARDINALITY = 12;
const CODES_NOTE = ['the digit strings are codes, so they are read as categories.'];
const CODE_COLUMN_NAME = /zip|post|code|phone|fips/i;

/** A column's tokens, partitioned by the parser that accepts them. */
interface TokensByType {
  readonly amounts: ParsedToken<Amount>[];
  readonly timestamps: ParsedToken<Timestamp>[];
  /** Neither an amount, a timestamp nor a missing value. */
  readonly strings: Token[];
}

function partitionTokens(
  tokens: readonly Token[],
  isNotNa: (text: string) => boolean,
  { numericDates, schema }: ColumnContext,
): TokensByType {
  const partition: TokensByType = { amounts: [], timestamps: [], strings: [] };
  const { amounts, timestamps, strings } = partition;
  for (const token of tokens) {
    const { code, text, count } = token;
    const hasDigit = DIGIT.test(text) && !schema?.invalidDates?.has(text);
    const timestamp = hasDigit && (parseTimestamp(text) ?? (numericDates && parseDateNumber(text)));
    const amount = hasDigit && !timestamp && parseAmount(text);
    if (timestamp) timestamps.push({ code, text, count, value: timestamp });
    else if (amount) amounts.push({ code, text, count, value: amount });
    else if (!isMissingNumeric(text) || isNotNa(text)) strings.push(token);
  }
  // "1 bed", "2 bath" and "12 Elm" are strings, unless all amounts have the same unit.
  const units = new Set(amounts.map(({ value }) => value.unit.toLowerCase().replace(/s$/, '')));
  if (units.size <= 1) return partition;
  const isAmount = ({ value }: ParsedToken<Amount>): boolean => value.unit === '' || isKnownUnit(value.unit);
  return {
    amounts: amounts.filter(isAmount),
    timestamps,
    strings: strings.concat(amounts.filter((token) => !isAmount(token))),
  };
}

/** Whether `amounts` are identifiers: zero-padded as in 00123, or so long that two of them round to the same double. */
function areCodes(amounts: TokensByType['amounts'], columnName: string): boolean {
  if (!amounts.every(({ text }) => /^-?\d+$/.test(text))) return false;
  const isPadded = amounts.some(
    ({ text }) => text[0] === '0' && text.length >= (CODE_COLUMN_NAME.test(columnName) ? 2 : 5),
  );
  if (isPadded && amounts.every(({ text }) => text[0] !== '-')) return true;
  const longTokens = amounts.filter(({ text }) => text.length > 15);
  return new Set(longTokens.map(({ value }) => value.point)).size < new Set(longTokens.map(({ text }) => text)).size;
}

/** Whether `unparsed` are invalid cells in a numeric column, as opposed to categories of which some are numbers. */
function areInvalidCells(
  raw: RawColumn,
  parsedCellCount: number,
  parsed: readonly Token[],
  unparsed: readonly Token[],
): boolean {
  const distinct = new Set<number>();
  for (let row = 0; row < raw.numbers.length && distinct.size <= MAX_LOW_CARDINALITY; row++) {
    if (!Number.isNaN(raw.numbers[row])) distinct.add(raw.numbers[row]);
  }
  const isLowCardinality = distinct.size + parsed.length <= MAX_LOW_CARDINALITY;
  if (isLowCardinality && unparsed.every(({ text }) => /^\d+ ?(\+|(or )?more)$/i.test(text))) return false;
  const unparsedCellCount = countCells(unparsed);
  const isContinuous = !isLowCardinality || distinct.values().some((value) => !Number.isInteger(value));
  return (
    unparsedCellCount <= Math.max(1, parsedCellCount / 10) ||
    (isContinuous && unparsed.length <= 5 && unparsedCellCount <= 4 * parsedCellCount)
  );
}

function createUnparsedError(
  raw: RawColumn,
  unparsed: readonly Token[],
  kind: ColumnKind,
  context: ColumnContext,
): Diagnostic<ErrorCode> {
  const first = unparsed.reduce((earliest, token) => (token.code < earliest.code ? token : earliest));
  const otherCount = countCells(unparsed) - 1;
  const others = otherCount > 0 ? `, and ${formatQuantity(otherCount, 'more such cell')}` : '';
  const mismatch = context.schema?.invalidDates?.has(first.text) ? " It doesn't match the declared date pattern." : '';
  const alternative = context.kind ? '' : message`, or set ${suggestCategoryKind(context)}`;
  const suffix = message`${others}.${mismatch} Correct it, or read it as missing with ${suggestNa(first)}${alternative}.`;
  const predicate = `${context.kind ? 'should hold' : 'holds'} ${kind}s, but has`;
  return createCellError('malformed-input', raw, first, context, suffix, predicate);
}

/** Whether `name` suggests a date, and `numbers` are spreadsheet serial dates from 1950 to 2050 or like 20240131. */
function mayBeDates(name: string, numbers: Float64Array): boolean {
  if (!/date|day$|birth|^dob$|joined|created|updated|timestamp|[ _](at|on)$/i.test(name)) return false;
  const sample = numbers.subarray(0, 100).filter((value) => !Number.isNaN(value));
  const areWithin = (min: number, end: number): boolean => sample.every((value) => value >= min && value < end);
  return sample.length > 0 && (areWithin(18_264, 54_789) || areWithin(19_000_101, 21_000_101));
}

/** Replaces with NaN the values that `naTokens` lists, such as -999. */
export function maskMissingNumbers(values: Float64Array, naTokens: Iterable<string>): Float64Array {
  const sentinels = [...naTokens]
    .filter((text) => text.trim())
    .map(Number)
    .filter(Number.isFinite);
  return sentinels.length === 0 ? values : values.map((value) => (sentinels.includes(value) ? Number.NaN : value));
}

/** The general case of `inferColumn`, which parses every distinct text. */
function inferFromTokens(input: RawColumn, context: ColumnContext): Column | undefined {
  const { name, kind, unit, settings } = context;
  const naTokens = [settings.na ?? []].flat();
  const raw = { ...input, numbers: maskMissingNumbers(input.numbers, naTokens) };
  if (!kind && mayBeDates(name, raw.numbers)) context.addNote(['the numbers may encode dates.'], 'date');
  if (!raw.codes && (kind ?? 'number') === 'number') {
    const decimal = getFileDecimal(context);
    return {
      name,
      kind: 'number',
      values: raw.numbers,
      categories: [],
      ...(unit && { unit }),
      ...(decimal && { decimal }),
    };
  }

  const isMissing = createMissingPredicate(settings);
  const allTokens = listTokens(raw);
  const tokens = allTokens.filter(({ text }) => !isMissing(text));
  const { amounts, timestamps, strings } = partitionTokens(tokens, createListPredicate(settings.notNa), context);
  const literalCount = sumNumbers(raw.numbers).count;
  const readAsCategorical = (note?: Message, alternativeKind?: ColumnKind): Column | undefined => {
    if (literalCount > 0) return undefined;
    if (note) context.addNote(note, alternativeKind);
    if (
      allTokens.some(({ text }) => text === 'NA' && isMissing(text)) &&
      tokens.length > 1 &&
      tokens.every(({ text }) => /^[A-Z]{2}$/.test(text))
    ) {
      context.addNote(message`NA is read as missing. If it is a code like the others, set ${param('notNa', 'NA')}.`);
    }
    return readCategoricalColumn(raw, tokens, context);
  };
  if (kind && kind !== 'number' && kind !== 'date') return readAsCategorical();

  const [numberCount, dateCount] = [literalCount + countCells(amounts), countCells(timestamps)];
  const isDate = kind ? kind === 'date' : dateCount > numberCount;
  const numericKind = isDate ? 'date' : 'number';
  if (context.schema?.isString && !kind) {
    if (numberCount + dateCount <= countCells(strings)) return readAsCategorical();
    return readAsCategorical(['the file declares strings, so they are read as categories.'], numericKind);
  }
  if (isDate && literalCount > 0) return undefined;
  const unparsed = strings.concat(isDate ? amounts : timestamps);
  const [parsedCellCount, parsed] = isDate ? [dateCount, timestamps] : [numberCount, amounts];
  if (!kind) {
    if (parsedCellCount === 0 && tokens.length > 0) return readAsCategorical();
    if (unparsed.length > 0 && !areInvalidCells(raw, parsedCellCount, parsed, unparsed)) {
      if (4 * parsedCellCount < countCells(unparsed)) return readAsCategorical();
      return readAsCategorical(
        message`${formatCount(parsedCellCount)} of the cells are ${numericKind}s and the rest are not, so all are read as categories. To read a token as missing, add it to ${param('na')}.`,
      );
    }
    if (!isDate && areCodes(amounts, name)) return readAsCategorical(CODES_NOTE, 'number');
  }
  if (!isDate && literalCount > 0 && contradictsFileDecimal(amounts, context)) return undefined;
  const fields = isDate ? readTimestamps(raw, timestamps, context) : readAmounts(raw, amounts, context);
  return {
    name,
    kind: numericKind,
    values: isDate ? fields.values : maskMissingNumbers(fields.values, naTokens),
    categories: [],
    ...(fields.unit && { unit: fields.unit }),
    ...(fields.decimal && { decimal: fields.decimal }),
    ...(fields.dateOrder && { dateOrder: fields.dateOrder }),
    ...(fields.twoDigitYearStart && { twoDigitYearStart: fields.twoDigitYearStart }),
    ...(context.numericDates && timestamps.some(({ text }) => parseDateNumber(text)) && { numericDates: true }),
    ...toErrorFields(
      unparsed.length > 0 ? createUnparsedError(raw, unparsed, numericKind, context) : fields.diagnostic,
    ),
  };
}

/** Uses the timestamps that the kernel parsed. Undefined if the column has other cells than those and missing values. */
function readIsoDateColumn(raw: RawColumn, { name, kind = 'date', settings }: ColumnContext): Column | undefined {
  if (kind !== 'date' || settings.na?.length || settings.notNa?.length) return undefined;
  const areTokensMissing = listTokens(raw).every(({ text }) => isMissingNumeric(text));
  return areTokensMissing ? { name, kind, values: raw.numbers, categories: [] } : undefined;
}

/** Returns undefined if the source text of `raw.numbers` is needed. Call it again with the result of `readRawColumns`. */
export function inferColumn(raw: RawColumn, context: ColumnContext): Column | undefined {
  if (raw.hasTimestamps) return readIsoDateColumn(raw, context);
  const highCardinalityType = detectHighCardinality(raw, context);
  if (!highCardinalityType) return inferUniformColumn(raw, context, inferFromTokens) ?? inferFromTokens(raw, context);
  if (sumNumbers(raw.numbers).count > 0) return undefined;
  const column = readHighCardinalityColumn(raw, context);
  if (column && highCardinalityType === 'codes') context.addNote(CODES_NOTE, 'number');
  return column ?? inferFromTokens(raw, context);
}
