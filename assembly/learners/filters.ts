// Filter statistics, which score columns without fitting a model.

import { Lanes } from '../wasm/vector/math';
import { loadIndex } from '../wasm/vector/rows';
import { getElementAddress } from './f32x4';
import { KdTree } from './knn/kd-tree';
import { findNearest, nearerCount } from './knn/nearest';
import { setQuery } from './knn/query';
import { findKthSmallest } from './knn/top-k';

/**
 * Writes to `list` k rows (i32) of `neighbors` other than `anchor`, repeating them if there are fewer. Ties go to the
 * lowest row indexes. With no such row, it writes `anchor`, which contributes a difference of 0.
 */
function listNeighbors(neighbors: usize, count: i32, anchor: i32, k: i32, list: usize): void {
  let tieCount = k - nearerCount;
  for (let index = 0; index < count; index++) {
    if (loadIndex(neighbors, index) != anchor) continue;
    if (index < nearerCount) tieCount++;
    else store<i32>(getElementAddress(neighbors, index), loadIndex(neighbors, --count));
  }
  const maxTiedRow =
    count > nearerCount ? findKthSmallest(getElementAddress(neighbors, nearerCount), count - nearerCount, tieCount) : 0;
  let length = 0;
  for (let index = 0; index < count && length < k; index++) {
    const row = loadIndex(neighbors, index);
    if (row != anchor && (index < nearerCount || u32(row) <= maxTiedRow))
      store<i32>(getElementAddress(list, length++), row);
  }
  for (let index = length; index < k; index++)
    store<i32>(getElementAddress(list, index), length > 0 ? loadIndex(list, index - length) : anchor);
}

/**
 * For each anchor row from `from` to `to` - 1, lists the k nearest hits and then the k nearest misses.
 * @param treePointer INOUT KdTree, whose keys are the class labels
 * @param neighbors OUT i32[to][2][k]
 */
export function findHitsAndMisses(treePointer: usize, from: i32, to: i32, k: i32, neighbors: usize): void {
  const tree = changetype<KdTree>(treePointer);
  for (let anchor = from; anchor < to; anchor++) {
    const label = loadIndex(tree.keys, anchor);
    const hits = getElementAddress(neighbors, 2 * anchor * k);
    setQuery(tree, tree.columns, anchor);
    // For hits, a wrapping key range excludes every other label. The anchor is its own nearest neighbor.
    listNeighbors(tree.neighbors, findNearest(tree, label + 1, -2, k + 1), anchor, k, hits);
    listNeighbors(tree.neighbors, findNearest(tree, label, 0, k), anchor, k, getElementAddress(hits, k));
  }
}

/**
 * The Relief weight of one column: the mean absolute difference from the misses minus that from the hits.
 * @param column IN f32[rowCount]
 * @param neighbors IN i32[anchorCount][2][k], from `findHitsAndMisses`
 */
export function computeReliefWeight(column: usize, neighbors: usize, anchorCount: i32, k: i32): f64 {
  let total: f64 = 0;
  for (let anchor = 0; anchor < anchorCount; anchor++) {
    const value = load<f32>(getElementAddress(column, anchor));
    const hits = getElementAddress(neighbors, 2 * anchor * k);
    let sum: f32 = 0;
    for (let index = 0; index < k; index++) {
      const miss = load<f32>(getElementAddress(column, loadIndex(hits, k + index)));
      sum += abs(miss - value) - abs(load<f32>(getElementAddress(column, loadIndex(hits, index))) - value);
    }
    total += f64(sum);
  }
  return total / f64(anchorCount * k);
}

/**
 * The joint entropy of two columns of codes, in nats.
 * @param a IN u8[rowCount], each below `aLevels`
 * @param b IN u8[rowCount], each below `bLevels`
 * @param counts SCRATCH i32[aLevels * bLevels + 1]
 */
export function computeJointEntropy(a: usize, aLevels: i32, b: usize, bLevels: i32, rowCount: i32, counts: usize): f64 {
  const end = getElementAddress(counts, aLevels * bLevels);
  for (let cell = counts; cell < end; cell += 8) store<u64>(cell, 0);
  for (let row: usize = 0; row < usize(rowCount); row++) {
    const cell = getElementAddress(counts, i32(load<u8>(a + row)) * bLevels + i32(load<u8>(b + row)));
    store<i32>(cell, load<i32>(cell) + 1);
  }
  let sum = f64x2.splat(0);
  for (let cell = counts; cell < end; cell += 8) {
    const probabilities = f64x2.div(f64x2.convert_low_i32x4_s(v128.load64_zero(cell)), f64x2.splat(f64(rowCount)));
    sum = f64x2.sub(sum, f64x2.mul(probabilities, Lanes.logPositive(f64x2.pmax(probabilities, f64x2.splat(1e-300)))));
  }
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}
