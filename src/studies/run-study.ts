import { createInvalidValueError } from '../core/errors.ts';
import type { ParsedSettings, SettingsSchema } from '../core/settings.ts';
import { defineBoolean, defineFunction, pickSettings, type SettingsOf } from '../core/settings.ts';
import { CONTROL_SETTINGS, type Progress } from '../runtime/progress.ts';
import type { StudyDescription } from './description.ts';
import { portableHost } from './host.ts';
import { runJob } from './job.ts';
import type { StudyManifest } from './manifest.ts';
import { planStudy } from './plan.ts';
import type { RunIdentity, RunRecord } from './record.ts';
import { countRuns, RunIndex } from './run-index.ts';
import { type JobRunner, runMissingJobs } from './schedule.ts';

export interface StudyProgress extends Progress {
  /** Includes previously stored runs. `share` counts only the runs of this call. */
  readonly finished: number;
  readonly total: number;
  readonly secondsLeft: number;
}

export const STUDY_CONTROL_SETTINGS = {
  /** Aborting keeps the finished runs and discards the active ones. */
  signal: CONTROL_SETTINGS.signal,
  onProgress: defineFunction<(progress: StudyProgress) => void>(),
  /** Called for each run as it finishes. */
  onRecord: defineFunction<(record: RunRecord) => void>(),
  /** False returns records with empty traces, which is faster. Stored records always have their traces. */
  traces: defineBoolean(),
};

export interface StudyControls extends SettingsOf<typeof STUDY_CONTROL_SETTINGS> {}

/** Separates the settings of `schema`, validated, from the other keys, which form a study or tuning description. */
export function splitSettings<Schema extends SettingsSchema, Input extends SettingsOf<Schema>>(
  schema: Schema,
  input: Input,
): [ParsedSettings<Schema>, Omit<Input, keyof Schema>] {
  if (typeof input !== 'object' || input === null) throw createInvalidValueError(['The settings'], 'an object', input);
  const description = Object.fromEntries(Object.entries(input).filter(([key]) => !Object.hasOwn(schema, key)));
  return [pickSettings(schema, input), description as Omit<Input, keyof Schema>];
}

export interface StudyCounts {
  /** The number of requested runs. */
  readonly total: number;
  /** The requested runs that were already stored. `ran` counts those that this call ran. */
  readonly kept: number;
  readonly ran: number;
  /** The failures among `ran`. */
  readonly failed: number;
}

export interface StudyResult<Records = RunRecord[]> {
  readonly manifest: StudyManifest;
  readonly records: Records;
  readonly counts: StudyCounts;
  readonly seconds: number;
}

/** The destination of finished runs. */
export interface RecordStore {
  /** The number of requested runs that were stored when it was opened. */
  readonly storedCount: number;
  has(run: RunIdentity): boolean;
  add(records: readonly RunRecord[], lines: readonly string[]): void;
}

export async function executeMissingRuns(
  study: StudyManifest,
  store: RecordStore,
  runner: JobRunner,
  { signal, onProgress, onRecord, traces }: StudyControls,
): Promise<StudyCounts> {
  const startTime = performance.now();
  const [total, { storedCount }] = [countRuns(study), store];
  let [runCount, failureCount] = [0, 0];
  await runMissingJobs(study, runner, {
    signal,
    traces,
    isDone: (run) => store.has(run),
    onProgress(partialRuns: number): void {
      const fraction = (runCount + partialRuns) / (total - storedCount);
      const secondsLeft = (((performance.now() - startTime) / 1000) * (1 - fraction)) / fraction;
      if (fraction > 0) onProgress?.({ share: fraction, finished: storedCount + runCount, total, secondsLeft });
    },
    onFinished(records: readonly RunRecord[], lines: readonly string[]): void {
      store.add(records, lines);
      for (const record of records) {
        runCount++;
        if (record.status === 'failed') failureCount++;
        onRecord?.(record);
      }
    },
  });
  return { total, kept: storedCount, ran: runCount, failed: failureCount };
}

/** Returns the records in RunIndex order, regardless of completion order. */
export async function runInMemory(
  manifest: StudyManifest,
  runner: JobRunner,
  controls: StudyControls,
): Promise<StudyResult> {
  const startTime = performance.now();
  const index = new RunIndex(manifest);
  const orderedRecords = new Array<RunRecord>(index.size);
  const add = (records: readonly RunRecord[]): void => {
    for (const record of records) orderedRecords[index.getPosition(record) as number] = record;
  };
  const counts = await executeMissingRuns(manifest, { storedCount: 0, has: () => false, add }, runner, controls);
  return { manifest, records: orderedRecords.filter(Boolean), counts, seconds: (performance.now() - startTime) / 1000 };
}

export const inlineRunner: JobRunner = { workers: 1, run: (job, controls) => runJob(job, portableHost, controls) };

/**
 * Runs a study of test functions in the calling thread and in memory, on any platform. For files and threads, use
 * `compare`.
 */
export async function runStudy(settings: Omit<StudyDescription, 'out'> & StudyControls): Promise<StudyResult> {
  const [controls, description] = splitSettings(STUDY_CONTROL_SETTINGS, settings);
  const manifest = await planStudy(description, portableHost);
  return runInMemory(manifest, inlineRunner, controls);
}
