/// <reference lib="esnext.disposable" preserve="true" />
import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import { argmax, argmin } from '../core/arrays.ts';
import { checkNumber } from '../core/errors.ts';
import { type Executor, inlineExecutor, type JobKind } from '../runtime/executor.ts';
import { type PendingJob, Thread, type ThreadControls } from './worker-thread.ts';

const MAX_WORKERS = 1024;

export interface WorkerPool extends Executor, AsyncDisposable {
  run<Input, Output>(kind: JobKind<Input, Output>, input: Input, controls?: ThreadControls): Promise<Output>;
  /** Terminates the threads, as `await using` does. Until then they keep the process alive. */
  close(): Promise<void>;
}

export function resolveWorkers(workers: number = availableParallelism()): number {
  return checkNumber('workers', workers, { min: 1, max: MAX_WORKERS, integer: true });
}

/** An executor whose first worker is this thread, which has nothing to load. The others start as jobs need them. */
export function workerPool(workers?: number): WorkerPool {
  const count = resolveWorkers(workers);
  const close = (): Promise<void> => Promise.resolve();
  return count === 1 ? { ...inlineExecutor, close, [Symbol.asyncDispose]: close } : createPool(count, true);
}

/** A pool that never uses the calling thread, so that a job can crash or block safely. */
export function createThreadPool(workers: number, describeExit?: (code: number) => string): WorkerPool {
  return createPool(workers, false, describeExit);
}

/** Dispatches each job to the worker with the shortest queue. An idle worker steals a job that has not started. */
function createPool(
  workers: number,
  usesCallingThread: boolean,
  describeExit = (code: number): string => `The job ended its thread, with exit code ${code}.`,
): WorkerPool {
  const maxThreads = usesCallingThread ? workers - 1 : workers;
  const threads: Thread[] = [];
  const getQueueLengths = (): number[] => threads.map(({ queueLength }) => queueLength);
  const closeController = new AbortController();
  let isCallingThreadIdle = usesCallingThread;

  function startThread(): Thread {
    const thread = new Thread({
      describeExit,
      onJobDone: () => setImmediate(rebalance),
      onExit(queuedJobs) {
        threads.splice(threads.indexOf(thread), 1);
        for (const job of queuedJobs) dispatchJob(job);
      },
    });
    threads.push(thread);
    return thread;
  }

  /** Starts after setImmediate, so that the threads' replies are handled and their next jobs dispatched first. */
  function runInCallingThread({ kind, input, signal, onProgress, resolve, reject }: PendingJob): void {
    isCallingThreadIdle = false;
    const jobSignal = signal ? AbortSignal.any([signal, closeController.signal]) : closeController.signal;
    new Promise(setImmediate)
      .then(() => kind.run(input, { signal: jobSignal, onProgress }))
      .finally(() => {
        isCallingThreadIdle = true;
        setImmediate(rebalance);
      })
      .then(resolve, reject);
  }

  function dispatchJob(job: PendingJob): void {
    try {
      if (closeController.signal.aborted) throw new Error('The pool of workers is closed.');
      if (isCallingThreadIdle && !job.kind.needsThread) runInCallingThread(job);
      else if (threads.length < maxThreads && !getQueueLengths().includes(0)) startThread().send(job);
      else threads[argmin(getQueueLengths())].send(job);
    } catch (error) {
      job.reject(error);
    }
  }

  /** Called one event-loop iteration after each job, so that its caller can submit the next one first. */
  function rebalance(): void {
    const busiestThread = threads[argmax(getQueueLengths())];
    const hasIdleWorker = isCallingThreadIdle || (busiestThread?.queueLength > 1 && getQueueLengths().includes(0));
    const job = hasIdleWorker ? busiestThread?.stealJob() : undefined;
    if (job) dispatchJob(job);
  }

  async function close(): Promise<void> {
    closeController.abort();
    await Promise.all(threads.map((thread) => thread.close()));
  }

  return {
    workers,
    backlog: maxThreads,
    run: (kind, input, controls = {}) =>
      new Promise((resolve, reject) => {
        // Every running job adds a listener to this signal.
        if (controls.signal) setMaxListeners(0, controls.signal);
        dispatchJob({ ...controls, kind, input, resolve, reject });
      }),
    close,
    [Symbol.asyncDispose]: close,
  };
}
