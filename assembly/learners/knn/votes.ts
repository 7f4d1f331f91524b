// The outputs of k-NN. Rows that tie with the k-th divide the remaining votes equally, so row order has no effect.
import { loadIndex } from '../../wasm/vector/rows';
import { getElementAddress, loadColumnPointer } from '../f32x4';
import { ANY_KEY } from './candidates';
import { KdTree } from './kd-tree';
import { findNearest, nearerCount } from './nearest';
import { setQuery } from './query';

const MIN_TIES_TO_CACHE = 8;

/** Allocated by src/learners/knn/neighbors.ts. */
@unmanaged
class VoteState {
  /** IN i32[rowCount]: class labels. 0 for regression, which averages `targets`. */
  labels: usize;
  /** IN f32[outputCount][targetBytes / 4]. */
  targets: usize;
  targetBytes: usize;
  outputCount: i32;
  k: i32;
  /** 1 if the queries are the tree's rows, and each excludes itself. */
  leavesOneOut: i32;
  /** A query excludes the rows whose key is from its key to its key plus this. -1 excludes none. */
  keySpan: i32;
  /** SCRATCH u8[1 + cacheSlotCount][accumulatorBytes], initially 0: the current accumulator, then the cached ones. */
  accumulators: usize;
  accumulatorBytes: usize;
  cacheSlotCount: u32;
  hasCacheEntries: i32 = 0;
}

/**
 * A query's neighbors. It is followed by f64[outputCount][2]: the sums over the nearer rows and over the tied rows.
 * Queries repeat in low-cardinality data, so one with many ties is cached, with the query's values after the sums.
 */
@unmanaged
class VoteAccumulator {
  count: i32;
  nearerCount: i32;
  key: i32;
}

function getSumsAddress(accumulator: VoteAccumulator): usize {
  return changetype<usize>(accumulator) + 16;
}

function addRows(state: VoteState, rows: usize, count: i32, sums: usize, sign: f64): void {
  const labels = state.labels;
  if (labels != 0) {
    for (let index = 0; index < count; index++) {
      const sum = sums + (usize(loadIndex(labels, loadIndex(rows, index))) << 4);
      store<f64>(sum, load<f64>(sum) + sign);
    }
    return;
  }
  for (let output = 0; output < state.outputCount; output++) {
    const targets = state.targets + usize(output) * state.targetBytes;
    let sum: f64 = 0;
    for (let index = 0; index < count; index++)
      sum += f64(load<f32>(getElementAddress(targets, loadIndex(rows, index))));
    store<f64>(sums, load<f64>(sums) + sign * sum);
    sums += 16;
  }
}

/** The query's slot in the direct-mapped cache. */
function getCacheSlot(state: VoteState, columns: usize, columnCount: i32, row: i32, key: i32): VoteAccumulator {
  let hash = u32(key);
  for (let column = 0; column < columnCount; column++) {
    hash = rotl<u32>(hash ^ u32(loadIndex(loadColumnPointer(columns, column), row)), 15) * 0x9e3779b1;
  }
  const slot = usize((u64(hash >> 1) * u64(state.cacheSlotCount)) >> 31);
  return changetype<VoteAccumulator>(state.accumulators + (1 + slot) * state.accumulatorBytes);
}

/** Fills the current accumulator for the query, from the cache or else by a search. */
function accumulateVotes(state: VoteState, tree: KdTree, columns: usize, row: i32, key: i32): void {
  const columnCount = tree.numericCount + tree.categoryCount;
  const sumBytes = usize(state.outputCount) << 4;
  if (state.hasCacheEntries) {
    const cached = getCacheSlot(state, columns, columnCount, row, key);
    let isCacheHit = cached.count > 0 && cached.key == key;
    for (let column = 0; isCacheHit && column < columnCount; column++) {
      isCacheHit =
        loadIndex(getSumsAddress(cached) + sumBytes, column) == loadIndex(loadColumnPointer(columns, column), row);
    }
    if (isCacheHit) {
      memory.copy(state.accumulators, changetype<usize>(cached), 16 + sumBytes);
      return;
    }
  }

  const accumulator = changetype<VoteAccumulator>(state.accumulators);
  setQuery(tree, columns, row);
  const count = findNearest(tree, key, max(0, state.keySpan), state.k + state.leavesOneOut);
  accumulator.count = count;
  accumulator.nearerCount = nearerCount;
  accumulator.key = key;
  for (let offset: usize = 0; offset < sumBytes; offset += 16)
    v128.store(getSumsAddress(accumulator) + offset, f64x2.splat(0));
  addRows(state, tree.neighbors, nearerCount, getSumsAddress(accumulator), 1);
  addRows(
    state,
    getElementAddress(tree.neighbors, nearerCount),
    count - nearerCount,
    getSumsAddress(accumulator) + 8,
    1,
  );
  if (count - nearerCount < MIN_TIES_TO_CACHE) return;
  const cached = getCacheSlot(state, columns, columnCount, row, key);
  state.hasCacheEntries = 1;
  memory.copy(changetype<usize>(cached), state.accumulators, 16 + sumBytes);
  for (let column = 0; column < columnCount; column++) {
    store<i32>(
      getElementAddress(getSumsAddress(cached) + sumBytes, column),
      loadIndex(loadColumnPointer(columns, column), row),
    );
  }
}

/**
 * Writes the outputs of the listed query rows.
 * @param statePointer INOUT VoteState
 * @param treePointer INOUT KdTree
 * @param columns IN usize[numericCount + categoryCount]: the queries, in the layout of `KdTree.columns`
 * @param rows IN i32[rowCount]
 * @param outputs OUT f32[outputCount][outputBytes / 4]
 */
export function voteNeighbors(
  statePointer: usize,
  treePointer: usize,
  columns: usize,
  rows: usize,
  rowCount: i32,
  outputs: usize,
  outputBytes: usize,
): void {
  const state = changetype<VoteState>(statePointer);
  const tree = changetype<KdTree>(treePointer);
  const accumulator = changetype<VoteAccumulator>(state.accumulators);
  for (let index = 0; index < rowCount; index++) {
    const row = loadIndex(rows, index);
    accumulateVotes(state, tree, columns, row, state.keySpan < 0 ? ANY_KEY : loadIndex(tree.keys, row));
    let fullVoteCount = accumulator.nearerCount;
    const count = accumulator.count - state.leavesOneOut;
    if (state.leavesOneOut) {
      // The query's row is at distance 0, so it is among the nearer rows if there are any.
      addRows(state, getElementAddress(rows, index), 1, getSumsAddress(accumulator) + (fullVoteCount > 0 ? 0 : 8), -1);
      fullVoteCount = max(0, fullVoteCount - 1);
    }
    const voteCount = min(count, state.k);
    const fullWeight = 1 / f64(max(1, voteCount));
    const tieWeight = (fullWeight * f64(voteCount - fullVoteCount)) / f64(max(1, count - fullVoteCount));
    for (let output = 0; output < state.outputCount; output++) {
      const sums = getSumsAddress(accumulator) + (usize(output) << 4);
      const cell = getElementAddress(outputs, row) + usize(output) * outputBytes;
      store<f32>(cell, f32(fullWeight * load<f64>(sums) + tieWeight * load<f64>(sums, 8)));
    }
  }
}
