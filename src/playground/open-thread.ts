import { type Connection, connectWorker } from '../browser/connect-worker.ts';
import { embeddedData } from './embedded.ts';
import type { ThreadCalls } from './thread.ts';

export type Thread = Connection<ThreadCalls>;

let scriptUrl: string | undefined;

/** Starts a worker. Each view has a separate one, so that a long search does not block the other views. */
export function openThread(): Thread {
  scriptUrl ??= URL.createObjectURL(new Blob([embeddedData.thread], { type: 'text/javascript' }));
  return connectWorker<ThreadCalls>(new Worker(scriptUrl));
}
