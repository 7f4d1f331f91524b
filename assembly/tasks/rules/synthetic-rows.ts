// Generates synthetic rows by perturbing real ones. It works on bin codes, so an outlier has no extra influence.
import { getRowAddress, loadIndex } from '../../wasm/vector/rows';
import { drawIndex } from '../../wasm/vector/words';
import { BinnedDataset, getCodesAddress, getFirstSlot, isOrdered, loadByteLanes } from './binned-dataset';

/** The scale factors of the two difference vectors that are added to a real row. */
const SHARED_STEP_SCALE: f32 = 0.4;
const COLUMN_STEP_SCALE: f32 = 0.25;
/** The probability, out of 256, that a category is copied from another row of the same class. */
const CATEGORY_SWAP_RATE = 40;
/**
 * The swap probability, out of 256, if either cell is missing. It is higher than `CATEGORY_SWAP_RATE`, so that the
 * pattern of missing values does not identify the parent row.
 */
const MISSING_SWAP_RATE = 128;

/** Four columns of one row, as lanes. */
function loadRowCodes(codes: usize, row: i32): v128 {
  return inline.always(loadByteLanes(getRowAddress(codes, row, 4)));
}

/** Four columns' codes, each from an independently sampled one of the `count` `rows`. Reads two `words`. */
function sampleCodes(codes: usize, rows: usize, count: i32, words: usize): v128 {
  let packed: u32 = 0;
  for (let lane: u32 = 0; lane < 4; lane++) {
    const index = i32((u32(load<u16>(words + (lane << 1))) * u32(count)) >> 16);
    packed |= load<u32>(getRowAddress(codes, loadIndex(rows, index), 4)) & (u32(255) << (lane << 3));
  }
  return i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(i32x4.splat(packed)));
}

/** Zero where either code is missing. */
function scaleDifference(from: v128, to: v128, scale: f32): v128 {
  const isMissing = i32x4.eq(i32x4.min_s(from, to), i32x4.splat(0));
  return f32x4.mul(f32x4.convert_i32x4_s(v128.andnot(i32x4.sub(to, from), isMissing)), f32x4.splat(scale));
}

/** 0 for a nominal column, or if `column` >= `columnCount`. */
function getMaxCode(dataset: BinnedDataset, column: i32): i32 {
  if (column >= dataset.columnCount || !isOrdered(dataset, column)) return 0;
  return getFirstSlot(dataset, column + 1) - getFirstSlot(dataset, column) - 1;
}

/**
 * Writes the synthetic rows' codes in the four columns from `column`. Row r is real row r % realCount plus two scaled
 * differences between rows of its class. The first pair of rows is common to all columns, which preserves their
 * correlations, and the second is sampled per column. `realCount` must be below 65,536.
 * @param pointer INOUT BinnedDataset
 * @param classRowLists IN i32[realCount][2]: the address and length of the i32 row list of each row's class
 * @param sharedWords IN u32[rowCount - realCount][2]: random words for the first pair
 * @param words IN u32[rowCount - realCount][5]: random words for these four columns
 */
export function generateSyntheticColumns(
  pointer: usize,
  column: i32,
  realCount: i32,
  classRowLists: usize,
  sharedWords: usize,
  words: usize,
): void {
  const dataset = changetype<BinnedDataset>(pointer);
  const codes = getCodesAddress(dataset, column);
  const maxCodes = i32x4(
    getMaxCode(dataset, column),
    getMaxCode(dataset, column + 1),
    getMaxCode(dataset, column + 2),
    getMaxCode(dataset, column + 3),
  );
  for (let index = 0; index < dataset.rowCount - realCount; index++) {
    const parent = index % realCount;
    const classRows = usize(loadIndex(classRowLists, 2 * parent));
    const count = loadIndex(classRowLists, 2 * parent + 1);
    const rowWords = getRowAddress(words, index, 20);
    const parentCodes = loadRowCodes(codes, parent);
    const from = loadRowCodes(codes, loadIndex(classRows, drawIndex(sharedWords, 2 * index, count)));
    const to = loadRowCodes(codes, loadIndex(classRows, drawIndex(sharedWords, 2 * index + 1, count)));
    const donor = inline.always(sampleCodes(codes, classRows, count, rowWords));
    const other = inline.always(sampleCodes(codes, classRows, count, rowWords + 8));
    const displacement = f32x4.add(
      inline.always(scaleDifference(from, to, SHARED_STEP_SCALE)),
      inline.always(scaleDifference(donor, other, COLUMN_STEP_SCALE)),
    );
    const displaced = i32x4.add(parentCodes, i32x4.trunc_sat_f32x4_s(f32x4.nearest(displacement)));
    const clamped = i32x4.min_s(i32x4.max_s(displaced, i32x4.splat(1)), maxCodes);
    const hasMissing = i32x4.eq(i32x4.min_s(parentCodes, donor), i32x4.splat(0));
    const isUnordered = i32x4.eq(maxCodes, i32x4.splat(0));
    const rate = v128.bitselect(
      i32x4.splat(MISSING_SWAP_RATE),
      v128.and(isUnordered, i32x4.splat(CATEGORY_SWAP_RATE)),
      hasMissing,
    );
    const perturbed = v128.bitselect(
      parentCodes,
      clamped,
      i32x4.eq(i32x4.min_s(parentCodes, maxCodes), i32x4.splat(0)),
    );
    const synthetic = v128.bitselect(donor, perturbed, i32x4.lt_s(loadByteLanes(rowWords + 16), rate));
    const halves = i16x8.narrow_i32x4_u(synthetic, synthetic);
    v128.store32_lane(getRowAddress(codes, realCount + index, 4), i8x16.narrow_i16x8_u(halves, halves), 0);
  }
}
