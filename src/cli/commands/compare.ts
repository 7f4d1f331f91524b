import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { reformatDiagnostics } from '../../core/diagnostics.ts';
import { InputError } from '../../core/errors.ts';
import { formatCount, formatNumber, formatQuantity } from '../../core/format.ts';
import type { ParameterFormatter } from '../../core/message.ts';
import { checkOutputs } from '../../node/files.ts';
import { checkOutputFormat } from '../../node/output-format.ts';
import { type CompareSettings, compare } from '../../node/studies/compare.ts';
import { isStudyDirectory, readStudy } from '../../node/studies/read-study.ts';
import { getDisplayPath } from '../../node/studies/redact-study.ts';
import { getStoreFiles } from '../../node/studies/store.ts';
import { listInputFiles, readStudyFile } from '../../node/studies/study-file.ts';
import { type RunCollector, runCollector } from '../../reports/comparison/analysis.ts';
import { comparisonText } from '../../reports/comparison/summary.ts';
import { overrideLimits } from '../../studies/budget.ts';
import type { StudyManifest } from '../../studies/manifest.ts';
import { mergeManifests } from '../../studies/merge-manifests.ts';
import { getFileStem } from '../../studies/names.ts';
import type { RunRecord } from '../../studies/record.ts';
import { checkReportLimits } from '../../studies/report-limits.ts';
import { countRuns } from '../../studies/run-index.ts';
import type { StudyCounts, StudyProgress } from '../../studies/run-study.ts';
import { runWithControls } from '../controls.ts';
import { addWorkersFlag, parseNumber } from '../flags.ts';
import { print, printJson, printNote } from '../output.ts';
import { formatFlag } from '../parameter-names.ts';
import { addStudyFlags, createStudyFormatter, type StudyFlags, toStudyDescription } from '../study-flags.ts';
import { createNotePrinter, runWithFormatter } from '../study-messages.ts';

const MAX_LOGGED_FAILURES = 3;
/** The interval between progress lines when there is no progress bar. */
const LOG_INTERVAL_MS = 30_000;

interface CompareFlags extends StudyFlags, Pick<CompareSettings, 'out' | 'workers' | 'queue' | 'replace'> {
  readonly report?: string;
  readonly json?: boolean;
  readonly errorFloor?: number;
}

async function resolveSettings(
  file: string | undefined,
  flags: CompareFlags,
): Promise<CompareSettings & { out: string }> {
  const { algorithms, ...overrides } = toStudyDescription(flags);
  const hasProblems = overrides.functions !== undefined || overrides.problems !== undefined;
  if (file === undefined) {
    if (algorithms && hasProblems) return { ...overrides, algorithms, out: flags.out ?? 'results' };
    throw new InputError(
      'missing-setting',
      'Specify a study file, or algorithms and problems, such as: --algorithms qa,pso --functions classic',
    );
  }
  // Reading a Redis URL as a study file would print it, with its password, in the error.
  if (/^rediss?:/.test(file)) throw new InputError('missing-setting', 'Put the address of Redis after --queue.');
  if (algorithms || hasProblems)
    throw new InputError('conflicting-settings', `Add algorithms and problems to ${file}, not as flags.`);
  const study = await readStudyFile(file);
  const out = flags.out ?? study.out ?? join(dirname(file), `${getFileStem(file)}-results`);
  const options = { ...study.options, ...overrides.options };
  return { ...(overrideLimits(study, overrides) as CompareSettings), options, out };
}

function describePlan(study: StudyManifest, out: string): string {
  const budgets = new Set(study.problems.map(({ limits }) => limits.evaluations));
  const [budget] = study.algorithms.some(({ limits }) => limits) || budgets.size > 1 ? [] : budgets;
  const budgetText = budget === undefined ? '' : ` of ${formatQuantity(budget, 'evaluation')}`;
  const sizes = `${formatQuantity(study.algorithms.length, 'algorithm')} on ${formatQuantity(study.problems.length, 'problem')}`;
  return `${sizes}: ${formatQuantity(countRuns(study), 'run')}${budgetText}, into ${out}`;
}

function describeCounts({ total, kept, ran, failed }: StudyCounts, seconds: number): string {
  const parts = [`Completed ${formatQuantity(ran, 'run')} in ${formatNumber(seconds, 3)} s.`];
  if (kept > 0) parts.push(`Reused ${formatQuantity(kept, 'stored run')}.`);
  if (failed > 0) parts.push(`${formatCount(failed)} failed.`);
  if (kept + ran < total) parts.push(`Stopped with ${formatCount(total - kept - ran)} remaining.`);
  if (kept + ran - failed < total) parts.push('The same command runs the missing ones.');
  return parts.join(' ');
}

function createProgressLogger(): (progress: StudyProgress) => void {
  let lastLogTime = performance.now();
  return ({ finished, total, secondsLeft }) => {
    if (performance.now() - lastLogTime < LOG_INTERVAL_MS) return;
    lastLogTime = performance.now();
    printNote(
      `${formatCount(finished)} of ${formatCount(total)} runs; about ${formatQuantity(Math.ceil(secondsLeft / 60), 'minute')} left`,
    );
  };
}

/** Logs the first distinct failure messages immediately, so that a faulty study can be aborted early. */
function createFailureLogger(): (record: RunRecord) => void {
  const loggedMessages = new Set<string | undefined>();
  return ({ status, algorithm, problem, run, message }) => {
    if (status === 'ok' || loggedMessages.has(message) || loggedMessages.size >= MAX_LOGGED_FAILURES) return;
    loggedMessages.add(message);
    printNote(`Run ${run} of ${algorithm} on ${problem} failed: ${message}`);
  };
}

/** Defers a limit error that `checkReportLimits` could not predict until the runs are stored. */
function createDeferringCollector(traces: boolean, errorFloor?: number): RunCollector {
  const collector = runCollector({ traces, errorFloor });
  let deferredError: unknown;
  return {
    add(run) {
      try {
        if (!deferredError) collector.add(run);
      } catch (error) {
        deferredError = error;
      }
    },
    finish(manifest) {
      if (deferredError) throw deferredError;
      return collector.finish(manifest);
    },
  };
}

async function runCompare(
  file: string | undefined,
  flags: CompareFlags,
  formatParameter: ParameterFormatter,
): Promise<void> {
  const { workers, queue, replace, report, json, errorFloor } = flags;
  const settings = await resolveSettings(file, flags);
  const { out } = settings;
  if (report !== undefined && getStoreFiles(resolve(out)).includes(resolve(report))) {
    throw new InputError(
      'conflicting-settings',
      `--report ${report} is one of the study's own files. Choose another name.`,
    );
  }
  // The path of a report inside `out` can't be checked before that directory exists.
  const isInNewDirectory = report !== undefined && resolve(dirname(report)) === resolve(out) && !existsSync(out);
  if (!isInNewDirectory)
    await checkOutputs([report], [file, ...getStoreFiles(out), ...listInputFiles(settings, settings.directory)]);
  checkOutputFormat(report, 'html');
  const stored = isStudyDirectory(out) ? (await readStudy(out)).manifest : undefined;
  const collector = createDeferringCollector(Boolean(json), errorFloor);
  const logFailure = createFailureLogger();
  const { manifest, counts, seconds } = await runWithControls(
    'compare',
    ({ signal, onProgress = createProgressLogger() }) =>
      compare({
        ...settings,
        workers,
        queue,
        replace,
        traces: Boolean(json),
        signal,
        onProgress,
        onNote: createNotePrinter(formatParameter),
        onPlan(study: StudyManifest): void {
          checkReportLimits(stored ? mergeManifests(stored, study).manifest : study);
          printNote(describePlan(study, out));
        },
        onStoredRecord: collector.add,
        onRecord(record: RunRecord): void {
          logFailure(record);
          collector.add(record);
        },
      }),
  );
  printNote(describeCounts(counts, seconds));
  const study = { out: getDisplayPath(out), counts, seconds };
  if (counts.kept + counts.ran === 0) return json ? printJson(study) : undefined;
  if (counts.failed === counts.kept + counts.ran) throw new Error('Every run failed.');

  const analysis = collector.finish(manifest);
  if (json) printJson({ ...reformatDiagnostics(analysis.comparison, formatFlag), ...study });
  else print(comparisonText(analysis, { formatParameter: formatFlag }));
  if (report === undefined) return;
  await (await import('../../node/report.ts')).report(out, { report, errorFloor, formatParameter: formatFlag });
  printNote(`Wrote ${report}`);
}

export function define(command: Command): void {
  command.argument('[study]', 'a study file (see docs/studies.md); or describe the study with flags');
  addStudyFlags(command)
    .optionsGroup('Results:')
    .option('--out <directory>', 'where runs are stored and resumed from (default: results)')
    .option('--replace', 'discard stored runs whose settings have changed')
    .option('--report <file>', 'write an HTML report')
    .option('--error-floor <error>', 'count smaller errors as 0 (default: 1e-8)', parseNumber)
    .option('--json', 'print one JSON document')
    .optionsGroup('Machines:')
    .option('--queue <address>', 'send the runs to `yayla worker`, through redis://HOST:PORT');
  addWorkersFlag(command).action((file: string | undefined, flags: CompareFlags) =>
    runWithFormatter(createStudyFormatter(command, file), (formatParameter) =>
      runCompare(file, flags, formatParameter),
    ),
  );
}
