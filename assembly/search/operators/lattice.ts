// The operators of the multi-agent GA.
import { addScalar, clamp, div, mulAdd, splat, sub } from '../../wasm/vector/f64x2';
import { getRowAddress, loadIndex } from '../../wasm/vector/rows';

/**
 * Nine trials for each pair, by the orthogonal array L9. The cuts divide the coordinates into four factors, whose
 * levels are the pair's minimum, midpoint and maximum.
 * @param trials OUT f64[count][9][rowBytes / 8]
 * @param rows IN f64[][rowBytes / 8]
 * @param pairs IN i32[count][2], indices into `rows`
 * @param cuts IN i32[count][3], ascending coordinate indices
 */
export function buildOrthogonalTrials(
  trials: usize,
  rows: usize,
  pairs: usize,
  cuts: usize,
  count: i32,
  rowBytes: usize,
): void {
  for (let index = 0; index < count; index++) {
    const first = getRowAddress(rows, loadIndex(pairs, 2 * index), rowBytes);
    const second = getRowAddress(rows, loadIndex(pairs, 2 * index + 1), rowBytes);
    const cutA = splat(loadIndex(cuts, 3 * index));
    const cutB = splat(loadIndex(cuts, 3 * index + 1));
    const cutC = splat(loadIndex(cuts, 3 * index + 2));
    for (let arrayRow = 0; arrayRow < 9; arrayRow++) {
      const trial = getRowAddress(trials, 9 * index + arrayRow, rowBytes);
      const levelA = getLevel(arrayRow / 3);
      const levelB = getLevel(arrayRow);
      const levelC = getLevel(arrayRow / 3 + arrayRow);
      const levelD = getLevel(2 * (arrayRow / 3) + arrayRow);
      let coordinates = f64x2(0, 1);
      for (let offset: usize = 0; offset < rowBytes; offset += 16) {
        const levelsAB = v128.bitselect(levelA, levelB, f64x2.lt(coordinates, cutA));
        const levelsCD = v128.bitselect(levelC, levelD, f64x2.lt(coordinates, cutC));
        const fraction = v128.bitselect(levelsAB, levelsCD, f64x2.lt(coordinates, cutB));
        const a = v128.load(first + offset);
        const b = v128.load(second + offset);
        v128.store(trial + offset, mulAdd(fraction, f64x2.abs(sub(a, b)), f64x2.pmin(a, b)));
        coordinates = addScalar(coordinates, 2);
      }
    }
  }
}

function getLevel(sum: i32): v128 {
  return splat(0.5 * f64(sum % 3));
}

/**
 * Reverses a segment of each row, with each coordinate normalised to its range.
 * @param rows INOUT f64[count][rowBytes / 8]
 * @param ends IN i32[count][2], the segment's first and last index
 * @param lower IN f64[rowBytes / 8]
 * @param upper IN f64[rowBytes / 8]
 */
export function reverseSegments(
  rows: usize,
  ends: usize,
  count: i32,
  rowBytes: usize,
  lower: usize,
  upper: usize,
): void {
  for (let index = 0; index < count; index++) {
    const row = getRowAddress(rows, index, rowBytes);
    let right = usize(loadIndex(ends, 2 * index + 1)) << 3;
    for (let left = usize(loadIndex(ends, 2 * index)) << 3; left < right; left += 8) {
      const lowerBound = loadPair(lower, left, right);
      const width = sub(loadPair(upper, left, right), lowerBound);
      // A fixed variable gives NaN, which clamps to 0.
      const fractions = clamp(div(sub(loadPair(row, left, right), lowerBound), width), splat(0), splat(1));
      const exchanged = mulAdd(v128.shuffle<f64>(fractions, fractions, 1, 0), width, lowerBound);
      v128.store64_lane(row + left, exchanged, 0);
      v128.store64_lane(row + right, exchanged, 1);
      right -= 8;
    }
  }
}

function loadPair(row: usize, left: usize, right: usize): v128 {
  return f64x2(load<f64>(row + left), load<f64>(row + right));
}
