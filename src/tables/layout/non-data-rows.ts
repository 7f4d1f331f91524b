// Detects non-data rows inside a table: empty rows, repeated headers, units, footnotes and totals.
import { argmin } from '../../core/arrays.ts';
import { createNote, type Diagnostic } from '../../core/diagnostics.ts';
import { InputError } from '../../core/errors.ts';
import { formatCount, formatQuantity } from '../../core/format.ts';
import { type Message, message, param } from '../../core/message.ts';
import type { RawTable } from '../formats/raw-table.ts';
import { type Grid, getCellText, type RawColumn } from '../grid.ts';
import { formatNameList, normalizeText } from '../names.ts';
import { classifyCell, isBlank } from '../parsers/cell-type.ts';
import { findRowsWithoutNumbers } from '../passes.ts';
import type { ReadSettings } from '../read-settings.ts';
import { CLASSIFIED_ROWS, isComment, isUnitLabel } from './sample-rows.ts';
import { findTotals } from './totals.ts';

const MAX_FOOTNOTES = 30;
const MAX_UNITS_ROWS = 3;
const SCALE_FACTOR_PATTERN = /^1(,?000\b\D*)?$/;
const FOOTNOTE_PATTERN = /^(sources?|notes?|generated|exported|created|copyright|end of)\b|^[*©`]|^\(\d+ rows?/i;

function getRowCells({ columns }: Grid, row: number): string[] {
  return columns.map((column) => getCellText(column, row));
}

/** The `rows` in which every cell matches. Testing the lowest-cardinality column first rejects most rows cheaply. */
function filterRows(
  { columns }: Grid,
  rows: Int32Array,
  matchesCell: (cell: string, column: number) => boolean,
): number[] {
  if (rows.length === 0) return [];
  const lowestCardinalityColumn = argmin(columns.map(({ codes, texts }) => (codes ? texts.length : Infinity)));
  const { codes, texts } = columns[lowestCardinalityColumn];
  const matchesByCode = texts.map((text) => matchesCell(text, lowestCardinalityColumn));
  const matchingRows: number[] = [];
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    if (
      matchesByCode[codes?.[row] ?? 0] &&
      columns.every((column, columnIndex) => matchesCell(getCellText(column, row), columnIndex))
    )
      matchingRows.push(row);
  }
  return matchingRows;
}

function isMostlyNumeric(column: RawColumn, rows: readonly number[]): boolean {
  const types = rows.map((row) =>
    Number.isNaN(column.numbers[row]) ? classifyCell(getCellText(column, row)) : 'number',
  );
  const countType = (type: string): number => types.filter((candidate) => candidate === type).length;
  return countType('number') + countType('date') > countType('string');
}

/** Whether the text in `row` occurs in no later row, in a column whose texts repeat. */
function isUniqueText({ codes, texts }: RawColumn, row: number): boolean {
  return (
    codes !== undefined &&
    codes[row] > 0 &&
    2 * texts.length <= codes.length + 4 &&
    !codes.includes(codes[row], row + 1)
  );
}

/** Whether the numeric columns have no value in `row`, but several strings, a unit, or one string and no frequent category. */
function isUnitsRow({ columns }: Grid, row: number, laterRows: readonly number[]): boolean {
  // A ratio's unit may be written as 1, and a scale as 1000.
  if (columns.some(({ numbers }) => ![Number.NaN, 1, 1000].includes(numbers[row]))) return false;
  // A dash is the unit of a dimensionless column.
  if (columns.length > 1 && columns.every((column) => /^\s*[-–]?\s*$/.test(getCellText(column, row)))) return true;
  const numericColumns = new Set(columns.filter((column) => isMostlyNumeric(column, laterRows)));
  const cells = [...numericColumns]
    .map((column) => getCellText(column, row).trim())
    .filter((cell) => classifyCell(cell) !== 'missing');
  const isString = (cell: string): boolean => classifyCell(cell) === 'string' || /^\(1,?000 ?[a-z]+\)$/i.test(cell);
  const strings = cells.filter(isString);
  const hasUnit = strings.some(isUnitLabel);
  const values = cells.filter((cell) => !isString(cell));
  if (values.length > 0)
    return hasUnit && strings.length >= values.length && values.every((cell) => SCALE_FACTOR_PATTERN.test(cell));
  if (strings.length !== 1 || hasUnit) return strings.length > 0;
  const otherColumns = columns.filter((column) => !numericColumns.has(column));
  return (
    columns.length > 1 &&
    otherColumns.every((column) => classifyCell(getCellText(column, row)) === 'missing' || isUniqueText(column, row))
  );
}

function isFootnote({ grid, raggedRows }: RawTable, row: number, dataRows: readonly number[]): boolean {
  // A sheet's table may start after empty columns.
  const firstColumn = Math.max(
    0,
    grid.columns.findIndex((column) => dataRows.some((other) => !isBlank(getCellText(column, other)))),
  );
  const [first, ...rest] = getRowCells(grid, row).slice(firstColumn);
  if (classifyCell(first) !== 'string') return false;
  const hasMarker = FOOTNOTE_PATTERN.test(first.trim()) || isComment([first]);
  if (rest.length === 0)
    return hasMarker && (first.startsWith('```') || isMostlyNumeric(grid.columns[firstColumn], dataRows));
  if (!rest.every(isBlank)) return hasMarker && raggedRows?.has(row) === true;
  return (
    hasMarker ||
    (/\S \S+ \S/.test(first) && (raggedRows?.has(row) === true || isMostlyNumeric(grid.columns[firstColumn], dataRows)))
  );
}

/** Throws for the first row that has the wrong cell count and is not in `skippedRows`. */
function checkRaggedRows({ grid, raggedRows, headings }: RawTable, skippedRows: ReadonlySet<number>): void {
  const expected = grid.columns.length;
  for (const [row, received] of raggedRows ?? []) {
    if (skippedRows.has(row)) continue;
    const advice =
      received < expected
        ? message`If its trailing cells are missing values, set ${param('padRows', true)}`
        : message`Quote any cell that contains the separator, or set ${param('separator')}`;
    const alternative = row === grid.rowNumbers.length - 1 ? message`, or set ${param('footer', 1)} to skip it` : '';
    const reference = headings ? 'the header has' : 'the other rows have';
    throw new InputError(
      'malformed-input',
      message`Row ${formatCount(grid.rowNumbers[row])} has ${formatQuantity(received, 'cell')}, and ${reference} ${formatCount(expected)}. ${advice}${alternative}.`,
      { row: grid.rowNumbers[row], received, expected },
    );
  }
}

/** Returns the indexes in `rawTable.grid` of the rows to skip, and appends a note for each reason. */
export function findNonDataRows(
  rawTable: RawTable,
  { header, footer }: ReadSettings,
  notes: Diagnostic[],
): Set<number> {
  const { grid, headings } = rawTable;
  const skippedRows = new Set<number>();
  const skipRows = (rows: readonly number[], reason: string, advice: Message = []): void => {
    if (rows.length === 0) return;
    for (const row of rows) skippedRows.add(row);
    const firstRow = grid.rowNumbers[rows[0]];
    const others = rows.length > 1 ? ` and ${formatCount(rows.length - 1)} more` : '';
    const excerpt = formatNameList(getRowCells(grid, rows[0]).map(normalizeText).filter(Boolean), 3);
    const text = message`Skipped row ${formatCount(firstRow)}${excerpt && ` (${excerpt})`}${others}: ${reason}.${advice}`;
    notes.push(createNote('rows-skipped', text, { firstRow, rowCount: rows.length }));
  };
  /** Up to `count` rows that are not skipped, from the start (`step` 1) or from the end (`step` -1). */
  const takeRemainingRows = (count: number, step: 1 | -1): number[] => {
    const rows: number[] = [];
    const rowCount = grid.rowNumbers.length;
    for (let row = step > 0 ? 0 : rowCount - 1; row >= 0 && row < rowCount && rows.length < count; row += step) {
      if (!skippedRows.has(row)) rows.push(row);
    }
    return rows;
  };
  const textOnlyRows = findRowsWithoutNumbers(grid.columns);
  const findTextRows = (matchesCell: (cell: string, column: number) => boolean): number[] =>
    filterRows(grid, textOnlyRows, matchesCell).filter((row) => !skippedRows.has(row));

  for (const row of findTextRows(isBlank)) skippedRows.add(row);
  skipRows(
    findTextRows((cell) => /^\s*([-=:]{3,})?\s*$/.test(cell)),
    'a horizontal rule',
  );
  if (headings && grid.columns.length > 1) {
    skipRows(
      findTextRows((cell, column) => normalizeText(cell) === normalizeText(headings[column] ?? '')),
      'a repeated header',
    );
    skipRows(
      findTextRows((cell, column) => (column === 0 ? /^# \p{L}/u.test(cell) : isBlank(cell) || /^ \D*$/.test(cell))),
      'a comment',
    );
  }
  const firstRows = takeRemainingRows(MAX_UNITS_ROWS + CLASSIFIED_ROWS, 1);
  if (headings && header === undefined) {
    const count = firstRows.findIndex(
      (row, index) => index === MAX_UNITS_ROWS || !isUnitsRow(grid, row, firstRows.slice(index + 1)),
    );
    const alternative =
      count > 1
        ? message` If the last of them is the header, set ${param('header', grid.rowNumbers[firstRows[count - 1]])}.`
        : '';
    const advice = message` Set ${param('header', rawTable.leadingRowCount)} to keep it.${alternative}`;
    skipRows(firstRows.slice(0, count), 'units, or more of the header', advice);
  }
  if (footer === undefined) {
    const lastRows = takeRemainingRows(MAX_FOOTNOTES, -1);
    const count = lastRows.findIndex((row) => !isFootnote(rawTable, row, firstRows.slice(1)));
    const advice = message` Set ${param('footer', 0)} to keep it.`;
    skipRows(lastRows.slice(0, Math.max(0, count)).reverse(), 'a footnote', advice);
    skipRows(findTotals(grid, skippedRows), 'totals', advice);
  } else {
    for (const row of takeRemainingRows(footer, -1)) skippedRows.add(row);
  }
  checkRaggedRows(rawTable, skippedRows);
  return skippedRows;
}
