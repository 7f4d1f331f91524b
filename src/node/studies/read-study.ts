import { createReadStream, existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { InputError } from '../../core/errors.ts';
import { limitFields, optionsSchema } from '../../studies/description.ts';
import { createRunDeduplicator } from '../../studies/distinct-runs.ts';
import { STUDY_FORMAT, STUDY_FORMAT_VERSION, type StudyManifest } from '../../studies/manifest.ts';
import { decodeRecord, type RecordSettings, type RunRecord } from '../../studies/record.ts';
import { validateSchema } from '../../studies/validate.ts';
import { redactMessage } from '../redaction.ts';

export const MANIFEST_FILE = 'manifest.json';
export const RECORDS_FILE = 'records.jsonl';
export const RUNS_FILE = 'runs.csv';

const BATCH_BYTES = 1 << 16;

const nonNegativeInteger = z.int().check(z.minimum(0));
const limitsSchema = z.object(limitFields);

/** The fields that reports and merging depend on. The others are only compared or displayed. */
const storedManifestSchema = z.object({
  title: z.optional(z.string()),
  seed: z.int(),
  versions: z.array(z.object({ yayla: z.string() })),
  algorithms: z.array(z.object({ label: z.string(), options: optionsSchema, limits: z.optional(limitsSchema) })),
  problems: z.array(
    z.object({
      label: z.string(),
      dimensions: nonNegativeInteger,
      instances: z.array(nonNegativeInteger),
      runs: nonNegativeInteger,
      limits: limitsSchema,
    }),
  ),
});

export interface StoredStudy {
  readonly manifest: StudyManifest;
  /** Each iteration reads from disk, in completion order, with failed runs last and without duplicates. */
  readonly records: AsyncIterable<RunRecord>;
}

interface RecordBatch {
  readonly records: RunRecord[];
  readonly lines: string[];
}

export function isStudyDirectory(directory: string): boolean {
  return existsSync(join(directory, MANIFEST_FILE));
}

async function readManifest(directory: string): Promise<StudyManifest> {
  const file = join(directory, MANIFEST_FILE);
  if (!isStudyDirectory(directory))
    throw new InputError('file-access', `${directory} is not a study directory: it has no ${MANIFEST_FILE}.`, {
      path: directory,
    });
  const manifest = await readFile(file, 'utf8')
    .then(JSON.parse)
    .catch((error: Error) => {
      throw new InputError(
        'malformed-input',
        `${file} can't be read: ${error.message}`,
        { path: file },
        { cause: error },
      );
    });
  if (manifest?.format !== STUDY_FORMAT)
    throw new InputError('unsupported-format', `${file} is not the manifest of a yayla study.`, { path: file });
  if (manifest.formatVersion > STUDY_FORMAT_VERSION) {
    throw new InputError(
      'unsupported-format',
      `${directory} was written by a later yayla (format ${manifest.formatVersion}). Update yayla.`,
      { received: manifest.formatVersion, max: STUDY_FORMAT_VERSION },
    );
  }
  validateSchema(storedManifestSchema, manifest, `${file} is corrupt. The study`);
  return manifest;
}

/** Skips a final line without a newline: it was truncated by a kill, or is still being written. */
export async function* readBatches(directory: string, settings?: RecordSettings): AsyncGenerator<RecordBatch> {
  const file = join(directory, RECORDS_FILE);
  if (!existsSync(file)) return;
  let partialLine = '';
  let lineNumber = 0;
  const decode = (line: string): RunRecord => {
    try {
      return decodeRecord(line, settings);
    } catch {
      throw new InputError(
        'malformed-input',
        `Line ${lineNumber} of ${file} is corrupt. Delete that line, and compare will repeat its run.`,
        { path: file, line: lineNumber },
      );
    }
  };
  for await (const chunk of createReadStream(file, { encoding: 'utf8', highWaterMark: BATCH_BYTES })) {
    const lines: string[] = chunk.split('\n');
    lines[0] = partialLine + lines[0];
    partialLine = lines.pop() as string;
    const batch: RecordBatch = { records: [], lines: [] };
    for (const line of lines) {
      lineNumber++;
      if (line.trim() === '') continue;
      batch.records.push(decode(line));
      batch.lines.push(line);
    }
    yield batch;
  }
}

export function readRecords(directory: string, settings?: RecordSettings): AsyncIterable<RunRecord> {
  return {
    async *[Symbol.asyncIterator](): AsyncGenerator<RunRecord> {
      for await (const { records } of readBatches(directory, settings)) yield* records;
    },
  };
}

function readDistinctRecords(
  directory: string,
  { algorithms, problems }: StudyManifest,
  settings?: RecordSettings,
): AsyncIterable<RunRecord> {
  // Format 1 stored command lines, in the manifest and in failure messages.
  const commands = [...algorithms, ...problems.map(({ objective }) => objective)].map((source) => source?.command);
  return {
    async *[Symbol.asyncIterator](): AsyncGenerator<RunRecord> {
      const { accept, takeFailedRuns } = createRunDeduplicator<RunRecord>();
      for await (const { records } of readBatches(directory, settings)) yield* records.filter(accept);
      for (const record of takeFailedRuns())
        yield { ...record, message: redactMessage(record.message ?? '', commands) };
    },
  };
}

/** Opens an output directory of `compare`, whether or not the study has finished. */
export async function readStudy(directory: string, settings?: RecordSettings): Promise<StoredStudy> {
  const manifest = await readManifest(directory);
  return { manifest, records: readDistinctRecords(directory, manifest, settings) };
}
