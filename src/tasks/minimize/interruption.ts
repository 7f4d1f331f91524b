import type { StopReason } from '../../search/limits.ts';

/** How long pending evaluations may continue after the run is stopped. */
const GRACE_PERIOD_MS = 250;
/** setTimeout fires immediately for a longer delay. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** Detects an abort or the time limit during a batch. `runSearch` checks them only between batches. */
export class Interruption {
  isRequested = false;
  private cancelWait: ((isAborted: boolean) => void) | undefined;

  /** Calls `stop` when `signal` aborts or `seconds` have elapsed, until the result is disposed. */
  watch(signal: AbortSignal | undefined, seconds: number | undefined, stop: (reason: StopReason) => void): Disposable {
    let graceTimer: ReturnType<typeof setInterval> | undefined;
    const interrupt = (reason: StopReason): void => {
      this.isRequested = true;
      stop(reason);
      graceTimer ??= setInterval(() => this.cancelWait?.(signal?.aborted ?? false), GRACE_PERIOD_MS);
    };
    const handleAbort = (): void => interrupt('aborted');
    const delay = 1000 * (seconds ?? Infinity);
    const timer = delay <= MAX_TIMER_MS ? setTimeout(() => interrupt('time'), delay) : undefined;
    this.isRequested = signal?.aborted ?? false;
    signal?.addEventListener('abort', handleAbort);
    return {
      [Symbol.dispose](): void {
        signal?.removeEventListener('abort', handleAbort);
        clearTimeout(timer);
        clearInterval(graceTimer);
      },
    };
  }

  /**
   * Resolves with `work`, or with undefined after the grace period if `hasResult()`. Without a result, an abort
   * rejects, and the time limit continues to wait.
   */
  waitFor<Result>(work: Promise<Result>, hasResult: () => boolean): Promise<Result | undefined> {
    const { promise, resolve, reject } = Promise.withResolvers<Result | undefined>();
    this.cancelWait = (isAborted): void => {
      if (hasResult()) resolve(undefined);
      else if (isAborted) reject(new Error('Interrupted before any evaluation had finished, so there is no result.'));
    };
    work.then(resolve, reject);
    return promise;
  }
}
