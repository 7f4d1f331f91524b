// Appends split rows to a grid. Kernels parse the numbers and look up the texts, so only a new text becomes a string.
import { ColumnStateLayout, StringTableLayout } from '#wasm/tables';
import { allocateStruct, readStruct, updateStruct } from '../../wasm/struct.ts';
import { GridBuilder } from '../grid.ts';
import { PADDING_BYTES } from '../limits.ts';
import { parseNumberLiteral } from '../parsers/numbers.ts';
import type { DecimalMark } from '../read-settings.ts';
import { NO_BYTE, type Splitter } from './splitter.ts';

const DECIMAL_MARK_BYTES = { point: 46, comma: 44, unknown: NO_BYTE };
/** As in assembly/tables/columns.ts. */
const PARSE_MODES = { numbers: 0, dates: 1, texts: 2 };
/** A wide table has many ColumnStates in each batch, so they are accessed through one u32 view, by these indexes. */
const STATE_WORDS = ColumnStateLayout.byteLength / 4;
const [FIELD_INDEX, PARSE_MODE, NEXT_CODE, HAS_TEXT, HAS_UNROUNDED] = [
  'fieldIndex',
  'parseMode',
  'nextCode',
  'hasText',
  'hasUnrounded',
].map((name) => ColumnStateLayout.fields[name][0] / 4);
/** The size of a slot of the hash table in assembly/tables/string-table.ts. */
const SLOT_BYTES = 12;
const MAX_LOAD_FACTOR = 0.7;
const MAX_GROWTH_FACTOR = 8;

export interface Field {
  /** The cell's index in a record. */
  readonly fieldIndex: number;
  /** The parser to try. A cell that it rejects is stored as text. */
  readonly parseMode: keyof typeof PARSE_MODES;
}

export class ColumnReader {
  private readonly splitter: Splitter;
  private readonly fields: readonly Field[];
  private readonly decimalMark?: DecimalMark;
  readonly builder: GridBuilder;
  /** Pointer to u32[splitter.maxRows]. The caller writes the file row numbers of the batch's rows to append. */
  readonly rowNumbers: number;
  // Pointers to the other arguments of the `readColumns` kernel.
  private readonly cells: number;
  private readonly numbers: number;
  private readonly codes: number;
  private readonly columnStates: number;
  private readonly stringTable: number;
  private slotCount = 0;

  constructor(splitter: Splitter, fields: readonly Field[], decimalMark?: DecimalMark) {
    this.splitter = splitter;
    this.fields = fields;
    this.decimalMark = decimalMark;
    const { workspace, maxRows } = splitter;
    this.builder = new GridBuilder(fields.length);
    this.rowNumbers = workspace.reserve(4 * maxRows);
    this.cells = workspace.reserve(8 * maxRows);
    this.numbers = workspace.reserve(8 * maxRows * fields.length);
    this.codes = workspace.reserve(4 * maxRows * fields.length);
    this.stringTable = allocateStruct(workspace, StringTableLayout, {});
    this.columnStates = workspace.allocate(ColumnStateLayout.byteLength * fields.length);
    const states = splitter.getUint32View(this.columnStates, STATE_WORDS * fields.length);
    for (let column = 0; column < fields.length; column++) {
      states[STATE_WORDS * column + FIELD_INDEX] = fields[column].fieldIndex;
      states[STATE_WORDS * column + PARSE_MODE] = PARSE_MODES[fields[column].parseMode];
      states[STATE_WORDS * column + NEXT_CODE] = 1;
      if (fields[column].parseMode === 'dates') this.builder.columns[column].hasTimestamps = true;
    }
  }

  /** Appends the first `rowCount` of `rowNumbers` from the splitter's batch, which starts at `firstRowNumber` in the file. */
  appendRows(rowCount: number, firstRowNumber: number): void {
    const { splitter, builder } = this;
    const { workspace } = splitter;
    const columnCount = this.fields.length;
    const firstRow = builder.addNumberedRows(splitter.getUint32View(this.rowNumbers, rowCount));
    const newTexts = this.parseBatch(rowCount, firstRowNumber);
    const numbers = new Float64Array(workspace.buffer, this.numbers, rowCount * columnCount);
    const codes = new Int32Array(workspace.buffer, this.codes, rowCount * columnCount);
    const states = splitter.getUint32View(this.columnStates, STATE_WORDS * columnCount);
    const unroundedColumns: number[] = [];
    for (let column = 0, textIndex = 0; column < columnCount; column++) {
      const raw = builder.columns[column];
      const stateIndex = STATE_WORDS * column;
      raw.numbers.set(numbers.subarray(rowCount * column, rowCount * (column + 1)), firstRow);
      if (states[stateIndex + HAS_UNROUNDED]) unroundedColumns.push(column);
      if (!states[stateIndex + HAS_TEXT]) continue;
      raw.codes ??= new Int32Array(raw.numbers.length);
      raw.codes.set(codes.subarray(rowCount * column, rowCount * (column + 1)), firstRow);
      const newTextCount = states[stateIndex + NEXT_CODE] - raw.texts.length;
      raw.texts.push(...newTexts.slice(textIndex, textIndex + newTextCount));
      textIndex += newTextCount;
    }
    for (const column of unroundedColumns) this.parseUnroundedNumbers(column, firstRow, firstRowNumber);
  }

  private ensureSlotCapacity(textCount: number): void {
    if (textCount <= MAX_LOAD_FACTOR * this.slotCount) return;
    // Old slots are never freed, so the size is extrapolated to the expected row count to reduce rehashing.
    const { builder } = this;
    const expectedCount = builder.textCount * Math.min(0.85 * (builder.capacity / builder.rowCount), MAX_GROWTH_FACTOR);
    this.slotCount = 2 ** Math.ceil(Math.log2(Math.max(textCount, expectedCount || 0) / MAX_LOAD_FACTOR));
    const { workspace, kernels } = this.splitter;
    kernels.rehashStringTable(this.stringTable, workspace.allocate(SLOT_BYTES * this.slotCount), this.slotCount);
  }

  /** Runs the kernel, and returns the texts that it inserted in the string table, in column order. */
  private parseBatch(rowCount: number, firstRowNumber: number): string[] {
    const { splitter, fields, stringTable } = this;
    const { workspace, kernels } = splitter;
    this.ensureSlotCapacity(this.builder.textCount + rowCount * fields.length);
    const start = workspace.getScratch(splitter.batchBytes + PADDING_BYTES);
    updateStruct(workspace, StringTableLayout, stringTable, { nextAddress: start });
    kernels.readColumns(
      splitter.rowStarts,
      splitter.bounds,
      this.rowNumbers,
      rowCount,
      firstRowNumber,
      this.columnStates,
      fields.length,
      DECIMAL_MARK_BYTES[this.decimalMark ?? 'unknown'],
      stringTable,
      this.cells,
      this.numbers,
      this.codes,
    );
    const byteLength = (readStruct(workspace, StringTableLayout, stringTable).nextAddress >>> 0) - start;
    workspace.reserve(byteLength);
    const newTexts = splitter.decodeStrings(start, byteLength);
    this.builder.recordNewTexts(newTexts.length, byteLength - newTexts.length);
    return newTexts;
  }

  /** The kernel stores an infinity for a number with over 19 digits, an extreme exponent, or a rounding tie. */
  private parseUnroundedNumbers(column: number, firstRow: number, firstRowNumber: number): void {
    const { splitter } = this;
    const { numbers } = this.builder.columns[column];
    for (let row = firstRow; row < this.builder.rowCount; row++) {
      if (Math.abs(numbers[row]) !== Infinity) continue;
      const batchRow = splitter.getUint32View(this.rowNumbers, splitter.maxRows)[row - firstRow] - firstRowNumber;
      const cell = splitter.getRowStarts(batchRow)[batchRow] + this.fields[column].fieldIndex;
      numbers[row] = parseNumberLiteral(splitter.decodeCells(cell, cell + 1)[0], this.decimalMark ?? 'point');
    }
  }
}
