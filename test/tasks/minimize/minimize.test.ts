import { describe, expect, test } from 'vitest';
import { askTell, expression, InputError, initialPopulation, minimize, testFunction } from '../../../src/index.ts';
import { BOUNDS, getDeterministicFields, shiftedSphere, sleep } from './fixtures.ts';

const BASE_SETTINGS = { objective: shiftedSphere, bounds: BOUNDS, algorithm: 'pso', evaluations: 2000 };
const neverSettle = () => new Promise(() => undefined);

describe('an objective', () => {
  test('may retain its x', async () => {
    const retainedPoints = [];
    await minimize({
      ...BASE_SETTINGS,
      objective: (x) => retainedPoints.push([x, shiftedSphere(x)]) && shiftedSphere(x),
      evaluations: 200,
    });
    expect(retainedPoints.filter(([x, cost]) => shiftedSphere(x) !== cost)).toEqual([]);
  });

  test.each([
    ['sync', (computeCost) => ({ objective: computeCost })],
    ['async', (computeCost) => ({ objective: async (x) => computeCost(x) })],
    ['concurrent', (computeCost) => ({ objective: async (x) => computeCost(x), concurrency: 4 })],
  ])('that is %s and throws rejects with that error and the best so far', async (_, form) => {
    const failure = new RangeError('The solver diverged');
    let callCount = 0;
    const costs = [];
    const computeCost = () => {
      if (++callCount === 150) throw failure;
      costs.push(-callCount);
      return -callCount;
    };
    await expect(minimize({ ...BASE_SETTINGS, ...form(computeCost) })).rejects.toBe(failure);
    expect(failure.best).toMatchObject({ cost: Math.min(...costs), evaluations: costs.length });
  });

  test('may throw on its first call, or throw a primitive', async () => {
    await expect(
      minimize({ ...BASE_SETTINGS, objective: () => Promise.reject(new Error('no')) }),
    ).rejects.not.toHaveProperty('best');
    let callCount = 0;
    await expect(
      minimize({ ...BASE_SETTINGS, objective: () => (++callCount < 5 ? 1 : Promise.reject('no')) }),
    ).rejects.toBe('no');
  });

  test('may return its constraints with its cost', async () => {
    const objective = ([x, y]) => ({ cost: x * x + y * y, constraints: [1 - x], equalities: [y - 2] });
    const { cost, feasible } = await minimize({ ...BASE_SETTINGS, objective, tolerance: 0.5, evaluations: 10_000 });
    expect(feasible).toBe(true);
    expect(cost).toBeCloseTo(1 + 1.5 ** 2, 4);
  });

  test.each([{}, { concurrency: 3 }, { batch: true }])(
    'that hangs is abandoned at the time limit: %j',
    async (form) => {
      let callCount = 0;
      const computeOutcome = (x) => (form.batch ? x.map(shiftedSphere) : shiftedSphere(x));
      const result = await minimize({
        ...BASE_SETTINGS,
        ...form,
        objective: (x) => (++callCount === 2 ? neverSettle() : computeOutcome(x)),
        time: 0.05,
      });
      expect(result.stopReason).toBe('time');
      expect(result.cost).toBe(shiftedSphere(result.x));
    },
  );
});

test('concurrency is used and never exceeded, and stops at a target where a sequential run does', async () => {
  let [pendingCount, maxPendingCount] = [0, 0];
  const objective = async (x) => {
    maxPendingCount = Math.max(maxPendingCount, ++pendingCount);
    await sleep(Math.abs(x[1]));
    pendingCount--;
    return shiftedSphere(x);
  };
  const result = await minimize({ ...BASE_SETTINGS, objective, concurrency: 9, target: 0.01 });
  expect(maxPendingCount).toBe(9);
  expect(result.stopReason).toBe('target');
  expect(getDeterministicFields(result)).toEqual(
    getDeterministicFields(await minimize({ ...BASE_SETTINGS, target: 0.01 })),
  );
});

test('maximising keeps the sign of the result, the trace, the target and the progress', async () => {
  const reportedCosts = [];
  const objective = (x) => 7 - shiftedSphere(x);
  const result = await minimize({
    ...BASE_SETTINGS,
    objective,
    maximize: true,
    target: 6.99,
    onProgress: ({ cost }) => reportedCosts.push(cost),
  });
  expect(result).toMatchObject({ stopReason: 'target', cost: objective(result.x) });
  expect(result.cost).toBeGreaterThanOrEqual(6.99);
  expect([result.trace.at(-1).cost, reportedCosts.at(-1)]).toEqual([result.cost, result.cost]);
});

test('the default budget is 10,000 evaluations a variable', async () => {
  expect(await minimize({ ...BASE_SETTINGS, evaluations: undefined })).toMatchObject({
    evaluations: 20_000,
    budget: 20_000,
  });
});

describe('variables', () => {
  const variables = {
    rate: { type: 'log', min: 1e-6, max: 0.01 },
    n: { type: 'integer', min: 1, max: 3 },
    size: { type: 'choice', values: [16, 64, 8] },
    kind: { type: 'choice', values: ['a', 'b'] },
    bias: { type: 'boolean' },
    fixed: { type: 'integer', min: 4, max: 4 },
  };

  test('are sampled uniformly on their scales', async () => {
    const seen = [];
    await minimize({ variables, objective: (x) => seen.push(x), algorithm: 'random', evaluations: 6000 });
    const getFraction = (predicate) => seen.filter(predicate).length / seen.length;
    expect(getFraction(({ rate }) => rate < 1e-5)).toBeCloseTo(1 / 4, 1);
    expect(getFraction(({ n }) => n === 3)).toBeCloseTo(1 / 3, 1);
    expect(getFraction(({ size }) => size === 16)).toBeCloseTo(1 / 3, 1);
    expect(getFraction(({ bias }) => bias === true)).toBeCloseTo(1 / 2, 1);
    expect(getFraction(({ fixed }) => fixed === 4)).toBe(1);
  });

  test('have the same values in a formula as in a function', async () => {
    const settings = { variables, algorithm: 'ga', evaluations: 3000 };
    const formula = expression('rate + n + size - bias + (kind == "a")');
    const expected = await minimize({
      ...settings,
      objective: (x) => x.rate + x.n + x.size - x.bias + (x.kind === 'a'),
    });
    expect(expected.x).toMatchObject({ n: 1, size: 8, kind: 'b', bias: true });
    expect(getDeterministicFields(await minimize({ ...settings, objective: formula }))).toEqual(
      getDeterministicFields(expected),
    );
    expect(getDeterministicFields(await minimize({ ...settings, objective: formula, constraints: [() => 0] }))).toEqual(
      getDeterministicFields(expected),
    );
  });

  test('start at exactly the values of start', async () => {
    const start = { rate: 0.0003, n: 2, size: 64, kind: 'b', bias: false, fixed: 4 };
    expect((await minimize({ variables, start, objective: () => 0, evaluations: 1 })).x).toEqual(start);
  });

  test('that are rounded are marked in space.steps', async () => {
    const real = function* (context) {
      expect(context.space.steps).toEqual([1, 1, 1, 1, 0, 1]);
      yield* initialPopulation(context, 5);
    };
    const algorithm = { name: 'mine', options: {}, real };
    expect(await minimize({ variables, objective: () => 0, algorithm, evaluations: 12 })).toMatchObject({
      algorithm: 'mine',
      evaluations: 12,
    });
  });
});

describe('equalities', () => {
  test("Hock and Schittkowski's problem 71 reaches its published cost", async () => {
    const { cost, feasible } = await minimize({
      objective: expression('a*d*(a + b + c) + c'),
      variables: { a: [1, 5], b: [1, 5], c: [1, 5], d: [1, 5] },
      constraints: [expression('a*b*c*d >= 25 and a^2 + b^2 + c^2 + d^2 = 40')],
      algorithm: 'de',
      evaluations: 20_000,
    });
    expect(feasible).toBe(true);
    expect(cost).toBeCloseTo(17.0140173, 4);
  });

  test('weights that sum to 1 may lie on their bounds, and a duplicate equality is accepted', async () => {
    const total = { value: (x) => x.reduce((sum, weight) => sum + weight), equals: 1 };
    const objective = (x) => x.reduce((sum, weight, index) => sum + (weight - (index < 2 ? 0.7 : -0.1)) ** 2, 0);
    const { cost } = await minimize({
      objective,
      bounds: new Array(6).fill([0, 1]),
      constraints: [total, total],
      algorithm: 'de',
      evaluations: 8000,
    });
    expect(cost).toBeCloseTo(2 * 0.2 ** 2 + 4 * 0.1 ** 2, 4);
  });

  test('an infeasible equality is reported, and projection leaves integer variables unchanged', async () => {
    const variables = { x: [0, 1], n: { type: 'integer', min: 0, max: 3 } };
    const result = await minimize({
      objective: expression('x'),
      variables,
      constraints: [expression('x + n == 9')],
      evaluations: 500,
    });
    expect(result).toMatchObject({ x: { n: 3 }, feasible: false });
    expect(result.violation).toBeCloseTo(5, 5);
  });
});

test('a test function takes constraints', async () => {
  const objective = await testFunction('sphere', { dimensions: 2 });
  const constraints = [expression('x[0] >= 1'), { value: (x) => x[1], min: 2, max: 3 }];
  expect((await minimize({ objective, constraints, algorithm: 'de' })).cost).toBeCloseTo(5, 6);
});

test('ask repeats its points until they are told, and tell validates its argument', async () => {
  const search = await askTell({ bounds: BOUNDS, algorithm: 'pso', evaluations: 50 });
  expect(() => search.result()).toThrow(/No cost has been told/);
  expect(() => search.tell([1])).toThrow(/Call ask first/);
  const points = search.ask();
  expect(search.ask()).toEqual(points);
  expect(() => search.tell([1, '2'])).toThrow(/must return a number/);
  search.tell([5, 4]);
  expect(search.ask()).toEqual(points.slice(2));
  expect(search.result()).toMatchObject({ x: points[1], cost: 4, evaluations: 2, stopReason: undefined });
});

const createNamedProblem = (x) => ({ bounds: undefined, variables: { x }, objective: () => 0 });

test.each([
  [{ objective: 'x^2' }, /expression\('x\^2'\)/],
  [{ objective: () => undefined }, /must return a number .*received undefined/],
  [{ objective: () => ({ cost: 1, constraint: [1] }) }, /Unknown objective result key "constraint"/],
  [{ objective: () => Number.NaN }, /NaN at all 2,000 points/],
  [{ objective: () => [1], batch: true }, /each of its 40 points; received an array of 1/],
  [{ variables: { x: [0, 1] } }, /bounds or variables, not both/],
  [{ constraints: [([x]) => x > 0] }, /must return a number; received (true|false)/],
  [{ constraints: [{ value: shiftedSphere }] }, /Each entry of constraints must be/],
  [{ constraints: [{ value: shiftedSphere, min: 2, max: 1 }] }, /max must be a number of at least 2/],
  [{ start: [0] }, /must list 2 numbers; received 1/],
  [{ start: [0, 6] }, /start of x\[1\] must be a number from -5 to 5/],
  [{ maximize: 'yes' }, /true or false/],
  [{ maximise: true }, /Unknown setting "maximise"/],
  [{ checkpoint: 'run.jsonl' }, /checkpointFile/],
  [{ algorithm: {} }, /optimiser needs a name/],
  [createNamedProblem([2, 1]), /above its upper bound/],
  [createNamedProblem({ type: 'log', min: 0, max: 1 }), /must be above 0/],
  [createNamedProblem({ type: 'integer', min: 0.5, max: 3 }), /must be an integer/],
  [createNamedProblem({ type: 'choice', values: [] }), /nonempty array/],
  [createNamedProblem({ type: 'float', min: 0, max: 1 }), /type of x must be one of .*; received "float"/],
  [{ ...createNamedProblem([0, 1]), start: {} }, /no value for x/],
])('invalid settings %#: %o', async (settings, message) => {
  const error = await minimize({ ...BASE_SETTINGS, ...settings }).catch((caught) => caught);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test('concurrent slow evaluations report progress before their first batch is done', async () => {
  const seen = [];
  await minimize({
    objective: ([x]) => new Promise((resolve) => setTimeout(resolve, 30, x)),
    bounds: [[1, 2]],
    algorithm: 'de',
    evaluations: 8,
    concurrency: 2,
    onProgress: (progress) => seen.push(progress),
  });
  expect(seen[0].evaluations).toBeLessThan(8);
  expect(seen[0]).toMatchObject({ share: seen[0].evaluations / 8, cost: undefined });
});

test('an AbortController as signal, or a boolean as onProgress, is rejected', async () => {
  const settings = { ...BASE_SETTINGS, objective: () => 0 };
  await expect(minimize({ ...settings, signal: new AbortController() })).rejects.toThrow(/such as controller.signal/);
  await expect(minimize({ ...settings, onProgress: true })).rejects.toThrow(/onProgress must be a function/);
});
