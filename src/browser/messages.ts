// The messages between a page and its worker.
import type { Diagnostic, ErrorCode } from '../core/diagnostics.ts';
import type { Progress } from '../runtime/progress.ts';

/** Async functions by name. If a call's last argument has `signal` or `onProgress`, both are forwarded between threads. */
export type Calls = Record<string, (...args: never[]) => unknown>;

export interface CallMessage {
  readonly id: number;
  readonly name: string;
  readonly args: readonly unknown[];
  /** Which controls were removed from the last argument. */
  readonly signal?: { readonly aborted: boolean };
  readonly reportsProgress: boolean;
}

export type ToWorker = CallMessage | { readonly id: number; readonly abort: true };

export type FromWorker = { readonly id: number } & (
  | { readonly progress: Progress }
  | { readonly result: unknown }
  | {
      readonly failure: {
        readonly name: string;
        readonly message: string;
        readonly best?: unknown;
        readonly diagnostic?: Diagnostic<ErrorCode>;
      };
    }
);
