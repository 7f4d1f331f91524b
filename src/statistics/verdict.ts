import type { Direction } from './summary.ts';

export interface TestResult {
  readonly statistic: number;
  /** Two-sided. */
  readonly p: number;
  /** The minimum exact p attainable with these sample sizes. */
  readonly leastP: number;
}

export interface PairTestResult extends TestResult {
  /** 1 if the first sample tends to be the greater, -1 if the second does, else 0. */
  readonly sign: number;
}

/** The outcome for the first sample against the second. `too few` means that significance is unattainable. */
export type Verdict = 'better' | 'worse' | 'no difference' | 'too few';

export const DEFAULT_ALPHA = 0.05;

/** Holm's step-down correction. [0.01, 0.04, 0.03] becomes [0.03, 0.06, 0.06]. */
export function holm(pValues: readonly number[]): number[] {
  const order = [...pValues.keys()].sort((a, b) => pValues[a] - pValues[b]);
  const adjusted = new Array<number>(order.length);
  let runningMax = 0;
  for (const [rank, index] of order.entries()) {
    runningMax = Math.max(runningMax, (order.length - rank) * pValues[index]);
    adjusted[index] = Math.min(1, runningMax);
  }
  return adjusted;
}

/** The verdicts of a family of tests, under Holm's correction. */
export function verdicts(
  tests: readonly PairTestResult[],
  better: Direction = 'lower',
  alpha = DEFAULT_ALPHA,
): Verdict[] {
  const adjusted = holm(tests.map(({ p, leastP }) => Math.max(p, leastP)));
  const minAdjusted = holm(tests.map(({ leastP }) => leastP));
  return tests.map(({ sign }, index) => {
    if (minAdjusted[index] >= alpha) return 'too few';
    if (adjusted[index] >= alpha) return 'no difference';
    return sign < 0 === (better === 'lower') ? 'better' : 'worse';
  });
}
