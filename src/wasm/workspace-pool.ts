import { admitJob, finishJob } from './admission.ts';
import { LinearMemory } from './linear-memory.ts';
import { Workspace } from './workspace.ts';

const MAX_POOLED_BYTES = 64 * 2 ** 20;
const MAX_POOLED_COUNT = 4;
/** Leaves each of a memory's workspaces 64 MiB. */
const MAX_WORKSPACES_PER_MEMORY = 64;

// Only garbage collection frees a memory, so small workspaces are reused.
const pool: Workspace[] = [];
// New pages fault on first access, so the last large workspace is reused too, until it is garbage-collected.
let largeWorkspace: WeakRef<Workspace> | undefined;

let borrowedCount = 0;

/** For synchronous work: `using workspace = borrowWorkspace()`. */
export function borrowWorkspace(): Workspace {
  const workspace = largeWorkspace?.deref() ?? pool.pop() ?? new Workspace();
  largeWorkspace = undefined;
  borrowedCount++;
  workspace.onDispose = (): void => returnWorkspace(workspace);
  return workspace;
}

function returnWorkspace(workspace: Workspace): void {
  borrowedCount--;
  workspace.release();
  if (workspace.bytes.length > MAX_POOLED_BYTES) largeWorkspace = new WeakRef(workspace);
  else if (pool.length < MAX_POOLED_COUNT) pool.push(workspace);
}

let multiWorkspaceMemory: WeakRef<LinearMemory> | undefined;

/**
 * A workspace in a memory that other jobs use too: a memory and its instances cost a millisecond, and a browser allows
 * about a hundred. The job must need only a few MiB, and hold no view of the memory while it is suspended.
 */
export function createSmallWorkspace(): Workspace {
  let memory = multiWorkspaceMemory?.deref();
  if (!memory || memory.growthListeners.length >= MAX_WORKSPACES_PER_MEMORY) {
    memory = new LinearMemory();
    multiWorkspaceMemory = new WeakRef(memory);
  }
  return new Workspace(memory);
}

/**
 * For asynchronous work: `using workspace = await acquireWorkspace()`.
 * Set `isSmall` only if the job meets the preconditions of `createSmallWorkspace`.
 */
export async function acquireWorkspace(isSmall = false): Promise<Workspace> {
  await admitJob();
  try {
    const workspace = isSmall && borrowedCount >= MAX_POOLED_COUNT ? createSmallWorkspace() : borrowWorkspace();
    const { onDispose } = workspace;
    workspace.onDispose = (): void => {
      onDispose?.();
      finishJob();
    };
    return workspace;
  } catch (error) {
    finishJob();
    throw error;
  }
}
