import { sum, sumBy } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { computeNormalTail } from './distributions.ts';
import { computeRanks } from './ranks.ts';
import { isTied } from './roundoff.ts';
import { checkSample } from './sample.ts';
import type { Sample } from './summary.ts';
import type { PairTestResult } from './verdict.ts';

// SciPy's thresholds for the exact distribution.
const MAX_EXACT_PAIRS = 50;
const MAX_EXACT_PAIRS_WITH_TIES = 13;

/** P(W ≤ w) over all sign assignments of `ranks`. Ranks are doubled so that midranks are integers. */
function computeExactTail(ranks: readonly number[], w: number): number {
  const counts = new Float64Array(2 * w + 1);
  counts[0] = 1;
  for (const rank of ranks)
    for (let index = 2 * w; index >= 2 * rank; index--) counts[index] += counts[index - 2 * rank];
  return sum(counts) / 2 ** ranks.length;
}

function testSignedRanks(a: Sample, b: Sample, maxExactWithTies: number): PairTestResult {
  const untied = Array.from(a, (_, index) => index).filter((index) => !isTied(a[index], b[index]));
  const differences = untied.map((index) => a[index] - b[index]);
  // 0.3 - 0.2 and 0.2 - 0.1 differ by the roundoff of their operands.
  const magnitudes = untied
    .map((index) => Math.max(Math.abs(a[index]), Math.abs(b[index])))
    .map((magnitude) => (magnitude < Infinity ? magnitude : 0));
  const n = differences.length;
  const { ranks, tieTerm } = computeRanks(differences.map(Math.abs), magnitudes);
  const wPlus = sumBy(ranks, (rank, index) => (differences[index] > 0 ? rank : 0));
  const mu = (n * (n + 1)) / 4;
  const statistic = Math.min(wPlus, 2 * mu - wPlus);
  const isExact = n === 0 || a.length <= (tieTerm > 0 || n < a.length ? maxExactWithTies : MAX_EXACT_PAIRS);
  const sigma = Math.sqrt((n * (n + 1) * (2 * n + 1) - tieTerm / 2) / 24);
  const tail = isExact ? computeExactTail(ranks, statistic) : computeNormalTail((mu - statistic) / sigma);
  return { statistic, p: Math.min(1, 2 * tail), leastP: 2 ** (1 - a.length), sign: Math.sign(wPlus - mu) };
}

/**
 * The two-sided signed-rank test of paired samples, with SciPy's defaults. Zero differences are dropped. Values and
 * differences that differ only by roundoff are tied.
 */
export function wilcoxon(a: Sample, b: Sample): PairTestResult {
  for (const sample of [a, b]) checkSample('wilcoxon', sample);
  if (a.length !== b.length) {
    throw new InputError(
      'malformed-input',
      `wilcoxon requires paired samples of equal length; received ${a.length} and ${b.length}.`,
      { expected: a.length, received: b.length },
    );
  }
  return testSignedRanks(a, b, MAX_EXACT_PAIRS_WITH_TIES);
}

/**
 * The signed-rank test of one A12 for each problem against 0.5. A12 depends only on the order of a problem's runs, so
 * no unit or offset affects it. With one run each, this is the sign test. Ties are common, so p stays exact with ties.
 */
export function testEffectSizes(a12s: readonly number[]): PairTestResult {
  const untied = a12s.filter((a12) => a12 !== 0.5);
  const result = testSignedRanks(
    untied,
    untied.map(() => 0.5),
    MAX_EXACT_PAIRS,
  );
  return { ...result, leastP: 2 ** (1 - a12s.length) };
}
