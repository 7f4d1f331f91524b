// A new table's numbers and dates, parsed with the conventions that the model stores.
import { createNote, type Diagnostic } from '../core/diagnostics.ts';
import { describeValue, InputError } from '../core/errors.ts';
import { message, param } from '../core/message.ts';
import type { ModelColumn } from '../learners/saved-model.ts';
import type { RawColumn } from '../tables/grid.ts';
import { type ColumnContext, createCellError, createMissingValues, listTokens } from '../tables/inference/context.ts';
import { inferColumn, maskMissingNumbers } from '../tables/inference/infer-column.ts';
import { normalizeText } from '../tables/names.ts';
import { POSIX_YEAR_START, parseTimestamp } from '../tables/parsers/dates.ts';
import { getUnitKey } from '../tables/parsers/numbers.ts';
import { createListPredicate, isMissingNumeric, parseBoolean } from '../tables/parsers/tokens.ts';
import { decodeValues } from '../tables/passes.ts';
import type { Column, Table } from '../tables/table.ts';
import { listMissingTokens } from './widened-singles.ts';

/** These units scale the value, so a number without a unit cannot be assumed to have them. */
const SCALING_UNIT_PATTERN = /[%‰]$|^\p{Sc}?([kKM]|bn|mn)$|(thousand|illion)s?$/u;

function checkUnit({ name, unit: trainedUnit, partial, unitDeclared }: ModelColumn, { unit, values }: Column): void {
  if (partial && !unitDeclared) return;
  if (getUnitKey(trainedUnit ?? '') === getUnitKey(unit ?? '') || !values.some(Boolean)) return;
  if (!(trainedUnit && unit) && !SCALING_UNIT_PATTERN.test(trainedUnit ?? unit ?? '')) return;
  const [actual, expected] = [unit, trainedUnit].map((each) => (each ? `in ${describeValue(each)}` : 'with no unit'));
  const example = trainedUnit === '%' ? ', such as "12%"' : '';
  throw new InputError(
    'column-mismatch',
    `The column ${describeValue(name)} has numbers ${actual}, but the model was trained on numbers ${expected}. Format them as in the training table${example}.`,
    { column: name, received: unit, expected: trainedUnit },
  );
}

function getCheckedValues(expected: ModelColumn, column: Column): Float64Array {
  if (column.diagnostic) throw InputError.fromDiagnostic(column.diagnostic);
  if (expected.kind !== 'number') return column.values;
  const values = maskMissingNumbers(column.values, listMissingTokens(expected));
  checkUnit(expected, { ...column, values });
  return values;
}

/** True for an array of objects and a column with `noConvention` or `partial`: no format is inferred across rows. */
function forbidsInference({ noConvention, partial }: ModelColumn, { cells }: Table): boolean {
  return Boolean(cells.parsing?.isObjectArray && (noConvention || partial));
}

/** Whether the model's kind or conventions could give other values than those that the reader inferred. */
export function needsReparsing(expected: ModelColumn, column: Column, table: Table): boolean {
  if (column.kind !== expected.kind || column.problem || expected.dateFieldOrder) return true;
  if (expected.kind === 'date') return column.dateOrder !== undefined || column.twoDigitYearStart !== undefined;
  if (forbidsInference(expected, table)) return column.decimal !== undefined;
  return expected.decimal !== undefined && expected.decimal !== (column.decimal ?? 'point');
}

function createContext(
  expected: ModelColumn,
  column: Column,
  { cells, columns }: Table,
  diagnostics: Diagnostic[],
): ColumnContext {
  const { name, kind, na = [], partial, mixedDecimals } = expected;
  const { decimal, dateOrder, fileDecimal, isObjectArray } = cells.parsing ?? {};
  // Rules written as text store no century, so it is inferred from the file's years.
  const defaultYearStart = partial && !isObjectArray ? undefined : POSIX_YEAR_START;
  return {
    name,
    kind,
    unit: column.unit,
    settings: { decimal, dateOrder, na: [...na, ...(column.na ?? [])] },
    // A column that the reader found ambiguous gets no default mark here.
    rawTable: {
      decimal: column.problem ? undefined : (column.decimal ?? 'point'),
      isDecimalDetected: Boolean(column.decimal),
    },
    defaults: {
      decimal: (mixedDecimals ? undefined : fileDecimal) ?? expected.decimal,
      dateOrder: expected.dateOrder,
      twoDigitYearStart: expected.twoDigitYearStart ?? defaultYearStart,
    },
    schema: kind === 'date' ? cells.parsing?.schemas[columns.indexOf(column)] : undefined,
    numericDates: expected.numericDates || column.numericDates,
    rowNumbers: cells.rowNumbers,
    addNote: (text) => {
      if (kind !== 'date' || defaultYearStart !== undefined) return;
      diagnostics.push(
        createNote('input-interpreted', message`In ${describeValue(name)}, ${text}`, { columns: [name] }),
      );
    },
  };
}

/** Booleans as 0 and 1: `true` and `false` among objects, or any boolean token if the column has no other values. */
function convertBooleans(raw: RawColumn, isObjectArray: boolean | undefined): RawColumn {
  const isBoolean =
    raw.texts.every((text) => isMissingNumeric(normalizeText(text)) || parseBoolean(text) !== undefined) &&
    raw.numbers.every(Number.isNaN);
  if (!isBoolean && !isObjectArray) return raw;
  const shouldConvert = (text: string): boolean => isBoolean || text === 'true' || text === 'false';
  return { ...raw, texts: raw.texts.map((text) => (shouldConvert(text) ? String(parseBoolean(text) ?? text) : text)) };
}

/** Parses each distinct text as a column of one cell, so that no row affects another. */
function parseIndependently(expected: ModelColumn, raw: RawColumn, context: ColumnContext): Float64Array {
  const parseCells = (part: RawColumn, rowNumbers: Int32Array): Float64Array =>
    getCheckedValues(
      expected,
      inferColumn(part, { ...context, rawTable: { decimal: 'point' }, unit: undefined, rowNumbers }) as Column,
    );
  const numbers =
    expected.kind === 'number' ? parseCells({ numbers: raw.numbers, texts: [''] }, context.rowNumbers) : raw.numbers;
  const valuesByCode = createMissingValues(raw);
  const parsedCodes = new Set([0]);
  for (const [row, code] of raw.codes?.entries() ?? []) {
    if (parsedCodes.has(code)) continue;
    parsedCodes.add(code);
    const cell = { numbers: Float64Array.of(Number.NaN), codes: Int32Array.of(1), texts: ['', raw.texts[code]] };
    [valuesByCode[code]] = parseCells(cell, context.rowNumbers.subarray(row, row + 1));
  }
  return decodeValues({ ...raw, numbers }, valuesByCode);
}

/** Rejects a cell that the training pattern and `parseTimestamp` could read as different dates. */
function checkDateFieldOrder({ dateFieldOrder }: ModelColumn, raw: RawColumn, context: ColumnContext): void {
  // `invalidDates` is set if the new file declares a pattern, by which its cells are already normalised.
  if (!dateFieldOrder || context.schema?.invalidDates) return;
  const isMissing = createListPredicate(context.settings.na);
  const ambiguous = listTokens(raw).find(({ text }) => {
    if (isMissing(text)) return false;
    if (parseTimestamp(text)?.twoDigitYear) return true;
    const [, second, third] = /\b\d{4}[-/.] ?(\d\d?)[-/.] ?(\d\d?)/.exec(text)?.map(Number) ?? [];
    return dateFieldOrder === 'ydm' && second !== third && third <= 12;
  });
  if (!ambiguous) return;
  const suffix = `, which is ambiguous because the model was trained on dates with the field order ${dateFieldOrder}. Write dates as ${getDateExample(dateFieldOrder)}, or use an ARFF file that declares their pattern.`;
  throw InputError.fromDiagnostic(createCellError('ambiguous-input', raw, ambiguous, context, suffix));
}

/** A date in a format that is accepted for every day under `dateFieldOrder`. */
export function getDateExample(dateFieldOrder: ModelColumn['dateFieldOrder']): string {
  return dateFieldOrder === 'ydm' ? '31 Mar 2024' : '2024-03-31';
}

/** The values of `column` under the formats of `expected`. `cells` must be set if `needsReparsing` is true. */
export function matchNumericColumn(
  expected: ModelColumn,
  column: Column,
  cells: RawColumn | undefined,
  table: Table,
  diagnostics: Diagnostic[],
): Float64Array {
  if (!cells) return getCheckedValues(expected, column);
  const isObjectArray = table.cells.parsing?.isObjectArray;
  const raw = expected.kind === 'number' ? convertBooleans(cells, isObjectArray) : cells;
  const context = createContext(expected, column, table, diagnostics);
  checkDateFieldOrder(expected, raw, context);
  const parsed = inferColumn(raw, context) as Column;
  const key = expected.kind === 'number' ? 'decimal' : 'dateOrder';
  const differs = expected[key] && parsed[key] && parsed[key] !== expected[key] && !context.settings[key];
  if (differs) {
    const scope = isObjectArray ? `values that only fit it are` : 'the column is';
    const text = message`${describeValue(expected.name)} was trained with ${param(key, expected[key])}, but the new rows show ${parsed[key] as string}, so ${scope} read that way.`;
    diagnostics.push(createNote('input-interpreted', text, { column: expected.name, received: parsed[key] }));
  }
  if (isObjectArray && (differs || parsed.problem || (forbidsInference(expected, table) && !context.settings[key])))
    return parseIndependently(expected, raw, context);
  return getCheckedValues(expected, parsed);
}
