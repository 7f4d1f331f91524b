// Bit sets of rows: row i is bit i % 8 of byte i / 8, and the padding bits are zero.
import {
  BinnedDataset,
  getCodesAddress,
  getFirstSlot,
  getRewardSet,
  getRewardsAddress,
  getTestSet,
  isOrdered,
} from './binned-dataset';

/**
 * target = set AND other.
 * @param target OUT u8[bytes]; may alias an input
 * @param set IN u8[bytes]
 * @param other IN u8[bytes]
 */
export function intersectSets(target: usize, set: usize, other: usize, bytes: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    v128.store(target + offset, v128.and(v128.load(set + offset), v128.load(other + offset)));
  }
}

/**
 * target = set AND NOT other.
 * @param target OUT u8[bytes]; may alias an input
 * @param set IN u8[bytes]
 * @param other IN u8[bytes]
 */
export function subtractSets(target: usize, set: usize, other: usize, bytes: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    v128.store(target + offset, v128.andnot(v128.load(set + offset), v128.load(other + offset)));
  }
}

export function uniteSets(target: usize, other: usize, bytes: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    v128.store(target + offset, v128.or(v128.load(target + offset), v128.load(other + offset)));
  }
}

function addRow(set: usize, row: i32): void {
  const byte = set + usize(row >> 3);
  store<u8>(byte, i32(load<u8>(byte)) | (i32(1) << (row & 7)));
}

/** Slot 0 tests missing and non-missing. Slot k tests code <= k and code > k, or = k and != k for a nominal column. */
function buildColumnSets(dataset: BinnedDataset, column: i32): void {
  const bytes = dataset.setBytes;
  const firstTest = 2 * getFirstSlot(dataset, column);
  const endTest = 2 * getFirstSlot(dataset, column + 1);
  const codes = getCodesAddress(dataset, column);
  for (let row = 0; row < dataset.rowCount; row++) {
    addRow(getTestSet(dataset, firstTest + 2 * i32(load<u8>(codes + (usize(row) << 2)))), row);
  }
  const nonMissingSet = getTestSet(dataset, firstTest + 1);
  subtractSets(nonMissingSet, dataset.allRows, getTestSet(dataset, firstTest), bytes);
  for (let test = firstTest + 2; test < endTest; test += 2) {
    const set = getTestSet(dataset, test);
    if (test > firstTest + 2 && isOrdered(dataset, column)) uniteSets(set, getTestSet(dataset, test - 2), bytes);
    subtractSets(set + bytes, nonMissingSet, set, bytes);
  }
}

/**
 * Fills `allRows`, `testSets` and `rewardSets`, which must be zeroed, from `codes` and `rewards`.
 * @param pointer INOUT BinnedDataset
 */
export function buildSets(pointer: usize): void {
  const dataset = changetype<BinnedDataset>(pointer);
  const rowCount = dataset.rowCount;
  for (let row = 0; row < rowCount; row++) addRow(dataset.allRows, row);
  for (let column = 0; column < dataset.columnCount; column++) buildColumnSets(dataset, column);
  for (let label = 0; label < dataset.classCount; label++) {
    for (let plane = 0; plane < dataset.rewardBits; plane++) {
      const set = getRewardSet(dataset, label, plane);
      for (let row = 0; row < rowCount; row += 16) {
        const bits = i8x16.bitmask(i8x16.shl(v128.load(getRewardsAddress(dataset, label) + usize(row)), 7 - plane));
        store<u16>(set + usize(row >> 3), bits & load<u16>(dataset.allRows + usize(row >> 3)));
      }
    }
  }
}

/**
 * The size of the intersection. Scalar, because on x86 a vector popcount takes six instructions instead of one.
 * @param set IN u8[bytes]
 * @param other IN u8[bytes]
 */
export function countIntersection(set: usize, other: usize, bytes: usize): i32 {
  let count: u64 = 0;
  for (let offset: usize = 0; offset < bytes; offset += 32) {
    const left = set + offset;
    const right = other + offset;
    count +=
      popcnt(load<u64>(left) & load<u64>(right)) +
      popcnt(load<u64>(left, 8) & load<u64>(right, 8)) +
      popcnt(load<u64>(left, 16) & load<u64>(right, 16)) +
      popcnt(load<u64>(left, 24) & load<u64>(right, 24));
  }
  return i32(count);
}

/**
 * The unweighted total reward for predicting `label` on `set`.
 * @param pointer IN BinnedDataset
 * @param set IN u8[setBytes]
 */
export function sumRewards(pointer: usize, set: usize, label: i32): i32 {
  const dataset = changetype<BinnedDataset>(pointer);
  let sum = 0;
  for (let plane = 0; plane < dataset.rewardBits; plane++) {
    sum += countIntersection(set, getRewardSet(dataset, label, plane), dataset.setBytes) << plane;
  }
  return sum;
}
