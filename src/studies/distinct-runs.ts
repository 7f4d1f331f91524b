// Detects duplicate runs, as in concatenated files.
import { describeValue, InputError } from '../core/errors.ts';
import { isTied } from '../statistics/roundoff.ts';

export interface IdentifiedRun {
  readonly algorithm: string;
  readonly problem: string;
  readonly dimensions?: number;
  readonly instance?: number | string;
  readonly run?: number | string;
  readonly seed?: number | string;
  readonly status?: 'ok' | 'failed';
  readonly cost: number;
  /** Its row in a table, for error messages. */
  readonly rowNumber?: number;
}

export type SampleIdentity = Pick<IdentifiedRun, 'algorithm' | 'problem' | 'dimensions' | 'instance'>;

export function isSameSample(a: SampleIdentity, b: SampleIdentity): boolean {
  return (
    a.algorithm === b.algorithm && a.problem === b.problem && a.dimensions === b.dimensions && a.instance === b.instance
  );
}

export interface RunDeduplicator<Run> {
  /** Returns whether to count `run` now. A failed run is deferred, since a later record may be its successful retry. */
  accept(run: Run): boolean;
  /** Removes and returns the deferred runs that no retry replaced. */
  takeFailedRuns(): Run[];
  getDuplicateCount(): number;
}

type FirstRecord = Pick<IdentifiedRun, 'seed' | 'cost' | 'rowNumber'>;
type SampleRecords = Map<number | string, FirstRecord>;

function createConflictError(first: FirstRecord, run: IdentifiedRun): InputError {
  const records = run.rowNumber === undefined ? 'Two records' : `Rows ${first.rowNumber} and ${run.rowNumber}`;
  return new InputError(
    'ambiguous-input',
    `${records} are both run ${run.run} of ${describeValue(run.algorithm)} on ${describeValue(run.problem)}, with the values ${first.cost} and ${run.cost}. Delete one, or distinguish them by run, seed, dimensions or instance.`,
    { algorithm: run.algorithm, problem: run.problem, run: run.run },
  );
}

/** A run is identified by its sample, `run` and `seed`. One that has neither `run` nor `seed` is always accepted. */
export function createRunDeduplicator<Run extends IdentifiedRun>(): RunDeduplicator<Run> {
  const samples = new Map<string, SampleRecords>();
  const failedRuns = new Map<FirstRecord, Run>();
  let latest: { run: Run; records: SampleRecords } | undefined;
  let duplicateCount = 0;

  function getSampleRecords(run: Run): SampleRecords {
    // A sample's runs are usually adjacent, which saves building its key.
    if (latest && isSameSample(run, latest.run)) return latest.records;
    const key = JSON.stringify([run.algorithm, run.problem, run.dimensions, run.instance]);
    latest = { run, records: samples.get(key) ?? new Map() };
    samples.set(key, latest.records);
    return latest.records;
  }

  function accept(run: Run): boolean {
    const { seed, cost, rowNumber } = run;
    if (run.run === undefined && seed === undefined) return true;
    const records = getSampleRecords(run);
    // A seed alone may be shared by different runs, such as the folds of a cross-validation.
    let key = run.run ?? `\n${seed}\n${cost}`;
    if (records.has(key) && records.get(key)?.seed !== seed) key = `${key}\n${seed}`;
    const first = records.get(key);
    const isFailed = run.status === 'failed';
    if (first) {
      duplicateCount++;
      if (isFailed) return false;
      if (!failedRuns.delete(first)) {
        if (isTied(first.cost, cost) || Object.is(first.cost, cost)) return false;
        throw createConflictError(first, run);
      }
    }
    const record = { seed, cost, rowNumber };
    records.set(key, record);
    if (isFailed) failedRuns.set(record, run);
    return !isFailed;
  }

  function takeFailedRuns(): Run[] {
    const runs = [...failedRuns.values()];
    failedRuns.clear();
    return runs;
  }

  return { accept, takeFailedRuns, getDuplicateCount: () => duplicateCount };
}
