// Each part accumulates its label changes in one delta per cluster. The deltas are added to the cluster sums in a fixed
// order, so the result is bit-identical whichever thread ran each part.
import { asArrayView } from './arrays';
import { addScaledDifference, Partition, updateClusterTotals } from './partition';

/** Followed in memory by f64[columnCount], the change in the cluster's sum of (row - origin). */
@unmanaged
class CenterDelta {
  weight: f64;
  size: i32;
  updateCount: i32;

  @inline
  getSumAddress(): usize {
    return changetype<usize>(this) + offsetof<CenterDelta>();
  }

  @inline
  static locate(partition: Partition, part: i32, center: i32): CenterDelta {
    const bytes = offsetof<CenterDelta>() + partition.getCenterOffset(1);
    return changetype<CenterDelta>(partition.centerDeltas + usize(part * partition.k + center) * bytes);
  }
}

/** Adds `row` to the delta of `center` (`sign` 1), or subtracts it (`sign` -1). */
export function addRowToDelta(partition: Partition, part: i32, row: i32, center: i32, sign: i32): void {
  const points = partition.points;
  const weight = points.getWeight(row) * f64(sign);
  if (weight == 0) return;
  const delta = CenterDelta.locate(partition, part, center);
  // Reading a field inside `inline.always` crashes the compiler.
  const origin = points.origin;
  const columnCount = points.columnCount;
  inline.always(addScaledDifference(delta.getSumAddress(), points.getRowAddress(row), origin, weight, columnCount));
  delta.weight += weight;
  delta.size += sign;
  delta.updateCount++;
}

/**
 * Adds the deltas of `part` to the cluster totals, and zeroes them.
 * @param partition INOUT
 */
export function applyCenterDeltas(partition: Partition, part: i32): void {
  const columnCount = partition.points.columnCount;
  for (let center = 0; center < partition.k; center++) {
    const delta = CenterDelta.locate(partition, part, center);
    if (delta.updateCount == 0) continue;
    const sum = asArrayView<f64>(partition.sums + partition.getCenterOffset(center));
    const sumDelta = asArrayView<f64>(delta.getSumAddress());
    let column = 0;
    for (; column + 1 < columnCount; column += 2) {
      v128.store(
        sum.getAddress(column),
        f64x2.add(v128.load(sum.getAddress(column)), v128.load(sumDelta.getAddress(column))),
      );
      v128.store(sumDelta.getAddress(column), f64x2.splat(0));
    }
    if (column < columnCount) {
      sum[column] += sumDelta[column];
      sumDelta[column] = 0;
    }
    updateClusterTotals(partition, center, delta.weight, delta.size);
    v128.store(changetype<usize>(delta), f64x2.splat(0));
  }
}
