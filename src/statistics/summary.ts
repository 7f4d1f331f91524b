import { computeMeanAndStd } from './moments.ts';

export type Sample = ArrayLike<number>;

/** Returns an ascending copy, with NaN last. */
export function sortSample(values: Sample): Float64Array {
  return new Float64Array(values).sort();
}

/** The quantile of an ascending sample by linear interpolation, NumPy's default. NaN if `sorted` is empty. */
export function quantile(sorted: Sample, probability: number): number {
  if (sorted.length === 0) return Number.NaN;
  const position = probability * (sorted.length - 1);
  const lower = sorted[Math.floor(position)];
  const upper = sorted[Math.ceil(position)];
  const weight = position - Math.floor(position);
  return lower === upper ? lower : lower * (1 - weight) + upper * weight;
}

export function median(values: Sample): number {
  return quantile(sortSample(values), 0.5);
}

/** Exact for a constant sample, and free of overflow. */
export function mean(values: Sample): number {
  return values.length === 0 ? Number.NaN : computeMeanAndStd(values).mean;
}

/** Whether lower or higher values are better. */
export type Direction = 'lower' | 'higher';

export interface Summary {
  readonly count: number;
  readonly best: number;
  readonly mean: number;
  readonly median: number;
  readonly worst: number;
  /** The sample standard deviation, with denominator n - 1. NaN for fewer than two values. */
  readonly standardDeviation: number;
}

/** The descriptive statistics of `values`. `better` determines which extreme is `best`. */
export function summarize(values: Sample, better: Direction = 'lower'): Summary {
  return summarizeSorted(sortSample(values), better);
}

export function summarizeSorted(sorted: Float64Array, better: Direction): Summary {
  const count = sorted.length;
  const moments = computeMeanAndStd(sorted);
  return {
    count,
    best: quantile(sorted, better === 'lower' ? 0 : 1),
    mean: count === 0 ? Number.NaN : moments.mean,
    median: quantile(sorted, 0.5),
    worst: quantile(sorted, better === 'lower' ? 1 : 0),
    standardDeviation: count < 2 ? Number.NaN : moments.std * Math.sqrt(count / (count - 1)),
  };
}
