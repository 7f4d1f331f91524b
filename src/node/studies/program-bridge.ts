// A search is a synchronous generator, and a program responds asynchronously. So the search runs in a thread and
// blocks, while the main thread owns the program and forwards its lines.
//
//   to the program:    {"type":"start","dimensions":2,"bounds":[[-5,5],[-5,5]],"evaluations":1000,"iterations":null,
//                       "time":null,"seed":7,"options":{}}
//   from the program:  {"ask":[[0.5,1],[2,3]]}, or {"done":true}
//   to the program:    {"type":"tell","costs":[1.25,13],"violations":[0,0],"rawCosts":[1.25,13],"progress":0.002}
import { randomUUID } from 'node:crypto';
import { BroadcastChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import { InputError } from '../../core/errors.ts';
import type { AskTellSearch } from '../../search/ask-tell.ts';
import { JsonLinesProcess } from '../json-lines-process.ts';

/** Structured-cloneable, so it can be passed to a worker thread. */
export interface ProgramLink {
  readonly channel: string;
  /** Set to 1 when a reply is waiting. */
  readonly replied: Int32Array;
}

type Reply = { readonly response: unknown } | { readonly errorMessage: string };

/** JSON has no Infinity, and a program should not need a special case for it. */
const clampToFinite = (value: number): number => Math.max(-Number.MAX_VALUE, Math.min(value, Number.MAX_VALUE));

/** Runs in the worker thread. Each restart of the search restarts the program. */
export function createProgramSearch({ channel: name, replied }: ProgramLink): AskTellSearch {
  const sendRequest = (message: object): { ask?: number[][]; done?: boolean } => {
    const channel = new BroadcastChannel(name);
    Atomics.store(replied, 0, 0);
    channel.postMessage(message);
    Atomics.wait(replied, 0, 0);
    const reply: Reply = receiveMessageOnPort(channel as unknown as MessagePort)?.message;
    channel.close();
    if ('errorMessage' in reply) throw new InputError('invalid-algorithm', reply.errorMessage);
    return Object(reply.response);
  };
  return function* ({ dimensions, bounds, evaluations, iterations, time, seed, options, progress }) {
    let response = sendRequest({ type: 'start', dimensions, bounds, evaluations, iterations, time, seed, options });
    while (response.done !== true) {
      if (response.ask === undefined) {
        const line = JSON.stringify(response).slice(0, 80);
        throw new InputError(
          'invalid-algorithm',
          `The program must answer {"ask": [[...], ...]} or {"done": true}; received ${line}.`,
          { received: line },
        );
      }
      const costs = yield response.ask;
      response = sendRequest({
        type: 'tell',
        costs: costs.map(clampToFinite),
        violations: costs.violations.map(clampToFinite),
        rawCosts: costs.rawCosts.map(clampToFinite),
        progress: progress(),
      });
    }
  };
}

/** Disposal terminates the program. After an abort, a thread that still waits for it is terminated with its pool. */
export interface ProgramServer extends AsyncDisposable {
  readonly link: ProgramLink;
}

/** Runs in the main thread, for the duration of one job. */
export function serveProgram(command: string, settings: { cwd: string; timeout?: number }): ProgramServer {
  const link = { channel: randomUUID(), replied: new Int32Array(new SharedArrayBuffer(4)) };
  const channel = new BroadcastChannel(link.channel);
  let program: JsonLinesProcess | undefined;
  let isClosed = false;
  const forwardRequest = async (message: { type: string }): Promise<unknown> => {
    if (message.type === 'start') {
      await program?.close();
      if (isClosed) return undefined;
      program = new JsonLinesProcess(command, settings);
    }
    return program?.request(message);
  };
  channel.onmessage = async (event: unknown): Promise<void> => {
    const reply: Reply = await forwardRequest((event as MessageEvent).data).then(
      (value) => ({ response: value }),
      (error: Error) => ({ errorMessage: error.message }),
    );
    if (isClosed) return;
    channel.postMessage(reply);
    Atomics.store(link.replied, 0, 1);
    Atomics.notify(link.replied, 0);
  };
  return {
    link,
    [Symbol.asyncDispose]: async () => {
      isClosed = true;
      channel.close();
      await program?.close();
    },
  };
}
