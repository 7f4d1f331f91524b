// The k nearest rows by Euclidean distance in f32, with all that tie with the k-th.
// Quantized distances decide most candidates, and only the remainder are computed exactly.
import { loadIndex } from '../../wasm/vector/rows';
import { F32Lanes, getElementAddress, loadColumnPointer } from '../f32x4';
import { listCandidates, shiftDistance } from './candidates';
import { KdTree } from './kd-tree';
import { getQueryAddress, quantizationMargin } from './query';
import { findKthSmallest } from './top-k';

/** The number of leading rows of `tree.neighbors` that have a full vote. The others tie for rank k. */
export let nearerCount: i32 = 0;

/** Writes the exact squared distances to the candidates, so that equal rows have a distance of 0. */
function computeExactDistances(tree: KdTree, count: i32): void {
  const numericCount = tree.numericCount;
  const columnCount = numericCount + tree.categoryCount;
  v128.store(getElementAddress(tree.candidates, count), i32x4.splat(0));
  const rows = tree.candidates;
  const distances = tree.distances;
  const bytes = usize(count) << 2;
  for (let offset: usize = 0; offset < bytes; offset += 16) v128.store(distances + offset, f32x4.splat(0));
  // A column at a time, so that a wide table is read once.
  for (let column = 0; column < columnCount; column++) {
    const query = v128.load32_splat(getQueryAddress(column));
    const cells = loadColumnPointer(tree.columns, column);
    for (let offset: usize = 0; offset < bytes; offset += 16) {
      const values = F32Lanes.gather(cells, rows + offset);
      const differences = f32x4.sub(query, values);
      const terms =
        column < numericCount
          ? f32x4.mul(differences, differences)
          : v128.andnot(f32x4.splat(2), i32x4.eq(query, values));
      v128.store(distances + offset, f32x4.add(v128.load(distances + offset), terms));
    }
  }
}

/** Moves candidates nearer than `low` to `tree.neighbors`, drops those beyond `high`, and returns the remaining count. */
function partitionCandidates(tree: KdTree, count: i32, low: u32, high: u32): i32 {
  const neighbors = tree.neighbors;
  const candidates = tree.candidates;
  const distances = tree.distances;
  let acceptedCount = nearerCount;
  let remainingCount = 0;
  for (let index = 0; index < count; index++) {
    const row = loadIndex(candidates, index);
    const distance = load<u32>(getElementAddress(distances, index));
    store<i32>(getElementAddress(neighbors, acceptedCount), row);
    store<i32>(getElementAddress(candidates, remainingCount), row);
    acceptedCount += i32(distance < low);
    remainingCount += i32(distance - low <= high - low);
  }
  nearerCount = acceptedCount;
  return remainingCount;
}

/**
 * Lists in `tree.neighbors` the query's k nearest rows, with all that tie with the k-th, and returns their count. Rows
 * whose key is from `minKey` to `minKey + keySpan`, modulo 2^32, are excluded.
 */
export function findNearest(tree: KdTree, minKey: i32, keySpan: i32, k: i32): i32 {
  let count = listCandidates(tree, minKey, keySpan, k);
  nearerCount = 0;
  if (count > k) {
    const kth = findKthSmallest(tree.distances, count, k);
    count = partitionCandidates(
      tree,
      count,
      shiftDistance(kth, -quantizationMargin),
      shiftDistance(kth, quantizationMargin),
    );
  }
  if (nearerCount + count > k) {
    computeExactDistances(tree, count);
    const kth = findKthSmallest(tree.distances, count, k - nearerCount);
    count = partitionCandidates(tree, count, kth, kth);
  }
  for (let index = 0; index < count; index++)
    store<i32>(getElementAddress(tree.neighbors, nearerCount + index), loadIndex(tree.candidates, index));
  count += nearerCount;
  if (count <= k) nearerCount = count;
  return count;
}
