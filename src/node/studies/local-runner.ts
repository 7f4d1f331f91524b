// Runs a study's jobs on this machine.

import { InputError } from '../../core/errors.ts';
import { optimizerRegistry } from '../../optimizers/registry.ts';
import type { Controls } from '../../runtime/progress.ts';
import { encodeFailedJob, type StudyJob } from '../../studies/job.ts';
import type { JobRunner } from '../../studies/schedule.ts';
import { redactMessage } from '../redaction.ts';
import { createThreadPool, workerPool } from '../worker-pool.ts';
import { attachWatchdog, createRunWatchdog } from './run-watchdog.ts';
import { studyJobKind } from './thread-job.ts';
import { waitUnlessAborted } from './wait-unless-aborted.ts';

/** The timeout for a job to stop after an abort. A job that is blocked in user code is then abandoned. */
const GRACE_MS = 500;

export interface DisposableRunner extends JobRunner, AsyncDisposable {}

export interface LocalSettings {
  readonly workers: number;
  readonly directory: string;
  /** Runs no job in the calling thread, since user code may block or terminate its thread. */
  readonly isolated: boolean;
}

export function createLocalRunner({ workers, directory, isolated }: LocalSettings): DisposableRunner {
  const pool = isolated
    ? createThreadPool(workers, (code) => `The run terminated its thread, with exit code ${code}.`)
    : workerPool(workers);
  let lastInlineJob: Promise<string[]> = Promise.resolve([]);

  async function run(job: StudyJob, controls: Controls): Promise<string[]> {
    const { algorithm = '', command, timeout } = job.algorithm;
    if (optimizerRegistry.isThreadLocal(algorithm)) {
      // The optimiser is registered only in this thread. Its jobs are serialised so that their timings don't overlap.
      const start = (): Promise<string[]> => studyJobKind.run({ job, directory }, controls);
      lastInlineJob = lastInlineJob.then(start, start);
      return lastInlineJob;
    }
    await using server =
      command === undefined
        ? undefined
        : (await import('./program-bridge.ts')).serveProgram(command, { cwd: directory, timeout });
    const watchdog = createRunWatchdog(job);
    try {
      const work = pool.run(studyJobKind, { job, directory, link: server?.link }, attachWatchdog(controls, watchdog));
      const lines = await waitUnlessAborted(work, controls.signal, GRACE_MS);
      if (lines.length === 0) watchdog?.timeoutSignal.throwIfAborted();
      return lines;
    } catch (error) {
      if (error instanceof InputError) throw error;
      return controls.signal?.aborted ? [] : encodeFailedJob(job, (error as Error).message, redactMessage);
    } finally {
      watchdog?.cancel();
    }
  }

  // Each worker thread gets a backlog of two jobs, since this thread can't dispatch while it runs a job itself.
  return { workers: workers + 2 * (pool.backlog ?? 0), run, [Symbol.asyncDispose]: pool.close };
}
