// Exact nearest-center assignment with few distance computations. Each step filters a list of a block's rows: those
// whose bounds overlap, those that still overlap with a tightened upper bound, those for which each group may hold the
// nearest center, and the near ties that quantized distances cannot resolve.
import { asArrayView } from './arrays';
import { tightenUpperBounds, updateBounds } from './bounds';
import { addRowToDelta, applyCenterDeltas } from './center-deltas';
import { assignByGroups } from './group-assignment';
import { computeCenterShift, groupByProximity, groupByShift } from './groups';
import { assignRowExactly } from './nearest';
import { Partition } from './partition';
import { Points, sumSubtotals } from './points';
import { listAllRows } from './products';
import { getListedRows, getMinLowerBounds, getPreviousLabels, getUnprunedRows } from './thread-scratch';

/**
 * If the bounds left more than this fraction of row-group pairs unpruned, the next assignment skips the bound tests.
 */
const MAX_SCAN_RATIO_FOR_BOUNDS: f64 = 0.8;
/** Indices into a part's subtotals. */
const SCANNED_PAIRS_INDEX = 0;
const MOVED_ROWS_INDEX = 1;

/**
 * Loads from the first `length` listed f64 rows, so that their cache misses overlap.
 * @param points IN
 */
export function prefetchRows(points: Points, firstRow: i32, length: i32): void {
  const bytes = min(usize(points.columnCount) << 3, 1024);
  const listed = getListedRows();
  let sum = 0;
  for (let index = 0; index < length; index++) {
    const row = points.getRowAddress(firstRow + listed[index]);
    for (let byteOffset: usize = 0; byteOffset < bytes; byteOffset += 64) sum += load<i32>(row + byteOffset);
    sum += load<i32>(row + bytes - 4);
  }
  // A store to a dead scratch value, which prevents elimination of the loads.
  getMinLowerBounds()[0] = u16(sum);
}

/**
 * Adds the unpruned rows whose label changed to the center deltas of `part`, and returns their count.
 * @param partition INOUT
 */
export function recordMoves(partition: Partition, part: i32, firstRow: i32, length: i32): i32 {
  const labels = asArrayView<i32>(partition.labels.getAddress(firstRow));
  const unpruned = getUnprunedRows();
  const previous = getPreviousLabels();
  const listed = getListedRows();
  let movedCount = 0;
  let position = 0;
  do {
    const row = unpruned[position];
    listed[movedCount] = row;
    movedCount += i32(labels[row] != previous[row]);
  } while (++position < length);
  if (partition.isAssigned) prefetchRows(partition.points, firstRow, movedCount);
  for (let index = 0; index < movedCount; index++) {
    const row = i32(listed[index]);
    if (partition.isAssigned) addRowToDelta(partition, part, firstRow + row, previous[row], -1);
    inline.always(addRowToDelta(partition, part, firstRow + row, labels[row], 1));
  }
  return movedCount;
}

/**
 * Assigns each row of the block to its nearest center.
 * @param partition INOUT
 */
export function assignBlock(part: i32, firstRow: i32, rowCount: i32, partition: Partition): void {
  const subtotals = partition.points.getSubtotals(part);
  let length = rowCount;
  if (partition.isFullScan) listAllRows(getUnprunedRows(), rowCount);
  else length = tightenUpperBounds(partition, firstRow, updateBounds(partition, firstRow, rowCount));
  if (length == 0) return;
  if (partition.isAssigned)
    memory.copy(getPreviousLabels().getAddress(0), partition.labels.getAddress(firstRow), 4 * rowCount);
  else memory.fill(getPreviousLabels().getAddress(0), 0xff, 4 * rowCount);
  const nearTieCount = assignByGroups(
    partition,
    firstRow,
    rowCount,
    length,
    asArrayView<f64>(subtotals.getAddress(SCANNED_PAIRS_INDEX)),
  );
  prefetchRows(partition.points, firstRow, nearTieCount);
  for (let index = 0; index < nearTieCount; index++) assignRowExactly(partition, firstRow + getListedRows()[index]);
  subtotals[MOVED_ROWS_INDEX] += f64(recordMoves(partition, part, firstRow, length));
}

/**
 * Updates the groups and shifts. Follow it with a pass of `assignBlock`, and then `finishAssignment`.
 * @param partition INOUT
 */
export function beginAssignment(partition: Partition): void {
  if (!partition.isAssigned) {
    groupByProximity(partition);
    partition.isFullScan = true;
    return;
  }
  computeCenterShift(partition);
  const scanRatio = partition.scannedPairCount / f64(partition.points.rowCount) / f64(partition.groupCount);
  partition.isFullScan = groupByShift(partition, scanRatio) || scanRatio > MAX_SCAN_RATIO_FOR_BOUNDS;
}

/**
 * Applies the center deltas, and returns the number of rows whose label changed.
 * @param partition INOUT
 */
export function finishAssignment(partition: Partition, partCount: i32): i32 {
  for (let part = 0; part < partCount; part++) applyCenterDeltas(partition, part);
  partition.scannedPairCount = sumSubtotals(partition.points, partCount, SCANNED_PAIRS_INDEX);
  partition.isAssigned = true;
  return i32(sumSubtotals(partition.points, partCount, MOVED_ROWS_INDEX));
}

/**
 * Discards the bounds and cluster totals. A full scan is faster once most centers have moved far.
 * @param partition INOUT
 */
export function resetAssignment(partition: Partition): void {
  partition.isAssigned = false;
  partition.hasTreeLabels = false;
  memory.fill(partition.sums, 0, partition.getCenterOffset(partition.k));
  memory.fill(partition.weightInClusters.getAddress(0), 0, usize(partition.k) << 3);
  memory.fill(partition.sizes.getAddress(0), 0, usize(partition.k) << 2);
}
