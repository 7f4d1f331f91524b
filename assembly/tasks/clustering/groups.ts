// Divides the centers into groups, and updates their quantized copies and shifts. In few dimensions, nearby centers are
// grouped. In many, centers with similar shifts are, because a group's bound decreases by its maximum shift.
import { ArrayView, asArrayView } from './arrays';
import { GROUP_SIZE, Partition } from './partition';
import { getPanelBytes, UNUSED_HALF_NORM, writePanelLane } from './products';

const MIN_COLUMNS_TO_GROUP_BY_SHIFT = 8;
/** Regrouping costs a full scan, which is amortized over this many iterations. */
const AMORTIZATION_ITERATIONS: f64 = 4;

function getCoordinate(partition: Partition, slot: i32, column: i32): f64 {
  return asArrayView<f64>(partition.getCenterAddress(partition.centerBySlot[slot]))[column];
}

function findMaxVarianceColumn(partition: Partition, start: i32, end: i32): i32 {
  let bestColumn = 0;
  let maximum: f64 = 0;
  for (let column = 0; column < partition.points.columnCount; column++) {
    const base = getCoordinate(partition, start, column);
    let sum: f64 = 0;
    let squares: f64 = 0;
    for (let slot = start + 1; slot < end; slot++) {
      const value = getCoordinate(partition, slot, column) - base;
      sum += value;
      squares += value * value;
    }
    const scatter = squares - (sum * sum) / f64(end - start);
    if (scatter > maximum) {
      maximum = scatter;
      bestColumn = column;
    }
  }
  return bestColumn;
}

/** Shellsort in descending order. The key of center c is keys[c * stride]. */
function sortCenters(order: ArrayView<i32>, start: i32, end: i32, keys: ArrayView<f64>, stride: i32): void {
  for (let gap = end - start; gap > 1;) {
    gap = max(1, gap / 3);
    for (let slot = start + gap; slot < end; slot++) {
      const center = order[slot];
      let index = slot;
      for (; index - gap >= start && keys[order[index - gap] * stride] < keys[center * stride]; index -= gap) {
        order[index] = order[index - gap];
      }
      order[index] = center;
    }
  }
}

/** Orders the slots [start, end) as the leaves of a k-d tree. */
function splitSlots(partition: Partition, start: i32, end: i32): void {
  if (end - start <= GROUP_SIZE) return;
  const keys = asArrayView<f64>(partition.centers + (usize(findMaxVarianceColumn(partition, start, end)) << 3));
  sortCenters(partition.centerBySlot, start, end, keys, partition.points.columnCount);
  const middle = start + GROUP_SIZE * ((end - start + GROUP_SIZE - 1) / GROUP_SIZE / 2);
  splitSlots(partition, start, middle);
  splitSlots(partition, middle, end);
}

export function getPanelAddress(partition: Partition, group: i32): usize {
  return partition.panels + usize(group) * getPanelBytes(partition.points);
}

function snapshotCenter(partition: Partition, slot: i32): void {
  const index = partition.centerBySlot[slot];
  const center = asArrayView<f64>(partition.getCenterAddress(index));
  const copy = asArrayView<f64>(partition.previousCenters + partition.getCenterOffset(index));
  const panel = getPanelAddress(partition, slot >> 3);
  for (let column = 0; column < partition.points.columnCount; column++) copy[column] = center[column];
  writePanelLane(partition.points, center.getAddress(0), partition.getQuantizedCenterAddress(index), panel, slot & 7);
  partition.halfNorms[index] = asArrayView<i32>(panel)[slot & 7];
}

function fillPanels(partition: Partition): void {
  for (let slot = 0; slot < partition.k; slot++) {
    partition.slotByCenter[partition.centerBySlot[slot]] = slot;
    snapshotCenter(partition, slot);
  }
  for (let slot = partition.k; slot & 7; slot++) {
    const words = asArrayView<i32>(getPanelAddress(partition, slot >> 3));
    words[slot & 7] = UNUSED_HALF_NORM;
    for (let pair = 1; pair <= partition.points.pairCount; pair++) words[8 * pair + (slot & 7)] = 0;
  }
}

export function groupByProximity(partition: Partition): void {
  for (let center = 0; center < partition.k; center++) {
    partition.centerBySlot[center] = center;
    partition.smoothedShift[center] = 0;
  }
  splitSlots(partition, 0, partition.k);
  fillPanels(partition);
}

function sumMaxShifts(partition: Partition, order: ArrayView<i32>): f64 {
  let sum: f64 = 0;
  for (let firstSlot = 0; firstSlot < partition.k; firstSlot += GROUP_SIZE) {
    let maximum: f64 = 0;
    for (let slot = firstSlot; slot < min(firstSlot + GROUP_SIZE, partition.k); slot++)
      maximum = max(maximum, partition.smoothedShift[order[slot]]);
    sum += maximum;
  }
  return sum;
}

/**
 * Regroups if the expected saving exceeds the cost of a full scan, which must then follow. `scanRatio` is the fraction
 * of row-group pairs that the last assignment scanned.
 */
export function groupByShift(partition: Partition, scanRatio: f64): bool {
  if (
    partition.points.columnCount < MIN_COLUMNS_TO_GROUP_BY_SHIFT ||
    AMORTIZATION_ITERATIONS * scanRatio < 1 - scanRatio
  )
    return false;
  const order = partition.scratchOrder;
  const bytes = usize(partition.k) << 2;
  memory.copy(order.getAddress(0), partition.centerBySlot.getAddress(0), bytes);
  sortCenters(order, 0, partition.k, partition.smoothedShift, 1);
  const reduction = 1 - sumMaxShifts(partition, order) / sumMaxShifts(partition, partition.centerBySlot);
  if (!(AMORTIZATION_ITERATIONS * scanRatio * reduction > 1 - scanRatio)) return false;
  memory.copy(partition.centerBySlot.getAddress(0), order.getAddress(0), bytes);
  fillPanels(partition);
  return true;
}

export function computeCenterShift(partition: Partition): void {
  let maximum = 0;
  for (let slot = 0; slot < partition.k; slot++) {
    const center = partition.centerBySlot[slot];
    const offset = partition.getCenterOffset(center);
    const squared = partition.points.computeSquaredDistance(
      partition.centers + offset,
      partition.previousCenters + offset,
    );
    let shift = 0;
    if (squared > 0) {
      shift = partition.toQuantizedDistance(squared) + 1;
      snapshotCenter(partition, slot);
    }
    partition.centerShift[center] = shift;
    partition.smoothedShift[center] = 0.3 * partition.smoothedShift[center] + f64(shift);
    maximum = slot & 7 ? max(maximum, shift) : shift;
    partition.groupShift[slot >> 3] = i16x8.splat(i16(maximum));
  }
}
