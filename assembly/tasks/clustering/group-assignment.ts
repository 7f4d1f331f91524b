// Labels the unpruned rows of a block by quantized distances to each group that may hold their nearest center. Results
// are packed as in two-nearest.ts. Every `length` must be positive.
import { ArrayView, asArrayView } from './arrays';
import { listGroupCandidates, listNearTies, listUnprunedVectors } from './bounds';
import { getPanelAddress } from './groups';
import { toUpperBound } from './nearest';
import { GROUP_SIZE, getBlockBoundAddress, MAX_BOUND, Partition } from './partition';
import { computeFullPanel, computeHalfPanel } from './products';
import {
  getAssignedDistances,
  getBestResults,
  getListedRows,
  getPackedNearest,
  getUnprunedRows,
} from './thread-scratch';
import { packGroupNearest } from './two-nearest';

/**
 * Initializes each unpruned row's best result to its assigned center.
 * @param partition IN
 */
export function initializeNearest(partition: Partition, firstRow: i32, length: i32): void {
  const labels = asArrayView<i32>(partition.labels.getAddress(firstRow));
  const slotByCenter = partition.slotByCenter;
  const unpruned = getUnprunedRows();
  const distances = getAssignedDistances();
  const best = getBestResults<u64>();
  const bounds = partition.getLowerBoundAddress(firstRow, 0);
  const groupCount = partition.groupCount;
  let index = 0;
  do {
    const row = i32(unpruned[index]);
    const slot = slotByCenter[labels[row]];
    const otherBound = load<u16>(inline.always(getBlockBoundAddress(bounds, groupCount, row, slot >> 3)));
    best[row] = (u64((u32(distances[index]) << 16) | slot) << 32) | u64(~u32(otherBound) << 16);
  } while (++index < length);
}

/** Fills `getPanelHalfSquares()` and `getPackedNearest()` for the rows in `list`. */
export function computeGroupDistances(
  partition: Partition,
  firstRow: i32,
  group: i32,
  list: ArrayView<u16>,
  length: i32,
): void {
  const panel = getPanelAddress(partition, group);
  if (partition.k - GROUP_SIZE * group > GROUP_SIZE / 2)
    computeFullPanel(partition.points, panel, firstRow, list, length);
  else computeHalfPanel(partition.points, panel, firstRow, list, length);
  packGroupNearest(length, GROUP_SIZE * group, partition.points.errorBound);
}

/**
 * Computes the distances from the rows in `list` to `group`, and updates their lower bounds and best results.
 * @param partition INOUT
 * @param list INOUT u16[length], padded by this call to a multiple of four
 */
export function scanGroup(partition: Partition, firstRow: i32, group: i32, list: ArrayView<u16>, length: i32): void {
  computeGroupDistances(partition, firstRow, group, list, length);
  const bounds = partition.getLowerBoundAddress(firstRow, group);
  const groupCount = partition.groupCount;
  const best = getBestResults<u64>();
  const end = list.getAddress(length);
  let resultAddress = getPackedNearest().getAddress(0);
  let address = list.getAddress(0);
  do {
    const row = i32(load<u16>(address));
    const result = load<u64>(resultAddress);
    store<u16>(inline.always(getBlockBoundAddress(bounds, groupCount, row, 0)), u16(result));
    best[row] = min(best[row], result);
    resultAddress += 8;
    address += 2;
  } while (address < end);
}

/**
 * Sets each unpruned row's lower bound for its nearest group. Lists the rows whose center changed, as indices into
 * `getUnprunedRows()`, and returns their count.
 * @param partition INOUT
 */
export function listReassignedRows(partition: Partition, firstRow: i32, length: i32): i32 {
  const labels = asArrayView<i32>(partition.labels.getAddress(firstRow));
  const centerBySlot = partition.centerBySlot;
  const bounds = partition.getLowerBoundAddress(firstRow, 0);
  const groupCount = partition.groupCount;
  const listAll = i32(partition.isFullScan);
  const unpruned = getUnprunedRows();
  const best = getBestResults<u64>();
  const listed = getListedRows();
  let reassignedCount = 0;
  let index = 0;
  do {
    const row = i32(unpruned[index]);
    const slot = i32(load<u16>(best.getAddress(row), 4));
    store<u16>(
      inline.always(getBlockBoundAddress(bounds, groupCount, row, slot >> 3)),
      ~load<u16>(best.getAddress(row), 2),
    );
    listed[reassignedCount] = u16(index);
    reassignedCount += listAll | i32(centerBySlot[slot] != labels[row]);
  } while (++index < length);
  return reassignedCount;
}

/**
 * Sets the label and upper bound of each unpruned row from its best result.
 * @param partition INOUT
 */
export function applyNearest(partition: Partition, firstRow: i32, length: i32): void {
  const reassignedCount = listReassignedRows(partition, firstRow, length);
  if (reassignedCount == 0) return;
  const points = partition.points;
  const labels = asArrayView<i32>(partition.labels.getAddress(firstRow));
  const upperBounds = asArrayView<u16>(partition.upperBounds.getAddress(firstRow));
  const rowNorms = asArrayView<i32>(points.halfNorms.getAddress(firstRow));
  const centerNorms = partition.halfNorms;
  const centerBySlot = partition.centerBySlot;
  const errorBound = points.errorBound;
  const clipHalfNorm = points.clipHalfNorm;
  const unpruned = getUnprunedRows();
  const best = getBestResults<u64>();
  const listed = getListedRows();
  // The lower bound of the previous center's group must cover that center.
  for (let position = 0; position < reassignedCount && !partition.isFullScan; position++) {
    const row = unpruned[listed[position]];
    const bound = partition.getLowerBoundAddress(firstRow + row, partition.slotByCenter[labels[row]] >> 3);
    partition.reduceLowerBound(bound, getAssignedDistances()[listed[position]] - errorBound);
  }
  let position = 0;
  do {
    const row = i32(unpruned[listed[position]]);
    const center = centerBySlot[load<u16>(best.getAddress(row), 4)];
    const upper = toUpperBound(load<u16>(best.getAddress(row), 6), errorBound);
    labels[row] = center;
    upperBounds[row] = u16(select(MAX_BOUND, upper, max(rowNorms[row], centerNorms[center]) >= clipHalfNorm));
  } while (++position < reassignedCount);
}

/** Labels the unpruned rows and adds to `scannedPairCount[0]`. Lists the near ties, and returns their count. */
export function assignByGroups(
  partition: Partition,
  firstRow: i32,
  rowCount: i32,
  length: i32,
  scannedPairCount: ArrayView<f64>,
): i32 {
  if (partition.isFullScan) memory.fill(getBestResults<u64>().getAddress(0), 0xff, 8 * rowCount);
  else initializeNearest(partition, firstRow, length);
  const vectorCount = listUnprunedVectors(length);
  for (let group = 0; group < partition.groupCount; group++) {
    if (partition.isFullScan || partition.groupCount == 1) {
      scanGroup(partition, firstRow, group, getUnprunedRows(), length);
    } else {
      const listedCount = listGroupCandidates(partition, firstRow, rowCount, vectorCount, group);
      if (listedCount > 0) scanGroup(partition, firstRow, group, getListedRows(), listedCount);
      scannedPairCount[0] += f64(listedCount);
    }
  }
  applyNearest(partition, firstRow, length);
  return listNearTies(partition, firstRow, rowCount, vectorCount);
}
