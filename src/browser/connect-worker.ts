import { InputError } from '../core/errors.ts';
import type { Controls } from '../runtime/progress.ts';
import type { Calls, FromWorker, ToWorker } from './messages.ts';

export type Connection<Served extends Calls> = {
  readonly [Name in keyof Served]: (...args: Parameters<Served[Name]>) => Promise<Awaited<ReturnType<Served[Name]>>>;
} & {
  /** Terminates the worker. Pending calls reject. */
  close(): void;
};

interface PendingCall extends Pick<Controls, 'onProgress'> {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

function splitControls(args: readonly unknown[]): Controls & { readonly args: readonly unknown[] } {
  const last = Object(args.at(-1));
  if (!('signal' in last || 'onProgress' in last)) return { args };
  const { signal, onProgress, ...settings } = last;
  return { args: args.with(-1, settings), signal, onProgress };
}

function wrapCloneError(cause: unknown): unknown {
  if ((cause as Error).name !== 'DataCloneError') return cause;
  return new InputError(
    'invalid-setting',
    'Only data can be sent to a worker, and no function. Use an expression, or put the function in a worker of your own that calls serveCalls.',
    {},
    { cause },
  );
}

/** Returns a proxy whose methods call the functions that `worker` passed to `serveCalls`. */
export function connectWorker<Served extends Calls>(worker: Worker): Connection<Served> {
  const pendingCalls = new Map<number, PendingCall>();
  const send = (message: ToWorker): void => worker.postMessage(message);
  let lastId = 0;
  let terminationError: Error | undefined;

  function terminate(reason: string): void {
    terminationError ??= new Error(reason);
    worker.terminate();
    for (const { reject } of pendingCalls.values()) reject(terminationError);
  }

  function sendCall(name: string, rawArgs: readonly unknown[]): Promise<unknown> {
    if (terminationError) return Promise.reject(terminationError);
    const { args, signal, onProgress } = splitControls(rawArgs);
    const id = ++lastId;
    const abort = (): void => send({ id, abort: true });
    return new Promise((resolve, reject) => {
      pendingCalls.set(id, { resolve, reject, onProgress });
      signal?.addEventListener('abort', abort);
      try {
        send({ id, name, args, signal: signal && { aborted: signal.aborted }, reportsProgress: Boolean(onProgress) });
      } catch (error) {
        reject(wrapCloneError(error));
      }
    }).finally(() => {
      pendingCalls.delete(id);
      signal?.removeEventListener('abort', abort);
    });
  }

  worker.addEventListener('message', ({ data }: MessageEvent<FromWorker>) => {
    const pendingCall = pendingCalls.get(data.id);
    if ('progress' in data) pendingCall?.onProgress?.(data.progress);
    else if ('result' in data) pendingCall?.resolve(data.result);
    else {
      const { message, diagnostic, ...fields } = data.failure;
      pendingCall?.reject(
        Object.assign(diagnostic ? InputError.fromDiagnostic(diagnostic) : new Error(message), fields),
      );
    }
  });
  worker.addEventListener('error', ({ message }) =>
    terminate(
      message
        ? `The worker failed: ${message}`
        : "The worker's script did not load. Check that it is served, and that the content security policy allows it.",
    ),
  );

  return new Proxy({} as Connection<Served>, {
    get(_, name) {
      if (name === 'close') return () => terminate('The worker was closed.');
      // With a `then`, the connection would be treated as a promise.
      if (name === 'then' || typeof name === 'symbol') return undefined;
      return (...args: unknown[]) => sendCall(name, args);
    },
  });
}
