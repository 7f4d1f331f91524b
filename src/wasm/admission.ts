// Admission control for concurrent jobs, such as thousands under Promise.all. CPU-bound jobs gain nothing from
// interleaving, and each active one needs a workspace. I/O-bound jobs are all admitted within milliseconds.

const MAX_IMMEDIATE_JOBS = 4;

let activeCount = 0;
let finishedSinceTick = false;
let isTickScheduled = false;
/** A set iterates in insertion order, and removes its first entry in constant time. */
const waitingJobs = new Set<() => void>();

function scheduleTick(): void {
  if (!isTickScheduled) setTimeout(handleTick);
  isTickScheduled = true;
}

function admitWaitingJobs(count: number): void {
  for (const resume of waitingJobs.values().take(count)) {
    waitingJobs.delete(resume);
    activeCount++;
    resume();
  }
  if (waitingJobs.size > 0) scheduleTick();
}

/** If no job finished since the last tick, the active jobs may be blocked on a queued one, so their number doubles. */
function handleTick(): void {
  isTickScheduled = false;
  admitWaitingJobs(finishedSinceTick ? 1 : activeCount);
  finishedSinceTick = false;
}

/** Returns a promise only if the job has to wait. Call `finishJob` when it ends. */
export function admitJob(): Promise<void> | undefined {
  if (activeCount < MAX_IMMEDIATE_JOBS) {
    activeCount++;
    return undefined;
  }
  scheduleTick();
  return new Promise((resume) => waitingJobs.add(resume));
}

export function finishJob(): void {
  activeCount--;
  finishedSinceTick = true;
  if (activeCount < MAX_IMMEDIATE_JOBS) admitWaitingJobs(1);
}
