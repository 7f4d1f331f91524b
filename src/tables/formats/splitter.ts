// Splits delimited text into rows of cells. assembly/tables/split.ts has the grammar, and cells stay in WASM memory.
import tablesBinary, { type Kernels, SplitResultLayout } from '#wasm/tables';
import { readStruct } from '../../wasm/struct.ts';
import type { Workspace } from '../../wasm/workspace.ts';
import { borrowWorkspace } from '../../wasm/workspace-pool.ts';
import { PADDING_BYTES } from '../limits.ts';
import { decodeUtf8 } from './lines.ts';

export interface Dialect {
  /** A space stands for any run of spaces and tabs. */
  readonly separator: string;
  /** Absent if quotes are literal characters. */
  readonly quote?: string;
}

/** Equal to no byte, for a kernel argument that is absent. */
export const NO_BYTE = 256;
/** Small enough for a batch to stay in the CPU cache from one kernel to the next. */
const BATCH_CELLS = 1 << 14;
const MIN_BATCH_ROWS = 16;
/** The letter x, which is neither a delimiter nor a digit. */
const PADDING_VALUE = 120;
/** Values of `SplitResult.status`. */
const [BAD_QUOTE, BOUNDS_FULL] = [1, 2];

/** Holds one batch of rows at a time. */
export class Splitter {
  readonly workspace: Workspace;
  readonly kernels: Kernels;
  readonly maxRows: number;
  /** Pointers to the outputs of `splitRows`. */
  readonly rowStarts: number;
  bounds: number;
  /** The byte length of the batch, and of all complete rows split from the current block. */
  batchBytes = 0;
  splitBytes = 0;
  /** Whether the row at offset `splitBytes` has text after a closing quote. */
  hasBadQuote = false;
  private readonly splitResult: number;
  private readonly separator: number;
  private readonly quote: number;
  private textBuffer = 0;
  private capacity = 0;
  private maxCells: number;

  /** `columnCount` is the expected count of cells in a row. */
  constructor(workspace: Workspace, { separator, quote }: Dialect, columnCount: number) {
    this.workspace = workspace;
    this.kernels = workspace.load(tablesBinary);
    this.maxRows = Math.max(MIN_BATCH_ROWS, Math.floor(BATCH_CELLS / columnCount));
    this.rowStarts = workspace.reserve(4 * (this.maxRows + 1));
    this.maxCells = this.maxRows * columnCount + BATCH_CELLS;
    this.bounds = workspace.reserve(8 * this.maxCells);
    this.splitResult = workspace.reserve(SplitResultLayout.byteLength);
    this.separator = new TextEncoder().encode(separator).reduceRight((bytes, byte) => (bytes << 8) | byte, 0);
    this.quote = quote?.charCodeAt(0) ?? NO_BYTE;
  }

  /** Yields the row count of each batch. `block` is complete lines of UTF-8. */
  *splitBatches(block: Uint8Array): Generator<number> {
    const { workspace, maxRows, rowStarts, splitResult, separator, quote } = this;
    if (block.length > this.capacity) {
      this.capacity = Math.ceil(1.25 * block.length);
      this.textBuffer = workspace.reserve(this.capacity + PADDING_BYTES);
    }
    const { textBuffer } = this;
    const end = textBuffer + block.length;
    workspace.bytes.set(block, textBuffer);
    workspace.bytes.fill(PADDING_VALUE, end, end + PADDING_BYTES);
    this.splitBytes = 0;
    for (let hasMoreRows = true; hasMoreRows;) {
      const { bounds, maxCells } = this;
      const batchStart = textBuffer + this.splitBytes;
      const rowCount = this.kernels.splitRows(
        batchStart,
        end,
        separator,
        quote,
        maxRows,
        rowStarts,
        bounds,
        maxCells,
        splitResult,
      );
      const { nextRowAddress, status } = readStruct(workspace, SplitResultLayout, splitResult);
      this.batchBytes = (nextRowAddress >>> 0) - batchStart;
      this.splitBytes += this.batchBytes;
      this.hasBadQuote = status === BAD_QUOTE;
      hasMoreRows = rowCount === maxRows || status === BOUNDS_FULL;
      if (rowCount > 0) yield rowCount;
      if (status !== BOUNDS_FULL) continue;
      // The kernel may have unescaped part of the incomplete row in place, so its bytes are restored.
      this.maxCells *= 4;
      this.bounds = workspace.reserve(8 * this.maxCells);
      workspace.bytes.set(block.subarray(this.splitBytes), textBuffer + this.splitBytes);
    }
  }

  /** The index of each row's first cell, followed by the cell count. Valid until the next allocation. */
  getRowStarts(rowCount: number): Uint32Array {
    return this.getUint32View(this.rowStarts, rowCount + 1);
  }

  areCellsEmpty(firstCell: number, endCell: number): boolean {
    const bounds = this.getUint32View(this.bounds, 2 * endCell);
    for (let cell = firstCell; cell < endCell; cell++) if (bounds[2 * cell] !== bounds[2 * cell + 1]) return false;
    return true;
  }

  decodeCells(firstCell: number, endCell: number): string[] {
    const output = this.workspace.getScratch(this.batchBytes + PADDING_BYTES);
    return this.decodeStrings(output, this.kernels.copyCells(this.bounds + 8 * firstCell, endCell - firstCell, output));
  }

  decodeRecords(rowCount: number): string[][] {
    const cells = this.decodeCells(0, this.getRowStarts(rowCount)[rowCount]);
    const rowStarts = this.getRowStarts(rowCount);
    const records: string[][] = [];
    for (let row = 0; row < rowCount; row++) records.push(cells.slice(rowStarts[row], rowStarts[row + 1]));
    return records;
  }

  /** Decodes the strings that a kernel wrote at `pointer`, each terminated by \r. */
  decodeStrings(pointer: number, length: number): string[] {
    return length === 0 ? [] : decodeUtf8(this.workspace.bytes.subarray(pointer, pointer + length - 1)).split('\r');
  }

  /** A view of workspace memory, valid until the next allocation. */
  getUint32View(pointer: number, length: number): Uint32Array {
    return new Uint32Array(this.workspace.buffer, pointer, length);
  }
}

export interface SplitOutcome {
  readonly records: string[][];
  /** Set if splitting stopped before the end of the text. */
  readonly quoteError?: 'open quote' | 'bad quote';
}

/** `lines` ends with a line break. */
export function splitRecords(lines: string | Uint8Array, dialect: Dialect): SplitOutcome {
  const block = typeof lines === 'string' ? new TextEncoder().encode(lines) : lines;
  using workspace = borrowWorkspace();
  const splitter = new Splitter(workspace, dialect, 32);
  const records: string[][] = [];
  for (const rowCount of splitter.splitBatches(block)) records.push(...splitter.decodeRecords(rowCount));
  if (splitter.splitBytes === block.length) return { records };
  return { records, quoteError: splitter.hasBadQuote ? 'bad quote' : 'open quote' };
}
