import { sum } from '../core/arrays.ts';
import { computeNormalTail } from './distributions.ts';
import { computeRanks } from './ranks.ts';
import { mergeTies } from './roundoff.ts';
import { checkSample } from './sample.ts';
import { type Sample, sortSample } from './summary.ts';
import type { PairTestResult } from './verdict.ts';

export interface MannWhitneyResult extends PairTestResult {
  /** Vargha and Delaney's A12: P(X > Y) + P(X = Y) / 2, for X from the first sample and Y from the second. */
  readonly a12: number;
  /** `p` without the normal approximation. Absent if both sample sizes exceed 8, or one does and there are ties. */
  readonly exactP?: number;
}

/** SciPy's threshold for the exact distribution. */
const MAX_EXACT_SAMPLE_SIZE = 8;

/** U of the first sample and the tie term, sum(t³ - t), by merging two ascending samples. */
function computeUStatistic(first: Float64Array, second: Float64Array): { u: number; tieTerm: number } {
  let u = 0;
  let tieTerm = 0;
  for (let i = 0, j = 0; i < first.length || j < second.length;) {
    const value = j === second.length || (i < first.length && first[i] < second[j]) ? first[i] : second[j];
    const firstStart = i;
    const secondStart = j;
    while (i < first.length && first[i] === value) i++;
    while (j < second.length && second[j] === value) j++;
    u += ((i - firstStart) * (secondStart + j)) / 2;
    const t = i - firstStart + j - secondStart;
    tieTerm += t * t * t - t;
  }
  return { u, tieTerm };
}

/** The binomial coefficient C(m + n, m). */
function countRankAssignments(m: number, n: number): number {
  let count = 1;
  for (let k = 1; k <= Math.min(m, n) && count < Infinity; k++) count = (count * (Math.max(m, n) + k)) / k;
  return count;
}

/** The smallest exact p for sample sizes `m` and `n`, attained when the samples do not overlap. */
export function computeMinMannWhitneyP(m: number, n: number): number {
  return Math.min(1, 2 / countRankAssignments(m, n));
}

/** 2 P(U ≤ u) without ties, from the generating function of U: the product over k ≤ m of (1 - q^(n+k)) / (1 - q^k). */
function computeExactP(u: number, m: number, n: number): number {
  const counts = new Float64Array(u + 1);
  counts[0] = 1;
  for (let k = 1; k <= m; k++) {
    for (let index = u; index >= n + k; index--) counts[index] -= counts[index - n - k];
    for (let index = k; index <= u; index++) counts[index] += counts[index - k];
  }
  return Math.min(1, (2 * sum(counts)) / countRankAssignments(m, n));
}

/** Counts the subsets of the observed ranks by size and sum. Ranks are doubled so that midranks are integers. */
function computeExactPWithTies(first: Float64Array, second: Float64Array, u: number): number {
  const m = first.length;
  const stride = 2 * m * (m + second.length) + 1;
  const counts = new Float64Array((m + 1) * stride);
  counts[0] = 1;
  for (const [rankIndex, rank] of computeRanks([...first, ...second]).ranks.entries()) {
    const step = stride + 2 * rank;
    for (let index = Math.min(m + 1, rankIndex + 2) * stride - 1; index >= step; index--)
      counts[index] += counts[index - step];
  }
  const observedIndex = m * stride + 2 * u + m * (m + 1);
  const tails = [counts.subarray(m * stride, observedIndex + 1), counts.subarray(observedIndex)];
  const minTailCount = Math.min(...tails.map(sum));
  return Math.min(1, (2 * minTailCount) / countRankAssignments(m, second.length));
}

function computePValues(
  first: Float64Array,
  second: Float64Array,
  u: number,
  tieTerm: number,
): [p: number, exactP?: number] {
  const [m, n] = [first.length, second.length];
  if (tieTerm === 0 && Math.min(m, n) <= MAX_EXACT_SAMPLE_SIZE) {
    const p = computeExactP(Math.min(u, m * n - u), Math.min(m, n), Math.max(m, n));
    return [p, p];
  }
  const absoluteDeviation = Math.abs(u - (m * n) / 2);
  const variance = ((m * n) / 12) * (m + n + 1 - tieTerm / ((m + n) * (m + n - 1)));
  const p =
    absoluteDeviation === 0 ? 1 : Math.min(1, 2 * computeNormalTail((absoluteDeviation - 0.5) / Math.sqrt(variance)));
  return Math.max(m, n) <= MAX_EXACT_SAMPLE_SIZE ? [p, computeExactPWithTies(first, second, u)] : [p];
}

/** `mannWhitney` for ascending samples without NaN, after `mergeTies`. */
export function computeMannWhitneySorted(first: Float64Array, second: Float64Array): MannWhitneyResult {
  const { u, tieTerm } = computeUStatistic(first, second);
  const [p, exactP] = computePValues(first, second, u, tieTerm);
  const a12 = u / (first.length * second.length);
  const leastP = computeMinMannWhitneyP(first.length, second.length);
  return { statistic: u, p, exactP, leastP, a12, sign: Math.sign(a12 - 0.5) };
}

/**
 * The two-sided Mann-Whitney U test. `p` follows SciPy's defaults: exact if a sample has at most 8 values and there
 * are no ties, else normal with corrections for ties and continuity. Values that differ only by roundoff are tied.
 */
export function mannWhitney(a: Sample, b: Sample): MannWhitneyResult {
  for (const sample of [a, b]) checkSample('mannWhitney', sample);
  const [first, second] = mergeTies([a, b]).map(sortSample);
  return computeMannWhitneySorted(first, second);
}
