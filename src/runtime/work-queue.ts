// A control block in shared memory. The coordinator thread posts a pass, and any thread claims its parts. The parts
// depend only on the data, so results are the same for any thread count, and no thread waits for another to start.

/** `args` are the pass's 32-bit integers. Entries beyond those that were posted are unspecified. */
export type PartRunner = (part: number, partCount: number, args: ArrayLike<number>) => void;

/** One thread's view of a queue. The coordinator's `threadIndex` is 0. */
export interface QueueHandle {
  readonly queue: Int32Array;
  readonly threadIndex: number;
  readonly threadCount: number;
}

/** Word indices: a bit mask of the unclaimed parts, the count of unfinished parts, and the pass. */
const [UNCLAIMED, UNFINISHED, PART_COUNT, ARGS] = [0, 1, 2, 3];
const MAX_ARGS = 8;
/** In UNCLAIMED, the queue is closed. In UNFINISHED, a worker has failed. */
const TERMINATED = -(2 ** 30);
/** Waking a thread takes longer than most intervals between passes, so it spins before it blocks. */
const SPIN_COUNT = 30_000;
/** Exceeded only if the thread that claimed a part was terminated. */
const PART_TIMEOUT_MS = 600_000;

export function createWorkQueue(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4 * (ARGS + MAX_ARGS)));
}

/** Returns false on a timeout. */
function waitForChange(queue: Int32Array, index: number, value: number): boolean {
  for (let spin = 0; spin < SPIN_COUNT; spin++) if (Atomics.load(queue, index) !== value) return true;
  return Atomics.wait(queue, index, value, PART_TIMEOUT_MS) !== 'timed-out';
}

function storeAndNotify(queue: Int32Array, index: number, value: number): void {
  Atomics.store(queue, index, value);
  Atomics.notify(queue, index);
}

/** Each thread starts with the same range of parts in every pass, so that those rows stay in its cache. */
function runUnclaimedParts({ queue, threadIndex, threadCount }: QueueHandle, runPart: PartRunner): void {
  for (let unclaimed = Atomics.load(queue, UNCLAIMED); unclaimed > 0; unclaimed = Atomics.load(queue, UNCLAIMED)) {
    // The highest unclaimed part below the end of this thread's range, or else the lowest unclaimed part.
    const preferred = unclaimed & ((1 << Math.ceil((queue[PART_COUNT] * (threadIndex + 1)) / threadCount)) - 1);
    const part = 31 - Math.clz32(preferred || unclaimed & -unclaimed);
    if ((Atomics.and(queue, UNCLAIMED, ~(1 << part)) & (1 << part)) === 0) continue;
    // The pass cannot change while one of its parts is unfinished.
    runPart(part, queue[PART_COUNT], queue.subarray(ARGS));
    if (Atomics.sub(queue, UNFINISHED, 1) === 1) Atomics.notify(queue, UNFINISHED);
  }
}

/** Posts a pass of at most 30 parts and MAX_ARGS arguments, and returns when every part has finished. */
export function coordinatePass(
  handle: QueueHandle,
  runPart: PartRunner,
  partCount: number,
  args: ArrayLike<number>,
): void {
  const { queue } = handle;
  queue[PART_COUNT] = partCount;
  queue.set(args, ARGS);
  Atomics.store(queue, UNFINISHED, partCount);
  storeAndNotify(queue, UNCLAIMED, (1 << partCount) - 1);
  runUnclaimedParts(handle, runPart);
  for (let count = Atomics.load(queue, UNFINISHED); count !== 0; count = Atomics.load(queue, UNFINISHED)) {
    if (count < 0 || !waitForChange(queue, UNFINISHED, count)) throw new Error('A worker failed in a parallel pass.');
  }
}

/** Runs parts in a worker thread, which it blocks until the queue is closed. */
export function serveWorkQueue(handle: QueueHandle, runPart: PartRunner): void {
  const { queue } = handle;
  try {
    for (; Atomics.load(queue, UNCLAIMED) >= 0; waitForChange(queue, UNCLAIMED, 0)) runUnclaimedParts(handle, runPart);
  } catch (error) {
    storeAndNotify(queue, UNFINISHED, TERMINATED);
    throw error;
  }
}

export function closeWorkQueue(queue: Int32Array): void {
  storeAndNotify(queue, UNCLAIMED, TERMINATED);
}
