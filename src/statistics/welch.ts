import { InputError } from '../core/errors.ts';
import { computeStudentTail } from './distributions.ts';
import { isTied } from './roundoff.ts';
import { checkSample } from './sample.ts';
import { type Sample, type Summary, summarize } from './summary.ts';
import type { PairTestResult } from './verdict.ts';

export interface WelchResult extends PairTestResult {
  readonly degreesOfFreedom: number;
}

/** `welch` for samples that are already summarised. */
export function computeWelchFromSummaries(a: Summary, b: Summary): WelchResult {
  if (!Number.isFinite(a.mean - b.mean))
    throw new InputError('malformed-input', 'welch requires finite values. For infinite values, use mannWhitney.');
  // A mean near 0 carries the roundoff of the values that cancelled in it.
  const magnitude = Math.max(...[a.best, a.worst, b.best, b.worst].map(Math.abs));
  const difference = isTied(a.mean, b.mean, magnitude) ? 0 : a.mean - b.mean;
  const sign = Math.sign(difference);
  if (a.count < 2 || b.count < 2) return { statistic: 0, degreesOfFreedom: 0, p: 1, leastP: 1, sign };
  const standardErrorA = a.standardDeviation / Math.sqrt(a.count);
  const standardError = Math.hypot(standardErrorA, b.standardDeviation / Math.sqrt(b.count));
  // The Welch-Satterthwaite equation, in fractions of the total variance to avoid underflow.
  const varianceFractionA = standardError === 0 ? 0.5 : (standardErrorA / standardError) ** 2;
  const degreesOfFreedom = 1 / (varianceFractionA ** 2 / (a.count - 1) + (1 - varianceFractionA) ** 2 / (b.count - 1));
  const statistic = difference === 0 ? 0 : difference / standardError;
  const p = Number.isFinite(statistic ** 2) ? 2 * computeStudentTail(Math.abs(statistic), degreesOfFreedom) : 0;
  return { statistic, degreesOfFreedom, p, leastP: 0, sign };
}

/** Welch's two-sided t-test for unequal variances. If a sample has only one value, `p` is 1. */
export function welch(a: Sample, b: Sample): WelchResult {
  for (const sample of [a, b]) checkSample('welch', sample);
  return computeWelchFromSummaries(summarize(a), summarize(b));
}
