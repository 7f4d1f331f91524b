import { expect, test } from 'vitest';
import { initialPopulation, newPopulation } from '../../src/search/contract.ts';
import { runSearch } from '../../src/search/run-search.ts';
import { Run } from '../../src/search/runner.ts';
import { createRealSpace } from '../../src/search/spaces/real.ts';
import { Workspace } from '../../src/wasm/workspace.ts';

/** A problem on one variable whose cost is x, with a search that proposes `generations`. */
async function runScriptedSearch(generations, limits, { problem: createOverrides, controls, improve } = {}) {
  const space = createRealSpace(new Workspace(), [[-100, 100]]);
  const createBatch = (values) => {
    const population = newPopulation(space, values.length);
    for (const [index, value] of values.entries()) space.coordinates(population, index)[0] = value;
    return population;
  };
  const evaluatedPoints = [];
  const evaluate = (batch) => {
    for (let index = 0; index < batch.size; index++) {
      evaluatedPoints.push(space.coordinates(batch, index)[0]);
      batch.setScore(index, evaluatedPoints.at(-1));
    }
    return batch.size;
  };
  function* search(context) {
    for (const [index, values] of generations.entries()) {
      yield improve ? { improve: createBatch(values) } : createBatch(values);
      if (index > 0) context.endGeneration();
    }
  }
  const problem = { space, evaluate, ...createOverrides?.({ space, createBatch }) };
  const run = new Run(problem, search, limits, 'run:1');
  await runSearch(run, problem, controls);
  return { run, evaluatedPoints };
}

test('the trace, the best and its generation', async () => {
  const { run } = await runScriptedSearch([[5, 7, 3], [4, 2], [6]], { restart: false });
  expect(run.trace).toEqual([
    { evaluations: 1, cost: 5 },
    { evaluations: 3, cost: 3 },
    { evaluations: 5, cost: 2 },
  ]);
  expect(run).toMatchObject({ evaluations: 6, generations: 2, bestGeneration: 1, stopReason: 'converged' });
});

test('candidates are clamped before they are scored', async () => {
  expect((await runScriptedSearch([[1e9, -Infinity, Number.NaN]], { restart: false })).evaluatedPoints).toEqual([
    100, -100, -100,
  ]);
});

test('a converged search restarts until the budget is spent, in the same memory', async () => {
  const { run, evaluatedPoints } = await runScriptedSearch([[1, 2]], { evaluations: 200_001 });
  expect([evaluatedPoints.length, run.restarts, run.stopReason]).toEqual([200_001, 100_000, 'evaluations']);
  expect(run.best.workspace.bytes.length).toBe(2 ** 20);
});

test('a target stops at the evaluation that meets it', async () => {
  const { run, evaluatedPoints } = await runScriptedSearch([[9, 8, 7, 6, 5, 1, 0, 0]], { target: 1 });
  expect([evaluatedPoints.length, run.stopReason]).toEqual([6, 'target']);
});

test('stagnation counts generations since the last improvement', async () => {
  const { run } = await runScriptedSearch([[5], [6], [4], [6], [6], [1]], { stagnation: 2 });
  expect([run.generations, run.stopReason]).toEqual([4, 'stagnation']);
});

test('a start is scored first and can be the result', async () => {
  const { run, evaluatedPoints } = await runScriptedSearch(
    [[5]],
    { evaluations: 2 },
    { problem: ({ createBatch }) => ({ starts: createBatch([-3]) }) },
  );
  expect([evaluatedPoints, run.best.cost(0)]).toEqual([[-3, 5], -3]);
});

test('local search counts toward the budget', async () => {
  const problem = ({ space }) => ({
    improve(candidate, maxEvaluations) {
      const steps = Math.min(4, maxEvaluations);
      space.coordinates(candidate, 0)[0] -= steps;
      candidate.setScore(0, space.coordinates(candidate, 0)[0]);
      return steps;
    },
  });
  const { run } = await runScriptedSearch([[10, 9, 0]], { evaluations: 10 }, { problem, improve: true });
  expect(run.trace).toEqual([
    { evaluations: 4, cost: 6 },
    { evaluations: 8, cost: 5 },
    { evaluations: 10, cost: -2 },
  ]);
});

test('a timer can abort a run that never awaits anything, and time stops one too', async () => {
  expect((await runScriptedSearch([[1]], {}, { controls: { signal: AbortSignal.timeout(5) } })).run.stopReason).toBe(
    'aborted',
  );
  expect((await runScriptedSearch([[1]], { time: 0.005 })).run.stopReason).toBe('time');
});

test('the first population holds the starts without scoring them again', () => {
  const space = createRealSpace(new Workspace(), [[0, 1]]);
  const starts = newPopulation(space, 2);
  const run = new Run({ space, starts }, (context) => initialPopulation(context, 5), {}, 'run:1');
  run.tell(run.ask().size);
  expect(run.ask().size).toBe(3);
});

test('a search that converges before it ends a generation still reaches the iterations limit', async () => {
  const { run, evaluatedPoints } = await runScriptedSearch([[1, 2]], { iterations: 3, time: 5 });
  expect([evaluatedPoints.length, run.generations, run.stopReason]).toEqual([6, 3, 'iterations']);
});
