import { setMaxListeners } from 'node:events';

/** Settles as `work` does, or resolves with an empty array `graceMs` after `signal` is aborted. */
export function waitUnlessAborted<Item>(
  work: Promise<Item[]>,
  signal: AbortSignal | undefined,
  graceMs: number,
): Promise<Item[]> {
  // Every active job adds a listener to this signal.
  if (signal) setMaxListeners(0, signal);
  return new Promise((resolve, reject) => {
    const startGraceTimer = (): void => void setTimeout(resolve, graceMs, []).unref();
    if (signal?.aborted) startGraceTimer();
    signal?.addEventListener('abort', startGraceTimer);
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', startGraceTimer));
  });
}
