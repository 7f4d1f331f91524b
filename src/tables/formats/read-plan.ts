// Infers the dialect, header and decimal mark of delimited text from its first lines.
import { range } from '../../core/arrays.ts';
import { createNote, type Diagnostic } from '../../core/diagnostics.ts';
import { InputError } from '../../core/errors.ts';
import { formatCount } from '../../core/format.ts';
import { message, param } from '../../core/message.ts';
import { detectHeader } from '../layout/header.ts';
import type { HeaderLayout } from '../layout/sample-rows.ts';
import { checkShape } from '../limits.ts';
import { isBlank } from '../parsers/cell-type.ts';
import { detectDecimalMark } from '../parsers/numbers.ts';
import type { ReadSettings } from '../read-settings.ts';
import type { Field } from './column-reader.ts';
import type { RawTable } from './raw-table.ts';
import { detectSeparator } from './separator.ts';
import { type Dialect, type SplitOutcome, splitRecords } from './splitter.ts';

export interface ReadPlan extends HeaderLayout, Pick<RawTable, 'decimal' | 'isDecimalDetected'> {
  readonly dialect: Dialect;
  readonly fields: readonly Field[];
  readonly padRows: boolean;
  /** The mean row length of the sample, in characters. */
  readonly meanRowLength: number;
}

export function createQuoteError(row: number, quoteError: NonNullable<SplitOutcome['quoteError']>): InputError {
  const description = quoteError === 'open quote' ? 'never closes' : 'closes in the middle of a cell';
  return new InputError(
    'malformed-input',
    message`Row ${formatCount(row)} has a quote that ${description}. Escape a quote inside a quoted cell as "", or set ${param('quote', 'none')} if quotes are literal characters in this file.`,
    { row },
  );
}

/** R's write.table omits the header cell of the row names. */
function hasRowNames(body: readonly string[][], columnCount: number): boolean {
  const areLonger =
    body.length > 1 && body.every((record) => record.length === columnCount + 1 && !isBlank(record.at(-1)));
  return areLonger && new Set(body.map(([name]) => name)).size === body.length;
}

/** Tests only the middle and last rows of `body`, since a wrong result affects only the parsing speed. */
function hasIsoDates(body: readonly string[][], fieldIndex: number): boolean {
  const isDate = (cell = ''): boolean => cell[4] === '-' && /^\d{4}-\d\d-\d\d($|[T ]\d\d:[\d:.Z+-]+$)/.test(cell);
  return isDate(body[body.length >> 1]?.[fieldIndex]) || isDate(body.at(-1)?.[fieldIndex]);
}

export function createReadPlan(sample: string, settings: ReadSettings, notes: Diagnostic[]): ReadPlan {
  const quote = settings.quote === 'none' ? undefined : (settings.quote ?? '"');
  const sampleFromHeader = settings.header
    ? sample
        .split('\n')
        .slice(settings.header - 1)
        .join('\n')
    : sample;
  const separator = settings.separator ?? detectSeparator(sampleFromHeader, quote);
  const dialect = { separator, quote };
  const { records, quoteError } = splitRecords(sample, dialect);
  // The sample may end inside quotes.
  if (quoteError === 'bad quote' || (quoteError && records.length === 0))
    throw createQuoteError(records.length + 1, quoteError);
  for (const record of records) checkShape(0, record.length);
  let layout = detectHeader(records, settings.header, notes);
  const body = records.slice(layout.leadingRowCount).filter((record) => !record.every(isBlank));
  // With a comma separator, an unquoted decimal comma would add a cell too.
  if (layout.headings && separator !== ',' && hasRowNames(body, layout.columnCount)) {
    const text = 'The header is one cell shorter than the rows, so the first column is read as row names.';
    notes.push(createNote('input-interpreted', text));
    layout = { ...layout, headings: ['', ...layout.headings], columnCount: layout.columnCount + 1 };
  }
  const detectedDecimal = settings.decimal ?? detectDecimalMark(body);
  return {
    ...layout,
    dialect,
    fields: range(layout.columnCount).map((fieldIndex) => ({
      fieldIndex,
      parseMode: hasIsoDates(body, fieldIndex) ? 'dates' : 'numbers',
    })),
    padRows: settings.padRows ?? false,
    meanRowLength: sample.length / Math.max(1, body.length),
    // Spreadsheets use semicolons in locales with a decimal comma, so that separator has no default mark.
    decimal: detectedDecimal ?? (separator === ';' ? undefined : 'point'),
    isDecimalDetected: detectedDecimal !== undefined,
  };
}
