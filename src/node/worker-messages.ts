// The messages between a pool and its threads.
import type { Diagnostic, ErrorCode } from '../core/diagnostics.ts';
import type { Progress } from '../runtime/progress.ts';

export interface JobRequest {
  readonly name: string;
  readonly input: unknown;
  /** In shared memory, so a busy thread can poll them. */
  readonly flags: Int32Array;
  /** Whether the caller set onProgress. */
  readonly reportsProgress: boolean;
}

/** Cloning drops the class of an error, so an InputError is also sent as `diagnostic`. */
export type JobReply =
  | { readonly progress: Progress }
  | { readonly output: unknown }
  | { readonly error: Error; readonly diagnostic?: Diagnostic<ErrorCode> };

/** Indices into `flags`. flags[ABORTED_INDEX] = 1 tells the job to stop and return its best result. */
export const ABORTED_INDEX = 0;
const CLAIMED_INDEX = 1;
/** Holds the OS id of the thread that runs the job. */
export const NATIVE_THREAD_ID_INDEX = 2;

export function createJobFlags(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(3 * Int32Array.BYTES_PER_ELEMENT));
}

/** True for the first caller: the thread that starts the job, or the pool that steals it. */
export function claimJob(flags: Int32Array): boolean {
  return Atomics.exchange(flags, CLAIMED_INDEX, 1) === 0;
}
