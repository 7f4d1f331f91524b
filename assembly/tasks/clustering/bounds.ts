// Lists the rows of a block that the bounds fail to prune. Listed indices are relative to `firstRow`. The lists are
// built without branches, which would be mispredicted.
import { ArrayView, appendLanes, asArrayView } from './arrays';
import { computeQuantizedProducts, toDistances, toUpperBound } from './nearest';
import { Partition } from './partition';
import {
  getAssignedDistances,
  getBestResults,
  getListedRows,
  getMinLowerBounds,
  getUnprunedRows,
  getUnprunedVectors,
} from './thread-scratch';
import { concatHigh, concatLow, interleaveHigh, interleaveLow } from './two-nearest';

/** Returns `length` without the trailing entries that are at or above `rowCount`. */
export function trimList(list: ArrayView<u16>, length: i32, rowCount: i32): i32 {
  while (length > 0 && i32(list[length - 1]) >= rowCount) length--;
  return length;
}

/**
 * Widens the bounds by `centerShift`, lists the rows whose bounds overlap as unpruned, and returns their count.
 * @param partition INOUT
 */
export function updateBounds(partition: Partition, firstRow: i32, rowCount: i32): i32 {
  const upperBounds = asArrayView<u16>(partition.upperBounds.getAddress(firstRow));
  const labels = asArrayView<i32>(partition.labels.getAddress(firstRow));
  const centerShift = partition.centerShift;
  const groupShift = partition.groupShift.getAddress(0);
  const groupBytes = usize(partition.groupCount) << 4;
  const unpruned = getUnprunedRows();
  const minLowers = getMinLowerBounds();
  let bounds = partition.getLowerBoundAddress(firstRow, 0);
  let length = 0;
  let row = 0;
  do {
    const labelAddress = labels.getAddress(row);
    let shifts = v128.load32_zero(centerShift.getAddress(load<i32>(labelAddress)));
    shifts = v128.load16_lane(centerShift.getAddress(load<i32>(labelAddress, 4)), shifts, 1);
    shifts = v128.load16_lane(centerShift.getAddress(load<i32>(labelAddress, 8)), shifts, 2);
    shifts = v128.load16_lane(centerShift.getAddress(load<i32>(labelAddress, 12)), shifts, 3);
    shifts = v128.load16_lane(centerShift.getAddress(load<i32>(labelAddress, 16)), shifts, 4);
    shifts = v128.load16_lane(centerShift.getAddress(load<i32>(labelAddress, 20)), shifts, 5);
    shifts = v128.load16_lane(centerShift.getAddress(load<i32>(labelAddress, 24)), shifts, 6);
    shifts = v128.load16_lane(centerShift.getAddress(load<i32>(labelAddress, 28)), shifts, 7);
    const upper = i16x8.add_sat_u(v128.load(upperBounds.getAddress(row)), shifts);
    v128.store(upperBounds.getAddress(row), upper);
    let minLower = i16x8.splat(-1);
    let byteOffset: usize = 0;
    do {
      const lower = i16x8.sub_sat_u(v128.load(bounds + byteOffset), v128.load(groupShift + byteOffset));
      v128.store(bounds + byteOffset, lower);
      minLower = i16x8.min_u(minLower, lower);
      byteOffset += 16;
    } while (byteOffset < groupBytes);
    v128.store(minLowers.getAddress(row), minLower);
    length = inline.always(appendLanes(unpruned, length, i16x8.le_u(minLower, upper), i16x8.splat(i16(row))));
    bounds += groupBytes;
    row += 8;
  } while (row < rowCount);
  return trimList(unpruned, length, rowCount);
}

/** The sum of the lanes of each of four vectors. */
function sumLanesOfFour(vectors: usize): v128 {
  const a = v128.load(vectors);
  const b = v128.load(vectors, 16);
  const c = v128.load(vectors, 32);
  const d = v128.load(vectors, 48);
  const ab = i32x4.add(interleaveLow(a, b), interleaveHigh(a, b));
  const cd = i32x4.add(interleaveLow(c, d), interleaveHigh(c, d));
  return i32x4.add(concatLow(ab, cd), concatHigh(ab, cd));
}

/**
 * Fills `getAssignedDistances()`, and returns whether any of those rows or their centers may be clipped.
 * @param partition IN
 */
export function computeAssignedDistances(partition: Partition, firstRow: i32, length: i32): bool {
  const points = partition.points;
  const labels = asArrayView<i32>(partition.labels.getAddress(firstRow));
  const rowNorms = asArrayView<i32>(points.halfNorms.getAddress(firstRow));
  const centerNorms = partition.halfNorms;
  const rows = points.getQuantizedRowAddress(firstRow);
  const rowBytes = usize(points.pairCount) << 2;
  const centers = partition.quantized;
  const centerBytes = partition.getQuantizedCenterBytes();
  const unpruned = getUnprunedRows();
  const sums = getBestResults<v128>();
  let maxHalfNorm = i32x4.splat(0);
  let index = 0;
  do {
    const row = i32(unpruned[index]);
    const label = labels[row];
    const rowNorm = v128.load32_zero(rowNorms.getAddress(row));
    const centerNorm = v128.load32_zero(centerNorms.getAddress(label));
    const center = centers + usize(label) * centerBytes;
    const products = inline.always(computeQuantizedProducts(rows + usize(row) * rowBytes, center, centerBytes));
    sums[index] = i32x4.add(products, i32x4.add(rowNorm, centerNorm));
    maxHalfNorm = i32x4.max_s(maxHalfNorm, i32x4.max_s(rowNorm, centerNorm));
  } while (++index < length);
  const distances = getAssignedDistances();
  for (index = 0; index < length; index += 4) {
    v128.store(
      distances.getAddress(index),
      inline.always(toDistances(inline.always(sumLanesOfFour(sums.getAddress(index))))),
    );
  }
  return i32x4.extract_lane(maxHalfNorm, 0) >= points.clipHalfNorm;
}

/**
 * Recomputes the upper bounds of the unpruned rows, retains those that still overlap, and returns their count.
 * @param partition INOUT
 */
export function tightenUpperBounds(partition: Partition, firstRow: i32, length: i32): i32 {
  if (length == 0) return 0;
  const hasClipped = computeAssignedDistances(partition, firstRow, length);
  const unpruned = getUnprunedRows();
  const distances = getAssignedDistances();
  const minLowers = getMinLowerBounds();
  const upperBounds = asArrayView<u16>(partition.upperBounds.getAddress(firstRow));
  const errorBound = partition.points.errorBound;
  let retainedCount = 0;
  let index = 0;
  do {
    const row = i32(unpruned[index]);
    const distance = distances[index];
    let upper = i32(upperBounds[row]);
    if (!hasClipped || !partition.isClipped(firstRow + row)) upper = min(upper, toUpperBound(distance, errorBound));
    upperBounds[row] = u16(upper);
    unpruned[retainedCount] = u16(row);
    distances[retainedCount] = distance;
    retainedCount += i32(i32(minLowers[row]) <= upper);
  } while (++index < length);
  return retainedCount;
}

/** Fills `getUnprunedVectors()` from `length` unpruned rows, and returns the vector count. */
export function listUnprunedVectors(length: i32): i32 {
  const unpruned = getUnprunedRows();
  const starts = getUnprunedVectors();
  let vectorCount = 0;
  let previousStart = -1;
  let index = 0;
  do {
    const vectorStart = i32(unpruned[index]) & ~7;
    starts[vectorCount] = u16(vectorStart);
    vectorCount += i32(vectorStart != previousStart);
    previousStart = vectorStart;
  } while (++index < length);
  return vectorCount;
}

/**
 * Lists the rows whose nearest center may be in `group`, and returns their count.
 * @param partition IN
 */
export function listGroupCandidates(
  partition: Partition,
  firstRow: i32,
  rowCount: i32,
  vectorCount: i32,
  group: i32,
): i32 {
  const bounds = partition.getLowerBoundAddress(firstRow, group);
  const upperBounds = asArrayView<u16>(partition.upperBounds.getAddress(firstRow));
  const rowBytes = usize(partition.groupCount) << 1;
  const listed = getListedRows();
  let length = 0;
  const end = getUnprunedVectors().getAddress(vectorCount);
  let address = getUnprunedVectors().getAddress(0);
  do {
    const row = i32(load<u16>(address));
    const overlaps = i16x8.le_u(v128.load(bounds + usize(row) * rowBytes), v128.load(upperBounds.getAddress(row)));
    length = inline.always(appendLanes(listed, length, overlaps, v128.load16_splat(address)));
    address += 2;
  } while (address < end);
  return trimList(listed, length, rowCount);
}

/**
 * Lists the rows whose nearest center may differ from their label, and returns their count.
 * @param partition IN
 */
export function listNearTies(partition: Partition, firstRow: i32, rowCount: i32, vectorCount: i32): i32 {
  const groupBytes = usize(partition.groupCount) << 4;
  const listed = getListedRows();
  let length = 0;
  const bounds = partition.getLowerBoundAddress(firstRow, 0);
  const upperBounds = asArrayView<u16>(partition.upperBounds.getAddress(firstRow));
  const starts = getUnprunedVectors();
  let index = 0;
  do {
    const row = i32(starts[index]);
    const lowerBounds = bounds + usize(row >> 3) * groupBytes;
    let minLower = v128.load(lowerBounds);
    for (let byteOffset: usize = 16; byteOffset < groupBytes; byteOffset += 16)
      minLower = i16x8.min_u(minLower, v128.load(lowerBounds + byteOffset));
    const overlaps = i16x8.le_u(minLower, v128.load(upperBounds.getAddress(row)));
    length = inline.always(appendLanes(listed, length, overlaps, i16x8.splat(i16(row))));
  } while (++index < vectorCount);
  return trimList(listed, length, rowCount);
}
