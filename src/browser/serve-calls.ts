import { createUnknownNameError, InputError } from '../core/errors.ts';
import type { Progress } from '../runtime/progress.ts';
import type { CallMessage, Calls, FromWorker, ToWorker } from './messages.ts';

/** In a Web Worker: handles the calls that the page makes through `connectWorker`. */
export function serveCalls(calls: Calls): void {
  const controllersById = new Map<number, AbortController>();
  const send = (message: FromWorker): void => postMessage(message);

  async function handleCall({ id, name, args, signal, reportsProgress }: CallMessage): Promise<void> {
    const controller = new AbortController();
    if (signal?.aborted) controller.abort();
    controllersById.set(id, controller);
    const controls = {
      ...(signal && { signal: controller.signal }),
      ...(reportsProgress && { onProgress: (progress: Progress) => send({ id, progress }) }),
    };
    const callArgs = signal || reportsProgress ? args.with(-1, { ...(args.at(-1) as object), ...controls }) : args;
    try {
      if (!Object.hasOwn(calls, name)) throw createUnknownNameError('call', name, Object.keys(calls));
      send({ id, result: await calls[name](...(callArgs as never[])) });
    } catch (error) {
      // Cloning an error would drop its own name and fields.
      const { name = 'Error', message = String(error), best } = Object(error);
      const diagnostic = error instanceof InputError ? error.toDiagnostic() : undefined;
      send({ id, failure: { name, message, best, diagnostic } });
    } finally {
      controllersById.delete(id);
    }
  }

  addEventListener('message', ({ data }: MessageEvent<ToWorker>) => {
    if ('abort' in data) controllersById.get(data.id)?.abort();
    else void handleCall(data);
  });
}
