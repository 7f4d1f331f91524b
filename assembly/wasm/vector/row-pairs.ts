// Objective kernels process two rows at a time, one in each lane, so a formula keeps its scalar form and needs
// no remainder loop or horizontal sum. A pair is `dimensions` vectors: [a0 b0] [a1 b1] [a2 b2] ...
import { getRowAddress, getScoreAddress } from './rows';

/** @param pair IN f64[dimensions][2] */
export function loadCoordinate(pair: usize, index: i32): v128 {
  return v128.load(pair + (usize(index) << 4));
}

/** @param pair OUT f64[dimensions][2], written at `index` */
export function storeCoordinate(pair: usize, index: i32, value: v128): void {
  v128.store(pair + (usize(index) << 4), value);
}

/**
 * Interleaves rows `firstRow` and `firstRow + 1`. If `count` is odd, the last row fills both lanes.
 * @param pair OUT f64[rowBytes / 8][2]
 * @param rows IN f64[count][rowBytes / 8]
 */
export function loadPair(pair: usize, rows: usize, firstRow: i32, count: i32, rowBytes: usize): void {
  const rowA = getRowAddress(rows, firstRow, rowBytes);
  const rowB = getRowAddress(rows, min(firstRow + 1, count - 1), rowBytes);
  let offset: usize = 0;
  do {
    const a = v128.load(rowA + offset);
    const b = v128.load(rowB + offset);
    v128.store(pair, v128.shuffle<f64>(a, b, 0, 2));
    v128.store(pair, v128.shuffle<f64>(a, b, 1, 3), 16);
    pair += 32;
    offset += 16;
  } while (offset < rowBytes);
}

/** @param scores OUT f64[count][2]: (cost, violation), written at `firstRow` and `firstRow + 1` */
export function storePairScores(scores: usize, firstRow: i32, count: i32, costs: v128, violations: v128): void {
  v128.store(getScoreAddress(scores, firstRow), v128.shuffle<f64>(costs, violations, 0, 2));
  if (firstRow + 1 < count)
    v128.store(getScoreAddress(scores, firstRow + 1), v128.shuffle<f64>(costs, violations, 1, 3));
}
