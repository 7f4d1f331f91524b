// Size limits of the reader. docs/tables.md lists them.
import { InputError } from '../core/errors.ts';
import { formatCount } from '../core/format.ts';

export const MAX_FILE_BYTES = 4e9;
/** The total of the parts that are read. Each part is inflated in memory. */
export const MAX_INFLATED_WORKBOOK_BYTES = 400e6;
/** In the rectangle from A1 to a sheet's last non-empty row and column, including empty cells. */
export const MAX_SHEET_CELLS = 50e6;
/** MAX_CELLS_PER_SHEET_VALUE, the limit on grid cells per non-empty cell, applies only above this cell count. */
export const MAX_UNCHECKED_SHEET_CELLS = 5e6;
export const MAX_CELLS_PER_SHEET_VALUE = 200;
/** MAX_COMPRESSION_RATIO applies only above this inflated size. Typical tables have a ratio of 3 to 30. */
const MAX_UNCHECKED_INFLATED_BYTES = 16e6;
const MAX_COMPRESSION_RATIO = 200;
export const MAX_CELLS = 250e6;
export const MAX_ROWS = 50e6;
export const MAX_COLUMNS = 200_000;
/** The count of distinct texts in a table, and their total length. Each is a string on the JavaScript heap. */
export const MAX_DISTINCT_TEXTS = 8e6;
export const MAX_TEXT_BYTES = 300e6;
/** 40 bytes for each of MAX_COLUMNS. Layout detection makes several passes over the first rows. */
export const MAX_ROW_BYTES = 8e6;
/** The limit for one feature. One-hot encoding adds a matrix column for each category. */
export const MAX_CATEGORIES = 1000;
export const MAX_CLASSES = 1000;

/** Throws if `count` exceeds `max`. `unit` is the plural noun that is counted. */
export function checkLimit(count: number, max: number, unit: string): void {
  if (count <= max) return;
  throw new InputError(
    'limit-exceeded',
    `The table exceeds the limit of ${formatCount(max)} ${unit}. Use a sample of its rows, or fewer columns.`,
    { received: count, max, unit },
  );
}

export function checkCompressionRatio(inflatedBytes: number, compressedBytes: number): void {
  if (inflatedBytes <= Math.max(MAX_UNCHECKED_INFLATED_BYTES, MAX_COMPRESSION_RATIO * compressedBytes)) return;
  throw new InputError(
    'limit-exceeded',
    `The file's decompressed size exceeds the limit of ${MAX_COMPRESSION_RATIO} times its compressed size. Save the table as uncompressed CSV.`,
    { inflatedBytes, compressedBytes, maxRatio: MAX_COMPRESSION_RATIO },
  );
}

export function checkShape(rowCount: number, columnCount: number): void {
  checkLimit(columnCount, MAX_COLUMNS, 'columns');
  checkLimit(rowCount, MAX_ROWS, 'rows');
  checkLimit(rowCount * columnCount, MAX_CELLS, 'cells');
}

/** Kernels may read and write this many bytes past the end of a text buffer. */
export const PADDING_BYTES = 64;
