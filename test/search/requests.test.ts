// Trials, recommendations and sub-runs, directly and through the adapters.
import { describe, expect, test } from 'vitest';
import { createBitSearch, createRealSearch } from '../../src/search/algorithm.ts';
import { newPopulation } from '../../src/search/contract.ts';
import { requestTrials } from '../../src/search/request.ts';
import { runSearch } from '../../src/search/run-search.ts';
import { Run } from '../../src/search/runner.ts';
import { createBitSpace } from '../../src/search/spaces/bits.ts';
import { createRealSpace } from '../../src/search/spaces/real.ts';
import { searchFreeVariables } from '../../src/search/spaces/subspace.ts';
import { Workspace } from '../../src/wasm/workspace.ts';

/** Every test space encodes the integers 0 to 15, and the cost of a member is its integer. */
const FAILING_VALUE = 13;
const BIT_INDICES = [0, 1, 2, 3];
const listSetBits = (value) => BIT_INDICES.filter((bit) => (value >> bit) & 1);

const scalarCodec = {
  write: (space, batch, index, value) => space.coordinates(batch, index).set([value]),
  read: (space, batch, index) => Math.round(space.coordinates(batch, index).at(-1)),
};
const unitCubeCodec = {
  write: (space, batch, index, value) =>
    space.coordinates(batch, index).set(BIT_INDICES.map((bit) => (value >> bit) & 1)),
  read: (space, batch, index) => space.coordinates(batch, index).reduce((sum, x, bit) => sum + (x > 0.5) * 2 ** bit, 0),
};
const binaryCodec = {
  read: (space, batch, index) => space.getOnes(batch, index).reduce((sum, bit) => sum + 2 ** bit, 0),
};
// With bounds [0, 2^24 - 1], a 24-bit Gray code decodes to its own integer.
const grayCodec = {
  write: (space, batch, index, value) => space.setOnes(batch, index, listSetBits(value ^ (value >> 1))),
  read: (space, batch, index) => space.getOnes(batch, index).reduce((value, bit) => value ^ (2 ** (bit + 1) - 1), 0),
};

const FORMS = [
  {
    name: 'a real search',
    createSpace: (workspace) => createRealSpace(workspace, [[0, 15]]),
    adapt: (search) => search,
    inner: scalarCodec,
    outer: scalarCodec,
  },
  {
    name: 'a real search on bits',
    createSpace: (workspace) => createBitSpace(workspace, 4),
    adapt: (real) => createBitSearch({ name: 'test', options: {}, real }),
    inner: unitCubeCodec,
    outer: binaryCodec,
  },
  {
    name: 'a bit search on reals',
    createSpace: (workspace) => createRealSpace(workspace, [[0, 2 ** 24 - 1]]),
    adapt: (bits) => createRealSearch({ name: 'test', options: {}, bits }),
    inner: grayCodec,
    outer: scalarCodec,
  },
  {
    name: 'a search on a subspace',
    createSpace: (workspace) =>
      createRealSpace(workspace, [
        [7, 7],
        [0, 15],
      ]),
    adapt: (search) => (context) => searchFreeVariables(context, search),
    inner: scalarCodec,
    outer: scalarCodec,
  },
];

describe.each(FORMS)('$name', ({ createSpace, adapt, inner, outer }) => {
  function createBatch({ space }, values) {
    const batch = newPopulation(space, values.length);
    for (const [index, value] of values.entries()) inner.write(space, batch, index, value);
    return batch;
  }

  async function runToEnd(search, limits = {}) {
    const space = createSpace(new Workspace());
    const evaluatedValues = [];
    // Scores at most 3 members in a call, so that requests are answered in parts.
    const evaluate = (batch, exchange) => {
      const count = Math.min(3, batch.size);
      for (let index = 0; index < count; index++) {
        const value = outer.read(space, batch, index);
        evaluatedValues.push(value);
        batch.setScore(index, value === FAILING_VALUE ? Number.NaN : value);
        exchange?.details?.push({ product: value * exchange.parameters });
      }
      return count;
    };
    const run = new Run({ space }, adapt(search), { restart: false, ...limits }, 'run:1');
    await runSearch(run, { space, evaluate });
    return { run, evaluatedValues, resultValue: outer.read(space, run.result, 0) };
  }

  test("receives each trial's state and details, and a NaN is a failed trial", async () => {
    let trials = [];
    const { run } = await runToEnd(function* (context) {
      trials = yield* requestTrials(createBatch(context, [5, FAILING_VALUE, 2, 9]), 10);
    });
    expect(trials).toEqual([
      { state: 'complete', cost: 5, violation: 0, product: 50 },
      { state: 'failed', cost: Infinity, violation: Infinity, product: 130 },
      { state: 'complete', cost: 2, violation: 0, product: 20 },
      { state: 'complete', cost: 9, violation: 0, product: 90 },
    ]);
    expect([run.failedCount, run.best.cost(0)]).toEqual([1, 2]);
  });

  test("receives the details of a batch larger than an adapter's buffer in order", async () => {
    const values = Array.from({ length: 300 }, (_, index) => index % 11);
    let trials = [];
    await runToEnd(function* (context) {
      trials = yield* requestTrials(createBatch(context, values), 1);
    });
    expect(trials.map(({ product }) => product)).toEqual(values);
  });

  test('has its latest recommendation as the result when the budget ends it', async () => {
    function* search(context) {
      const batch = createBatch(context, [1, 6, 9]);
      yield batch;
      context.recommend(batch, 2);
      batch.setScore(1, 4.5);
      context.recommend(batch, 1);
      yield createBatch(context, [0, 0]);
      context.recommend(batch, 0);
    }
    const { run, resultValue } = await runToEnd(search, { evaluations: 4 });
    expect([resultValue, run.result.cost(0), run.best.cost(0)]).toEqual([6, 4.5, 0]);
  });

  test('runs a sub-search until the batch that reaches maxEvaluations, and gets its best member', async () => {
    const observations = [];
    let batchCount = 0;
    function* subSearch(context) {
      for (const values of [[8, 6], [7, 4], [1]]) {
        observations.push([context.getEvaluationCount(), context.evaluationsLeft(), context.progress()]);
        yield createBatch(context, values);
        context.endGeneration();
      }
    }
    const { run, evaluatedValues } = await runToEnd(function* (context) {
      yield createBatch(context, [2]);
      const best = newPopulation(context.space, 1);
      yield { subSearch, best, maxEvaluations: 3, expectedEvaluations: 8, afterBatch: () => batchCount++ };
      observations.push([inner.read(context.space, best, 0), best.cost(0)]);
      yield createBatch(context, [3]);
    });
    expect(evaluatedValues).toEqual([2, 8, 6, 7, 4, 3]);
    expect(observations).toEqual([
      [0, 8, 0],
      [2, 6, 0.25],
      [4, 4],
    ]);
    expect([batchCount, run.generations]).toEqual([2, 0]);
  });

  test("ends a nested sub-run at the outer one's limit, and frees the memory of both", async () => {
    const observations = [];
    const createSubSearch = (values) =>
      function* (context) {
        for (const value of values) {
          const batch = createBatch(context, [value]);
          const [trial] = yield* requestTrials(batch, 2);
          if (trial.product === 18) context.recommend(batch);
        }
      };
    function* subSearch(context) {
      const best = newPopulation(context.space, 1);
      yield { subSearch: createSubSearch([9, 7, 1]), best, maxEvaluations: 2, expectedEvaluations: 2 };
      observations.push(best.cost(0));
      yield { subSearch: createSubSearch([5, 8, 0]), best, maxEvaluations: 9, expectedEvaluations: 9 };
      observations.push('unreachable');
    }
    const { evaluatedValues, resultValue } = await runToEnd(function* (context) {
      const best = newPopulation(context.space, 1);
      const addressBefore = context.workspace.runScoped(() => context.workspace.allocate(16));
      yield { subSearch, best, maxEvaluations: 4, expectedEvaluations: 4 };
      observations.push(best.cost(0), context.workspace.allocate(16) - addressBefore);
    });
    expect(evaluatedValues).toEqual([9, 7, 5, 8]);
    expect(observations).toEqual([7, 5, 0]);
    expect(resultValue).toBe(9);
  });
});
