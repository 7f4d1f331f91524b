// External validation: how well clusters match known classes.
import { sum } from '../../core/arrays.ts';

export interface Agreement {
  /** The name of the label column. */
  readonly label: string;
  readonly classes: readonly string[];
  /** Each class's best F-score over the clusters, weighted by the class's size. */
  readonly fMeasure: number;
  /** 1 for identical partitions, and about 0 for random ones (Hubert and Arabie 1985). */
  readonly adjustedRand: number;
  /** The contingency table, counts[cluster][class]. Rows without a label are excluded. */
  readonly counts: number[][];
}

const countPairs = (counts: readonly number[]): number => sum(counts.map((count) => (count * (count - 1)) / 2));

export function scoreContingencyTable(counts: readonly number[][]): Pick<Agreement, 'fMeasure' | 'adjustedRand'> {
  const clusterSizes = counts.map(sum);
  const classSizes = counts[0].map((_, classIndex) => sum(counts.map((row) => row[classIndex])));
  const total = sum(clusterSizes);
  const computeBestFScore = (size: number, classIndex: number): number =>
    counts.reduce(
      (best, row, cluster) => Math.max(best, (2 * row[classIndex]) / (size + clusterSizes[cluster] || 1)),
      0,
    );
  const [clusterPairCount, classPairCount] = [countPairs(clusterSizes), countPairs(classSizes)];
  const expected = (clusterPairCount * classPairCount) / (countPairs([total]) || 1);
  const denominator = (clusterPairCount + classPairCount) / 2 - expected;
  return {
    fMeasure: sum(classSizes.map((size, classIndex) => size * computeBestFScore(size, classIndex))) / total,
    adjustedRand: denominator === 0 ? 1 : (sum(counts.map(countPairs)) - expected) / denominator,
  };
}
