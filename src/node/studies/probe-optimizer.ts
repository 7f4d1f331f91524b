// A short seeded run of a user's optimiser on a test function, whose digest detects changes in its behaviour.
import { createHash } from 'node:crypto';
import type { OptionOverrides } from '../../search/options.ts';
import type { CodeSource } from '../../studies/host.ts';
import type { StudyJob } from '../../studies/job.ts';
import { decodeRecord } from '../../studies/record.ts';
import type { JobRunner } from '../../studies/schedule.ts';

/** Not a `time` limit, which would reach the optimiser through `progress()` and make the run unrepeatable. */
const PROBE_TIMEOUT_MS = 4000;

const PROBE_PROBLEM: StudyJob['problem'] = {
  label: 'probe',
  task: 'optimize',
  function: 'sphere',
  dimensions: 4,
  limits: { evaluations: 400 },
};

export interface ProbedOptimizer extends CodeSource {
  readonly digest?: string;
  readonly timeout?: number;
}

/** A digest of the run's trace. Undefined if the run failed, timed out or was aborted. */
export async function probeOptimizer(
  runner: JobRunner,
  { module, command, digest, timeout }: ProbedOptimizer,
  userOptions: OptionOverrides | undefined,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const algorithm = { label: 'probe', module, command, digest, timeout, options: {}, givenOptions: userOptions };
  const stopSignal = AbortSignal.any([AbortSignal.timeout(PROBE_TIMEOUT_MS), ...(signal ? [signal] : [])]);
  const [line] = await runner.run(
    { seed: 1, algorithm, problem: PROBE_PROBLEM, runs: [[0, 1]] },
    { signal: stopSignal },
  );
  if (line === undefined) return undefined;
  const { status, trace, generations } = decodeRecord(line);
  if (status !== 'ok') return undefined;
  return createHash('sha256')
    .update(JSON.stringify([generations, trace]))
    .digest('hex');
}
