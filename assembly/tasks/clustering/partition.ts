// Centers, labels, and the triangle-inequality bounds that let an assignment skip most distances. `upperBounds`,
// `lowerBounds`, `centerShift` and `weightInClusters` are named as in scikit-learn's Elkan kernel.
import { add, mul, splat, sub } from '../../wasm/vector/f64x2';
import { ArrayView, asArrayView } from './arrays';
import { Points } from './points';

/** The centers of a group share one lower bound, as in Yinyang k-means (Ding et al. 2015). */
export const GROUP_SIZE: i32 = 8;
/** As an upper bound, it means "unknown". */
export const MAX_BOUND: i32 = 0xffff;

/** Bounds and shifts are in quantized units. Arrays are INOUT unless marked. */
@unmanaged
export class Partition {
  /** IN, except for its subtotals and error bound. */
  points: Points;
  k: i32;
  groupCount: i32;
  /** f64[k][columnCount]. The caller may change them between assignments. */
  centers: usize;
  /** f64[k][columnCount]: the centers at the last assignment, which the bounds refer to. */
  previousCenters: usize;
  /** f64[k][columnCount]: the weighted sum of (row - origin) in each cluster. */
  sums: usize;
  /** f64[k] */
  weightInClusters: ArrayView<f64>;
  /** i32[k]: the count of rows with a nonzero weight. */
  sizes: ArrayView<i32>;
  /** i32[k]. A slot is GROUP_SIZE * group + lane. */
  slotByCenter: ArrayView<i32>;
  /** i32[k] */
  centerBySlot: ArrayView<i32>;
  /** i16[k][getQuantizedCenterBytes() / 2]: the negated quantized centers, zero-padded. */
  quantized: usize;
  /** i32[k]: half the squared norm of each quantized center. */
  halfNorms: ArrayView<i32>;
  /** i32[groupCount][pairCount + 1][8]: `halfNorms` and `quantized` by group (products.ts). */
  panels: usize;
  /** i32[k]: the distance that each center has moved since the last assignment. */
  centerShift: ArrayView<i32>;
  /** u16[groupCount][8]: the maximum `centerShift` of each group, in all eight lanes. */
  groupShift: ArrayView<v128>;
  /** f64[k]: an exponentially weighted sum of `centerShift`. */
  smoothedShift: ArrayView<f64>;
  /** SCRATCH i32[k] */
  scratchOrder: ArrayView<i32>;
  /** i32[rowCount], read eight at a time. */
  labels: ArrayView<i32>;
  /** u16[rowCount], padded to a multiple of eight: upper bounds on the distance to the assigned center. */
  upperBounds: ArrayView<u16>;
  /** u16[ceil(rowCount / 8)][groupCount][8]: lower bounds on the distance to the group's other centers. */
  lowerBounds: usize;
  /** CenterDelta[partCount][k], zero between assignments (center-deltas.ts). */
  centerDeltas: usize;
  /** Whether this assignment scans every row against every group. */
  isFullScan: bool = false;
  isAssigned: bool = false;
  /** Whether `Tree.labels` is up to date. */
  hasTreeLabels: bool = false;
  /** The row-group pairs that the bounds did not prune in the last assignment. */
  scannedPairCount: f64 = 0;

  @inline
  getCenterOffset(center: i32): usize {
    return (usize(center) * usize(this.points.columnCount)) << 3;
  }

  @inline
  getCenterAddress(center: i32): usize {
    return this.centers + this.getCenterOffset(center);
  }

  @inline
  getQuantizedCenterBytes(): usize {
    return usize((this.points.pairCount + 3) >> 2) << 4;
  }

  @inline
  getQuantizedCenterAddress(center: i32): usize {
    return this.quantized + usize(center) * this.getQuantizedCenterBytes();
  }

  @inline
  isClipped(row: i32): bool {
    return max(this.points.halfNorms[row], this.halfNorms[this.labels[row]]) >= this.points.clipHalfNorm;
  }

  @inline
  getLowerBoundAddress(row: i32, group: i32): usize {
    return this.lowerBounds + ((usize(row >> 3) * usize(this.groupCount) + usize(group)) << 4) + (usize(row & 7) << 1);
  }

  @inline
  reduceLowerBound(lower: usize, value: i32): void {
    store<u16>(lower, min(i32(load<u16>(lower)), max(value, 0)));
  }

  @inline
  computeSquaredDistance(row: i32, center: i32): f64 {
    return this.points.computeSquaredDistance(this.points.getRowAddress(row), this.getCenterAddress(center));
  }

  /** The distance rounded down, so a lower bound. Adding 1 gives an upper bound. */
  @inline
  toQuantizedDistance(squared: f64): i32 {
    return i32(min(sqrt(squared) * this.points.scale, f64(MAX_BOUND - 1)));
  }
}

/**
 * `getLowerBoundAddress` for loops that hoist the fields. `bounds` is the address for the block's first row and group.
 */
export function getBlockBoundAddress(bounds: usize, groupCount: i32, row: i32, group: i32): usize {
  return bounds + (usize((row & ~7) * groupCount + (row & 7) + (group << 3)) << 1);
}

/** sum += factor (point - origin). */
export function addScaledDifference(sum: usize, point: usize, origin: usize, factor: f64, columnCount: i32): void {
  const factors = splat(factor);
  const pairedBytes = usize(columnCount >> 1) << 4;
  for (let byteOffset: usize = 0; byteOffset < pairedBytes; byteOffset += 16) {
    const term = mul(sub(v128.load(point + byteOffset), v128.load(origin + byteOffset)), factors);
    v128.store(sum + byteOffset, add(v128.load(sum + byteOffset), term));
  }
  if (columnCount & 1) {
    store<f64>(
      sum + pairedBytes,
      load<f64>(sum + pairedBytes) + (load<f64>(point + pairedBytes) - load<f64>(origin + pairedBytes)) * factor,
    );
  }
}

/** Adds to a cluster's weight and size. Call it after updating its sum. */
export function updateClusterTotals(partition: Partition, center: i32, weight: f64, size: i32): void {
  partition.weightInClusters[center] += weight;
  partition.sizes[center] += size;
  if (partition.sizes[center] > 0) return;
  // Clear the rounding residue of an empty cluster.
  memory.fill(partition.sums + partition.getCenterOffset(center), 0, partition.getCenterOffset(1));
  partition.weightInClusters[center] = 0;
}

/** Adds `row`, whose coordinates are at `values`, to a cluster's totals (`sign` 1), or subtracts it (`sign` -1). */
export function accumulateRow(partition: Partition, row: i32, values: usize, center: i32, sign: i32): void {
  const points = partition.points;
  const weight = points.getWeight(row) * f64(sign);
  if (weight == 0) return;
  const sum = partition.sums + partition.getCenterOffset(center);
  // Reading a field inside `inline.always` crashes the compiler.
  const origin = points.origin;
  const columnCount = points.columnCount;
  inline.always(addScaledDifference(sum, values, origin, weight, columnCount));
  inline.always(updateClusterTotals(partition, center, weight, sign));
}

/** Moves `row` to cluster `target` between assignments, and resets the bounds that this invalidates. */
export function transferRow(partition: Partition, row: i32, target: i32): void {
  const source = partition.labels[row];
  accumulateRow(partition, row, partition.points.getRowAddress(row), source, -1);
  accumulateRow(partition, row, partition.points.getRowAddress(row), target, 1);
  partition.labels[row] = target;
  partition.hasTreeLabels = false;
  partition.upperBounds[row] = u16(MAX_BOUND);
  store<u16>(partition.getLowerBoundAddress(row, partition.slotByCenter[source] / GROUP_SIZE), 0);
}

/** Sets a center to its cluster's mean. Returns the decrease in the sum of squares. */
export function moveToMean(partition: Partition, center: i32): f64 {
  const weight = partition.weightInClusters[center];
  if (!(weight > 0)) return 0;
  const values = asArrayView<f64>(partition.getCenterAddress(center));
  const sum = asArrayView<f64>(partition.sums + partition.getCenterOffset(center));
  const origin = asArrayView<f64>(partition.points.origin);
  let squared: f64 = 0;
  for (let column = 0, columnCount = partition.points.columnCount; column < columnCount; column++) {
    const mean = origin[column] + sum[column] / weight;
    squared += (mean - values[column]) * (mean - values[column]);
    values[column] = mean;
  }
  return weight * squared;
}
