// File digests don't cover what an objective reads at run time: a data file, the environment or a service. So some
// recorded points are re-evaluated before stored runs are reused.

import { createNote, createWarning } from '../../core/diagnostics.ts';
import { formatQuantity } from '../../core/format.ts';
import { getCostSign } from '../../studies/budget.ts';
import { isUserCode } from '../../studies/job.ts';
import type { StudyManifest, StudyProblem } from '../../studies/manifest.ts';
import type { RunIdentity, RunRecord } from '../../studies/record.ts';
import { getProblemKey, RunIndex } from '../../studies/run-index.ts';
import { createThreadPool } from '../worker-pool.ts';
import { type Evaluation, evaluationJobKind, type RecordedPoint } from './evaluation-job.ts';
import { emitDiagnostic, type NoteListener } from './note-listener.ts';
import { attachWatchdog, createRunWatchdog } from './run-watchdog.ts';
import { waitUnlessAborted } from './wait-unless-aborted.ts';

const MAX_CHECKED_RECORDS = 3;
const RELATIVE_TOLERANCE = 1e-9;
/** Absolute and relative. A violation excludes the tolerances of equalities, which vary between runs. */
const VIOLATION_TOLERANCE = 1e-3;
/** Repeats in each of two processes, to measure noise after a mismatch. */
const REPEAT_COUNT = 4;
/** A recorded cost is the minimum of many noisy ones, so it may lie far outside the range of a few repeats. */
const MAX_NOISE_RANGES = 1000;

export interface RecheckSettings {
  readonly directory: string;
  readonly signal?: AbortSignal;
  readonly onNote?: NoteListener;
}

export interface RecheckResult {
  /** How the objective of a stored run has changed, if it has. */
  getChange(run: RunIdentity): string | undefined;
  /** Whether a point at which the run got NaN has a cost now. */
  hadOutage(run: RunIdentity): boolean;
}

/** Evaluates in a new thread, so that no module keeps its state. Empty if the objective fails, returns NaN or hangs. */
export async function evaluatePoints(
  problem: StudyProblem,
  points: readonly RecordedPoint[],
  count: number,
  { directory, signal }: RecheckSettings,
): Promise<Evaluation[][]> {
  await using pool = createThreadPool(1);
  const results: Evaluation[][] = points.map(() => []);
  for (const [index, point] of points.entries()) {
    if (signal?.aborted) break;
    const watchdog = createRunWatchdog({ algorithm: { label: '', options: {} }, problem });
    const request = { objective: problem.objective ?? {}, directory, ...point, count };
    const work = pool.run(evaluationJobKind, request, attachWatchdog({ signal }, watchdog));
    results[index] = await waitUnlessAborted(work, signal, 500).catch(() => []);
    watchdog?.cancel();
    if (watchdog?.timeoutSignal.aborted) break;
  }

  return results;
}

/** A run without a feasible point records its violation instead of a cost. */
function getRecordedValue({ cost, measures }: RunRecord): number {
  return measures?.violation ?? cost;
}

function getRecordedPoint({ solution, measures }: RunRecord): RecordedPoint {
  return { point: solution, isInfeasible: measures?.violation !== undefined };
}

async function findChange(
  problem: StudyProblem,
  records: readonly RunRecord[],
  settings: RecheckSettings,
): Promise<string | undefined> {
  const results = await evaluatePoints(problem, records.map(getRecordedPoint), 1, settings);
  if (results.flat().length === 0 && !settings.signal?.aborted) {
    emitDiagnostic(
      settings.onNote,
      createWarning(
        'state-resumed',
        `${problem.label}: no recorded point could be re-evaluated, so its stored runs are unverified.`,
        { problem: problem.label },
      ),
    );
  }
  for (const [index, record] of records.entries()) {
    const recorded = getRecordedValue(record);
    const wasFeasible = record.measures?.violation === undefined;
    const getValue = ({ cost, violation }: Evaluation): number =>
      wasFeasible ? getCostSign(problem) * cost + (problem.offset ?? 0) : violation;
    const tolerance = wasFeasible ? RELATIVE_TOLERANCE * Math.abs(recorded) : VIOLATION_TOLERANCE * (1 + recorded);
    const isMatch = (evaluation: Evaluation): boolean =>
      (!wasFeasible || evaluation.violation === 0) &&
      (getValue(evaluation) === recorded || Math.abs(getValue(evaluation) - recorded) < tolerance);
    if (results[index].every(isMatch)) continue;

    const repeat = async (): Promise<Evaluation[]> =>
      (await evaluatePoints(problem, [getRecordedPoint(record)], REPEAT_COUNT, settings))[0];
    const repeats = [...results[index], ...(await repeat()), ...(await repeat())];
    // Estimating the noise requires at least two values.
    if (repeats.length === 1) continue;
    const isWithinNoise = (values: readonly number[], expected: number): boolean =>
      Math.abs(values[0] - expected) <= MAX_NOISE_RANGES * (Math.max(...values) - Math.min(...values));
    const values = repeats.map(getValue);
    const prefix = `on ${problem.label}, the objective has changed: a recorded point`;
    if (
      wasFeasible &&
      !isWithinNoise(
        repeats.map(({ violation }) => violation),
        0,
      )
    )
      return `${prefix} is no longer feasible`;
    if (isWithinNoise(values, recorded) || repeats.some(isMatch)) continue;
    return `${prefix} had ${wasFeasible ? 'cost' : 'violation'} ${recorded} and now has ${values[0]}`;
  }
  return undefined;
}

/** `records` are the stored runs whose settings are unchanged. */
export async function recheckObjectives(
  study: StudyManifest,
  records: AsyncIterable<RunRecord>,
  settings: RecheckSettings,
): Promise<RecheckResult> {
  const groups = new Map(
    study.problems
      .filter(({ objective }) => isUserCode(objective))
      .map((problem) => [
        getProblemKey(problem.label, problem.dimensions),
        { problem, samples: [] as RunRecord[], suspects: [] as RunRecord[] },
      ]),
  );
  const runIndex = new RunIndex(study);
  for await (const record of groups.size > 0 ? records : []) {
    const group = groups.get(getProblemKey(record.problem, record.dimensions));
    if (!group || record.status !== 'ok' || record.solution === undefined) continue;
    // The first records, and the latest, which may have been recorded after a change.
    group.samples[Math.min(group.samples.length, MAX_CHECKED_RECORDS - 1)] = record;
    if (Array.isArray(record.nanPoints) && runIndex.getPosition(record) !== undefined) group.suspects.push(record);
  }

  const changes = new Map<string, string | undefined>();
  const outagePositions = new Set<number | undefined>();
  for (const [key, { problem, samples, suspects: nanRecords }] of groups) {
    if (samples.length > 0) changes.set(key, await findChange(problem, samples, settings));
    if (changes.get(key) !== undefined) continue;
    const points = nanRecords.flatMap(({ nanPoints = [] }) => nanPoints.map((point) => ({ point })));
    const pointRecords = nanRecords.flatMap((record) => record.nanPoints?.map(() => record) ?? []);
    for (const [index, evaluations] of (await evaluatePoints(problem, points, 1, settings)).entries()) {
      if (evaluations.length > 0) outagePositions.add(runIndex.getPosition(pointRecords[index]));
    }
  }
  if (outagePositions.size > 0)
    emitDiagnostic(
      settings.onNote,
      createNote(
        'state-resumed',
        `Repeating ${formatQuantity(outagePositions.size, 'run')} that got NaN at points which now have a cost.`,
        { count: outagePositions.size },
      ),
    );
  return {
    getChange: ({ problem, dimensions }) => changes.get(getProblemKey(problem, dimensions)),
    hadOutage: (run) => outagePositions.size > 0 && outagePositions.has(runIndex.getPosition(run)),
  };
}
