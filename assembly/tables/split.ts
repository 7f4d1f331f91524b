// The grammar of delimited text: finds the bounds of its rows and cells.
import { CARRIAGE_RETURN, LINE_FEED, loadByte, matchByte, SPACE, TAB } from './bytes';

const NO_BYTE: u32 = 256;
const BAD_QUOTE: u32 = 1;
const BOUNDS_FULL: u32 = 2;

@unmanaged
class SplitResult {
  /** The start of the first row that was not split. Its cells may have been unescaped in place. */
  nextRowAddress!: usize;
  /** BAD_QUOTE, BOUNDS_FULL or 0. */
  status!: u32;
}

function matchDelimiters16(bytes: v128, first: v128, second: v128, third: v128): u64 {
  const lineEnds = v128.or(matchByte(bytes, LINE_FEED), matchByte(bytes, CARRIAGE_RETURN));
  const others = v128.or(v128.or(i8x16.eq(bytes, first), i8x16.eq(bytes, second)), i8x16.eq(bytes, third));
  return u64(u32(i8x16.bitmask(v128.or(lineEnds, others))));
}

/** A bitmask of the 64 bytes at `address` that are a line ending, `first`, `second` or `third`. */
function matchDelimiters64(address: usize, first: v128, second: v128, third: v128): u64 {
  return (
    inline.always(matchDelimiters16(v128.load(address), first, second, third)) |
    (inline.always(matchDelimiters16(v128.load(address, 16), first, second, third)) << 16) |
    (inline.always(matchDelimiters16(v128.load(address, 32), first, second, third)) << 32) |
    (inline.always(matchDelimiters16(v128.load(address, 48), first, second, third)) << 48)
  );
}

function matchTarget16(bytes: v128, target: v128): u64 {
  return u64(u32(i8x16.bitmask(i8x16.eq(bytes, target))));
}

/** A bitmask of the 64 bytes at `address` that equal `target`. */
function matchTarget64(address: usize, target: v128): u64 {
  return (
    inline.always(matchTarget16(v128.load(address), target)) |
    (inline.always(matchTarget16(v128.load(address, 16), target)) << 16) |
    (inline.always(matchTarget16(v128.load(address, 32), target)) << 32) |
    (inline.always(matchTarget16(v128.load(address, 48), target)) << 48)
  );
}

/** Replaces each doubled `quote` with one and each line ending with \n, in place. Returns the cell's new end. */
function unescapeCell(start: usize, end: usize, quote: u32): usize {
  let output = start;
  for (let address = start; address < end; address++) {
    const byte = loadByte(address);
    address += usize(byte == quote || (byte == CARRIAGE_RETURN && loadByte(address + 1) == LINE_FEED));
    store<u8>(output++, byte == CARRIAGE_RETURN ? LINE_FEED : byte);
  }
  return output;
}

/**
 * Splits up to `maxRows` rows, and returns their count. It stops before a row whose quote never closes or closes in the
 * middle of a cell, or whose cells don't fit in `bounds`.
 * @param textStart INOUT u8[end - textStart], with padding. It ends with a line ending. Cells are unescaped in place.
 * @param separator Its UTF-8 bytes, little-endian. A space means any run of spaces and tabs.
 * @param quote A byte, or 256 for none
 * @param rowStarts OUT u32[maxRows + 1], each row's first cell index, then the cell count. An empty line has one empty cell.
 * @param bounds OUT usize[maxCells][2], each cell's start and end address, excluding quotes and the spaces outside them
 * @param output OUT SplitResult
 */
export function splitRows(
  textStart: usize,
  end: usize,
  separator: u32,
  quote: u32,
  maxRows: u32,
  rowStarts: usize,
  bounds: usize,
  maxCells: u32,
  output: usize,
): u32 {
  const separatorLength = usize((39 - clz(separator | 1)) >> 3);
  const separatorBits = u32.MAX_VALUE >> (32 - 8 * u32(separatorLength));
  const isWhitespaceSeparated = separator == SPACE;
  // All ones if the separator's byte always ends a cell, outside quotes.
  const fastPathMask: u64 = isWhitespaceSeparated || separatorLength > 1 ? 0 : u64.MAX_VALUE;
  const separators = i8x16.splat(i8(separator));
  const tabs = isWhitespaceSeparated ? i8x16.splat(i8(TAB)) : separators;
  const quotes = quote == NO_BYTE ? separators : i8x16.splat(i8(quote));

  // A 64-byte window holds up to 64 cells, and a quoted cell may end between two windows.
  const lastCell = bounds + (usize(maxCells - 66) << 3);
  let rowCount: u32 = 0;
  let start = textStart;
  let cell = bounds;
  let firstCell = bounds;
  let window = textStart - 64;
  let delimiterMask: u64 = 0;
  let separatorMask: u64 = 0;
  store<u32>(rowStarts, 0);
  const result = changetype<SplitResult>(output);
  result.nextRowAddress = textStart;
  result.status = 0;
  while (true) {
    if (delimiterMask == 0) {
      window += 64;
      if (window >= end) return rowCount;
      if (cell > lastCell) {
        result.status = BOUNDS_FULL;
        return rowCount;
      }
      delimiterMask = inline.always(matchDelimiters64(window, separators, tabs, quotes));
      separatorMask = inline.always(matchTarget64(window, separators)) & fastPathMask;
    }
    // Fast path: this loop consumes the separators up to the next quote or line ending.
    const slowPathMask = delimiterMask & ~separatorMask;
    const prefixMask = (slowPathMask - 1) & ~slowPathMask;
    for (let pendingMask = delimiterMask & prefixMask; pendingMask != 0; pendingMask &= pendingMask - 1, cell += 8) {
      const cellEnd = window + usize(ctz(pendingMask));
      store<u32>(cell, start);
      store<u32>(cell, cellEnd, 4);
      start = cellEnd + 1;
    }
    delimiterMask &= ~prefixMask;
    if (delimiterMask == 0) continue;
    let address = window + usize(ctz(delimiterMask));
    delimiterMask &= delimiterMask - 1;
    let byte = loadByte(address);
    store<u32>(cell, start);
    store<u32>(cell, address, 4);
    // The \n of \r\n.
    if (address < start) continue;

    const isQuoted = byte == quote;
    if (isQuoted) {
      let contentStart = start;
      while (loadByte(contentStart) == SPACE) contentStart++;
      // A quote that doesn't start the cell is a literal character.
      if (contentStart++ != address) continue;
      let isEscaped = false;
      for (address = contentStart; ;) {
        if (address >= end) return rowCount;
        const bytes = v128.load(address);
        const matchMask = i8x16.bitmask(
          v128.or(i8x16.eq(bytes, quotes), i8x16.eq(bytes, i8x16.splat(i8(CARRIAGE_RETURN)))),
        );
        address += usize(ctz(matchMask | 0x10000));
        if (matchMask == 0) continue;
        if (loadByte(address) == quote && loadByte(++address) != quote) break;
        isEscaped = true;
        address++;
      }
      store<u32>(cell, contentStart);
      store<u32>(cell, isEscaped ? unescapeCell(contentStart, address - 1, quote) : address - 1, 4);
      byte = loadByte(address);
      while (!isWhitespaceSeparated && byte != separator && (byte == SPACE || byte == TAB)) byte = loadByte(++address);
      if (address - window < 63) {
        delimiterMask &= u64(-2) << u64(address - window);
      } else {
        window = address - 63;
        delimiterMask = 0;
      }
    }

    const endsLine = byte == LINE_FEED || byte == CARRIAGE_RETURN;
    if (!endsLine && (load<u32>(address) & separatorBits) != separator && !(isWhitespaceSeparated && byte == TAB)) {
      if (!isQuoted) continue;
      result.status = BAD_QUOTE;
      return rowCount;
    }
    if (!isWhitespaceSeparated || address > start || (endsLine && cell == firstCell)) cell += 8;
    if (!endsLine) {
      start = address + separatorLength;
      continue;
    }
    start = address + 1 + usize(byte == CARRIAGE_RETURN && loadByte(address + 1) == LINE_FEED);
    firstCell = cell;
    result.nextRowAddress = start;
    store<u32>(rowStarts + (usize(++rowCount) << 2), u32(cell - bounds) >> 3);
    if (rowCount == maxRows) return rowCount;
  }
}
