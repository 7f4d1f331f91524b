// Passes over a column's rows. They are kernels because a JavaScript loop is slow until V8 has optimized it, which
// takes longer than reading a table of a few megabytes.
import tablesBinary, { type Kernels, SumsLayout } from '#wasm/tables';
import { allocateStruct, readStruct } from '../wasm/struct.ts';
import type { Workspace } from '../wasm/workspace.ts';
import { borrowWorkspace } from '../wasm/workspace-pool.ts';
import type { RawColumn } from './grid.ts';

const CHUNK_ROWS = 1 << 13;

/** Calls `visit` for each range of up to CHUNK_ROWS rows, and frees what each call allocates in `workspace`. */
function forEachChunk(
  workspace: Workspace,
  rowCount: number,
  visit: (kernels: Kernels, start: number, end: number) => void,
): void {
  const kernels = workspace.load(tablesBinary);
  for (let start = 0; start < rowCount; start += CHUNK_ROWS)
    workspace.runScoped(() => visit(kernels, start, Math.min(start + CHUNK_ROWS, rowCount)));
}

/** Aggregates of the values that are not NaN. */
export interface Sums {
  readonly sum: number;
  readonly count: number;
  readonly nonzeroCount: number;
}

export function sumNumbers(numbers: Float64Array): Sums {
  using workspace = borrowWorkspace();
  const sums = allocateStruct(workspace, SumsLayout, {});
  forEachChunk(workspace, numbers.length, (kernels, start, end) => {
    kernels.sumNumbers(workspace.float64(numbers.subarray(start, end)).pointer, end - start, sums);
  });
  return readStruct(workspace, SumsLayout, sums);
}

/** The count of cells for each of `texts`. */
export function countTexts({ codes = new Int32Array(), texts }: RawColumn): Int32Array {
  using workspace = borrowWorkspace();
  const counts = workspace.int32(texts.length);
  forEachChunk(workspace, codes.length, (kernels, start, end) => {
    kernels.countCodes(workspace.int32(codes.subarray(start, end)).pointer, end - start, counts.pointer);
  });
  return counts.values.slice();
}

/** Each row's value: `valuesByCode[codes[row]]` for a text cell, and otherwise `numbers[row]`. */
export function decodeValues({ numbers, codes }: RawColumn, valuesByCode: Float64Array): Float64Array {
  if (!codes) return numbers;
  const values = new Float64Array(numbers.length);
  using workspace = borrowWorkspace();
  const lookupTable = workspace.float64(valuesByCode).pointer;
  forEachChunk(workspace, codes.length, (kernels, start, end) => {
    const chunk = workspace.float64(numbers.subarray(start, end));
    kernels.lookUpCodes(workspace.int32(codes.subarray(start, end)).pointer, end - start, lookupTable, chunk.pointer);
    values.set(chunk.values, start);
  });
  return values;
}

/** The indexes of the rows where `numbers` is NaN in all `columns`. */
export function findRowsWithoutNumbers(columns: readonly RawColumn[]): Int32Array {
  const rowCount = columns[0]?.numbers.length ?? 0;
  const matches = new Int32Array(rowCount);
  let matchCount = 0;
  using workspace = borrowWorkspace();
  forEachChunk(workspace, rowCount, (kernels, start, end) => {
    const [chunk, rows] = [workspace.float64(end - start), workspace.int32(end - start)];
    let count = end - start;
    for (let column = 0; column < columns.length && count > 0; column++) {
      chunk.values.set(columns[column].numbers.subarray(start, end));
      count = kernels.filterNanRows(chunk.pointer, rows.pointer, count, column === 0);
    }
    for (const row of rows.values.subarray(0, count)) matches[matchCount++] = start + row;
  });
  return matches.subarray(0, matchCount);
}
