import { expect, test } from 'vitest';
import { coordinatePass, createWorkQueue, serveWorkQueue } from '../../src/runtime/work-queue.ts';

test('without a worker, the coordinator runs each part once, starting in its own range', () => {
  const calls = [];
  const handle = { queue: createWorkQueue(), threadIndex: 0, threadCount: 2 };
  coordinatePass(handle, (part, partCount, args) => calls.push([part, partCount, args[0], args[1]]), 4, [7, -8]);
  expect(calls).toEqual([1, 0, 2, 3].map((part) => [part, 4, 7, -8]));
});

test('the coordinator stops waiting when a worker fails', () => {
  const queue = createWorkQueue();
  const failPart = () => {
    throw new Error('trap');
  };
  // During the coordinator's first part, a worker claims the second.
  const runWorker = () =>
    expect(() => serveWorkQueue({ queue, threadIndex: 1, threadCount: 2 }, failPart)).toThrow('trap');
  expect(() => coordinatePass({ queue, threadIndex: 0, threadCount: 2 }, runWorker, 2, [])).toThrow(/worker failed/);
});
