import { expect, test } from 'vitest';
import { readTable } from '../../src/tables/read-table.ts';
import { cluster } from '../../src/tasks/clustering/cluster.ts';
import { askTell, minimize } from '../../src/tasks/minimize/index.ts';
import { selectFeatures } from '../../src/tasks/selection/select-features.ts';

const problem = { objective: ([x]) => x * x, bounds: [[-10, 10]] };

/** Yields two generations of one point each, then converges. `inputs` collects the argument of each start. */
function createSearch(inputs = []) {
  return function* halving(input) {
    inputs.push(input);
    const [cost] = yield [[input.options.first ?? 4]];
    yield [[Math.sqrt(cost) / 2]];
  };
}

test('minimize passes its options, seed and remaining limits to each start of a generator', async () => {
  const inputs = [];
  const settings = { options: { first: 6 }, seed: 40, evaluations: 5, iterations: 9 };
  const result = await minimize({ ...problem, ...settings, algorithm: createSearch(inputs) });
  expect(result).toMatchObject({ x: [3], cost: 9, algorithm: 'halving', evaluations: 5, generations: 2 });
  expect(inputs).toMatchObject([
    { seed: 40, evaluations: 5, iterations: 9, time: Infinity, options: { first: 6 }, bounds: [[-10, 10]] },
    { seed: 41, evaluations: 3, iterations: 8 },
    { seed: 42, evaluations: 1, iterations: 7 },
  ]);
});

test('askTell runs a generator, and an anonymous one is named custom', async () => {
  const search = await askTell({
    bounds: problem.bounds,
    restart: false,
    *algorithm() {
      const [cost] = yield [[4]];
      yield [[cost]];
    },
  });
  expect(search.ask()).toEqual([[4]]);
  search.tell([7]);
  expect(search.ask()).toEqual([[7]]);
  search.tell([1]);
  expect(search.ask()).toEqual([]);
  expect(search.result()).toMatchObject({ x: [7], algorithm: 'custom', stopReason: 'converged' });
});

test.each([
  ['an async generator', async function* () {}, /synchronous generator/],
  ['an ordinary function', () => 1, /synchronous generator/],
  ['a generator without a yield', function* () {}, /without yielding any point/],
])('%s is rejected as an algorithm', async (_, algorithm, pattern) => {
  const expected = { code: 'invalid-algorithm', message: expect.stringMatching(pattern) };
  await expect(minimize({ ...problem, algorithm })).rejects.toMatchObject(expected);
});

/** 40 rows in two classes that only `signal` separates. */
function createTable() {
  const rows = Array.from(
    { length: 40 },
    (_, row) => `${(row * 7) % 11},${10 * (row % 2) + row / 100},${'ab'[row % 2]}`,
  );
  return readTable(new TextEncoder().encode(['noise,signal,class', ...rows].join('\n')));
}

test('selectFeatures runs a generator on the unit cube, with its options', async () => {
  function* fixedMask({ options }) {
    yield [[0, options.level]];
  }
  const settings = { target: 'class', algorithm: fixedMask, options: { level: 1 }, evaluations: 3, validate: false };
  expect(await selectFeatures(await createTable(), settings)).toMatchObject({
    selected: ['signal'],
    algorithm: 'fixedMask',
  });
});

test('cluster runs a generator on the centers, with a seed that follows its own', async () => {
  const seeds = [];
  function* corners({ bounds, options, seed }) {
    seeds.push(seed);
    yield [bounds.map((pair, index) => pair[index < bounds.length / 2 ? options.side : 1 - options.side])];
  }
  const settings = { k: 2, ignore: ['noise', 'class'], algorithm: corners, options: { side: 0 }, evaluations: 1 };
  for (const seed of [1, 1, 2]) {
    const { labels } = await cluster(await createTable(), { ...settings, seed });
    expect(Array.from(labels, (label) => Number(label !== labels[0]))).toEqual(Array.from(labels, (_, row) => row % 2));
  }
  expect([seeds[1] === seeds[0], seeds[2] === seeds[0]]).toEqual([true, false]);
});
