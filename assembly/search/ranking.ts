import { getScoreAddress, isBetter, loadCost, loadIndex, loadViolation } from '../wasm/vector/rows';

/** Up to this count, SIMD comparison of all pairs is faster than a sort, whose steps form a dependency chain. */
const MAX_COUNTING_SIZE = 256;
const COSTS = memory.data(8 * MAX_COUNTING_SIZE + 32, 16);
const RANKS = memory.data(4 * MAX_COUNTING_SIZE + 16, 16);

/**
 * A stable sort of the indices from best to worst.
 * @param scores IN f64[count][2]
 * @param order OUT i32[count]
 * @param scratch SCRATCH i32[count], padded to a multiple of 16 bytes
 */
export function rankScores(scores: usize, count: i32, order: usize, scratch: usize): void {
  if (count <= MAX_COUNTING_SIZE && gatherCosts(scores, count)) rankByCounting(count, order, scratch);
  else mergeSort(scores, count, order, scratch);
}

/** Returns whether the costs alone decide the order. */
function gatherCosts(scores: usize, count: i32): bool {
  for (let index = 0; index < count; index++) {
    const score = getScoreAddress(scores, index);
    if (loadViolation(score) != loadViolation(scores)) return false;
    store<f64>(COSTS + (usize(index) << 3), loadCost(score));
  }
  store<f64>(COSTS + (usize(count) << 3), Infinity);
  return true;
}

/** A member's rank is the number of lower costs, plus the number of equal ones at lower indices. */
function rankByCounting(count: i32, order: usize, tieCounts: usize): void {
  const end = COSTS + (usize(count) << 3);
  for (let first = COSTS; first < end; first += 32) {
    const a = v128.load(first);
    const b = v128.load(first, 16);
    let lowerCountA = i64x2.splat(0);
    let lowerCountB = lowerCountA;
    let address = COSTS;
    do {
      const evenCost = v128.load64_splat(address);
      const oddCost = v128.load64_splat(address, 8);
      lowerCountA = i64x2.sub(lowerCountA, i64x2.add(f64x2.lt(evenCost, a), f64x2.lt(oddCost, a)));
      lowerCountB = i64x2.sub(lowerCountB, i64x2.add(f64x2.lt(evenCost, b), f64x2.lt(oddCost, b)));
      address += 16;
    } while (address < end);
    const rankOffset = (first - COSTS) >> 1;
    v128.store(RANKS + rankOffset, v128.shuffle<i32>(lowerCountA, lowerCountB, 0, 2, 4, 6));
    v128.store(tieCounts + rankOffset, i32x4.splat(0));
  }
  for (let index = 0; index < count; index++) {
    const rank = loadIndex(RANKS, index);
    const tieCount = loadIndex(tieCounts, rank);
    store<i32>(tieCounts + (usize(rank) << 2), tieCount + 1);
    store<i32>(order + (usize(rank + tieCount) << 2), index);
  }
}

function mergeSort(scores: usize, count: i32, order: usize, scratch: usize): void {
  let source = order;
  let target = scratch;
  for (let index = 0; index < count; index++) store<i32>(source + (usize(index) << 2), index);
  for (let width = 1; width < count; width <<= 1) {
    for (let start = 0; start < count; start += width << 1) {
      mergeRuns(scores, source, target, start, min(start + width, count), min(start + (width << 1), count));
    }
    const merged = target;
    target = source;
    source = merged;
  }
  if (source != order) memory.copy(order, source, usize(count) << 2);
}

function mergeRuns(scores: usize, source: usize, target: usize, start: i32, middle: i32, end: i32): void {
  let left = start;
  let right = middle;
  let output = target + (usize(start) << 2);
  for (; left < middle && right < end; output += 4) {
    const a = loadIndex(source, left);
    const b = loadIndex(source, right);
    const takeRight = i32(inline.always(isBetter(getScoreAddress(scores, b), getScoreAddress(scores, a))));
    store<i32>(output, select<i32>(b, a, takeRight));
    right += takeRight;
    left += 1 - takeRight;
  }
  for (; left < middle; output += 4) store<i32>(output, loadIndex(source, left++));
  for (; right < end; output += 4) store<i32>(output, loadIndex(source, right++));
}
