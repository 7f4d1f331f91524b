// Data-parallel passes over one workspace, by the calling thread (the coordinator) and an executor's workers.
import { clamp } from '../core/arrays.ts';
import { type Binary, instantiate, type Memory } from '../wasm/binary.ts';
import { LinearMemory } from '../wasm/linear-memory.ts';
import { Workspace } from '../wasm/workspace.ts';
import { acquireWorkspace } from '../wasm/workspace-pool.ts';
import type { Executor, JobKind } from './executor.ts';
import {
  closeWorkQueue,
  coordinatePass,
  createWorkQueue,
  type PartRunner,
  type QueueHandle,
  serveWorkQueue,
} from './work-queue.ts';

/** The program that each thread of a group runs. Its task must list `createWorkerJob(program)` among its job kinds. */
export interface ParallelProgram<Kernels> {
  readonly jobName: string;
  readonly binary: Binary<Kernels>;
  /** The size of each thread's private area in the workspace. */
  readonly scratchBytes: number;
  /** Called once for each thread, with its instance of `binary` and the address of its private area. */
  createPartRunner(kernels: Kernels, scratch: number): PartRunner;
}

export interface ThreadGroup<Kernels> {
  readonly workspace: Workspace;
  readonly kernels: Kernels;
  /** Returns when every part has finished. */
  runPass(partCount: number, args: readonly number[]): void;
}

interface WorkerInput {
  readonly memory: Memory;
  readonly scratch: number;
  readonly handle: QueueHandle;
}

export const MAX_PARTS = 16;
const MIN_ROWS_PER_PART = 512;
const MIN_PARTS_PER_THREAD = 2;

/** The groups that this thread coordinates. A worker job that an executor ran in this thread would deadlock them. */
let coordinatedGroupCount = 0;

/** A shared memory is freed only when every thread has garbage-collected it, which an idle one never does, so it is reused. */
const idleWorkspaces = new WeakMap<Executor, Workspace>();

export function countParts(rowCount: number, minRowsPerPart = 0): number {
  return clamp(Math.floor(rowCount / Math.max(minRowsPerPart, MIN_ROWS_PER_PART)), 1, MAX_PARTS);
}

export function createWorkerJob<Kernels>(program: ParallelProgram<Kernels>): JobKind<WorkerInput, void> {
  return {
    name: program.jobName,
    needsThread: true,
    async run({ memory, scratch, handle }) {
      if (coordinatedGroupCount > 0) return;
      const kernels = instantiate(program.binary, memory);
      // Synchronizes the memory's size, which may have grown since the job was posted.
      memory.grow(0);
      serveWorkQueue(handle, program.createPartRunner(kernels, scratch));
    },
  };
}

/** Without `handle`, the calling thread runs every part. */
export function createThreadGroup<Kernels>(
  program: ParallelProgram<Kernels>,
  workspace: Workspace,
  handle?: QueueHandle,
): ThreadGroup<Kernels> {
  const kernels = workspace.load(program.binary);
  const runPart = program.createPartRunner(kernels, workspace.reserve(program.scratchBytes));
  return {
    workspace,
    kernels,
    runPass(partCount, args) {
      if (handle) coordinatePass(handle, runPart, partCount, args);
      else for (let part = 0; part < partCount; part++) runPart(part, partCount, args);
    },
  };
}

function startWorkers<Kernels>(
  program: ParallelProgram<Kernels>,
  executor: Executor,
  threadCount: number,
): ThreadGroup<Kernels> & Disposable {
  const workspace = idleWorkspaces.get(executor) ?? new Workspace(new LinearMemory(true));
  const queue = createWorkQueue();
  const group = createThreadGroup(program, workspace, { queue, threadIndex: 0, threadCount });
  idleWorkspaces.delete(executor);
  coordinatedGroupCount++;
  const dispose = (): void => {
    closeWorkQueue(queue);
    coordinatedGroupCount--;
    workspace.release();
    idleWorkspaces.set(executor, workspace);
  };
  try {
    for (let threadIndex = 1; threadIndex < threadCount; threadIndex++) {
      const scratch = workspace.reserve(program.scratchBytes);
      const input = { memory: workspace.memory, scratch, handle: { queue, threadIndex, threadCount } };
      // Other threads run the parts of a worker that never starts, and a failure in a part is reported by the queue.
      executor.run(createWorkerJob(program), input).catch(() => {});
    }
  } catch (error) {
    dispose();
    throw error;
  }
  return { ...group, [Symbol.dispose]: dispose };
}

/** `using group = await acquireThreadGroup(...)`, with as many of the executor's workers as `rowCount` rows can use. */
export async function acquireThreadGroup<Kernels>(
  program: ParallelProgram<Kernels>,
  executor: Executor | undefined,
  rowCount: number,
): Promise<ThreadGroup<Kernels> & Disposable> {
  const threadCount = Math.min(executor?.workers ?? 1, Math.floor(countParts(rowCount) / MIN_PARTS_PER_THREAD));
  if (executor && threadCount > 1 && typeof SharedArrayBuffer !== 'undefined') {
    return startWorkers(program, executor, threadCount);
  }
  const workspace = await acquireWorkspace();
  const dispose = (): void => workspace[Symbol.dispose]();
  try {
    return { ...createThreadGroup(program, workspace), [Symbol.dispose]: dispose };
  } catch (error) {
    dispose();
    throw error;
  }
}
