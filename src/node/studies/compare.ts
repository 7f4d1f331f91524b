import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createWarning, type Diagnostic } from '../../core/diagnostics.ts';
import {
  defineBoolean,
  defineFunction,
  defineSetting,
  defineString,
  type SettingsOf,
  withDefault,
} from '../../core/settings.ts';
import type { StudyDescription } from '../../studies/description.ts';
import { hasUserCode } from '../../studies/job.ts';
import type { StudyManifest } from '../../studies/manifest.ts';
import { planStudy } from '../../studies/plan.ts';
import type { RunRecord } from '../../studies/record.ts';
import { isShortStudy } from '../../studies/run-index.ts';
import {
  executeMissingRuns,
  runInMemory,
  STUDY_CONTROL_SETTINGS,
  type StudyResult,
  splitSettings,
} from '../../studies/run-study.ts';
import type { JobRunner } from '../../studies/schedule.ts';
import { checkOutputs } from '../files.ts';
import { resolveWorkers } from '../worker-pool.ts';
import { createLocalRunner } from './local-runner.ts';
import { createNodeHost } from './node-host.ts';
import { emitDiagnostic, NOTE_SETTING } from './note-listener.ts';
import { readRecords } from './read-study.ts';
import { getStoreFiles, openStore } from './store.ts';
import { listInputFiles } from './study-file.ts';
import { YAYLA_VERSION } from './version.ts';

export const COMPARE_SETTINGS = {
  /** The base of the study's relative paths, and the working directory of its commands. Default: the current one. */
  directory: withDefault(defineString(), ''),
  /** The thread count or, with `queue`, the maximum number of queued and running jobs. */
  workers: defineSetting((_, value) => resolveWorkers(value as number)),
  /** A redis:// or rediss:// address. The runs are then executed by `yayla worker`. */
  queue: defineString(),
  /** Discards stored runs whose settings have changed. By default they cause an error. */
  replace: defineBoolean(),
  /** Called once the study is validated, before any run. */
  onPlan: defineFunction<(study: StudyManifest) => void>(),
  /** Called for each run that is already stored in `out`. */
  onStoredRecord: defineFunction<(record: RunRecord) => void>(),
  ...NOTE_SETTING,
  ...STUDY_CONTROL_SETTINGS,
};

export interface CompareSettings extends StudyDescription, SettingsOf<typeof COMPARE_SETTINGS> {}

/** Warns of stored runs that may not be comparable with new ones. */
function listCompatibilityWarnings({ versions }: StudyManifest): Diagnostic[] {
  const yaylaVersions = [...new Set(versions.map(({ yayla }) => yayla))];
  const text = `This study spans several versions of yayla: ${yaylaVersions.join(', ')}.`;
  return yaylaVersions.length > 1 ? [createWarning('state-resumed', text, { versions: yaylaVersions })] : [];
}

async function runInDirectory(
  outputDirectory: string,
  study: StudyManifest,
  runner: JobRunner,
  settings: CompareSettings,
): Promise<StudyResult<AsyncIterable<RunRecord>>> {
  const startTime = performance.now();
  const { replace, traces, onStoredRecord: onRecord, signal, queue, onNote } = settings;
  const directory = resolve(settings.directory ?? '');
  await checkOutputs(getStoreFiles(outputDirectory).filter(existsSync), listInputFiles(settings, directory));
  await using store = await openStore(outputDirectory, study, {
    replace,
    traces,
    onRecord,
    directory,
    signal,
    queue,
    onNote,
  });
  for (const warning of listCompatibilityWarnings(store.manifest)) emitDiagnostic(onNote, warning);
  const counts = await executeMissingRuns(study, store, runner, settings);
  return {
    manifest: store.manifest,
    records: readRecords(outputDirectory, settings),
    counts,
    seconds: (performance.now() - startTime) / 1000,
  };
}

/**
 * Runs every algorithm on every problem. With `out`, only the missing runs are executed, each is stored as it finishes,
 * and `records` streams all stored runs. Without it, nothing is written and `records` is an array.
 */
export function compare(settings: CompareSettings & { out?: undefined }): Promise<StudyResult>;
export function compare(settings: CompareSettings): Promise<StudyResult<RunRecord[] | AsyncIterable<RunRecord>>>;
export async function compare(settings: CompareSettings): Promise<StudyResult<RunRecord[] | AsyncIterable<RunRecord>>> {
  const [{ directory: path, workers, queue, onPlan, onNote }, description] = splitSettings(COMPARE_SETTINGS, settings);
  const directory = resolve(path);
  const diagnostics: Diagnostic[] = [];
  const maxThreads = resolveWorkers(workers);
  const versions = [{ yayla: YAYLA_VERSION, node: process.versions.node }];
  const study = {
    ...(await planStudy(description, createNodeHost(directory), (note) => diagnostics.push(note))),
    versions,
  };
  const threads = workers === undefined && isShortStudy(study) ? 1 : maxThreads;
  await using runner =
    queue === undefined
      ? createLocalRunner({ workers: threads, directory, isolated: hasUserCode(study.algorithms, study.problems) })
      : await (await import('./queue/queue-runner.ts')).createQueueRunner(queue, { study, directory, workers, onNote });
  for (const diagnostic of diagnostics) emitDiagnostic(onNote, diagnostic);
  onPlan?.(study);
  const { out } = description;
  return await (out === undefined
    ? runInMemory(study, runner, settings)
    : runInDirectory(out, study, runner, settings));
}
