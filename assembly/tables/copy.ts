// Copies split cells to one buffer, which JavaScript decodes in one call and splits at each CARRIAGE_RETURN.
import { CARRIAGE_RETURN, copyText, getLaneMask, loadByte, loadWord, MINUS, matchByte, SPACE, ZERO } from './bytes';
import { parseNumber, parseShortNumber } from './numbers';

const COMMA: u32 = 44;
const POINT: u32 = 46;

/**
 * Copies `count` cells, each followed by a CARRIAGE_RETURN, and returns the count of bytes written.
 * @param bounds IN usize[count][2], from `splitRows`
 * @param output OUT u8[], with padding
 */
export function copyCells(bounds: usize, count: u32, output: usize): u32 {
  let cursor = output;
  for (let cell: u32 = 0; cell < count; cell++) {
    cursor = inline.always(copyText(loadWord(bounds, 2 * cell), loadWord(bounds, 2 * cell + 1), cursor));
  }
  return u32(cursor - output);
}

/** True only if `formatCsvCell` in src/tables/write-csv.ts would return the cell unchanged. */
function isSafeCsvCell(start: usize, end: usize): bool {
  if (!isNaN(inline.always(parseShortNumber(start, end, i8x16.splat(i8(POINT - ZERO)))))) return true;
  for (let address = start; address < end; address += 16) {
    const bytes = v128.load(address);
    const delimiters = v128.or(v128.or(matchByte(bytes, COMMA), matchByte(bytes, 0x3b)), matchByte(bytes, 0x22));
    const unsafeMask = i8x16.bitmask(v128.or(delimiters, i8x16.lt_u(bytes, i8x16.splat(i8(SPACE)))));
    if (unsafeMask & inline.always(getLaneMask(address, end))) return false;
  }
  const firstByte = loadByte(start);
  if (firstByte == MINUS) return !isNaN(parseNumber(start, end, POINT));
  // Digits, letters, and the UTF-8 lead bytes that start no whitespace character.
  const isAlphanumeric = firstByte - 0x30 < 10 || (firstByte | 32) - 0x61 < 26;
  return isAlphanumeric || firstByte - 0xc3 < 0xe1 - 0xc3 || firstByte - 0xe4 < 0xef - 0xe4;
}

/**
 * Copies each row's cells at `fieldIndexes`, separated by commas, and returns the count of bytes written. A cell that may
 * need escaping is enclosed in CARRIAGE_RETURNs, and two of them end a row. An empty line stays empty.
 * @param rowStarts IN u32[rowCount + 1], from `splitRows`
 * @param bounds IN usize[][2], from `splitRows`
 * @param fieldIndexes IN u32[columnCount]
 * @param output OUT u8[], with padding
 */
export function copyCsv(
  rowStarts: usize,
  bounds: usize,
  rowCount: u32,
  fieldIndexes: usize,
  columnCount: u32,
  output: usize,
): u32 {
  let cursor = output;
  for (let row: u32 = 0; row < rowCount; row++) {
    const firstCell = loadWord(rowStarts, row);
    const cellCount = loadWord(rowStarts, row + 1) - firstCell;
    const isEmptyLine = cellCount == 1 && loadWord(bounds, 2 * firstCell) == loadWord(bounds, 2 * firstCell + 1);
    for (let column: u32 = 0; column < columnCount && !isEmptyLine; column++) {
      if (column > 0) store<u8>(cursor++, COMMA);
      const fieldIndex = loadWord(fieldIndexes, column);
      if (fieldIndex >= cellCount) continue;
      const start = usize(loadWord(bounds, 2 * (firstCell + fieldIndex)));
      const end = usize(loadWord(bounds, 2 * (firstCell + fieldIndex) + 1));
      const needsEscaping = usize(end > start && !inline.always(isSafeCsvCell(start, end)));
      store<u8>(cursor, CARRIAGE_RETURN);
      cursor = inline.always(copyText(start, end, cursor + needsEscaping)) - 1 + needsEscaping;
    }
    store<u16>(cursor, CARRIAGE_RETURN * 0x101);
    cursor += 2;
  }
  return u32(cursor - output);
}
