// Ward's method on clusters: repeatedly merges the pair that increases the sum of squares least.
import { ArrayView, asArrayView } from './arrays';
import { moveToMean, Partition } from './partition';

function computeMergeCost(partition: Partition, a: i32, b: i32): f64 {
  const weightA = partition.weightInClusters[a];
  const weightB = partition.weightInClusters[b];
  return (
    (partition.points.computeSquaredDistance(partition.getCenterAddress(a), partition.getCenterAddress(b)) *
      weightA *
      weightB) /
    (weightA + weightB)
  );
}

function findPartner(
  partition: Partition,
  center: i32,
  clusterCount: i32,
  costs: ArrayView<f64>,
  partners: ArrayView<i32>,
): void {
  let minCost = Infinity;
  for (let other = 0; other < clusterCount; other++) {
    const cost = inline.always(computeMergeCost(partition, center, other));
    if (cost >= minCost || other == center) continue;
    minCost = cost;
    partners[center] = other;
  }
  costs[center] = minCost;
}

/**
 * The minimum increase in the sum of squares from merging `center` with another cluster.
 * @param partition IN
 */
export function computeMinMergeCost(partition: Partition, center: i32): f64 {
  let minCost = Infinity;
  for (let other = 0; other < partition.k; other++) {
    const cost = computeMergeCost(partition, center, other);
    if (cost < minCost && other != center) minCost = cost;
  }
  return minCost;
}

function moveCluster(partition: Partition, target: i32, source: i32): void {
  memory.copy(partition.getCenterAddress(target), partition.getCenterAddress(source), partition.getCenterOffset(1));
  partition.weightInClusters[target] = partition.weightInClusters[source];
}

function mergePair(partition: Partition, survivor: i32, other: i32): void {
  const survivorValues = asArrayView<f64>(partition.getCenterAddress(survivor));
  const absorbed = asArrayView<f64>(partition.getCenterAddress(other));
  partition.weightInClusters[survivor] += partition.weightInClusters[other];
  const fraction = partition.weightInClusters[other] / partition.weightInClusters[survivor];
  for (let column = 0; column < partition.points.columnCount; column++)
    survivorValues[column] += fraction * (absorbed[column] - survivorValues[column]);
}

/**
 * Merges until `k` clusters remain, as the first `k` centers. Invalidates the assignment.
 * @param partition INOUT
 * @param costs SCRATCH f64[partition.k]
 * @param partners SCRATCH i32[partition.k]
 */
export function mergeClusters(partition: Partition, k: i32, costs: ArrayView<f64>, partners: ArrayView<i32>): void {
  let clusterCount = partition.k;
  for (let center = clusterCount - 1; center >= 0; center--) {
    moveToMean(partition, center);
    if (partition.weightInClusters[center] > 0) continue;
    if (clusterCount > k) moveCluster(partition, center, --clusterCount);
  }
  // A merge never lowers the cost to a third cluster, so a stale cost is a lower bound. It is recomputed when it is the
  // minimum.
  for (let center = 0; center < clusterCount; center++) {
    costs[center] = 0;
    partners[center] = -1;
  }
  while (clusterCount > k) {
    let minCostCenter = 0;
    for (let center = 1; center < clusterCount; center++)
      if (costs[center] < costs[minCostCenter]) minCostCenter = center;
    const nearestPartner = partners[minCostCenter];
    if (nearestPartner < 0) {
      findPartner(partition, minCostCenter, clusterCount, costs, partners);
      continue;
    }
    const survivor = min(minCostCenter, nearestPartner);
    const removed = max(minCostCenter, nearestPartner);
    mergePair(partition, survivor, removed);
    moveCluster(partition, removed, --clusterCount);
    costs[removed] = costs[clusterCount];
    partners[removed] = partners[clusterCount];
    for (let center = 0; center < clusterCount; center++) {
      const partner = partners[center];
      if (partner == survivor || partner == removed) partners[center] = -1;
      else if (partner == clusterCount) partners[center] = removed;
    }
    partners[survivor] = -1;
  }
}
