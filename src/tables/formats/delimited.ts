// CSV, TSV and whitespace-separated text, read a block at a time.

import { createNote, type Diagnostic } from '../../core/diagnostics.ts';
import { InputError } from '../../core/errors.ts';
import { formatCount, formatQuantity } from '../../core/format.ts';
import { message, param } from '../../core/message.ts';
import type { Workspace } from '../../wasm/workspace.ts';
import { borrowWorkspace } from '../../wasm/workspace-pool.ts';
import { isComment } from '../layout/sample-rows.ts';
import { MAX_ROW_BYTES } from '../limits.ts';
import { isBlank } from '../parsers/cell-type.ts';
import { ColumnReader } from './column-reader.ts';
import type { RawTable } from './raw-table.ts';
import { createQuoteError, type ReadPlan } from './read-plan.ts';
import { Splitter } from './splitter.ts';
import { concatBytes } from './streams.ts';

/** The limit on recorded ragged rows. It exceeds MAX_FOOTNOTES, so later ones can't be the first error. */
const MAX_RAGGED_ROWS = 1000;

/** Receives the file's rows in order, and passes those that may be data to `reader`. */
class RowCollector {
  private readonly plan: ReadPlan;
  readonly reader: ColumnReader;
  readonly raggedRows = new Map<number, number>();
  fileRowCount = 0;
  commentCount = 0;
  private readonly splitter: Splitter;

  constructor(workspace: Workspace, plan: ReadPlan) {
    this.plan = plan;
    this.splitter = new Splitter(workspace, plan.dialect, plan.columnCount);
    this.reader = new ColumnReader(this.splitter, plan.fields, plan.decimal);
  }

  /** Returns the byte length of the complete rows in `block`. The remainder ends inside a quoted cell. */
  addBlock(block: Uint8Array): number {
    for (const batchRowCount of this.splitter.splitBatches(block)) {
      this.reader.appendRows(this.selectRows(batchRowCount), this.fileRowCount + 1);
      this.fileRowCount += batchRowCount;
    }
    if (this.splitter.hasBadQuote) throw createQuoteError(this.fileRowCount + 1, 'bad quote');
    return this.splitter.splitBytes;
  }

  /** Writes the numbers of the batch's candidate data rows to `reader.rowNumbers`, and returns their count. */
  private selectRows(batchRowCount: number): number {
    const { splitter, reader } = this;
    const { columnCount, leadingRowCount } = this.plan;
    const firstRowNumber = this.fileRowCount + 1;
    let selectedCount = 0;
    for (let row = Math.max(0, leadingRowCount - this.fileRowCount); row < batchRowCount; row++) {
      const runStart = row;
      row = splitter.kernels.listRegularRows(
        splitter.rowStarts,
        runStart,
        batchRowCount,
        columnCount,
        firstRowNumber,
        reader.rowNumbers + 4 * selectedCount,
      );
      selectedCount += row - runStart;
      if (row === batchRowCount) break;
      const rowStarts = splitter.getRowStarts(batchRowCount);
      if (this.retainIrregularRow(rowStarts[row], rowStarts[row + 1], selectedCount))
        splitter.getUint32View(reader.rowNumbers, batchRowCount)[selectedCount++] = firstRowNumber + row;
    }
    return selectedCount;
  }

  /** Whether to retain a row whose cell count differs from the plan's. `selectedIndex` is its index among retained rows. */
  private retainIrregularRow(firstCell: number, endCell: number, selectedIndex: number): boolean {
    const { columnCount, padRows } = this.plan;
    const isShort = endCell - firstCell < columnCount;
    if (this.splitter.areCellsEmpty(isShort ? firstCell : firstCell + columnCount, endCell)) return !isShort;
    const cells = this.splitter.decodeCells(firstCell, endCell);
    if (cells.slice(isShort ? 0 : columnCount).every(isBlank)) return !isShort;
    if (isComment(cells)) {
      this.commentCount++;
      return false;
    }
    if (!(isShort && padRows) && this.raggedRows.size < MAX_RAGGED_ROWS)
      this.raggedRows.set(this.reader.builder.rowCount + selectedIndex, cells.length);
    return true;
  }
}

/** `lineBlocks` yields blocks of complete lines. `byteLength` is the size of the source, if known. */
export async function readDelimited(
  lineBlocks: AsyncIterable<Uint8Array>,
  byteLength: number | undefined,
  plan: ReadPlan,
  notes: Diagnostic[],
): Promise<RawTable> {
  const { dialect, headings, leadingRowCount, decimal, isDecimalDetected } = plan;
  using workspace = borrowWorkspace();
  const collector = new RowCollector(workspace, plan);
  const { builder } = collector.reader;
  // Untouched pages use no physical memory, so overestimating the capacity is cheaper than growing.
  if (byteLength) builder.reserveRows((1.15 * byteLength) / plan.meanRowLength);
  const blocks: Uint8Array[] = [];
  let remainder: Uint8Array = new Uint8Array();
  for await (const lines of lineBlocks) {
    const block = remainder.length > 0 ? concatBytes([remainder, lines]) : lines;
    const end = collector.addBlock(block);
    if (end > 0) blocks.push(block.subarray(0, end));
    remainder = block.subarray(end);
    if (remainder.length > MAX_ROW_BYTES) {
      const row = collector.fileRowCount + 1;
      throw new InputError(
        'limit-exceeded',
        message`Row ${formatCount(row)} has a quote that never closes within the limit of ${formatCount(MAX_ROW_BYTES)} bytes for a row. If quotes are literal characters in this file, set ${param('quote', 'none')}.`,
        { row, max: MAX_ROW_BYTES },
      );
    }
  }
  if (remainder.length > 0) throw createQuoteError(collector.fileRowCount + 1, 'open quote');
  const { commentCount: rowCount, raggedRows } = collector;
  if (rowCount > 0)
    notes.push(createNote('rows-skipped', `Skipped ${formatQuantity(rowCount, 'comment line')}.`, { rowCount }));
  const text = { dialect, blocks };
  return {
    grid: builder.finish(),
    headings,
    leadingRowCount,
    isFreeForm: true,
    decimal,
    isDecimalDetected,
    raggedRows,
    text,
  };
}
