// Assignment for up to three columns, by the filtering algorithm of Kanungo et al. (2002). Each k-d tree node prunes
// the centers that are nearest to no point of its bounding box, so only rows near a cluster boundary need distances,
// which are exact.
import { add, mul, splat, square, sub, sumLanes } from '../../wasm/vector/f64x2';
import { ArrayView, asArrayView } from './arrays';
import { accumulateRow, Partition } from './partition';
import { Node, Tree } from './tree';

/** A center is pruned only if its excess distance exceeds the rounding error. */
const RELATIVE_MARGIN: f64 = 1e-12;
const MIN_MARGIN: f64 = 1e-300;
const CANDIDATE_BYTES: usize = 32;
const NEW_LABELS = memory.data(16, 16);
const ROW_BUFFER = memory.data(32, 16);

/** Candidates are contiguous, in ascending order of `label`. */
@unmanaged
class Candidate {
  xy: v128;
  z: f64;
  label: i32;

  @inline
  computeSquaredDistanceTo(xy: v128, z: f64): f64 {
    return sumLanes(square(sub(this.xy, xy))) + (this.z - z) * (this.z - z);
  }
}

function asCandidate(pointer: usize): Candidate {
  return changetype<Candidate>(pointer);
}

/**
 * Copies the candidates that may be nearest to a row of `node`, and returns the end address of the copies.
 * @param node IN
 * @param start IN Candidate[], up to `end`
 * @param end OUT Candidate[]
 */
export function filterCandidates(node: Node, start: usize, end: usize): usize {
  const lowXY = node.lowXY;
  const highXY = node.highXY;
  const middleXY = mul(add(lowXY, highXY), splat(0.5));
  const middleZ = 0.5 * (node.lowZ + node.highZ);
  let nearest = start;
  // Compared as integers, which need no branch.
  let minDistance = i64.MAX_VALUE;
  for (let address = start; address < end; address += CANDIDATE_BYTES) {
    const distance = reinterpret<i64>(asCandidate(address).computeSquaredDistanceTo(middleXY, middleZ));
    nearest = select(address, nearest, distance < minDistance);
    minDistance = min(minDistance, distance);
  }
  const lows = v128.load64_zero(changetype<usize>(node), offsetof<Node>('lowZ'));
  const highs = v128.load64_zero(changetype<usize>(node), offsetof<Node>('highZ'));
  const toLowXY = square(sub(v128.load(nearest), lowXY));
  const toHighXY = square(sub(v128.load(nearest), highXY));
  const toLowZ = square(sub(v128.load64_zero(nearest, 16), lows));
  const toHighZ = square(sub(v128.load64_zero(nearest, 16), highs));
  const margin = MIN_MARGIN + RELATIVE_MARGIN * sumLanes(add(add(toLowXY, toHighXY), add(toLowZ, toHighZ)));
  let retainedEnd = end;
  for (let address = start; address < end; address += CANDIDATE_BYTES) {
    // The minimum over the box corners of this candidate's squared distance minus that of `nearest`.
    const xy = v128.load(address);
    const z = v128.load64_zero(address, 16);
    const excessXY = f64x2.pmin(sub(square(sub(xy, lowXY)), toLowXY), sub(square(sub(xy, highXY)), toHighXY));
    const excessZ = f64x2.pmin(sub(square(sub(z, lows)), toLowZ), sub(square(sub(z, highs)), toHighZ));
    v128.store(retainedEnd, xy);
    v128.store(retainedEnd, v128.load(address, 16), 16);
    retainedEnd += CANDIDATE_BYTES * usize(sumLanes(add(excessXY, excessZ)) <= margin);
  }
  return retainedEnd;
}

/**
 * Sets the label of sorted row `firstIndex + lane` to `NEW_LABELS[lane]`, for each set bit of `lanes`.
 * @param partition INOUT
 * @param tree INOUT
 */
export function relabelRows(partition: Partition, tree: Tree, firstIndex: i32, lanes: i32): void {
  for (; lanes != 0; lanes &= lanes - 1) {
    const index = firstIndex + ctz(lanes);
    const row = tree.order[index];
    const label = asArrayView<i32>(NEW_LABELS)[ctz(lanes)];
    const previousLabel = tree.labels[index];
    // The tree's copy of the row is in the cache, and the row itself is not.
    v128.store(ROW_BUFFER, f64x2(tree.xs[index], tree.ys[index]));
    if (partition.points.columnCount > 2) store<f64>(ROW_BUFFER, tree.zs[index], 16);
    if (partition.isAssigned) inline.always(accumulateRow(partition, row, ROW_BUFFER, previousLabel, -1));
    inline.always(accumulateRow(partition, row, ROW_BUFFER, label, 1));
    tree.labels[index] = label;
    partition.labels[row] = label;
  }
}

function computeSquaredDifferences(values: ArrayView<f64>, index: i32, coordinate: usize): v128 {
  return square(sub(v128.load(values.getAddress(index)), v128.load64_splat(coordinate)));
}

/**
 * Labels the rows of a leaf, four at a time. Returns the number of changed labels.
 * @param partition INOUT
 * @param tree INOUT
 * @param node IN
 * @param start IN Candidate[], up to `end`
 */
export function assignLeaf(partition: Partition, tree: Tree, node: Node, start: usize, end: usize): i32 {
  const hasZ = partition.points.columnCount > 2;
  const xs = tree.xs;
  const ys = tree.ys;
  const zs = tree.zs;
  let movedCount = 0;
  for (let index = node.start, last = node.end; index < last; index += 4) {
    let minLow = splat(Infinity);
    let minHigh = minLow;
    let nearestLabels = i32x4.splat(0);
    let address = start;
    do {
      let low = computeSquaredDifferences(xs, index, address);
      let high = computeSquaredDifferences(xs, index + 2, address);
      if (hasZ) {
        low = add(low, computeSquaredDifferences(zs, index, address + 16));
        high = add(high, computeSquaredDifferences(zs, index + 2, address + 16));
      }
      low = add(low, computeSquaredDifferences(ys, index, address + 8));
      high = add(high, computeSquaredDifferences(ys, index + 2, address + 8));
      const isNearer = i16x8.narrow_i32x4_s(f64x2.lt(low, minLow), f64x2.lt(high, minHigh));
      // Labels ascend, so the last candidate that was nearer has the maximum label.
      nearestLabels = i32x4.max_s(
        nearestLabels,
        v128.and(isNearer, v128.load32_splat(address, offsetof<Candidate>('label'))),
      );
      minLow = f64x2.pmin(minLow, low);
      minHigh = f64x2.pmin(minHigh, high);
      address += CANDIDATE_BYTES;
    } while (address < end);
    const changes = i32x4.bitmask(i32x4.ne(nearestLabels, v128.load(tree.labels.getAddress(index))));
    if (changes == 0) continue;
    const lanes = changes & ((1 << min(4, last - index)) - 1);
    v128.store(NEW_LABELS, nearestLabels);
    relabelRows(partition, tree, index, lanes);
    movedCount += popcnt(lanes);
  }
  return movedCount;
}

function assignNode(partition: Partition, tree: Tree, node: Node, start: usize, end: usize): i32 {
  const retainedEnd = filterCandidates(node, start, end);
  const commonLabel = retainedEnd - end == CANDIDATE_BYTES ? asCandidate(end).label : -1;
  if (commonLabel >= 0 && commonLabel == node.commonLabel && partition.hasTreeLabels) return 0;
  node.commonLabel = commonLabel;
  if (!node.right) return assignLeaf(partition, tree, node, end, retainedEnd);
  const movedCount = assignNode(partition, tree, node.getLeftChild(), end, retainedEnd);
  return movedCount + assignNode(partition, tree, changetype<Node>(node.right), end, retainedEnd);
}

/**
 * Assigns all rows, and returns the number of changed labels.
 * @param partition INOUT
 * @param tree INOUT
 * @param stack SCRATCH Candidate[tree depth + 2][k]
 */
export function assignByTree(partition: Partition, tree: Tree, stack: usize): i32 {
  const points = partition.points;
  if (!partition.isAssigned) {
    memory.fill(tree.labels.getAddress(0), 0xff, usize(points.rowCount) << 2);
  } else if (!partition.hasTreeLabels) {
    for (let index = 0; index < points.rowCount; index++) tree.labels[index] = partition.labels[tree.order[index]];
  }
  let end = stack;
  for (let center = 0; center < partition.k; center++, end += CANDIDATE_BYTES) {
    memory.fill(end, 0, CANDIDATE_BYTES);
    memory.copy(end, partition.getCenterAddress(center), partition.getCenterOffset(1));
    asCandidate(end).label = center;
  }
  const movedCount = assignNode(partition, tree, tree.root, stack, end);
  partition.isAssigned = true;
  partition.hasTreeLabels = true;
  return movedCount;
}
