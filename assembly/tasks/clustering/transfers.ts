// Hartigan's method: a row is transferred if that lowers the sum of squares after both means are updated. It escapes
// many fixed points of Lloyd's algorithm, especially with small clusters. It requires unit weights. A sweep proposes a
// target for each row in parallel, with the centers fixed, and then transfers rows sequentially.
import { ArrayView, appendLanes, asArrayView } from './arrays';
import { trimList } from './bounds';
import { computeGroupDistances } from './group-assignment';
import { GROUP_SIZE, getBlockBoundAddress, MAX_BOUND, moveToMean, Partition, transferRow } from './partition';
import {
  getBestResults,
  getListedRows,
  getMinLowerBounds,
  getPackedNearest,
  getPanelHalfSquares,
} from './thread-scratch';

/** All arrays are SCRATCH for one sweep. n is the size of a cluster. */
@unmanaged
class Sweep {
  /** u32[k]: sqrt(n / (n - 1)) - 1 in units of 2^-16, the relative increase in a distance when a row is removed. */
  removalFactors: ArrayView<u32>;
  /** f32[k + 7], by slot: n / (n + 1), the factor on a squared distance when a row is inserted. */
  insertionFactors: ArrayView<f32>;
  /**
   * i32[groupCount]: 2^-shift bounds the group's relative decrease in a distance on insertion, which is below 1 / 2n.
   */
  bitShifts: ArrayView<i32>;
  /** i32[rowCount]: the proposed cluster, or -1. */
  targets: ArrayView<i32>;
}

function computeRemovalGain(partition: Partition, row: i32, squared: f64): f64 {
  const size = f64(partition.sizes[partition.labels[row]]);
  return size > 1 ? (squared * size) / (size - 1) : 0;
}

function computeInsertionCost(partition: Partition, row: i32, center: i32): f64 {
  const size = f64(partition.sizes[center]);
  return (partition.computeSquaredDistance(row, center) * size) / (size + 1);
}

/**
 * Computes the factors of `sweep` from the cluster sizes. Requires that the last assignment changed no label.
 * @param partition IN
 * @param sweep OUT
 */
export function beginSweep(partition: Partition, sweep: Sweep): void {
  for (let slot = 0; slot < partition.k; slot++) {
    const center = partition.centerBySlot[slot];
    const size = f64(partition.sizes[center]);
    sweep.removalFactors[center] = size > 1 ? u32(65536 * (sqrt(size / (size - 1)) - 1)) + 1 : 0;
    sweep.insertionFactors[slot] = f32(size / (size + 1));
    const bitShift = min(15, 32 - clz(partition.sizes[center]));
    sweep.bitShifts[slot >> 3] = slot & 7 ? min(bitShift, sweep.bitShifts[slot >> 3]) : bitShift;
  }
  for (let slot = partition.k; slot & 7; slot++) sweep.insertionFactors[slot] = f32.POSITIVE_INFINITY;
}

/** A row's radius is at least the square root of its removal gain. The radii overwrite `getMinLowerBounds()`. */
function computeSearchRadii(partition: Partition, sweep: Sweep, firstRow: i32, rowCount: i32): void {
  const upperBounds = asArrayView<u16>(partition.upperBounds.getAddress(firstRow));
  const labels = asArrayView<i32>(partition.labels.getAddress(firstRow));
  const removalFactors = sweep.removalFactors;
  const radii = getMinLowerBounds();
  let row = 0;
  do {
    const upper = u32(upperBounds[row]);
    radii[row] = u16(min(u32(MAX_BOUND), upper + ((upper * removalFactors[labels[row]]) >> 16) + 2));
  } while (++row < rowCount);
}

/**
 * Lists the rows whose lower bound for `group` is within their search radius, and returns their count.
 * @param partition IN
 */
export function listTransferCandidates(
  partition: Partition,
  firstRow: i32,
  rowCount: i32,
  group: i32,
  bitShift: i32,
): i32 {
  const vectorBytes = usize(partition.groupCount) << 4;
  const radii = getMinLowerBounds();
  const listed = getListedRows();
  let bounds = partition.getLowerBoundAddress(firstRow, group);
  let length = 0;
  let row = 0;
  do {
    const radius = v128.load(radii.getAddress(row));
    const isWithinRadius = i16x8.le_u(v128.load(bounds), i16x8.add_sat_u(radius, i16x8.shr_u(radius, bitShift)));
    length = inline.always(appendLanes(listed, length, isWithinRadius, i16x8.splat(i16(row))));
    bounds += vectorBytes;
    row += 8;
  } while (row < rowCount);
  return trimList(listed, length, rowCount);
}

/**
 * Computes exact insertion costs for the lanes of `group` in `laneMask`. `threshold` points to the f64 cost to improve
 * on.
 */
function evaluateTargets(
  partition: Partition,
  sweep: Sweep,
  row: i32,
  group: i32,
  laneMask: i32,
  threshold: usize,
): void {
  if (sweep.targets[row] < 0) {
    const squared = partition.computeSquaredDistance(row, partition.labels[row]);
    partition.upperBounds[row] = u16(partition.toQuantizedDistance(squared) + 1);
    store<f64>(threshold, computeRemovalGain(partition, row, squared));
  }
  for (; laneMask != 0; laneMask &= laneMask - 1) {
    const center = partition.centerBySlot[GROUP_SIZE * group + ctz(laneMask)];
    const cost = computeInsertionCost(partition, row, center);
    if (cost >= load<f64>(threshold)) continue;
    store<f64>(threshold, cost);
    sweep.targets[row] = center;
  }
}

/**
 * Updates the listed rows' lower bounds for `group`, and evaluates the centers that quantized distances do not prune.
 * @param partition INOUT
 * @param sweep INOUT
 */
export function proposeInGroup(partition: Partition, sweep: Sweep, firstRow: i32, group: i32, length: i32): void {
  const listed = getListedRows();
  computeGroupDistances(partition, firstRow, group, listed, length);
  const labels = asArrayView<i32>(partition.labels.getAddress(firstRow));
  const slotByCenter = partition.slotByCenter;
  const radii = getMinLowerBounds();
  const results = getPackedNearest();
  const errorBound = partition.points.errorBound;
  const insertionFactors = sweep.insertionFactors.getAddress(GROUP_SIZE * group);
  const bounds = partition.getLowerBoundAddress(firstRow, group);
  const groupCount = partition.groupCount;
  let halfSquares = getPanelHalfSquares();
  let index = 0;
  do {
    const row = i32(listed[index]);
    const assignedSlot = slotByCenter[labels[row]];
    const result = results.getAddress(index);
    const bound = select(~load<u16>(result, 2), load<u16>(result), i32(load<u16>(result, 4)) == assignedSlot);
    store<u16>(inline.always(getBlockBoundAddress(bounds, groupCount, row, 0)), bound);
    const radius = f32x4.convert_i32x4_s(i32x4.splat(i32(radii[row]) + errorBound));
    const limit = f32x4.mul(f32x4.mul(radius, radius), f32x4.splat(0.5));
    const low = f32x4.mul(f32x4.convert_i32x4_s(v128.load(halfSquares)), v128.load(insertionFactors));
    const high = f32x4.mul(f32x4.convert_i32x4_s(v128.load(halfSquares, 16)), v128.load(insertionFactors, 16));
    const candidateMask = i16x8.bitmask(i16x8.narrow_i32x4_s(f32x4.le(low, limit), f32x4.le(high, limit)));
    const laneMask = candidateMask & ~(i32(assignedSlot >> 3 == group) << (assignedSlot & 7));
    if (laneMask != 0)
      evaluateTargets(partition, sweep, firstRow + row, group, laneMask, getBestResults<f64>().getAddress(row));
    halfSquares += 32;
  } while (++index < length);
}

/**
 * Sets `sweep.targets` for the block.
 * @param partition INOUT
 * @param sweep INOUT
 */
export function proposeInBlock(_part: i32, firstRow: i32, rowCount: i32, partition: Partition, sweep: Sweep): void {
  memory.fill(sweep.targets.getAddress(firstRow), 0xff, usize(rowCount) << 2);
  computeSearchRadii(partition, sweep, firstRow, rowCount);
  for (let group = 0; group < partition.groupCount; group++) {
    const length = listTransferCandidates(partition, firstRow, rowCount, group, sweep.bitShifts[group]);
    if (length > 0) proposeInGroup(partition, sweep, firstRow, group, length);
  }
}

/**
 * Applies the proposed transfers that still lower the cost, and returns their count.
 * @param partition INOUT
 * @param sweep IN
 */
export function finishSweep(partition: Partition, sweep: Sweep): i32 {
  const targets = sweep.targets;
  let movedCount = 0;
  for (let row = 0, rowCount = partition.points.rowCount; row < rowCount; row++) {
    const target = targets[row];
    if (target < 0) continue;
    const source = partition.labels[row];
    // The margin prevents oscillation caused by rounding.
    const threshold = (1 - 1e-9) * computeRemovalGain(partition, row, partition.computeSquaredDistance(row, source));
    if (computeInsertionCost(partition, row, target) >= threshold) continue;
    transferRow(partition, row, target);
    moveToMean(partition, source);
    moveToMean(partition, target);
    movedCount++;
  }
  return movedCount;
}
