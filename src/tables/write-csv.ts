// Writes a table's source cells and added columns as CSV, with formula injection escaped.

import { borrowWorkspace } from '../wasm/workspace-pool.ts';
import { type Cells, type TextSource, typedRows } from './cells.ts';
import { Splitter } from './formats/splitter.ts';
import { PADDING_BYTES } from './limits.ts';
import { findColumns, findUnusedName } from './names.ts';
import type { ExtraColumn, Table } from './table.ts';

const CHUNK_LENGTH = 1 << 15;
const FORMULA_START = /^\s*[=+\-@]|^[\t\r]/;
/** A signed amount, or only dashes, is not evaluated as a formula. */
const SIGNED_AMOUNT = /^\s*(-+|[+-]\s?\p{Sc}?\s?[.,]?\d[\d.,'’\s]*(e[+-]?\d+)?\s?[%\p{Sc}]?|[+-]inf(inity)?)\s*$/iu;

/** Quotes `cell` if necessary, and prefixes an apostrophe to text that a spreadsheet would run as a formula. */
export function formatCsvCell(cell: string | number): string {
  if (typeof cell === 'number') return Number.isNaN(cell) ? '' : String(cell);
  const text = FORMULA_START.test(cell) && !SIGNED_AMOUNT.test(cell) ? `'${cell}` : cell;
  // A spreadsheet may also split at semicolons and tabs, which would start a new cell inside this one.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Formats each record of `block`. The kernel copies the cells that need no escaping, and `formatCsvCell` the others. */
function formatBlockLines(block: Uint8Array, source: TextSource, fields: readonly number[]): string[] {
  using workspace = borrowWorkspace();
  const splitter = new Splitter(workspace, source.dialect, 2 * source.fields.length);
  const fieldIndexes = workspace.int32(fields).pointer;
  const lines: string[] = [];
  for (const rowCount of splitter.splitBatches(block)) {
    const output = workspace.getScratch(splitter.batchBytes + rowCount * (3 * fields.length + 2) + PADDING_BYTES);
    const length = splitter.kernels.copyCsv(
      splitter.rowStarts,
      splitter.bounds,
      rowCount,
      fieldIndexes,
      fields.length,
      output,
    );
    // Finished CSV alternates with a cell to escape, or with an empty segment at the end of a line.
    const segments = splitter.decodeStrings(output, length);
    for (let index = 0, line = ''; index < segments.length; index += 2) {
      line += segments[index];
      if (segments[index + 1] !== '') line += formatCsvCell(segments[index + 1]);
      else {
        lines.push(line);
        line = '';
      }
    }
  }
  return lines;
}

/** Yields a CSV line of the columns at `indexes` for every row of the file. A sheet's skipped rows have empty cells. */
function* generateFileLines(cells: Cells, indexes: readonly number[]): Generator<string[]> {
  const { source, rowNumbers } = cells;
  if ('blocks' in source) {
    const fields = indexes.map((index) => source.fields[index]);
    for (const block of source.blocks) yield formatBlockLines(block, source, fields);
    return;
  }
  const emptyLine = indexes.map(() => '').join();
  let row = 0;
  for (const rowCells of typedRows({ cells }, indexes)) {
    const gapRowCount = rowNumbers[row] - (rowNumbers[row - 1] ?? 0) - 1;
    yield [...Array<string>(gapRowCount).fill(emptyLine), rowCells.map(formatCsvCell).join()];
    row++;
  }
}

export interface CsvSettings {
  /** The table's columns to write. Default: all. */
  readonly columns?: readonly string[];
  /** Appended columns, with a value for each row (NaN for none). A duplicate name gets a numeric suffix. */
  readonly added?: readonly ExtraColumn[];
}

/** Yields the CSV text in chunks, so that a large table is never one string. */
export function* generateCsvChunks(table: Table, { columns, added = [] }: CsvSettings = {}): Generator<string> {
  const names = table.columns.map((column) => column.name);
  const columnIndexes = columns ? findColumns(names, columns, ['the output']) : [...names.keys()];
  const { headings, rowNumbers, leadingRowCount } = table.cells;
  const header = columnIndexes.map((index) => headings[index]);
  for (const { name } of added) header.push(findUnusedName(name, header));
  // Skipped rows are written too, so that an added column stays aligned with the input file.
  const firstGapRowNumber = added.length > 0 && leadingRowCount !== undefined ? leadingRowCount + 1 : Infinity;
  let chunk = `${header.map(formatCsvCell).join() || '""'}\n`;
  let [row, rowNumber] = [0, 0];
  for (const lines of generateFileLines(table.cells, columnIndexes)) {
    for (let line of lines) {
      if (++rowNumber === rowNumbers[row]) {
        for (const { values } of added) line += `,${formatCsvCell(values[row])}`;
        chunk += `${line || '""'}\n`;
        row++;
      } else if (rowNumber >= firstGapRowNumber && row < rowNumbers.length) {
        chunk += `${line && line + ','.repeat(added.length)}\n`;
      }
      if (chunk.length < CHUNK_LENGTH) continue;
      yield chunk;
      chunk = '';
    }
  }
  yield chunk;
}
