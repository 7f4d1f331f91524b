// Decides which runs form one sample. Dimensions are never pooled, and instances only where values are comparable.

import { sumBy } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { formatCount } from '../../core/format.ts';
import { applyErrorFloor, mergeTies, ROUNDOFF_TOLERANCE } from '../../statistics/roundoff.ts';
import { getMedianEvaluations, isTargetHit, type RunOutcome, scoreRuns } from '../../statistics/run-scores.ts';
import { type Summary, sortSample, summarizeSorted } from '../../statistics/summary.ts';
import type { StudyManifest } from '../../studies/manifest.ts';
import { MAX_REPORT_CELLS } from '../../studies/report-limits.ts';
import type { CellAggregate, ProblemAggregate, RunAggregate } from './aggregate.ts';
import type { ProgressAggregate } from './progress.ts';
import { isResourceMetric } from './run.ts';
import { isCostOrError, type ResolvedSettings } from './settings.ts';

export interface RunSample {
  /** Ascending. Failed runs are included as the worst infinity, unless they are dropped. */
  readonly ranked: Float64Array;
  /** Ascending, without the failed runs. */
  readonly finished: Float64Array;
  /** The summary of `finished`. */
  readonly summary: Summary;
  readonly failed: number;
  readonly progress?: ProgressAggregate;
  /** Present on a problem where a run of any algorithm stopped at the target. */
  readonly target?: TargetSample;
}

interface TargetSample {
  /** Ascending. Tests compare these instead of `ranked`: see `scoreRuns`. */
  readonly scores: Float64Array;
  /** The evaluation counts of the runs that reached the target. */
  readonly evaluations: readonly number[];
  readonly medianEvaluations: number;
}

/** A subset of one algorithm's runs, as indexes into `cell.values`. */
interface RunSelection {
  readonly cell: CellAggregate;
  readonly indexes: readonly number[];
}

export interface ProblemName {
  readonly problem: string;
  readonly dimensions?: number;
  /** Present when the problem's instances are not pooled. */
  readonly instance?: number | string;
}

export interface ProblemSamples extends ProblemName {
  /** The name, with the dimensions and instance where they are needed for uniqueness. */
  readonly label: string;
  /** The name of the compared value, such as `error`. */
  readonly value: string;
  readonly pooledInstances: number;
  /** One for each algorithm, undefined where it has no runs. */
  readonly samples: readonly (RunSample | undefined)[];
}

/** Orders `names` as in `manifestEntries`, followed by the rest in input order. */
export function sortByManifest(names: Iterable<string>, manifestEntries: readonly { label: string }[] = []): string[] {
  const present = new Set(names);
  return [...new Set([...manifestEntries.map(({ label }) => label).filter((label) => present.has(label)), ...present])];
}

export function listProblems(aggregate: RunAggregate, manifest?: StudyManifest): ProblemAggregate[] {
  return sortByManifest(aggregate.problems.keys(), manifest?.problems).flatMap((name) =>
    [...(aggregate.problems.get(name)?.values() ?? [])].sort((a, b) => (a.dimensions ?? 0) - (b.dimensions ?? 0)),
  );
}

function toSample(values: readonly number[], settings: ResolvedSettings, progress?: ProgressAggregate): RunSample {
  const sorted = sortSample(values);
  const finished = sorted.subarray(0, sorted.findLastIndex((value) => !Number.isNaN(value)) + 1);
  const failed = values.length - finished.length;
  const worst = settings.better === 'lower' ? Infinity : -Infinity;
  const ranksFailures = failed > 0 && settings.failed === 'last';
  const ranked = ranksFailures ? sortSample(values.map((value) => (Number.isNaN(value) ? worst : value))) : finished;
  return { ranked, finished, summary: summarizeSorted(finished, settings.better), failed, progress };
}

/** Evaluations are comparable only between runs that had the same target. */
export function hasCommonTarget({ instances }: ProblemAggregate, manifest?: StudyManifest): boolean {
  if (!manifest) return [...instances.values()].every(({ maxHitCost, minMissCost }) => maxHitCost < minMissCost);
  return new Set(manifest.algorithms.map(({ limits }) => `${limits?.precision} ${limits?.target}`)).size <= 1;
}

export function hasTargetHits({ cells }: ProblemAggregate, { value, better }: ResolvedSettings): boolean {
  const hasHits = [...cells.values()].some(({ targetEvaluations }) => targetEvaluations.size > 0);
  return hasHits && isCostOrError(value) && better === 'lower';
}

function toTargetSamples(
  selections: readonly (RunSelection | undefined)[],
  values: readonly number[][],
  { failed }: ResolvedSettings,
): TargetSample[] {
  const outcomes = selections.map((selection, algorithmIndex) =>
    values[algorithmIndex].flatMap((value, position): RunOutcome | [] => {
      if (Number.isNaN(value)) return failed === 'drop' ? [] : Infinity;
      const evaluations = selection?.cell.targetEvaluations.get(selection.indexes[position]);
      return evaluations === undefined ? value : { value, evaluations };
    }),
  );
  if (!outcomes.some((sample) => sample.some(isTargetHit))) return [];
  return scoreRuns(outcomes).map((scores, index) => ({
    scores: sortSample(scores),
    evaluations: outcomes[index].filter(isTargetHit).map(({ evaluations }) => evaluations),
    medianEvaluations: getMedianEvaluations(outcomes[index]),
  }));
}

/** An error carries the roundoff of the cost that it was computed from. An `errorFloor` of 0 selects raw errors. */
function getOptimumMagnitude({ instances }: ProblemAggregate, { errorFloor }: ResolvedSettings): number {
  if (errorFloor === 0) return 0;
  return [...instances.values()].reduce((max, { optimumMagnitude = 0 }) => Math.max(max, optimumMagnitude), 0);
}

function compareInstances(a: unknown, b: unknown): number {
  return Number(a) - Number(b) || (String(a) < String(b) ? -1 : 1);
}

function splitProblem(
  aggregate: ProblemAggregate,
  label: string,
  algorithms: readonly string[],
  settings: ResolvedSettings,
  manifest?: StudyManifest,
): ProblemSamples[] {
  const { problem, dimensions, instances } = aggregate;
  const cells = algorithms.map((algorithm) => aggregate.cells.get(algorithm));
  const useErrors = settings.value === undefined && aggregate.hasErrors && !aggregate.hasInconsistentError;
  const value = settings.value ?? (useErrors ? 'error' : 'cost');
  const isPooled = instances.size === 1 || value === 'error' || isResourceMetric(value);
  const usesTarget = hasTargetHits(aggregate, settings) && hasCommonTarget(aggregate, manifest);
  const magnitude = value === 'error' && !aggregate.hasInconsistentError ? getOptimumMagnitude(aggregate, settings) : 0;
  const floor = value === 'error' ? Math.max(settings.errorFloor, ROUNDOFF_TOLERANCE * magnitude) : 0;
  const readValues = ({ cell, indexes }: RunSelection): number[] =>
    indexes.map((index) => applyErrorFloor((useErrors ? cell.errors : cell.values)[index], floor));
  const toSamples = (selections: readonly (RunSelection | undefined)[]): ProblemSamples['samples'] => {
    const values = mergeTies(
      selections.map((selection) => (selection ? readValues(selection) : [])),
      magnitude,
    );
    const targets = usesTarget ? toTargetSamples(selections, values, settings) : [];
    return selections.map(
      (selection, index) =>
        selection && {
          ...toSample(values[index], settings, isPooled ? selection.cell.progress : undefined),
          target: targets[index],
        },
    );
  };
  if (isPooled) {
    const samples = toSamples(cells.map((cell) => cell && { cell, indexes: cell.values.map((_, index) => index) }));
    return [{ problem, dimensions, label, value, pooledInstances: instances.size, samples }];
  }
  const groups = cells.map((cell) => {
    const indexesByInstance: number[][] = [];
    for (const [run, index] of cell?.instances.entries() ?? []) {
      indexesByInstance[index] ??= [];
      indexesByInstance[index].push(run);
    }
    return indexesByInstance;
  });
  return [...instances]
    .sort(([a], [b]) => compareInstances(a, b))
    .map(([instance, { index }]) => ({
      problem,
      dimensions,
      instance,
      label: instance === undefined ? label : `${label} #${instance}`,
      value,
      pooledInstances: 1,
      samples: toSamples(
        cells.map((cell, algorithmIndex) => {
          const indexes = groups[algorithmIndex][index];
          return cell && indexes && { cell, indexes };
        }),
      ),
    }));
}

export function groupSamples(
  problems: readonly ProblemAggregate[],
  algorithms: readonly string[],
  settings: ResolvedSettings,
  manifest?: StudyManifest,
): ProblemSamples[] {
  const cellCount = sumBy(problems, ({ instances }) => instances.size) * algorithms.length;
  if (cellCount > MAX_REPORT_CELLS) {
    throw new InputError(
      'limit-exceeded',
      `A report holds at most ${formatCount(MAX_REPORT_CELLS)} combinations of algorithm, problem and instance; received ${formatCount(cellCount)}. Split the runs across several reports.`,
      { received: cellCount, max: MAX_REPORT_CELLS },
    );
  }
  const hasMultipleDimensions = new Set(problems.map(({ problem }) => problem)).size < problems.length;
  return problems.flatMap((aggregate) => {
    const label =
      hasMultipleDimensions && aggregate.dimensions !== undefined
        ? `${aggregate.problem} ${aggregate.dimensions}-D`
        : aggregate.problem;
    return splitProblem(aggregate, label, algorithms, settings, manifest);
  });
}
