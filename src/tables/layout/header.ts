// Detects the header, and any titles and comments above it, from a sample of the first rows.

import { createNote, type Diagnostic } from '../../core/diagnostics.ts';
import { InputError } from '../../core/errors.ts';
import { message, param } from '../../core/message.ts';
import { formatNameList, normalizeText } from '../names.ts';
import { classifyCell, isBlank } from '../parsers/cell-type.ts';
import { findMultiLevelHeader } from './multi-level-header.ts';
import {
  type BodyProfile,
  CLASSIFIED_COLUMNS,
  compareCellTypes,
  countNonBlank,
  getTrimmedLength,
  type HeaderLayout,
  hasDuplicateCells,
  isComment,
  isUnitLabel,
  profileBody,
  type SampleRow,
} from './sample-rows.ts';

const MAX_TITLE_ROWS = 100;

function isSeparatorLine(cells: readonly string[]): boolean {
  return /^sep=/i.test(cells[0]);
}

/** Whether `row` has a unique name for every non-empty column, except possibly the first (an index). */
function isFullHeader(row: SampleRow, body: BodyProfile): boolean {
  if (getTrimmedLength(row.cells) > (body.rows[0]?.cells.length ?? 0)) return false;
  if (
    hasDuplicateCells(row) ||
    body.nonEmptyColumns.some((column) => column > body.nonEmptyColumns[0] && isBlank(row.cells[column]))
  )
    return false;
  const { mismatchCount, matchingCells } = compareCellTypes(row, body);
  return matchingCells.length === 0 && (mismatchCount > 0 || body.numericTypes.size === 0);
}

/** Whether all `rowsAbove` are titles, comments or group names, as opposed to data. */
function isPreamble(rowsAbove: readonly SampleRow[], header: SampleRow, body: BodyProfile): boolean {
  const isAfterGap = (rowsAbove.at(-1)?.rowNumber ?? 0) < header.rowNumber - 1;
  return rowsAbove.every((row) => {
    if (isComment(row.cells)) return true;
    const [isSparser, isLonger] = [row.nonBlankCount < header.nonBlankCount, row.cells.length > header.cells.length];
    if (body.numericTypes.size === 0) return 2 * row.nonBlankCount <= header.nonBlankCount || (isAfterGap && isSparser);
    const isData =
      row.nonBlankCount > 2 &&
      row.cells.length === header.cells.length &&
      compareCellTypes(row, body).matchingCells.length > 0;
    return !isData && (isSparser || isLonger || hasDuplicateCells(row));
  });
}

/** Whether `rowsAbove` are key-value pairs such as "Exported,2024-05-01" and then a gap. They resemble two-column data. */
function isMetadataBlock(rowsAbove: readonly SampleRow[], header: SampleRow, body: BodyProfile): boolean {
  const arePairs = rowsAbove.every(
    ({ nonBlankCount, cells }) =>
      nonBlankCount <= 2 && classifyCell(cells[0]) === 'string' && cells[0] !== header.cells[0],
  );
  if (!arePairs || body.numericTypes.size === 0 || (rowsAbove.at(-1)?.rowNumber ?? Infinity) >= header.rowNumber - 1)
    return false;
  const values = rowsAbove.map(({ cells }) => classifyCell(cells[1]));
  return rowsAbove.length === 1
    ? values[0] !== 'string'
    : rowsAbove.length === 2 || new Set(values.slice(1)).size > 1 || values[1] === 'string';
}

/**
 * Finds a header directly below a data logger's settings, such as "Rate,0.5". Each key is a string in a column of
 * numbers or dates, so it is not data. A header followed by unit rows differs in that it has no numeric value, and
 * has few rows.
 */
function findHeaderBelowSettings(rows: readonly SampleRow[], body: BodyProfile): SampleRow | undefined {
  const [keyColumn] = body.nonEmptyColumns;
  if (!body.numericTypes.has(keyColumn)) return undefined;
  const dataIndex = rows.findIndex(({ cells }) => classifyCell(cells[keyColumn]) !== 'string');
  if (dataIndex < 2 || dataIndex > MAX_TITLE_ROWS) return undefined;
  const isSetting = ({ cells }: SampleRow): boolean =>
    cells[keyColumn]?.trim().endsWith(':') || ['number', 'date'].includes(classifyCell(cells[keyColumn + 1]));
  const isUnits = ({ cells }: SampleRow): boolean => cells.every((cell) => isBlank(cell) || isUnitLabel(cell.trim()));
  const hasUnitsRow = isUnits(rows[dataIndex - 1]) && !isSetting(rows[dataIndex - 2]);
  const headerIndex = dataIndex - (hasUnitsRow ? 2 : 1);
  const rowsAbove = rows.slice(0, headerIndex);
  const areSettings =
    rowsAbove.every(({ nonBlankCount }) => nonBlankCount <= 2) && (rowsAbove.some(isSetting) || rowsAbove.length > 3);
  return areSettings && isFullHeader(rows[headerIndex], body) ? rows[headerIndex] : undefined;
}

/** Adds a note for a later row that has a name in every numeric column, since the rows above it may be a preamble. */
function noteAlternativeHeader(
  rows: readonly SampleRow[],
  header: SampleRow,
  body: BodyProfile,
  notes: Diagnostic[],
): void {
  if (body.numericTypes.size === 0 || body.nonEmptyColumns.length < 2) return;
  const laterRows = rows.filter(({ rowNumber }) => rowNumber > header.rowNumber);
  const isUnique = (row: SampleRow, column: number): boolean =>
    rows.every((other) => other === row || other.cells[column] !== row.cells[column]);
  const isAlternative = (row: SampleRow): boolean =>
    compareCellTypes(row, body).mismatchCount === body.numericTypes.size &&
    !isComment(row.cells) &&
    body.nonEmptyColumns.every((column) => classifyCell(row.cells[column]) === 'string' && isUnique(row, column));
  // Rows of strings directly below the header are units, which findNonDataRows reports.
  const firstValueIndex = laterRows.findIndex((row) => compareCellTypes(row, body).matchingCells.length > 0);
  const alternative = laterRows.slice(Math.max(0, firstValueIndex), laterRows.length >> 1).findLast(isAlternative);
  if (!alternative) return;
  const { rowNumber, cells } = alternative;
  const text = message`Row ${rowNumber} (${formatNameList(cells, 3)}) may be the header. If it is, set ${param('header', rowNumber)}.`;
  notes.push(createNote('input-interpreted', text, { row: rowNumber }));
}

function findLowerHeader(rows: readonly SampleRow[], body: BodyProfile): SampleRow | undefined {
  const candidates = rows.slice(0, Math.min(MAX_TITLE_ROWS, rows.length - 1));
  const findBelow = (isSkippable: typeof isPreamble): SampleRow | undefined =>
    candidates.find((row, index) => isSkippable(rows.slice(0, index), row, body) && isFullHeader(row, body));
  return findBelow(isMetadataBlock) ?? findHeaderBelowSettings(rows, body) ?? findBelow(isPreamble);
}

/** Whether `numericCells` are column names, such as years, wavelengths or 0, 1, 2, ... */
function areNumberedNames(
  row: SampleRow,
  numericCells: readonly string[],
  body: BodyProfile,
  hasStringNames: boolean,
): boolean {
  const values = numericCells.map((cell) => Number(cell.replace(',', '.')));
  const steps = values.slice(1).map((value, index) => value - values[index]);
  if (!steps.every((step) => step > 0) && !steps.every((step) => step < 0)) return false;
  if (hasStringNames) return true;
  const cellsBelow = [...body.numericTypes.keys()].flatMap((column) =>
    body.rows
      .filter((other) => other !== row)
      .slice(0, 5)
      .map((other) => other.cells[column]),
  );
  const isYear = (cell: string): boolean => /^(19|20)\d\d$/.test(cell.trim());
  if (values.length >= 2 && numericCells.every(isYear) && !cellsBelow.some(isYear)) return true;
  const isSequence =
    values.length >= 3 && numericCells.slice(0, CLASSIFIED_COLUMNS - 1).every((cell, index) => cell === String(index));
  return isSequence && (values.length >= 6 || cellsBelow.some((cell) => /\d[.,]\d/.test(cell)));
}

/** Whether `row` is a header. Undefined if that is ambiguous. */
function isHeader(row: SampleRow, body: BodyProfile): boolean | undefined {
  const others = body.rows.filter((other) => other.rowNumber > row.rowNumber);
  if (others.length === 0) return row.cells.every((cell) => classifyCell(cell) !== 'number');
  const { mismatchCount, matchingCells } = compareCellTypes(row, body);
  if (mismatchCount > 0)
    return mismatchCount >= matchingCells.length || areNumberedNames(row, matchingCells, body, true) || undefined;
  const stringColumns = body.nonEmptyColumns.filter((column) => !body.numericTypes.has(column));
  const recurring = stringColumns.filter((column) => others.some((other) => other.cells[column] === row.cells[column]));
  if (matchingCells.length === 0) return 2 * recurring.length <= stringColumns.length;
  const isLowCardinality = (column: number): boolean =>
    4 * new Set(others.map((other) => other.cells[column])).size <= others.length;
  const hasStringNames = matchingCells.length >= 3 && recurring.length === 0 && stringColumns.some(isLowCardinality);
  return areNumberedNames(row, matchingCells, body, hasStringNames);
}

/** Removes a comment prefix. NumPy writes its header as the last comment above the data. */
function removeCommentPrefix(row: SampleRow): SampleRow {
  if (!isComment(row.cells)) return row;
  const [firstCell, ...rest] = row.cells;
  const name = firstCell.replace(/^\s*(#+|\/\/)(\s+(?!of )|$)/, '');
  return name === ''
    ? { ...row, cells: rest, nonBlankCount: row.nonBlankCount - 1 }
    : { ...row, cells: [name, ...rest] };
}

function chooseFirstRow(rows: readonly SampleRow[], body: BodyProfile): { row: SampleRow; hasHeader: boolean } {
  const columnCount = body.rows[0]?.cells.length ?? 0;
  const isTitle = ({ cells, nonBlankCount }: SampleRow): boolean => {
    if (isComment(cells) || isSeparatorLine(cells)) return true;
    const lastColumn = getTrimmedLength(cells) - 1;
    // A single name above the second of two columns is a header with an unnamed index.
    const isSingleCell =
      nonBlankCount === 1 && body.nonEmptyColumns.length > (lastColumn > body.nonEmptyColumns[0] ? 2 : 1);
    return isSingleCell && classifyCell(cells[lastColumn]) === 'string';
  };
  const firstIndex = Math.max(
    0,
    rows.findIndex((row) => !isTitle(row)),
  );
  const lowerHeader = findLowerHeader(rows.slice(firstIndex), body);
  const previousRow = rows[firstIndex - 1];
  if (previousRow && isComment(previousRow.cells) && !(lowerHeader && body.numericTypes.size > 0)) {
    // "#" can also be the name of a column of row numbers.
    const row =
      previousRow.cells.length === columnCount && normalizeText(previousRow.cells[0]) === '#'
        ? previousRow
        : removeCommentPrefix(previousRow);
    if (row.cells.length === columnCount && columnCount > 1 && body.numericTypes.size > 0 && isFullHeader(row, body))
      return { row, hasHeader: true };
  }
  if (lowerHeader && body.numericTypes.size > 0) return { row: lowerHeader, hasHeader: true };
  const row = lowerHeader ?? rows[firstIndex];
  const hasHeader = isHeader(row, body);
  if (hasHeader !== undefined) return { row, hasHeader };
  throw new InputError(
    'ambiguous-input',
    message`Row ${row.rowNumber} (${formatNameList(row.cells, 5)}) mixes text with numbers, so it may be the header or data. Set ${param('header', row.rowNumber)} or ${param('header', false)}.`,
    { row: row.rowNumber },
  );
}

/** With `header: false`, a single string is a title only if it can't be a data row. */
function isTitleAboveData({ cells, nonBlankCount }: SampleRow, body: BodyProfile): boolean {
  if (nonBlankCount > 1 || body.nonEmptyColumns.length < 2 || classifyCell(cells[0]) !== 'string') return false;
  return cells.length < body.rows[0].cells.length || body.numericTypes.has(0);
}

/** `header` is the setting of that name. Appends a note to `notes` for each assumption. */
export function detectHeader(
  records: readonly (readonly string[])[],
  header: number | false | undefined,
  notes: Diagnostic[],
): HeaderLayout {
  const rows = records
    .map((cells, index) => ({ cells, rowNumber: index + 1, nonBlankCount: countNonBlank(cells) }))
    .filter(({ nonBlankCount, rowNumber }) => nonBlankCount > 0 && rowNumber >= (header || 0));
  if (header && rows[0]?.rowNumber !== header) {
    const text = message`${param('header')} must be the number of a non-empty row; row ${header} is empty.`;
    throw new InputError('invalid-setting', text, { received: header });
  }
  if (rows.length === 0) throw new InputError('insufficient-data', 'The table is empty.');
  const body = profileBody(rows);
  const multiLevelLayout = header === undefined && findMultiLevelHeader(rows, body, notes);
  if (multiLevelLayout) return multiLevelLayout;
  let selection = { row: rows[0], hasHeader: header !== false };
  if (header === undefined) selection = chooseFirstRow(rows, body);
  else if (header === false)
    selection.row = rows.find((row) => !isComment(row.cells) && !isTitleAboveData(row, body)) ?? rows[0];
  const { row, hasHeader } = selection;

  const titles = rows.filter(({ rowNumber, cells }) => rowNumber < row.rowNumber && !isSeparatorLine(cells));
  if (titles.some(({ cells }) => header === undefined || !isComment(cells))) {
    const [firstRow, lastRow] = [titles[0].rowNumber, titles[titles.length - 1].rowNumber];
    const range = firstRow === lastRow ? `row ${firstRow}` : `rows ${firstRow} to ${lastRow}`;
    const excerpt = formatNameList([normalizeText(titles[0].cells.join(' '))]);
    const text = message`Skipped ${range} above the table (${excerpt}). To use another row as the header, set ${param('header')}.`;
    notes.push(createNote('rows-skipped', text, { firstRow, rowCount: titles.length }));
  }
  if (!hasHeader && header === undefined) {
    const text = message`Row ${row.rowNumber} looks like data, so the columns are named column1, column2 and so on. If it is the header, set ${param('header', row.rowNumber)}.`;
    notes.push(createNote('input-interpreted', text, { row: row.rowNumber }));
  }
  if (header === undefined) noteAlternativeHeader(rows, row, body, notes);
  const columnCount = body.rows[0]?.cells.length ?? row.cells.length;
  // Trailing empty cells of the header count only if the data rows have them too.
  const headerColumnCount = hasHeader
    ? Math.max(getTrimmedLength(row.cells), Math.min(row.cells.length, columnCount))
    : columnCount;
  return hasHeader
    ? { headings: row.cells, leadingRowCount: row.rowNumber, columnCount: headerColumnCount }
    : { leadingRowCount: row.rowNumber - 1, columnCount: headerColumnCount };
}
