// Distances from one row to single centers: quantized to tighten a bound, and exact to resolve a near tie.
import { GROUP_SIZE, MAX_BOUND, Partition } from './partition';
import { sumWords } from './points';

/** Halving and lane tags lower a squared quantized distance by up to 16. From this distance, the error is under 0.5. */
const MIN_PRECISE_DISTANCE = 16;
/** With fewer columns, an exact distance costs no more than a quantized one. */
const MIN_COLUMNS_TO_PREFILTER = 12;

/**
 * The dot product as four partial sums. `bytes` is a multiple of 16: the center's zero padding cancels the over-read.
 */
export function computeQuantizedProducts(row: usize, center: usize, bytes: usize): v128 {
  let sums = i32x4.dot_i16x8_s(v128.load(row), v128.load(center));
  let byteOffset: usize = 16;
  for (; byteOffset + 32 <= bytes; byteOffset += 32) {
    const lowProducts = i32x4.dot_i16x8_s(v128.load(row + byteOffset), v128.load(center + byteOffset));
    const highProducts = i32x4.dot_i16x8_s(v128.load(row + byteOffset, 16), v128.load(center + byteOffset, 16));
    sums = i32x4.add(sums, i32x4.add(lowProducts, highProducts));
  }
  if (byteOffset < bytes)
    sums = i32x4.add(sums, i32x4.dot_i16x8_s(v128.load(row + byteOffset), v128.load(center + byteOffset)));
  return sums;
}

/** Converts half squared distances to distances. Adding 2^23 rounds faster than a saturating conversion. */
export function toDistances(halfSquares: v128): v128 {
  const halves = f32x4.convert_i32x4_s(i32x4.max_s(v128.and(halfSquares, i32x4.splat(~7)), i32x4.splat(0)));
  return v128.and(f32x4.add(f32x4.sqrt(f32x4.add(halves, halves)), f32x4.splat(8388608)), i32x4.splat(MAX_BOUND));
}

/** Valid only if neither the row nor the center is clipped. */
export function toUpperBound(quantizedDistance: i32, errorBound: i32): i32 {
  return max(quantizedDistance, MIN_PRECISE_DISTANCE) + errorBound + 1;
}

function computeLowerBound(partition: Partition, row: i32, center: i32): i32 {
  const points = partition.points;
  const products = inline.always(
    computeQuantizedProducts(
      points.getQuantizedRowAddress(row),
      partition.getQuantizedCenterAddress(center),
      partition.getQuantizedCenterBytes(),
    ),
  );
  const halfSquare = i32x4.splat(
    inline.always(sumWords(products)) + points.halfNorms[row] + partition.halfNorms[center],
  );
  return i32x4.extract_lane(inline.always(toDistances(halfSquare)), 0) - points.errorBound;
}

/**
 * Labels `row` by exact distances to the centers that its bounds do not prune. Ties go to the lowest label.
 * @param partition INOUT
 */
export function assignRowExactly(partition: Partition, row: i32): void {
  const shouldPrefilter = partition.points.columnCount >= MIN_COLUMNS_TO_PREFILTER;
  let label = partition.labels[row];
  let minSquared = partition.computeSquaredDistance(row, label);
  let quantizedDistance = partition.toQuantizedDistance(minSquared);
  const initialLabel = label;
  let initialQuantizedDistance = MAX_BOUND;
  for (let group = 0; group < partition.groupCount; group++) {
    const bound = partition.getLowerBoundAddress(row, group);
    if (i32(load<u16>(bound)) > quantizedDistance + 1) continue;
    store<u16>(bound, MAX_BOUND);
    for (let slot = GROUP_SIZE * group, end = min(slot + GROUP_SIZE, partition.k); slot < end; slot++) {
      const center = partition.centerBySlot[slot];
      if (center == initialLabel) continue;
      let lower = shouldPrefilter ? inline.always(computeLowerBound(partition, row, center)) : 0;
      if (lower <= quantizedDistance + 1) {
        const squared = partition.computeSquaredDistance(row, center);
        lower = partition.toQuantizedDistance(squared);
        if (squared < minSquared || (squared == minSquared && center < label)) {
          if (label == initialLabel) initialQuantizedDistance = quantizedDistance;
          else
            partition.reduceLowerBound(
              partition.getLowerBoundAddress(row, partition.slotByCenter[label] >> 3),
              quantizedDistance,
            );
          label = center;
          minSquared = squared;
          quantizedDistance = lower;
          continue;
        }
      }
      partition.reduceLowerBound(bound, lower);
    }
  }
  // Apply the bound for `initialLabel` after the loop, because scanning a group resets its bound.
  partition.reduceLowerBound(
    partition.getLowerBoundAddress(row, partition.slotByCenter[initialLabel] >> 3),
    initialQuantizedDistance,
  );
  partition.labels[row] = label;
  partition.upperBounds[row] = u16(quantizedDistance + 1);
}
