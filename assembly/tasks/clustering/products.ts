// Quantized distances from many rows to a panel of eight centers: the inner loop of assignment and seeding. A panel is
// eight half norms, followed by eight negated i16 pairs for each pair of columns.
import { ArrayView, asArrayView } from './arrays';
import { Points, quantizeCenter } from './points';
import { getPanelHalfSquares } from './thread-scratch';

/** The half norm of an unused panel lane: farther than any center, without overflow. */
export const UNUSED_HALF_NORM: i32 = 0x60000000;

export function getPanelBytes(points: Points): usize {
  return usize(points.pairCount + 1) << 5;
}

/** Quantizes `center` into `quantized` and into one lane of `panel`. */
export function writePanelLane(points: Points, center: usize, quantized: usize, panel: usize, lane: i32): void {
  const words = asArrayView<i32>(panel);
  words[lane] = quantizeCenter(points, center, quantized);
  for (let pair = 0; pair < points.pairCount; pair++) words[8 * pair + 8 + lane] = asArrayView<i32>(quantized)[pair];
}

function addProducts(sum: v128, a: v128, b: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
}

/** Fills `getPanelHalfSquares()` for the rows `firstRow + list[i]`, four at a time. */
function computePanel(
  points: Points,
  panel: usize,
  firstRow: i32,
  list: ArrayView<u16>,
  length: i32,
  hasEightCenters: bool,
): void {
  const rowBytes = usize(points.pairCount) << 2;
  const rows = points.getQuantizedRowAddress(firstRow);
  const norms = asArrayView<i32>(points.halfNorms.getAddress(firstRow));
  if (length & 3) store<u64>(list.getAddress(length), 0);
  for (let index = 0; index < length; index += 4) {
    const rowA = rows + usize(list[index]) * rowBytes;
    const rowB = rows + usize(list[index + 1]) * rowBytes;
    const rowC = rows + usize(list[index + 2]) * rowBytes;
    const rowD = rows + usize(list[index + 3]) * rowBytes;
    let low = v128.load(panel);
    let high = v128.load(panel, 16);
    let word = v128.load32_splat(norms.getAddress(list[index]));
    let lowA = i32x4.add(low, word);
    let highA = i32x4.add(high, word);
    word = v128.load32_splat(norms.getAddress(list[index + 1]));
    let lowB = i32x4.add(low, word);
    let highB = i32x4.add(high, word);
    word = v128.load32_splat(norms.getAddress(list[index + 2]));
    let lowC = i32x4.add(low, word);
    let highC = i32x4.add(high, word);
    word = v128.load32_splat(norms.getAddress(list[index + 3]));
    let lowD = i32x4.add(low, word);
    let highD = i32x4.add(high, word);
    let byteOffset: usize = 0;
    do {
      low = v128.load(panel + (byteOffset << 3), 32);
      if (hasEightCenters) high = v128.load(panel + (byteOffset << 3), 48);
      word = v128.load32_splat(rowA + byteOffset);
      lowA = addProducts(lowA, word, low);
      if (hasEightCenters) highA = addProducts(highA, word, high);
      word = v128.load32_splat(rowB + byteOffset);
      lowB = addProducts(lowB, word, low);
      if (hasEightCenters) highB = addProducts(highB, word, high);
      word = v128.load32_splat(rowC + byteOffset);
      lowC = addProducts(lowC, word, low);
      if (hasEightCenters) highC = addProducts(highC, word, high);
      word = v128.load32_splat(rowD + byteOffset);
      lowD = addProducts(lowD, word, low);
      if (hasEightCenters) highD = addProducts(highD, word, high);
      byteOffset += 4;
    } while (byteOffset < rowBytes);
    const output = getPanelHalfSquares() + (usize(index) << 5);
    v128.store(output, lowA);
    v128.store(output, highA, 16);
    v128.store(output, lowB, 32);
    v128.store(output, highB, 48);
    v128.store(output, lowC, 64);
    v128.store(output, highC, 80);
    v128.store(output, lowD, 96);
    v128.store(output, highD, 112);
  }
}

/**
 * `computePanel` for eight centers.
 * @param points IN
 * @param panel IN i32[pairCount + 1][8]
 * @param list INOUT u16[length], padded by this call to a multiple of four
 */
export function computeFullPanel(points: Points, panel: usize, firstRow: i32, list: ArrayView<u16>, length: i32): void {
  inline.always(computePanel(points, panel, firstRow, list, length, true));
}

/** `computeFullPanel`, with the same parameters, for a panel whose last four lanes are unused. */
export function computeHalfPanel(points: Points, panel: usize, firstRow: i32, list: ArrayView<u16>, length: i32): void {
  inline.always(computePanel(points, panel, firstRow, list, length, false));
}

/** Fills `list` with 0 to `rowCount` - 1. */
export function listAllRows(list: ArrayView<u16>, rowCount: i32): void {
  for (let row = 0; row < rowCount; row += 8) {
    v128.store(list.getAddress(row), i16x8.add(i16x8(0, 1, 2, 3, 4, 5, 6, 7), i16x8.splat(i16(row))));
  }
}
