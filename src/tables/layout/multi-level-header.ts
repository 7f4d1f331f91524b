// pandas writes columns with several levels as a row for each, and then a row with only the names of the index:
//
//   ,sales,sales
//   ,mean,sum
//   city,,

import { createNote, type Diagnostic } from '../../core/diagnostics.ts';
import { message, param } from '../../core/message.ts';
import { classifyCell, isBlank } from '../parsers/cell-type.ts';
import {
  type BodyProfile,
  compareCellTypes,
  getTrimmedLength,
  type HeaderLayout,
  isComment,
  type SampleRow,
} from './sample-rows.ts';

const MAX_LEVELS = 5;

/** Whether `row` has only leading cells, and they are names that no later row repeats. */
function isIndexRow(row: SampleRow, body: BodyProfile): boolean {
  const names = row.cells.slice(0, row.nonBlankCount);
  if (
    row.nonBlankCount !== getTrimmedLength(row.cells) ||
    !body.nonEmptyColumns.some((column) => column >= row.nonBlankCount)
  )
    return false;
  const isRepeatedBelow = (name: string, column: number): boolean =>
    body.rows.some(({ cells, rowNumber }) => rowNumber > row.rowNumber && cells[column] === name);
  return names.every((name, column) => classifyCell(name) === 'string' && !isRepeatedBelow(name, column));
}

/** Whether `levels` can't be a single-row header followed by units or data. `firstColumn` follows the index columns. */
function areLevels(levels: readonly SampleRow[], firstColumn: number, body: BodyProfile): boolean {
  const [topLevel, lastLevel] = [levels[0], levels[levels.length - 1]];
  const names = topLevel.cells.slice(firstColumn);
  const isGrouped = new Set(names).size < names.length || names.some(isBlank);
  const hasCornerCell = !isBlank(topLevel.cells[0]);
  const { mismatchCount, matchingCells } = compareCellTypes(
    { ...lastLevel, cells: lastLevel.cells.map((cell, column) => (column < firstColumn ? '' : cell)) },
    body,
  );
  if (matchingCells.length > 0 || mismatchCount === 0)
    return !hasCornerCell && (isGrouped || levels.every((row) => isBlank(row.cells[0])));
  return !hasCornerCell || (isGrouped && !isBlank(lastLevel.cells[0]));
}

/** The last level's labels if they are unique, and otherwise all levels joined, as in sales_mean. */
function nameColumns(levels: readonly SampleRow[], firstColumn: number): string[] {
  const lastLevel = levels[levels.length - 1].cells.slice(firstColumn);
  if (new Set(lastLevel).size === lastLevel.length && !lastLevel.some(isBlank)) return lastLevel;
  // A workbook merges a group's cells, which leaves all but the first empty.
  let groups: string[] = [];
  return lastLevel.map((name, index) => {
    groups = levels.slice(0, -1).map(({ cells }, level) => cells[firstColumn + index].trim() || groups[level]);
    return [...groups, name.trim()].filter(Boolean).join('_');
  });
}

function createHeaderNote(firstRow: number, lastRow: number, levelCount: number): Diagnostic {
  const indexRow = lastRow - firstRow === levelCount ? " and the index's name" : '';
  const text = message`Read rows ${firstRow} to ${lastRow} as a header of ${levelCount} levels${indexRow}, as pandas writes them. To use a single row as the header, set ${param('header')}.`;
  return createNote('input-interpreted', text, { firstRow, lastRow, levelCount });
}

/** Levels with integer labels resemble data, so they are detected from the index column. */
function findIntegerLevels(
  rows: readonly SampleRow[],
  body: BodyProfile,
  notes: Diagnostic[],
): HeaderLayout | undefined {
  const { cells: topLevel } = rows[0];
  const isInteger = (cell: string): boolean => /^-?\d+$/.test(cell);
  const hasLevelNames = !isBlank(topLevel[0]);
  const indexRowPosition = rows
    .slice(0, MAX_LEVELS + 1)
    .findIndex((row) => row.nonBlankCount === 1 && isIndexRow(row, body));
  const isLevel = ({ cells }: SampleRow): boolean =>
    cells.length === topLevel.length &&
    (hasLevelNames ? classifyCell(cells[0]) === 'string' : isBlank(cells[0])) &&
    cells.slice(1).every((cell) => isInteger(cell) || classifyCell(cell) === 'string');
  const levelCount = rows.findIndex((row, index) => index > MAX_LEVELS || !isLevel(row));
  if (levelCount < 2 || levelCount > MAX_LEVELS || topLevel.length < 3) return undefined;
  const levels = rows.slice(0, levelCount);
  const hasIndexRow = indexRowPosition === levelCount;
  const isIntegerLevel = ({ cells }: SampleRow): boolean => cells.slice(1).every(isInteger);
  const isGrouped = new Set(topLevel.slice(1)).size < topLevel.length - 1;
  const isHeader = hasLevelNames
    ? isGrouped &&
      levels.some(isIntegerLevel) &&
      (hasIndexRow ? isIntegerLevel(levels[0]) || body.numericTypes.has(0) : body.numericTypes.has(0))
    : isIntegerLevel(levels[levelCount - 1]) && (isGrouped || isIntegerLevel(levels[0]));
  const names = nameColumns(levels, 1);
  const hasIndex = rows.slice(levelCount).every(({ cells }) => !isBlank(cells[0]));
  if (!isHeader || !hasIndex || new Set(names).size < names.length) return undefined;
  const { cells, rowNumber } = rows[hasIndexRow ? levelCount : levelCount - 1];
  notes.push(createHeaderNote(rows[0].rowNumber, rowNumber, levelCount));
  return {
    headings: [hasIndexRow ? cells[0] : '', ...names],
    leadingRowCount: rowNumber,
    columnCount: topLevel.length,
  };
}

export function findMultiLevelHeader(
  rows: readonly SampleRow[],
  body: BodyProfile,
  notes: Diagnostic[],
): HeaderLayout | undefined {
  return findLevelsAboveIndexRow(rows, body, notes) ?? findIntegerLevels(rows, body, notes);
}

function findLevelsAboveIndexRow(
  rows: readonly SampleRow[],
  body: BodyProfile,
  notes: Diagnostic[],
): HeaderLayout | undefined {
  const levelCount = rows.slice(0, MAX_LEVELS + 1).findIndex((row, index) => index >= 2 && isIndexRow(row, body));
  if (levelCount < 0 || levelCount === rows.length - 1) return undefined;
  const { cells, rowNumber, nonBlankCount } = rows[levelCount];
  const levels = rows.slice(0, levelCount);
  const isLevel = (row: SampleRow): boolean =>
    row.cells.length === cells.length && !isBlank(row.cells[nonBlankCount]) && !isComment(row.cells);
  if (
    rowNumber - levels[0].rowNumber !== levelCount ||
    !levels.every(isLevel) ||
    !areLevels(levels, nonBlankCount, body)
  )
    return undefined;
  notes.push(createHeaderNote(levels[0].rowNumber, rowNumber, levelCount));
  return {
    headings: [...cells.slice(0, nonBlankCount), ...nameColumns(levels, nonBlankCount)],
    leadingRowCount: rowNumber,
    columnCount: cells.length,
  };
}
