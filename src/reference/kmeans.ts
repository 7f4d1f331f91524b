// Scalar reference implementations of k-means and the silhouette.

type Row = readonly number[];

export function computeSquaredDistance(a: Row, b: Row): number {
  let sum = 0;
  for (let column = 0; column < a.length; column++) sum += (a[column] - b[column]) ** 2;
  return sum;
}

/** Each row's nearest center, with ties to the lowest label. */
export function findNearestCenters(rows: readonly Row[], centers: readonly Row[]): number[] {
  return rows.map((row) => {
    let nearest = 0;
    let minDistance = Infinity;
    for (let center = 0; center < centers.length; center++) {
      const distance = computeSquaredDistance(row, centers[center]);
      if (distance < minDistance) [nearest, minDistance] = [center, distance];
    }
    return nearest;
  });
}

export interface ReferenceFit {
  readonly centers: readonly Row[];
  readonly labels: number[];
  readonly cost: number;
  /** An empty cluster retains its center here, whereas `kmeans` relocates it. */
  readonly hadEmptyCluster: boolean;
}

export function runLloyd(
  rows: readonly Row[],
  initialCenters: readonly Row[],
  iterations: number,
  weights?: Row,
): ReferenceFit {
  let centers = initialCenters;
  let labels = findNearestCenters(rows, centers);
  let hadEmptyCluster = new Set(labels).size < initialCenters.length;
  for (let iteration = 0; iteration < iterations; iteration++) {
    const sums = centers.map((center) => center.map(() => 0));
    const clusterWeights = centers.map(() => 0);
    for (const [index, row] of rows.entries()) {
      const weight = weights?.[index] ?? 1;
      clusterWeights[labels[index]] += weight;
      for (let column = 0; column < row.length; column++) sums[labels[index]][column] += weight * row[column];
    }
    centers = centers.map((center, index) =>
      clusterWeights[index] > 0 ? sums[index].map((sum) => sum / clusterWeights[index]) : center,
    );
    labels = findNearestCenters(rows, centers);
    hadEmptyCluster ||= new Set(labels).size < initialCenters.length;
  }
  const cost = rows.reduce(
    (sum, row, index) => sum + (weights?.[index] ?? 1) * computeSquaredDistance(row, centers[labels[index]]),
    0,
  );
  return { centers, labels, cost, hadEmptyCluster };
}

/** Each row's silhouette (Rousseeuw 1987), which is 0 for a row alone in its cluster. */
export function computeSilhouettes(rows: readonly Row[], labels: readonly number[], k: number): number[] {
  return rows.map((row, index) => {
    const sums = new Array<number>(k).fill(0);
    const sizes = new Array<number>(k).fill(0);
    for (const [other, label] of labels.entries()) {
      if (other === index) continue;
      sums[label] += Math.sqrt(computeSquaredDistance(row, rows[other]));
      sizes[label]++;
    }
    const assigned = labels[index];
    if (sizes[assigned] === 0) return 0;
    const meanIntraDistance = sums[assigned] / sizes[assigned];
    const meanNearestDistance = Math.min(
      ...sums.map((sum, label) => (label === assigned || sizes[label] === 0 ? Infinity : sum / sizes[label])),
    );
    return (meanNearestDistance - meanIntraDistance) / Math.max(meanNearestDistance, meanIntraDistance);
  });
}
