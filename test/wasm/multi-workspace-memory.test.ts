import { expect, test } from 'vitest';
import { listOptimizers, testFunction } from '../../src/index.ts';
import { createRealSearch } from '../../src/search/algorithm.ts';
import { Run } from '../../src/search/runner.ts';
import { createRealSpace } from '../../src/search/spaces/real.ts';
import { LinearMemory } from '../../src/wasm/linear-memory.ts';
import { Workspace } from '../../src/wasm/workspace.ts';
import { acquireWorkspace } from '../../src/wasm/workspace-pool.ts';

const objective = await testFunction('rastrigin', { dimensions: 25 });

async function runJob(job, isSmall) {
  using workspace = await acquireWorkspace(isSmall);
  return await job(workspace);
}

function runSearch(optimizer, workspace, afterBatch = () => {}) {
  const space = createRealSpace(workspace, objective.bounds);
  const evaluate = objective.bind(workspace);
  const run = new Run({ space }, createRealSearch(optimizer), { evaluations: 6000 }, 'run:1');
  for (let batch = run.ask(); batch; batch = run.ask()) {
    afterBatch();
    evaluate(batch);
    run.tell(batch.size);
  }
  return { trace: run.trace, x: [...space.coordinates(run.best, 0)] };
}

test.each(listOptimizers())('$name gives the same result in a memory that other workspaces use', (optimizer) => {
  const memory = new LinearMemory();
  const workspace = new Workspace(memory);
  const canaries = [];
  let canaryEnd = 0;
  // Puts a neighbour after each new segment, and detaches every view.
  const fragmentMemory = () => {
    if (memory.end > canaryEnd) canaries.push(new Workspace(memory).float64(new Array(512).fill(7)));
    canaryEnd = memory.end;
    memory.memory.grow(0);
    for (const listener of memory.growthListeners) listener();
  };
  fragmentMemory();
  expect(runSearch(optimizer, workspace, fragmentMemory)).toEqual(runSearch(optimizer, new Workspace()));
  expect(new Set(canaries.flatMap((canary) => [...canary.values]))).toEqual(new Set([7]));
});

test('release returns to an earlier segment, and later segments are reused', () => {
  const memory = new LinearMemory();
  const [workspace, neighbor] = [new Workspace(memory), new Workspace(memory)];
  const allocateAll = () => [workspace.allocate(16), workspace.allocate(1e5), workspace.allocate(16)];
  const first = workspace.runScoped(allocateAll);
  expect(first[1]).toBeGreaterThan(neighbor.mark());
  expect(allocateAll()).toEqual(first);
});

test('jobs that only compute use a few memories, however many start together', async () => {
  const memories = await Promise.all(Array.from({ length: 500 }, () => runJob(async ({ memory }) => memory)));
  expect(new Set(memories).size).toBeLessThanOrEqual(8);
});

test('500 small jobs that wait for one another all run at once, in a few memories', async () => {
  const barrier = Promise.withResolvers();
  const memories = [];
  const job = async ({ memory }) => {
    if (memories.push(memory) === 500) barrier.resolve();
    await barrier.promise;
  };
  await Promise.all(Array.from({ length: 500 }, () => runJob(job, true)));
  expect(new Set(memories).size).toBeLessThanOrEqual(13);
});
