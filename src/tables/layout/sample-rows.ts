// A sample of a file's first rows, and the column types of its presumed data rows.
import { findMode } from '../formats/separator.ts';
import { type CellType, classifyCell, isBlank } from '../parsers/cell-type.ts';
import { isKnownUnit } from '../parsers/numbers.ts';

/** The result of header detection. */
export interface HeaderLayout {
  /** The header's cells, if there is a header. */
  readonly headings?: readonly string[];
  /** The count of file rows before the first data row. */
  readonly leadingRowCount: number;
  /** The expected count of cells in a row. */
  readonly columnCount: number;
}

export interface SampleRow {
  readonly cells: readonly string[];
  /** The row's number in the file, from 1. */
  readonly rowNumber: number;
  readonly nonBlankCount: number;
}

/** The presumed data rows of the sample. */
export interface BodyProfile {
  readonly rows: readonly SampleRow[];
  /** The indexes of the columns that have values. */
  readonly nonEmptyColumns: readonly number[];
  /** By column index, for the columns of numbers or dates only. */
  readonly numericTypes: ReadonlyMap<number, CellType>;
}

/** The count of rows that are sampled to classify a column. */
export const CLASSIFIED_ROWS = 9;
/** The count of columns that are classified at each end of a wide table. */
export const CLASSIFIED_COLUMNS = 500;

const UNIT_NAME =
  /^(units?|years?|months?|days?|hours?|minutes?|seconds?|count|percent|number|numeric|float|integer)$/i;

export function isUnitLabel(text: string): boolean {
  return /^[([].*[)\]]$/.test(text) || isKnownUnit(text) || UNIT_NAME.test(text);
}

export function isComment(cells: readonly string[]): boolean {
  return /^\s*(#|\/\/)/.test(cells[0]) && classifyCell(cells[0]) !== 'missing';
}

export function getTrimmedLength(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => !isBlank(cell)) + 1;
}

export function countNonBlank(cells: readonly string[]): number {
  // One search of the joined row is much faster than a test of each cell.
  if (!cells.includes('') && !/\s/.test(cells.join(''))) return cells.length;
  return cells.filter((cell) => !isBlank(cell)).length;
}

export function profileBody(sampleRows: readonly SampleRow[]): BodyProfile {
  const uncommented = sampleRows.filter((row) => !isComment(row.cells));
  const candidates = (uncommented.length > 1 ? uncommented : sampleRows).slice(
    sampleRows.length > uncommented.length ? 0 : 1,
  );
  const columnCount = findMode(candidates.slice(candidates.length >> 2).map((row) => row.cells.length));
  const regularRows = candidates.filter((row) => row.cells.length === columnCount);
  const rows = regularRows.slice(regularRows.length >> 2);
  const step = Math.ceil(rows.length / CLASSIFIED_ROWS);
  const spacedRows = rows.filter((_, index) => index % step === 0);
  const nonEmptyColumns: number[] = [];
  const numericTypes = new Map<number, CellType>();
  for (let column = 0; column < columnCount; column++) {
    if (column >= CLASSIFIED_COLUMNS && column < columnCount - CLASSIFIED_COLUMNS) continue;
    const types = spacedRows.map((row) => classifyCell(row.cells[column])).filter((type) => type !== 'missing');
    if (types.length > 0) nonEmptyColumns.push(column);
    for (const type of ['number', 'date'] as const) {
      if (2 * types.filter((candidate) => candidate === type).length > types.length) numericTypes.set(column, type);
    }
  }
  return { rows: regularRows, nonEmptyColumns, numericTypes };
}

/** Compares a row's cells with `numericTypes`. Missing cells count as neither a match nor a mismatch. */
export function compareCellTypes(
  { cells }: SampleRow,
  { numericTypes }: BodyProfile,
): { mismatchCount: number; matchingCells: string[] } {
  let mismatchCount = 0;
  const matchingCells: string[] = [];
  for (const [column, type] of numericTypes) {
    const actualType = classifyCell(cells[column]);
    if (actualType === type) matchingCells.push(cells[column]);
    else if (actualType !== 'missing') mismatchCount++;
  }
  return { mismatchCount, matchingCells };
}

export function hasDuplicateCells({ cells, nonBlankCount }: SampleRow): boolean {
  return new Set(cells.filter((cell) => !isBlank(cell))).size < nonBlankCount;
}
