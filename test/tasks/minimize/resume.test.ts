import { expect, test } from 'vitest';
import { expression, minimize } from '../../../src/index.ts';
import { BOUNDS, createMemoryStore, getDeterministicFields, shiftedSphere } from './fixtures.ts';

const BASE_SETTINGS = { bounds: BOUNDS, algorithm: 'pso', evaluations: 100 };

test.each([
  ['objective', (center) => ({ objective: ([x]) => (x - center) ** 2 })],
  ['named objective', (center) => ({ objective: ([x]) => (x - center) ** 2, name: 'fit' })],
  ['batch objective', (center) => ({ objective: (points) => points.map(([x]) => x - center), batch: true })],
  ['constraint', (center) => ({ objective: expression('x[0]'), constraints: [([x]) => x + 10 * center] })],
])('a checkpoint is rejected once a value captured by the %s has changed', async (_, createProblem) => {
  const checkpoint = createMemoryStore();
  await minimize({ ...BASE_SETTINGS, ...createProblem(1), checkpoint });
  await expect(minimize({ ...BASE_SETTINGS, ...createProblem(3), checkpoint })).rejects.toThrow(
    /objective has changed/,
  );
  expect((await minimize({ ...BASE_SETTINGS, ...createProblem(1), checkpoint })).checkpoint.replayed).toBe(100);
  expect(checkpoint.lines).toHaveLength(101);
});

test.each([
  ['continuous', (callCount) => Math.sin(callCount)],
  ['warm-up', (callCount) => (callCount === 1 ? 1e6 : Math.sin(callCount))],
  ['rare', (callCount) => Number(callCount % 20 === 1)],
])('an objective with %s noise resumes', async (_, getNoise) => {
  let callCount = 0;
  const settings = {
    ...BASE_SETTINGS,
    objective: (x) => shiftedSphere(x) + getNoise(++callCount),
    checkpoint: createMemoryStore(),
  };
  const expected = getDeterministicFields(await minimize(settings));
  callCount++;
  expect(getDeterministicFields(await minimize(settings))).toEqual(expected);
});

test('a noisy objective is rejected once it has shifted far beyond its noise', async () => {
  let callCount = 0;
  let offset = 0;
  const objective = (x) => shiftedSphere(x) + offset + 0.01 * Math.sin(++callCount);
  const settings = { ...BASE_SETTINGS, objective, checkpoint: createMemoryStore() };
  await minimize(settings);
  offset = 5;
  await expect(minimize(settings)).rejects.toThrow(/objective has changed/);
});

test('points that returned NaN during an outage are evaluated again', async () => {
  let remainingCalls = 40;
  const settings = {
    ...BASE_SETTINGS,
    objective: (x) => (remainingCalls-- > 0 ? shiftedSphere(x) : NaN),
    checkpoint: createMemoryStore(),
  };
  expect((await minimize(settings)).nanCount).toBe(60);
  remainingCalls = Infinity;
  const resumed = await minimize(settings);
  expect(getDeterministicFields(resumed)).toEqual(
    getDeterministicFields(await minimize({ ...BASE_SETTINGS, objective: shiftedSphere })),
  );
  expect(resumed.checkpoint.replayed).toBe(40);
});

test('the key order of variables affects only the key order of x', async () => {
  const entries = Object.entries({ x10: [0, 9], b: { type: 'integer', min: 1, max: 9 }, x2: [-1, 1], x02: [2, 3] });
  const objective = (x) => x.x10 * x.b + x.x2 - x.x02;
  const checkpoint = createMemoryStore();
  const search = (order, store) =>
    minimize({ objective, variables: Object.fromEntries(order), algorithm: 'pso', evaluations: 60, checkpoint: store });
  const expected = getDeterministicFields(await search(entries, checkpoint));
  const reversed = await search(entries.toReversed());
  expect(getDeterministicFields(reversed)).toEqual(expected);
  expect(Object.keys(reversed.x)).toEqual(['x02', 'x2', 'b', 'x10']);
  expect((await search(entries.toReversed(), checkpoint)).checkpoint).toEqual({ replayed: 60, unused: 0 });
});
