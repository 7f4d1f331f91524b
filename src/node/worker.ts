// The entry point of a pool's threads.
import { parentPort } from 'node:worker_threads';
import { InputError } from '../core/errors.ts';
import type { JobKind } from '../runtime/executor.ts';
import type { Progress } from '../runtime/progress.ts';
import { getNativeThreadId } from './thread-processes.ts';
import { ABORTED_INDEX, claimJob, type JobReply, type JobRequest, NATIVE_THREAD_ID_INDEX } from './worker-messages.ts';

const ABORT_POLL_MS = 20;
const nativeThreadId = getNativeThreadId();

type AnyJobKind = JobKind<never, unknown>;

/** A thread loads only what its jobs need, so that it starts quickly. A kind is named `GROUP/...`. */
const JOB_GROUP_LOADERS: Readonly<Record<string, () => Promise<readonly AnyJobKind[]>>> = {
  selection: async () => (await import('../tasks/selection/jobs.ts')).selectionJobs,
  clustering: async () => (await import('../tasks/clustering/jobs.ts')).clusteringJobs,
  rules: async () => (await import('../tasks/rules/jobs.ts')).ruleJobs,
  objectives: async () => (await import('./objectives/jobs.ts')).objectiveJobs,
  studies: async () => [
    (await import('./studies/thread-job.ts')).studyJobKind,
    (await import('./studies/evaluation-job.ts')).evaluationJobKind,
  ],
};

const loadedGroups = new Map<string, readonly AnyJobKind[]>();

async function findJobKind(name: string): Promise<AnyJobKind> {
  const [group] = name.split('/');
  if (!loadedGroups.has(group)) loadedGroups.set(group, (await JOB_GROUP_LOADERS[group]?.()) ?? []);
  const kind = loadedGroups.get(group)?.find((each) => each.name === name);
  if (!kind) throw new Error(`No worker job is named ${name}.`);
  return kind;
}

function sendReply(message: JobReply): void {
  parentPort?.postMessage(message);
}

async function runJob({ name, input, flags, reportsProgress }: JobRequest): Promise<void> {
  // Loaded first, so that the pool can still steal the job during the import.
  const kind = await findJobKind(name);
  if (!claimJob(flags)) return;
  Atomics.store(flags, NATIVE_THREAD_ID_INDEX, nativeThreadId);
  const controller = new AbortController();
  const pollAbortFlag = (): void => {
    if (Atomics.load(flags, ABORTED_INDEX) === 1) controller.abort();
  };
  const timer = setInterval(pollAbortFlag, ABORT_POLL_MS);
  pollAbortFlag();
  try {
    const onProgress = reportsProgress ? (progress: Progress): void => sendReply({ progress }) : undefined;
    sendReply({ output: await kind.run(input as never, { signal: controller.signal, onProgress }) });
  } catch (error) {
    // The thrown value may not be cloneable.
    const { message = String(error), stack } = Object(error);
    sendReply({
      error: Object.assign(new Error(message), { stack }),
      diagnostic: error instanceof InputError ? error.toDiagnostic() : undefined,
    });
  } finally {
    clearInterval(timer);
  }
}

let queue: Promise<void> = Promise.resolve();
parentPort?.on('message', (request: JobRequest) => {
  queue = queue.then(() => runJob(request));
});
