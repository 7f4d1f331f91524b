// Prunes leaves and then rows by their quantized values, with a margin for the quantization error.
// A quantized distance is |a - b|^2 / 2 = |a|^2 / 2 + |b|^2 / 2 - a . b. A row's "half norm" is its |a|^2 / 2.
import { loadIndex } from '../../wasm/vector/rows';
import { getElementAddress, storeFourVectors } from '../f32x4';
import { EXCLUDED_NORM, KdTree, LEAF_ROWS, LINE_BYTES } from './kd-tree';
import { getQueryAddress, quantizationMargin, queryHalfNorm } from './query';
import { EXCLUDED, findKthOfSixteen, getMinLane, listWithinBound } from './top-k';

/** Above every quantized distance. */
const MAX_DISTANCE: u32 = 1 << 30;
/** The minimum distance per lane. They are 16 distinct rows, so their k-th smallest bounds the k-th distance. */
const MINIMA = memory.data(64, 16);

const MAX_LEAVES_FOR_FULL_SCAN = 10;
const MAX_LEAVES_FOR_TWO_ROUNDS = 64;
/** The value of `minKey` that excludes no key. */
export const ANY_KEY = -1;

/** (sqrt(distance) + shift)^2, clamped to [0, MAX_DISTANCE]. */
export function shiftDistance(distance: u32, shift: f32): u32 {
  const root = max<f32>(0, sqrt(f32(distance)) + shift);
  return u32(min(root * root, f32(MAX_DISTANCE)));
}

/** Whether each key is from `minKeys` to `minKeys + keySpans`, modulo 2^32. */
function isExcluded(keys: v128, minKeys: v128, keySpans: v128): v128 {
  return i32x4.le_u(i32x4.sub(keys, minKeys), keySpans);
}

/** Writes the quantized distance to each leaf's bounding box, and returns the minimum. */
function computeBoxDistances(tree: KdTree, minKey: i32, keySpan: i32): u32 {
  const point = tree.point;
  const pointEnd = getElementAddress(point, tree.pairCount);
  const end = getElementAddress(tree.boxDistances, tree.leafCount);
  let minima = i32x4.splat(MAX_DISTANCE);
  let box = tree.boxes;
  for (let boxDistance = tree.boxDistances; boxDistance < end; boxDistance += 16) {
    let distances = i32x4.splat(0);
    if (minKey != ANY_KEY) {
      const minKeys = i32x4.splat(minKey);
      const keySpans = i32x4.sub(v128.load(box, 16), minKeys);
      distances = v128.and(isExcluded(v128.load(box), minKeys, keySpans), i32x4.le_u(keySpans, i32x4.splat(keySpan)));
    }
    let squares = i32x4.splat(0);
    box += 32;
    for (let word = point; word < pointEnd; word += 4) {
      const query = v128.load32_splat(word);
      const gap = i16x8.sub(query, i16x8.min_s(i16x8.max_s(query, v128.load(box)), v128.load(box, 16)));
      squares = i32x4.add(squares, i32x4.dot_i16x8_s(gap, gap));
      box += 32;
    }
    distances = v128.or(distances, i32x4.shr_u(squares, 1));
    v128.store(boxDistance, distances);
    minima = i32x4.min_u(minima, distances);
  }
  const excluded = i32x4.splat(EXCLUDED);
  storeFourVectors(end, excluded, excluded, excluded, excluded);
  return inline.always(getMinLane(minima));
}

/** Writes a leaf's half norms to `output`, increased where a row's levels differ from the query's or its key is excluded. */
function writePenalties(tree: KdTree, leaf: usize, output: usize, minKey: i32, keySpan: i32): void {
  // The one-hot vectors of two different levels have a squared distance of 2, which adds scale^2 to the half.
  const mismatch = i32x4.splat(i32(tree.scale) * i32(tree.scale));
  const excludedNorm = i32x4.splat(minKey == ANY_KEY ? 0 : EXCLUDED_NORM);
  const minKeys = i32x4.splat(minKey);
  const keySpans = i32x4.splat(keySpan);
  for (let offset: usize = 0; offset < LINE_BYTES; offset += 16) {
    const minNorm = v128.and(excludedNorm, isExcluded(v128.load(leaf + offset, LINE_BYTES), minKeys, keySpans));
    v128.store(output + offset, i32x4.max_s(v128.load(leaf + offset), minNorm));
  }
  for (let category = 0; category < tree.categoryCount; category++) {
    const levels = leaf + usize(2 + tree.pairCount + category) * LINE_BYTES;
    const queryLevel = v128.load32_splat(getQueryAddress(tree.numericCount + category));
    for (let offset: usize = 0; offset < LINE_BYTES; offset += 16) {
      const gap = v128.andnot(mismatch, i32x4.eq(v128.load(levels + offset), queryLevel));
      v128.store(output + offset, i32x4.add(v128.load(output + offset), gap));
    }
  }
}

function subtractDotProducts(sums: v128, query: v128, words: v128): v128 {
  return i32x4.sub(sums, i32x4.dot_i16x8_s(query, words));
}

/** Writes the quantized distances to the rows of a leaf, whose half norms are at `norms`, and updates MINIMA. */
function computeLeafDistances(leaf: usize, norms: usize, point: usize, pointEnd: usize, output: usize): void {
  const queryNorm = i32x4.splat(queryHalfNorm);
  let a0 = i32x4.add(queryNorm, v128.load(norms));
  let a1 = i32x4.add(queryNorm, v128.load(norms, 16));
  let a2 = i32x4.add(queryNorm, v128.load(norms, 32));
  let a3 = i32x4.add(queryNorm, v128.load(norms, 48));
  let b0 = i32x4.add(queryNorm, v128.load(norms, 64));
  let b1 = i32x4.add(queryNorm, v128.load(norms, 80));
  let b2 = i32x4.add(queryNorm, v128.load(norms, 96));
  let b3 = i32x4.add(queryNorm, v128.load(norms, 112));
  let line = leaf + 2 * LINE_BYTES;
  for (let word = point; word < pointEnd; word += 4) {
    const query = v128.load32_splat(word);
    a0 = subtractDotProducts(a0, query, v128.load(line));
    a1 = subtractDotProducts(a1, query, v128.load(line, 16));
    a2 = subtractDotProducts(a2, query, v128.load(line, 32));
    a3 = subtractDotProducts(a3, query, v128.load(line, 48));
    // Never taken. Without a branch here, V8 loads all eight vectors first and runs out of registers.
    if (line == 0) break;
    b0 = subtractDotProducts(b0, query, v128.load(line, 64));
    b1 = subtractDotProducts(b1, query, v128.load(line, 80));
    b2 = subtractDotProducts(b2, query, v128.load(line, 96));
    b3 = subtractDotProducts(b3, query, v128.load(line, 112));
    line += LINE_BYTES;
  }
  inline.always(storeFourVectors(output, a0, a1, a2, a3));
  inline.always(storeFourVectors(output + 64, b0, b1, b2, b3));
  v128.store(MINIMA, i32x4.min_s(v128.load(MINIMA), i32x4.min_s(a0, b0)));
  v128.store(MINIMA, i32x4.min_s(v128.load(MINIMA, 16), i32x4.min_s(a1, b1)), 16);
  v128.store(MINIMA, i32x4.min_s(v128.load(MINIMA, 32), i32x4.min_s(a2, b2)), 32);
  v128.store(MINIMA, i32x4.min_s(v128.load(MINIMA, 48), i32x4.min_s(a3, b3)), 48);
}

function scanLeaves(tree: KdTree, from: i32, to: i32, minKey: i32, keySpan: i32): void {
  const point = tree.point;
  const pointEnd = getElementAddress(point, tree.pairCount);
  const hasPenalties = minKey != ANY_KEY || tree.categoryCount > 0;
  for (let visit = from; visit < to; visit++) {
    const leafIndex = loadIndex(tree.visited, visit);
    store<u32>(getElementAddress(tree.boxDistances, leafIndex), EXCLUDED);
    const leaf = tree.getLeafAddress(leafIndex);
    const output = getElementAddress(tree.distances, visit * LEAF_ROWS);
    if (hasPenalties) writePenalties(tree, leaf, output, minKey, keySpan);
    computeLeafDistances(leaf, hasPenalties ? output : leaf, point, pointEnd, output);
  }
}

/** Lists in `tree.candidates` the rows that may be among the k nearest, writes their distances, and returns their count. */
export function listCandidates(tree: KdTree, minKey: i32, keySpan: i32, k: i32): i32 {
  const maxDistances = i32x4.splat(MAX_DISTANCE);
  storeFourVectors(MINIMA, maxDistances, maxDistances, maxDistances, maxDistances);
  const boxCount = (tree.leafCount + 15) & -16;
  // Round 1 scans the nearest leaves for a first bound, round 2 those within a quarter of it, and round 3 all within it.
  // A smaller tree skips round 2, and the smallest is scanned completely.
  const roundCount =
    1 + i32(tree.leafCount > MAX_LEAVES_FOR_FULL_SCAN) + i32(tree.leafCount > MAX_LEAVES_FOR_TWO_ROUNDS);
  const minDistance = computeBoxDistances(tree, minKey, keySpan);
  let bound = MAX_DISTANCE;
  let visitCount = 0;
  for (let round = 1; round <= roundCount; round++) {
    const limit = round == roundCount ? bound : round == 1 ? minDistance : bound / 4;
    const newLeafCount = listWithinBound(
      tree.boxDistances,
      boxCount,
      limit,
      getElementAddress(tree.visited, visitCount),
    );
    if (newLeafCount == 0) continue;
    scanLeaves(tree, visitCount, visitCount + newLeafCount, minKey, keySpan);
    visitCount += newLeafCount;
    bound = shiftDistance(findKthOfSixteen(MINIMA, k), quantizationMargin);
  }
  const count = listWithinBound(tree.distances, visitCount * LEAF_ROWS, bound, tree.candidates);
  for (let index = 0; index < count; index++) {
    const position = loadIndex(tree.candidates, index);
    const leaf = loadIndex(tree.visited, position >> 5);
    store<i32>(getElementAddress(tree.candidates, index), loadIndex(tree.order, leaf * LEAF_ROWS + (position & 31)));
    store<i32>(getElementAddress(tree.distances, index), loadIndex(tree.distances, position));
  }
  return count;
}
