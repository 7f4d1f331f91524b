// A study's output directory. records.jsonl is authoritative and appended to, so a kill can only truncate its last
// line.

import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { formatQuantity } from '../../core/format.ts';
import { type Message, message, param } from '../../core/message.ts';
import type { StudyManifest } from '../../studies/manifest.ts';
import { type MergedManifest, mergeManifests } from '../../studies/merge-manifests.ts';
import { checkRunCount } from '../../studies/plan.ts';
import type { RecordSettings, RunIdentity, RunRecord } from '../../studies/record.ts';
import { RunIndex } from '../../studies/run-index.ts';
import type { RecordStore } from '../../studies/run-study.ts';
import { createDirectory, createFileError, writeFileAtomically } from '../files.ts';
import { redactMessage } from '../redaction.ts';
import { addBehaviorDigests, type BehaviorSettings } from './behavior-digests.ts';
import { snapshotDataFiles } from './data-digests.ts';
import { lockDirectory } from './directory-lock.ts';
import { probeBehaviors } from './probe-behavior.ts';
import {
  isStudyDirectory,
  MANIFEST_FILE,
  RECORDS_FILE,
  RUNS_FILE,
  readBatches,
  readRecords,
  readStudy,
} from './read-study.ts';
import { recheckObjectives } from './recheck-objectives.ts';
import { redactManifest } from './redact-study.ts';
import { RunsCsv } from './runs-csv.ts';

export interface DirectoryStore extends RecordStore, AsyncDisposable {
  /** Describes all stored runs, which may be a superset of the requested ones. */
  readonly manifest: StudyManifest;
}

export interface StoreSettings extends RecordSettings, BehaviorSettings {
  /** Discards stored runs whose settings have changed. By default they cause an error. */
  readonly replace?: boolean;
  /** Called for each stored run that is retained. */
  readonly onRecord?: (record: RunRecord) => void;
}

export function getStoreFiles(outputDirectory: string): string[] {
  return [MANIFEST_FILE, RECORDS_FILE, RUNS_FILE].map((name) => join(outputDirectory, name));
}

function rejectForeignFiles(outputDirectory: string): void {
  const foreign = isStudyDirectory(outputDirectory)
    ? undefined
    : [RUNS_FILE, RECORDS_FILE].find((name) => existsSync(join(outputDirectory, name)));
  if (foreign)
    throw new InputError(
      'file-access',
      message`${outputDirectory} contains a ${foreign} but no ${MANIFEST_FILE}. Set ${param('out')} to another directory.`,
      { path: outputDirectory },
    );
}

/** Reads every line before any write, so a settings conflict or a corrupt line leaves the directory unmodified. */
async function checkStoredRecords(
  outputDirectory: string,
  describeChange: MergedManifest['describeChange'],
  replace = false,
): Promise<void> {
  let [count, change] = [0, undefined as string | Message | undefined];
  for await (const record of readRecords(outputDirectory)) {
    const recordChange = record.status === 'ok' ? describeChange(record) : undefined;
    if (recordChange) [count, change] = [count + 1, change ?? recordChange];
  }
  if (!change || replace) return;
  throw new InputError(
    'stale-state',
    message`${outputDirectory} contains ${formatQuantity(count, 'run')} with different settings: ${change}. Set ${param('out')} to another directory, or ${param('replace', true)} to discard those runs.`,
    { path: outputDirectory, count },
  );
}

async function* readRetainedLines(
  outputDirectory: string,
  settings: RecordSettings,
  commands: readonly (string | undefined)[],
  shouldRetain: (record: RunRecord) => boolean,
): AsyncGenerator<string> {
  for await (const { records, lines } of readBatches(outputDirectory, settings)) {
    const retainedLines = records.map((stored, index) => {
      // yayla 0.1.0 stored failure messages unredacted.
      const message = typeof stored.message === 'string' ? redactMessage(stored.message, commands) : stored.message;
      if (message === stored.message) return shouldRetain(stored) ? `${lines[index]}\n` : '';
      return shouldRetain({ ...stored, message })
        ? `${JSON.stringify({ ...JSON.parse(lines[index]), message })}\n`
        : '';
    });
    yield retainedLines.join('');
  }
}

async function* readUnchangedRecords(directory: string, { describeChange }: MergedManifest): AsyncGenerator<RunRecord> {
  for await (const record of readRecords(directory, { traces: false })) if (!describeChange(record)) yield record;
}

async function openLockedStore(
  outputDirectory: string,
  study: StudyManifest,
  settings: StoreSettings,
): Promise<DirectoryStore> {
  const { replace, traces, onRecord, directory } = settings;
  const storedStudy = isStudyDirectory(outputDirectory) ? await readStudy(outputDirectory) : undefined;
  const stored = storedStudy?.manifest;
  const snapshot = snapshotDataFiles(study, directory);
  const requested = redactManifest(await addBehaviorDigests(snapshot.study, stored, settings));
  const probedBehaviors = storedStudy && (await probeBehaviors(study, storedStudy, settings));
  // yayla 0.1.0 stored command lines and absolute paths.
  const merged = stored && mergeManifests(redactManifest(stored), requested, probedBehaviors);
  const manifest = merged?.manifest ?? requested;
  const saveManifest = (): Promise<void> =>
    writeFileAtomically(join(outputDirectory, MANIFEST_FILE), `${JSON.stringify(manifest, null, 2)}\n`);
  checkRunCount(manifest);
  const recheck = merged && (await recheckObjectives(study, readUnchangedRecords(outputDirectory, merged), settings));
  const getDataChange = stored && snapshot.findChanges(stored);
  const getChange = (run: RunRecord): string | Message | undefined =>
    merged?.describeChange(run) ?? getDataChange?.(run) ?? recheck?.getChange(run);
  if (merged) await checkStoredRecords(outputDirectory, getChange, replace);
  else await saveManifest();

  const [index, requestedIndex] = [new RunIndex(manifest), new RunIndex(study)];
  const isFinished = new Uint8Array(index.size);
  const csv = new RunsCsv(join(outputDirectory, RUNS_FILE), index.size);
  const recordsFile = join(outputDirectory, RECORDS_FILE);
  let storedCount = 0;
  const registerRecord = (position: number, record: RunRecord): void => {
    isFinished[position] = 1;
    csv.add(position, record);
  };
  if (stored) {
    const commands = [...stored.algorithms, ...stored.problems.map(({ objective }) => objective)].map(
      (source) => source?.command,
    );
    const lines = readRetainedLines(outputDirectory, { traces }, commands, (record) => {
      const position = index.getPosition(record);
      const isRequested = requestedIndex.getPosition(record) !== undefined;
      // A failed run is retried, since the failure may be transient.
      const isStale =
        getChange(record) !== undefined || (isRequested && (record.status !== 'ok' || recheck?.hadOutage(record)));
      if (position === undefined || isFinished[position] || isStale) return false;
      registerRecord(position, record);
      if (isRequested) storedCount++;
      onRecord?.(record);
      return true;
    });
    await writeFileAtomically(recordsFile, lines);
    // Written after the records, so that a kill in between can't leave old runs under new settings.
    await saveManifest();
  }
  csv.flush();

  return {
    manifest,
    storedCount,
    has: (run: RunIdentity) => isFinished[index.getPosition(run) as number] === 1,
    add(records: readonly RunRecord[], lines: readonly string[]): void {
      try {
        appendFileSync(recordsFile, `${lines.join('\n')}\n`);
        for (const record of records) registerRecord(index.getPosition(record) as number, record);
        csv.flush();
      } catch (error) {
        throw createFileError('write', outputDirectory, error);
      }
    },
    [Symbol.asyncDispose]: () => csv.close(),
  };
}

/** Creates the output directory, or opens it to resume. The store holds the directory's lock until it is disposed. */
export async function openStore(
  outputDirectory: string,
  study: StudyManifest,
  settings: StoreSettings,
): Promise<DirectoryStore> {
  await createDirectory(outputDirectory);
  rejectForeignFiles(outputDirectory);
  await using resources = new AsyncDisposableStack();
  resources.use(lockDirectory(outputDirectory));
  try {
    const store = resources.use(await openLockedStore(outputDirectory, study, settings));
    const ownedResources = resources.move();
    return { ...store, [Symbol.asyncDispose]: () => ownedResources.disposeAsync() };
  } catch (error) {
    throw createFileError('write', outputDirectory, error);
  }
}
