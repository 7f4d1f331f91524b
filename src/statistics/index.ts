export { type FriedmanResult, friedman } from './friedman.ts';
export { type MannWhitneyResult, mannWhitney } from './mann-whitney.ts';
export { type Attempt, expectedRunningTime, hittingTimes, targetEcdf } from './running-time.ts';
export { type Direction, type Sample, type Summary, summarize } from './summary.ts';
export { holm, type PairTestResult, type TestResult, type Verdict, verdicts } from './verdict.ts';
export { type WelchResult, welch } from './welch.ts';
export { wilcoxon } from './wilcoxon.ts';
