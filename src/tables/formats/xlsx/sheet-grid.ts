// Converts a worksheet's cells to a grid, omitting empty rows and long runs of empty columns.

import { createNote, type Diagnostic } from '../../../core/diagnostics.ts';
import { describeValue, InputError } from '../../../core/errors.ts';
import { formatCount } from '../../../core/format.ts';
import { GridBuilder, type RawColumn } from '../../grid.ts';
import { detectHeader } from '../../layout/header.ts';
import type { HeaderLayout } from '../../layout/sample-rows.ts';
import {
  checkCompressionRatio,
  MAX_CELLS_PER_SHEET_VALUE,
  MAX_SHEET_CELLS,
  MAX_UNCHECKED_SHEET_CELLS,
} from '../../limits.ts';
import { detectDecimalMark } from '../../parsers/numbers.ts';
import type { ReadSettings } from '../../read-settings.ts';
import type { ColumnSchema, RawTable } from '../raw-table.ts';
import { NO_TEXT } from './cell-list.ts';
import type { Worksheet } from './worksheet.ts';

const SAMPLE_ROWS = 200;
/** Layout detection needs only the start of a text, and one long shared string may fill every cell. */
const MAX_SAMPLE_TEXT_LENGTH = 256;
/** A value after a longer run of empty rows or columns is probably outside the table. */
const MAX_GAP = 100;

interface SheetLayout {
  /** The sheet's rows that have values, ascending from 0. */
  readonly rows: Int32Array;
  /** From a column of the sheet to a column of the grid. */
  readonly gridColumns: ReadonlyMap<number, number>;
  readonly columnCount: number;
}

function planLayout({ usedRows, usedColumns, cells }: Worksheet, name: string, notes: Diagnostic[]): SheetLayout {
  const rows = Int32Array.from(usedRows).sort();
  const columns = Int32Array.from(usedColumns).sort();
  const gridColumns = new Map<number, number>();
  let columnCount = 0;
  for (const [index, column] of columns.entries()) {
    const gap = column - (columns[index - 1] ?? -1) - 1;
    if (gap <= MAX_GAP) columnCount += gap;
    gridColumns.set(column, columnCount++);
  }
  const [lastRow, lastColumn] = [rows[rows.length - 1] + 1, columns[columns.length - 1] + 1];
  const extent = `The sheet ${describeValue(name)} has values as far as row ${formatCount(lastRow)} and column ${formatCount(lastColumn)}`;
  const values = { sheet: name, lastRow, lastColumn };
  const createLimitError = (limit: string): InputError =>
    new InputError(
      'limit-exceeded',
      `${extent}, which exceeds ${limit}. Delete any cells outside the table, or save it as CSV.`,
      values,
    );
  if (lastRow * lastColumn > MAX_SHEET_CELLS)
    throw createLimitError(`a workbook's limit of ${formatCount(MAX_SHEET_CELLS)} cells`);
  if (rows.length * columnCount > Math.max(MAX_UNCHECKED_SHEET_CELLS, MAX_CELLS_PER_SHEET_VALUE * cells.count))
    throw createLimitError(`the limit of ${MAX_CELLS_PER_SHEET_VALUE} cells for each value`);
  const hasGap = (indexes: Int32Array): boolean =>
    indexes.some((value, index) => index > 0 && value - indexes[index - 1] - 1 > MAX_GAP);
  if (hasGap(rows) || hasGap(columns)) {
    const text = `${extent}, after over ${MAX_GAP} empty rows or columns. Delete them if they are not data.`;
    notes.push(createNote('input-interpreted', text, values));
  }
  return { rows, gridColumns, columnCount };
}

/** The cells of `rows`. The result is a sparse array, indexed by row. */
function readRows(
  sheet: Worksheet,
  { gridColumns, columnCount }: SheetLayout,
  rows: Int32Array,
): (string | number)[][] {
  const records: (string | number)[][] = [];
  for (const row of rows) records[row] = new Array(columnCount).fill('');
  sheet.cells.visitCells((row, column, number, textIndex) => {
    if (row >= records.length || !records[row]) return;
    records[row][gridColumns.get(column) as number] = textIndex === NO_TEXT ? number : sheet.getText(textIndex);
  });
  return records;
}

function copyCell({ numbers, codes }: RawColumn, sourceRow: number, targetRow: number): void {
  numbers[targetRow] = numbers[sourceRow];
  if (codes) codes[targetRow] = codes[sourceRow];
}

/** Copies a merged range's value, which only its first cell stores, to its other rows. */
function fillMergedRanges(
  sheet: Worksheet,
  layout: SheetLayout,
  columns: readonly RawColumn[],
  gridRows: Int32Array,
): void {
  // Skipping overlaps keeps the work linear in the size of the grid.
  const lastMergedRows = new Map<number, number>();
  const firstIndex = layout.rows.length - columns[0].numbers.length;
  for (const { row, column, lastRow } of sheet.mergedRanges.toSorted((a, b) => a.row - b.row)) {
    const raw: RawColumn | undefined = columns[layout.gridColumns.get(column) ?? -1];
    const source = gridRows[row] ?? -1;
    if (!raw || source < 0 || row <= (lastMergedRows.get(column) ?? -1)) continue;
    lastMergedRows.set(column, lastRow);
    for (let target = source + 1; layout.rows[firstIndex + target] <= lastRow; target++) {
      if (Number.isNaN(raw.numbers[target]) && !raw.codes?.[target]) copyCell(raw, source, target);
    }
  }
}

function buildGrid(
  sheet: Worksheet,
  layout: SheetLayout,
  { leadingRowCount }: HeaderLayout,
  fileBytes: number,
): RawTable['grid'] {
  const dataRows = layout.rows.filter((row) => row >= leadingRowCount);
  const gridRows = new Int32Array(layout.rows[layout.rows.length - 1] + 1).fill(-1);
  for (const [index, row] of dataRows.entries()) gridRows[row] = index;
  const builder = new GridBuilder(layout.columnCount);
  builder.addNumberedRows(dataRows.map((row) => row + 1));
  for (const { numbers } of builder.columns) numbers.fill(Number.NaN);
  // For each column, the row where each long text first occurs, so that it is hashed once.
  const firstRows = builder.columns.map(() => new Map<number, number>());
  let textLength = 0;
  sheet.cells.visitCells((sheetRow, sheetColumn, number, textIndex) => {
    const [row, column] = [gridRows[sheetRow], layout.gridColumns.get(sheetColumn) as number];
    if (row < 0) return;
    if (textIndex === NO_TEXT) return builder.setValue(column, row, number);
    const text = sheet.getText(textIndex);
    if (text.length > MAX_SAMPLE_TEXT_LENGTH) {
      const firstRow = firstRows[column].get(textIndex);
      if (firstRow !== undefined) return copyCell(builder.columns[column], firstRow, row);
      firstRows[column].set(textIndex, row);
      textLength += text.length;
      checkCompressionRatio(textLength, fileBytes);
    }
    builder.setValue(column, row, text);
  });
  const grid = builder.finish();
  fillMergedRanges(sheet, layout, grid.columns, gridRows);
  return grid;
}

/** For each column, the unit in the format of the majority of its numbers. */
function findUnits(sheet: Worksheet, layout: SheetLayout, columns: readonly RawColumn[]): (string | undefined)[] {
  const units = columns.map((): string | undefined => undefined);
  for (const [sheetColumn, counts] of sheet.unitCounts) {
    const column = layout.gridColumns.get(sheetColumn) as number;
    const numberCount = columns[column].numbers.filter((value) => !Number.isNaN(value)).length;
    units[column] = [...counts].find(([, count]) => 2 * count > numberCount)?.[0];
  }
  return units;
}

/** `sheet` has at least one value. `fileBytes` is the size of the workbook. */
export function convertSheet(
  { name, sheet }: { readonly name: string; readonly sheet: Worksheet },
  fileBytes: number,
  { header }: ReadSettings,
  notes: Diagnostic[],
): RawTable {
  const layout = planLayout(sheet, name, notes);
  const sampleRows = layout.rows.filter((row) => row + 1 >= (header || 0)).subarray(0, SAMPLE_ROWS);
  const records = readRows(sheet, layout, sampleRows);
  const sample = records.map((cells) => cells.map((cell) => String(cell).slice(0, MAX_SAMPLE_TEXT_LENGTH)));
  const headerLayout = detectHeader(sample, header, notes);
  const { leadingRowCount } = headerLayout;
  const headings =
    headerLayout.headings && headerLayout.headings === sample[leadingRowCount - 1]
      ? records[leadingRowCount - 1].map(String)
      : headerLayout.headings;
  checkCompressionRatio(headings?.reduce((sum, heading) => sum + heading.length, 0) ?? 0, fileBytes);
  const grid = buildGrid(sheet, layout, headerLayout, fileBytes);
  const decimal = detectDecimalMark(
    Array.from(sampleRows, (row) => sample[row].filter((_, column) => typeof records[row][column] === 'string')),
  );
  const units = findUnits(sheet, layout, grid.columns);
  const schemas: (ColumnSchema | undefined)[] = [];
  for (const column of sheet.stringColumns) schemas[layout.gridColumns.get(column) as number] = { isString: true };
  return {
    grid,
    schemas,
    headings,
    leadingRowCount,
    units,
    isFreeForm: true,
    decimal,
    isDecimalDetected: decimal !== undefined,
  };
}
