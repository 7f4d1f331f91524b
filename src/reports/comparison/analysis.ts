import { sumBy } from '../../core/arrays.ts';
import { formatDiagnostics } from '../../core/diagnostics.ts';
import { createInvalidValueError, createUnknownNameError, describeValue, InputError } from '../../core/errors.ts';
import { formatCount } from '../../core/format.ts';
import { message, param } from '../../core/message.ts';
import type { StudyManifest } from '../../studies/manifest.ts';
import { MAX_REPORT_TESTS } from '../../studies/report-limits.ts';
import { addFailedRuns, addRun, createRunAggregate, type RunAggregate } from './aggregate.ts';
import type { Comparison } from './comparison.ts';
import { collectDiagnostics } from './diagnostics.ts';
import { listPairs, summarizeProblem, type TestPlan, testAcrossProblems, testProblem } from './hypothesis-tests.ts';
import type { ComparedRun } from './run.ts';
import { groupSamples, listProblems, type ProblemSamples, sortByManifest } from './samples.ts';
import { type ComparisonSettings, type ResolvedSettings, resolveSettings } from './settings.ts';
import { computeRunningTimes, computeTargetEcdfs } from './targets.ts';

/** A comparison, with the samples and settings that its tables and charts require. */
export interface Analysis {
  readonly comparison: Comparison;
  /** In the order of `comparison.problems`. */
  readonly samples: readonly ProblemSamples[];
  readonly settings: ResolvedSettings;
  readonly manifest?: StudyManifest;
}

export interface RunCollector {
  add(run: ComparedRun): void;
  /** `manifest` determines the order of algorithms and problems, and the expected run count. */
  finish(manifest?: StudyManifest): Analysis;
}

function planTests(algorithms: readonly string[], settings: ResolvedSettings): TestPlan {
  const { baseline } = settings;
  if (baseline !== undefined && !algorithms.includes(baseline))
    throw createUnknownNameError([param('baseline')], baseline, algorithms);
  return { ...settings, algorithms, pairs: listPairs(algorithms, baseline) };
}

/** Ignores problems on which every run failed, since their runs do not show whether the optimum is known. */
function getComparedValueName(problems: readonly ProblemSamples[]): string {
  const withFinishedRuns = problems.filter(({ samples }) => samples.some((sample) => sample?.finished.length));
  return [...new Set(withFinishedRuns.map(({ value }) => value))].sort().reverse().join(' or ');
}

function analyzeAggregate(aggregate: RunAggregate, settings: ResolvedSettings, manifest?: StudyManifest): Analysis {
  addFailedRuns(aggregate, settings);
  const problemAggregates = listProblems(aggregate, manifest);
  const cells = problemAggregates.flatMap((problem) => [...problem.cells]);
  if (aggregate.missingValueCount > 0 && cells.every(([, { values }]) => values.every(Number.isNaN))) {
    const choices = [...aggregate.availableValueNames];
    throw new InputError(
      'unknown-name',
      message`No run has the value ${describeValue(settings.value)}. For ${param('value')}, choose from: ${choices.join(', ')}.`,
      { received: settings.value, choices },
    );
  }
  if (cells.length === 0) throw new InputError('insufficient-data', 'There are no runs to report.');
  const algorithms = sortByManifest(aggregate.algorithms, manifest?.algorithms);
  const plan = planTests(algorithms, settings);
  const samples = groupSamples(problemAggregates, algorithms, settings, manifest);
  const testCount = samples.length * plan.pairs.length;
  if (testCount > MAX_REPORT_TESTS) {
    throw new InputError(
      'limit-exceeded',
      message`A report runs at most ${formatCount(MAX_REPORT_TESTS)} tests, and these runs require ${formatCount(testCount)}. Set ${param('baseline')} to one algorithm.`,
      { received: testCount, max: MAX_REPORT_TESTS },
    );
  }
  const problems = samples.map((problem) => summarizeProblem(problem, plan));
  const pairwise = samples.flatMap((problem) => testProblem(problem, plan));
  const summaries = problems.flatMap((problem) => problem.algorithms);
  const result = {
    value: getComparedValueName(samples) || (settings.value ?? 'cost'),
    better: settings.better,
    alpha: settings.alpha,
    errorFloor: settings.errorFloor,
    baseline: settings.baseline,
    runs: sumBy(summaries, ({ runs }) => runs),
    failed: sumBy(summaries, ({ failed }) => failed),
    algorithms,
    ...testAcrossProblems(samples, pairwise, plan),
    problems,
    pairwise,
    runningTimes: computeRunningTimes(samples, algorithms),
    ecdf: computeTargetEcdfs(samples, algorithms),
  };
  const diagnostics = collectDiagnostics({ aggregate, problemAggregates, problems: samples, plan, result, manifest });
  const notes = formatDiagnostics(diagnostics, 'note');
  return { comparison: { ...result, notes, diagnostics }, samples, settings, manifest };
}

/** Accepts runs one at a time, in any order, and retains a few numbers per run. A duplicate run counts once. */
export function runCollector(input: ComparisonSettings = {}): RunCollector {
  const settings = resolveSettings(input);
  const aggregate = createRunAggregate();
  return {
    add: (run) => addRun(aggregate, run, settings),
    finish: (manifest) => analyzeAggregate(aggregate, settings, manifest),
  };
}

export type Runs = Iterable<ComparedRun> | AsyncIterable<ComparedRun>;

/** Compares algorithms by their runs: summaries, tests on each problem and across problems, and running times. */
export async function analyzeRuns(
  runs: Runs,
  { manifest, ...settings }: ComparisonSettings & { readonly manifest?: StudyManifest } = {},
): Promise<Analysis> {
  const collector = runCollector(settings);
  if (Symbol.asyncIterator in Object(runs)) for await (const run of runs) collector.add(run);
  else if (Symbol.iterator in Object(runs)) for (const run of runs as Iterable<ComparedRun>) collector.add(run);
  else throw createInvalidValueError('runs', 'an array or another iterable', runs);
  return collector.finish(manifest);
}
