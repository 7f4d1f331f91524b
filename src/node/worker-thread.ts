// The main thread's handle to one of a pool's threads. Its entry point is worker.ts.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { InputError } from '../core/errors.ts';
import type { JobKind } from '../runtime/executor.ts';
import type { Controls } from '../runtime/progress.ts';
import { killThreadProcesses } from './thread-processes.ts';
import {
  ABORTED_INDEX,
  claimJob,
  createJobFlags,
  type JobReply,
  type JobRequest,
  NATIVE_THREAD_ID_INDEX,
} from './worker-messages.ts';

export interface ThreadControls extends Controls {
  /** Aborting it while the job runs terminates the job's thread, and rejects the job with the signal's reason. */
  readonly terminateSignal?: AbortSignal;
}

export interface PendingJob extends ThreadControls {
  readonly kind: JobKind<unknown, unknown>;
  readonly input: unknown;
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

interface SentJob {
  readonly job: PendingJob;
  readonly flags: Int32Array;
  readonly abort: () => void;
  readonly terminate: () => void;
}

export interface ThreadEvents {
  onJobDone(): void;
  /** The running job has been rejected. `queuedJobs` had not started. */
  onExit(queuedJobs: readonly PendingJob[]): void;
  describeExit(code: number): string;
}

function startWorker(): Worker {
  const entry = pathToFileURL(createRequire(import.meta.url).resolve('#worker'));
  // A thread inherits Node's flags, and under --input-type it may not start from a file.
  return new Worker(`import(${JSON.stringify(entry)})`, { eval: true });
}

/** Holds a queue of jobs, so that it need not wait for the main thread between jobs. */
export class Thread {
  private readonly events: ThreadEvents;
  private readonly worker: Worker = startWorker();
  /** Oldest first, which is the order of their replies. */
  private readonly sentJobs: SentJob[] = [];
  private isTerminated = false;

  constructor(events: ThreadEvents) {
    this.events = events;
    const { onJobDone, describeExit } = events;
    let uncaughtError: Error | undefined;
    this.worker.on('message', (reply: JobReply) => {
      if (this.isTerminated) return;
      if ('progress' in reply) return this.sentJobs[0].job.onProgress?.(reply.progress);
      const job = this.removeJob(0);
      if ('output' in reply) job.resolve(reply.output);
      else job.reject(reply.diagnostic ? InputError.fromDiagnostic(reply.diagnostic) : reply.error);
      onJobDone();
    });
    // 'error' can arrive before the last replies, and 'exit' cannot.
    this.worker.on('error', (thrown: unknown) => {
      uncaughtError = thrown instanceof Error ? thrown : new Error(String(thrown));
    });
    this.worker.on('exit', (code) => this.releaseJobs(uncaughtError ?? new Error(describeExit(code))));
  }

  get queueLength(): number {
    return this.sentJobs.length;
  }

  send(job: PendingJob): void {
    const flags = createJobFlags();
    const abort = (): void => void Atomics.store(flags, ABORTED_INDEX, 1);
    if (job.signal?.aborted) abort();
    const request: JobRequest = {
      name: job.kind.name,
      input: job.input,
      flags,
      reportsProgress: Boolean(job.onProgress),
    };
    this.worker.postMessage(request);
    job.signal?.addEventListener('abort', abort);
    const terminate = (): void => {
      void this.close();
      this.releaseJobs(job.terminateSignal?.reason);
    };
    job.terminateSignal?.addEventListener('abort', terminate);
    this.sentJobs.push({ job, flags, abort, terminate });
  }

  /** Removes and returns the newest job, unless the thread has started it. */
  stealJob(): PendingJob | undefined {
    const last = this.sentJobs.length - 1;
    return last >= 0 && claimJob(this.sentJobs[last].flags) ? this.removeJob(last) : undefined;
  }

  async close(): Promise<void> {
    const exited = this.worker.terminate();
    const threadId = this.sentJobs.length > 0 ? Atomics.load(this.sentJobs[0].flags, NATIVE_THREAD_ID_INDEX) : 0;
    if (threadId !== 0) killThreadProcesses(threadId);
    await exited;
  }

  /** Rejects the running job with `error`, and returns the queued ones to the pool. */
  private releaseJobs(error: unknown): void {
    if (this.isTerminated) return;
    this.isTerminated = true;
    const [runningJob, ...queuedJobs] = [...this.sentJobs].map(() => this.removeJob(0));
    runningJob?.reject(error);
    this.events.onExit(queuedJobs);
  }

  private removeJob(index: number): PendingJob {
    const [{ job, abort, terminate }] = this.sentJobs.splice(index, 1);
    job.signal?.removeEventListener('abort', abort);
    job.terminateSignal?.removeEventListener('abort', terminate);
    return job;
  }
}
