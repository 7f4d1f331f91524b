// The result of comparing runs. `Comparison` is also the command's JSON output.
import type { Diagnostic } from '../../core/diagnostics.ts';
import type { Direction, Summary } from '../../statistics/summary.ts';
import type { Verdict } from '../../statistics/verdict.ts';
import type { LinePoint } from '../charts/chart-types.ts';
import type { ProblemName, ProblemSamples } from './samples.ts';

/** The median counts failed runs as the worst, unless they are dropped. The other statistics exclude them. */
export interface AlgorithmSummary extends Omit<Summary, 'count'> {
  readonly algorithm: string;
  readonly runs: number;
  readonly failed: number;
  /** The rank of its median on this problem; 1 is best. Ties get their midrank. NaN if all its runs were dropped. */
  readonly rank: number;
  /** The number of runs that stopped at the target. Present if any algorithm reached the target on this problem. */
  readonly successes?: number;
  /** The median evaluations to the target, over all runs. Infinity unless more than half of them reached it. */
  readonly medianEvaluations?: number;
}

export interface ProblemResult extends Omit<ProblemSamples, 'samples'> {
  /** Sorted by median, best first. Algorithms without runs on this problem are omitted. */
  readonly algorithms: readonly AlgorithmSummary[];
}

interface PairResult {
  readonly a: string;
  readonly b: string;
  readonly p: number;
  readonly pAdjusted: number;
  /** The outcome for `a` against `b`. */
  readonly verdict: Verdict;
}

/** Mann-Whitney on one problem. */
export interface PairwiseResult extends ProblemName, PairResult {
  readonly label: string;
  /** The probability that a run of `a` has a greater value than a run of `b`, ties counting half. */
  readonly a12: number;
  /** Welch's t-test of the finished runs, uncorrected. Absent if a value is infinite, a sample has one run, or runs stopped at a target. */
  readonly welchP?: number;
}

/** A signed-rank test of A12 against 0.5, over the problems that both algorithms ran. No unit or offset affects it. */
export interface OverallResult extends PairResult {
  readonly problems: number;
  /** The numbers of problems on which the verdict for `a` was better, and worse. Where it was `too few`, A12 decides. */
  readonly wins: number;
  readonly losses: number;
  /** The customary Wilcoxon test on the medians, uncorrected. It depends on units, and no verdict uses it. */
  readonly wilcoxonP: number;
}

export interface AlgorithmRank {
  readonly algorithm: string;
  /** Over the problems that every algorithm ran, with 1 the best. NaN if there are none. */
  readonly meanRank: number;
  /** The counts of its verdicts in `pairwise`. */
  readonly wins: number;
  readonly losses: number;
  readonly undecided: number;
}

export interface RunningTime extends ProblemName {
  readonly algorithm: string;
  readonly runs: number;
  /** For each error from 100 down to 1e-8 that a run reached. */
  readonly targets: readonly { readonly target: number; readonly expected: number; readonly successes: number }[];
}

export interface TargetEcdf {
  readonly dimensions?: number;
  readonly problems: number;
  readonly curves: readonly { readonly algorithm: string; readonly points: readonly LinePoint[] }[];
}

export interface Comparison {
  /** What was compared: `error`, `cost`, `error or cost` where problems differ, or the `value` setting. */
  readonly value: string;
  readonly better: Direction;
  readonly alpha: number;
  readonly errorFloor: number;
  readonly baseline?: string;
  readonly runs: number;
  readonly failed: number;
  readonly algorithms: readonly string[];
  /** Sorted by mean rank, best first. */
  readonly ranks: readonly AlgorithmRank[];
  readonly friedman: {
    readonly statistic: number;
    readonly p: number;
    readonly problems: number;
    readonly verdict: 'different' | 'no difference' | 'too few';
  };
  readonly overall: readonly OverallResult[];
  readonly problems: readonly ProblemResult[];
  readonly pairwise: readonly PairwiseResult[];
  readonly runningTimes: readonly RunningTime[];
  /** One for each number of dimensions. */
  readonly ecdf: readonly TargetEcdf[];
  /** The text of `diagnostics`. */
  readonly notes: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}
