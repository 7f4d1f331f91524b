// Converts split rows to columns of numbers and of dictionary codes.
import { loadByte, loadWord, ZERO } from './bytes';
import { parseIsoDate } from './dates';
import { parseNumber, parseShortNumber } from './numbers';
import { hashText, internText, prefetchSlots, StringTable } from './string-table';

/** Values of `ColumnState.parseMode`. */
const PARSE_NUMBERS: u32 = 0;
const PARSE_DATES: u32 = 1;

/** One per column, initialized by src/tables/formats/column-reader.ts. */
@unmanaged
class ColumnState {
  /** The cell's index in a record. */
  fieldIndex!: u32;
  /** PARSE_NUMBERS, PARSE_DATES, or any other value to store every cell as text. */
  parseMode!: u32;
  /** The code of the next new text. */
  nextCode!: u32;
  /** Whether the batch has a text cell. */
  hasText!: u32;
  /** Whether the batch has a number that `parseNumber` returned as an infinity. */
  hasUnrounded!: u32;
}

/**
 * Lists the file row numbers of the rows from `start` that have `columnCount` cells. Returns the index of the first row
 * that has another count, or `end`.
 * @param rowStarts IN u32[end + 1], from `splitRows`
 * @param output OUT u32[end - start]
 */
export function listRegularRows(
  rowStarts: usize,
  start: u32,
  end: u32,
  columnCount: u32,
  firstRowNumber: u32,
  output: usize,
): u32 {
  let row = start;
  for (; row < end && loadWord(rowStarts, row + 1) - loadWord(rowStarts, row) == columnCount; row++, output += 4) {
    store<u32>(output, firstRowNumber + row);
  }
  return row;
}

/**
 * Gathers the bounds of each row's cell at `fieldIndex`. A row that is too short gets an empty cell.
 * @param rowStarts IN u32[], from `splitRows`, indexed by the elements of `rowNumbers`
 * @param bounds IN usize[][2], from `splitRows`
 * @param rowNumbers IN u32[rowCount]
 * @param cells OUT usize[rowCount][2], start and end addresses
 */
export function gatherCells(
  rowStarts: usize,
  bounds: usize,
  rowNumbers: usize,
  rowCount: u32,
  fieldIndex: u32,
  cells: usize,
): void {
  for (const end = rowNumbers + (usize(rowCount) << 2); rowNumbers < end; rowNumbers += 4, cells += 8) {
    const row = rowStarts + (load<usize>(rowNumbers) << 2);
    const cell = load<u32>(row) + fieldIndex;
    store<u64>(cells, cell < load<u32>(row, 4) ? load<u64>(bounds + (usize(cell) << 3)) : 0);
  }
}

/**
 * Applies `parseShortNumber` to each cell, and returns the count of cells that it rejected.
 * @param cells IN usize[count][2]
 * @param numbers OUT f64[count], NaN where rejected
 */
export function parseShortNumbers(cells: usize, count: u32, decimalMark: u32, numbers: usize): u32 {
  // No byte of UTF-8 is 255.
  const marks = i8x16.splat(i8(min(decimalMark, 255) - ZERO));
  let rejectedCount: u32 = 0;
  for (let offset: usize = 0; offset < usize(count) << 3; offset += 8) {
    const value = inline.always(parseShortNumber(load<usize>(cells + offset), load<usize>(cells + offset, 4), marks));
    store<f64>(numbers + offset, value);
    rejectedCount += u32(isNaN(value));
  }
  return rejectedCount;
}

/**
 * Parses the cells that `parseShortNumbers` rejected or did not receive, and hashes those that are texts.
 * @param cells IN usize[count][2]
 * @param state INOUT ColumnState
 * @param numbers INOUT f64[count]
 * @param codes OUT u32[count], a text's hash, and otherwise 0
 */
export function parseRemainingCells(
  cells: usize,
  count: u32,
  state: usize,
  decimalMark: u32,
  numbers: usize,
  codes: usize,
): void {
  const columnState = changetype<ColumnState>(state);
  const parseMode = columnState.parseMode;
  for (const cellsEnd = cells + (usize(count) << 3); cells < cellsEnd; cells += 8, numbers += 8, codes += 4) {
    store<u32>(codes, 0);
    if (parseMode == PARSE_NUMBERS && !isNaN(load<f64>(numbers))) continue;
    const start = load<usize>(cells);
    const end = load<usize>(cells, 4);
    let value: f64 = NaN;
    if (parseMode == PARSE_NUMBERS && loadByte(start) < ZERO + 10 && end > start)
      value = parseNumber(start, end, decimalMark);
    else if (parseMode == PARSE_DATES) value = parseIsoDate(start, end);
    store<f64>(numbers, value);
    if (isFinite(value) || end == start) continue;
    if (isNaN(value)) {
      store<u32>(codes, hashText(columnState.fieldIndex, start, end));
      columnState.hasText = 1;
    } else columnState.hasUnrounded = 1;
  }
}

/**
 * Replaces each hash with the text's dictionary code.
 * @param cells IN usize[count][2]
 * @param state INOUT ColumnState
 * @param stringTable INOUT StringTable
 * @param codes INOUT u32[count]
 */
export function encodeTexts(cells: usize, count: u32, state: usize, stringTable: usize, codes: usize): void {
  const columnState = changetype<ColumnState>(state);
  let nextCode = columnState.nextCode;
  for (const cellsEnd = cells + (usize(count) << 3); cells < cellsEnd; cells += 8, codes += 4) {
    const hash = load<u32>(codes);
    if (hash == 0) continue;
    const code = internText(
      changetype<StringTable>(stringTable),
      hash,
      load<usize>(cells),
      load<usize>(cells, 4),
      nextCode,
    );
    store<u32>(codes, code);
    nextCode += u32(code == nextCode);
  }
  columnState.nextCode = nextCode;
}

/**
 * Parses a batch column by column, since a column's cells have one format, which makes branches predictable.
 * @param rowStarts IN u32[], from `splitRows`. Its first row is `firstRowNumber` in the file.
 * @param bounds IN usize[][2], from `splitRows`
 * @param rowNumbers IN u32[rowCount], the file row numbers of the rows to parse
 * @param columnStates INOUT ColumnState[columnCount]
 * @param decimalMark A byte, or 256 if unknown
 * @param stringTable INOUT StringTable
 * @param cells SCRATCH usize[rowCount][2]
 * @param numbers OUT f64[columnCount][rowCount], NaN for a text or an empty cell
 * @param codes OUT u32[columnCount][rowCount], 0 for a number or an empty cell. Valid only in columns with `hasText`.
 */
export function readColumns(
  rowStarts: usize,
  bounds: usize,
  rowNumbers: usize,
  rowCount: u32,
  firstRowNumber: u32,
  columnStates: usize,
  columnCount: u32,
  decimalMark: u32,
  stringTable: usize,
  cells: usize,
  numbers: usize,
  codes: usize,
): void {
  for (let column: u32 = 0; column < columnCount; column++) {
    const columnState = changetype<ColumnState>(columnStates + usize(column) * offsetof<ColumnState>());
    columnState.hasText = columnState.hasUnrounded = 0;
    gatherCells(rowStarts - (usize(firstRowNumber) << 2), bounds, rowNumbers, rowCount, columnState.fieldIndex, cells);
    if (columnState.parseMode != PARSE_NUMBERS || parseShortNumbers(cells, rowCount, decimalMark, numbers) > 0) {
      parseRemainingCells(cells, rowCount, changetype<usize>(columnState), decimalMark, numbers, codes);
    }
    if (columnState.hasText) {
      prefetchSlots(changetype<StringTable>(stringTable), codes, rowCount);
      encodeTexts(cells, rowCount, changetype<usize>(columnState), stringTable, codes);
    }
    numbers += usize(rowCount) << 3;
    codes += usize(rowCount) << 2;
  }
}
