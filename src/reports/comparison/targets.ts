// Running times and the ECDF of targets, for the problems that have traces and a known optimum.
import { expectedRunningTime, targetEcdf } from '../../statistics/running-time.ts';
import { mean } from '../../statistics/summary.ts';
import type { RunningTime, TargetEcdf } from './comparison.ts';
import { findCheckpointIndex, getCheckpoint, type ProgressAggregate, TARGETS, TARGETS_PER_DECADE } from './progress.ts';
import type { ProblemSamples } from './samples.ts';

export function computeRunningTimes(problems: readonly ProblemSamples[], algorithms: readonly string[]): RunningTime[] {
  return problems.flatMap(({ problem, dimensions, value, samples }) =>
    samples.flatMap((sample, index) => {
      if (value !== 'error' || !sample?.progress) return [];
      const targets = sample.progress.attempts.map((attempt, decade) => ({
        target: TARGETS[decade * TARGETS_PER_DECADE],
        expected: expectedRunningTime([attempt]),
        successes: attempt.successes,
      }));
      const reached = targets.filter(({ successes }) => successes > 0);
      return { problem, dimensions, algorithm: algorithms[index], runs: sample.progress.runs, targets: reached };
    }),
  );
}

/** The unweighted mean over problems, regardless of their run counts. */
function computeMeanEcdf(aggregates: readonly ProgressAggregate[]): { x: number; y: number }[] {
  const budget = aggregates.reduce((max, progress) => Math.max(max, progress.budget), 1);
  const indexes = Array.from({ length: findCheckpointIndex(budget) + 1 }, (_, index) => index);
  const ecdfs = aggregates.map(({ hits, runs }) =>
    targetEcdf(
      indexes.map((index) => hits[index] ?? 0),
      runs * TARGETS.length,
    ),
  );
  return indexes
    .filter((index) => index === 0 || getCheckpoint(index) > getCheckpoint(index - 1))
    .map((index) => ({ x: Math.min(budget, getCheckpoint(index)), y: mean(ecdfs.map((ecdf) => ecdf[index])) }));
}

/** Only problems that every algorithm ran are counted, so that the curves can be compared. */
export function computeTargetEcdfs(problems: readonly ProblemSamples[], algorithms: readonly string[]): TargetEcdf[] {
  const byDimensions = new Map<number | undefined, ProgressAggregate[][]>();
  for (const { dimensions, value, samples } of problems) {
    const aggregates = samples.flatMap((sample) => sample?.progress ?? []);
    if (value === 'error' && aggregates.length === algorithms.length)
      byDimensions.getOrInsertComputed(dimensions, () => []).push(aggregates);
  }
  return [...byDimensions]
    .sort(([a = 0], [b = 0]) => a - b)
    .map(([dimensions, rows]) => ({
      dimensions,
      problems: rows.length,
      curves: algorithms.map((algorithm, index) => ({
        algorithm,
        points: computeMeanEcdf(rows.map((row) => row[index])),
      })),
    }));
}
