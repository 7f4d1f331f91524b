// Greedy k-means++ (Arthur and Vassilvitskii 2007): draws eight candidate rows with probability proportional to cost,
// and chooses the one with the highest gain. One pass estimates all eight gains from quantized distances; costs are
// exact.
import { ArrayView, asArrayView } from './arrays';
import { GROUP_SIZE, Partition } from './partition';
import { Points, sumSubtotals } from './points';
import { computeFullPanel, listAllRows, writePanelLane } from './products';
import { BLOCK_ROWS, getListedRows, getPanelHalfSquares } from './thread-scratch';

/** All arrays are INOUT, and start as zeros. */
@unmanaged
class Seeding {
  /** f64[rowCount + 3]: each row's weight times its squared distance to the nearest chosen center. */
  costs: ArrayView<f64>;
  /** f64[ceil(rowCount / BLOCK_ROWS)]: the sum of `costs` in each block. */
  blockCosts: ArrayView<f64>;
  /** f32[rowCount]: half the squared distance to the nearest chosen center, in quantized units. */
  halfSquares: ArrayView<f32>;
  /** f32[rowCount]: `halfSquares` with `errorBound` added to the distance before squaring. */
  thresholds: ArrayView<f32>;
  /** u8[rowCount]: a bit for each candidate that may be nearer than the chosen centers. */
  masks: ArrayView<u8>;
  /** i32[GROUP_SIZE]: row indices. */
  candidates: ArrayView<i32>;
  /** The row of the latest center. */
  chosenRow: i32 = 0;
  /** The bit of `chosenRow` in `masks`, or 0 for the first center. */
  chosenBit: i32 = 0;
}

/** The index at which the cumulative sum exceeds `target`, excluding indices whose value is 0. */
function searchCumulativeSum(values: ArrayView<f64>, start: i32, end: i32, target: f64): i32 {
  let lastPositiveIndex = start;
  for (let index = start; index < end && target >= 0; index++) {
    if (values[index] > 0) lastPositiveIndex = index;
    target -= values[index];
  }
  return lastPositiveIndex;
}

function drawRow(seeding: Seeding, rowCount: i32, total: f64, uniforms: ArrayView<f64>): i32 {
  const block = searchCumulativeSum(
    seeding.blockCosts,
    0,
    (rowCount + BLOCK_ROWS - 1) / BLOCK_ROWS,
    uniforms[0] * total,
  );
  return searchCumulativeSum(
    seeding.costs,
    block * BLOCK_ROWS,
    min(rowCount, (block + 1) * BLOCK_ROWS),
    uniforms[1] * seeding.blockCosts[block],
  );
}

function addExactGains(points: Points, seeding: Seeding, row: i32, gains: ArrayView<f64>): void {
  for (let lane = 0; lane < GROUP_SIZE; lane++) {
    const squared = points.computeSquaredDistance(
      points.getRowAddress(row),
      points.getRowAddress(seeding.candidates[lane]),
    );
    const gain = max(0, seeding.costs[row] - points.getWeight(row) * squared);
    gains[lane] += 0.5 * gain * points.scale * points.scale;
  }
}

/**
 * Adds each candidate's gain to the subtotals of `part`, and sets `masks`.
 * @param partition INOUT
 * @param seeding INOUT
 */
export function scoreCandidatesInBlock(
  part: i32,
  firstRow: i32,
  rowCount: i32,
  partition: Partition,
  seeding: Seeding,
): void {
  const points = partition.points;
  const gains = points.getSubtotals(part);
  const halfSquares = getPanelHalfSquares();
  listAllRows(getListedRows(), rowCount);
  computeFullPanel(points, partition.panels, firstRow, getListedRows(), rowCount);
  const zero = f32x4.splat(0);
  let lowGains = zero;
  let highGains = zero;
  for (let row = firstRow, address = halfSquares; row < firstRow + rowCount; row++, address += 32) {
    const low = f32x4.convert_i32x4_s(v128.load(address));
    const high = f32x4.convert_i32x4_s(v128.load(address, 16));
    const threshold = v128.load32_splat(seeding.thresholds.getAddress(row));
    seeding.masks[row] = u8(i16x8.bitmask(i16x8.narrow_i32x4_s(f32x4.le(low, threshold), f32x4.le(high, threshold))));
    if (points.halfNorms[row] >= points.clipHalfNorm) {
      addExactGains(points, seeding, row, gains);
      continue;
    }
    const current = v128.load32_splat(seeding.halfSquares.getAddress(row));
    const weight = f32x4.splat(f32(points.getWeight(row)));
    lowGains = f32x4.add(lowGains, f32x4.mul(weight, f32x4.pmax(f32x4.sub(current, low), zero)));
    highGains = f32x4.add(highGains, f32x4.mul(weight, f32x4.pmax(f32x4.sub(current, high), zero)));
  }
  v128.store(halfSquares, lowGains);
  v128.store(halfSquares, highGains, 16);
  for (let lane = 0; lane < GROUP_SIZE; lane++) gains[lane] += asArrayView<f32>(halfSquares)[lane];
}

/**
 * Updates the block's costs for the center at `chosenRow`.
 * @param points IN
 * @param seeding INOUT
 */
export function updateBlockCosts(_part: i32, firstRow: i32, rowCount: i32, points: Points, seeding: Seeding): void {
  const center = points.getRowAddress(seeding.chosenRow);
  const chosenBit = seeding.chosenBit;
  const end = firstRow + rowCount;
  let hasChanged = false;
  for (let start = firstRow; start < end; start += 16) {
    const isCandidateLane = i8x16.eq(
      v128.and(v128.load(seeding.masks.getAddress(start)), i8x16.splat(i8(chosenBit))),
      i8x16.splat(i8(chosenBit)),
    );
    for (let lanes = i8x16.bitmask(isCandidateLane); lanes != 0 && start + ctz(lanes) < end; lanes &= lanes - 1) {
      const row = start + ctz(lanes);
      const squared = points.computeSquaredDistance(points.getRowAddress(row), center);
      const cost = points.getWeight(row) * squared;
      if (chosenBit != 0 && cost >= seeding.costs[row]) continue;
      const quantizedDistance = f32(min(sqrt(squared) * points.scale, 1e9));
      const threshold = quantizedDistance + f32(points.errorBound);
      seeding.costs[row] = cost;
      seeding.halfSquares[row] = 0.5 * quantizedDistance * quantizedDistance;
      seeding.thresholds[row] = 0.5 * threshold * threshold;
      hasChanged = true;
    }
  }
  if (!hasChanged) return;
  // The costs are padded with zeros to a multiple of four.
  let even = f64x2.splat(0);
  let odd = even;
  for (let row = firstRow; row < end; row += 4) {
    even = f64x2.add(even, v128.load(seeding.costs.getAddress(row)));
    odd = f64x2.add(odd, v128.load(seeding.costs.getAddress(row), 16));
  }
  even = f64x2.add(even, odd);
  seeding.blockCosts[firstRow / BLOCK_ROWS] = f64x2.extract_lane(even, 0) + f64x2.extract_lane(even, 1);
}

/**
 * Draws the candidates, and writes them to the first panel of `partition`.
 * @param partition INOUT
 * @param seeding INOUT
 * @param uniforms IN f64[16], in [0, 1)
 */
export function drawCandidates(partition: Partition, seeding: Seeding, uniforms: ArrayView<f64>): void {
  const points = partition.points;
  let total: f64 = 0;
  for (let block = 0; block * BLOCK_ROWS < points.rowCount; block++) total += seeding.blockCosts[block];
  for (let lane = 0; lane < GROUP_SIZE; lane++) {
    const row = drawRow(seeding, points.rowCount, total, asArrayView<f64>(uniforms.getAddress(2 * lane)));
    seeding.candidates[lane] = row;
    writePanelLane(points, points.getRowAddress(row), partition.quantized, partition.panels, lane);
  }
}

/**
 * Returns the candidate row with the highest gain, after a pass of `scoreCandidatesInBlock`.
 * @param points IN
 * @param seeding INOUT
 */
export function chooseCandidate(points: Points, seeding: Seeding, partCount: i32): i32 {
  let best = 0;
  for (let lane = 1; lane < GROUP_SIZE; lane++) {
    if (sumSubtotals(points, partCount, lane) > sumSubtotals(points, partCount, best)) best = lane;
  }
  seeding.chosenBit = 1 << best;
  seeding.chosenRow = seeding.candidates[best];
  return seeding.chosenRow;
}

/**
 * Returns a row drawn with probability proportional to its weight.
 * @param points IN
 * @param seeding INOUT
 * @param uniforms IN f64[1], in [0, 1)
 */
export function chooseFirstCenter(points: Points, seeding: Seeding, uniforms: ArrayView<f64>): i32 {
  seeding.chosenRow = i32(uniforms[0] * points.rowCount);
  if (points.weights) {
    let totalWeight: f64 = 0;
    for (let row = 0; row < points.rowCount; row++) totalWeight += points.getWeight(row);
    seeding.chosenRow = searchCumulativeSum(
      asArrayView<f64>(points.weights),
      0,
      points.rowCount,
      uniforms[0] * totalWeight,
    );
  }
  return seeding.chosenRow;
}
