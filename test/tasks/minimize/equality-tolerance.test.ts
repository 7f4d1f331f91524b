import { expect, test } from 'vitest';
import { askTell, expression, minimize } from '../../../src/index.ts';
import { createMemoryStore, getDeterministicFields, sleep } from './fixtures.ts';

const getVolume = ({ r, h }) => Math.PI * r * r * h;
const getArea = ({ r, h }) => 2 * Math.PI * r * (r + h);
/** The closed cylinder of minimum area has h = 2r. */
const getMinArea = (volume) => 6 * Math.PI * (volume / (2 * Math.PI)) ** (2 / 3);
const createVariables = (unit, max = 50) => ({ r: [unit, max * unit], h: [unit, max * unit] });

test.each([
  [1e-9, 50],
  [1e-3, 50],
  [1e-3, 5000],
  [1, 50],
  [1e5, 50],
])('a cylinder with lengths from %d to %d times that has the minimum area', async (unit, max) => {
  const volume = 3000 * unit ** 3;
  for (const constraint of [
    expression(`pi*r^2*h == ${volume}`),
    expression(`pi*r^2*h - ${volume} == 0 and r > 0`),
    { value: getVolume, equals: volume },
    { value: (x) => getVolume(x) - volume, equals: 0 },
  ]) {
    const variables = createVariables(unit, max);
    const result = await minimize({ objective: getArea, variables, constraints: [constraint], evaluations: 2000 });
    expect(result.feasible).toBe(true);
    expect(result.cost / getMinArea(volume)).toBeCloseTo(1, 5);
  }
});

test.each([1e-9, 1e-3, 1e5])(
  'a returned equality has a tolerance relative to its scale, with lengths near %d',
  async (unit) => {
    const volume = 3000 * unit ** 3;
    const objective = (x) => ({ cost: getArea(x), equalities: [getVolume(x) - volume] });
    const { x, feasible } = await minimize({ objective, variables: createVariables(unit) });
    expect(feasible).toBe(true);
    expect(getVolume(x) / volume).toBeCloseTo(1, 5);
  },
);

test('equalities of different scales have separate tolerances', async () => {
  const { x, feasible } = await minimize({
    objective: expression('1e9*a + b/1e12 + c'),
    variables: { a: [0, 1e-8], b: [0, 1e13], c: [0, 9] },
    constraints: [expression('a^2 == 4e-18 and b^2 == 2e24'), expression('c == 3')],
    evaluations: 500,
  });
  expect(feasible).toBe(true);
  for (const ratio of [x.a / 2e-9, x.b / (Math.SQRT2 * 1e12), x.c / 3]) expect(ratio).toBeCloseTo(1, 5);
});

test('an equality under `or` has a relative tolerance, and an explicit tolerance is absolute', async () => {
  const settings = { objective: expression('x'), variables: { x: [0, 1e-6] }, evaluations: 3000 };
  const constraints = [expression('x == 4e-7 or x >= 4e-7')];
  expect((await minimize({ ...settings, constraints })).cost / 4e-7).toBeCloseTo(1, 4);
  expect((await minimize({ ...settings, constraints, tolerance: 1e-7 })).cost / 3e-7).toBeCloseTo(1, 4);
});

test('returned equalities give one result under concurrency, batches, replay and askTell', async () => {
  const evaluate = (x) => ({ cost: getArea(x), equalities: [getVolume(x) - 3e-6] });
  const settings = { variables: createVariables(1e-3), algorithm: 'de', evaluations: 200 };
  const expected = getDeterministicFields(await minimize({ ...settings, objective: evaluate }));
  const checkpoint = createMemoryStore();
  const objective = (x) => sleep(Math.floor(x.r * 1e6) % 3).then(() => evaluate(x));
  for (const variant of [
    { objective, concurrency: 8, checkpoint },
    { objective, checkpoint },
    { objective: (points) => points.map(evaluate), batch: true },
  ]) {
    expect(getDeterministicFields(await minimize({ ...settings, ...variant }))).toEqual(expected);
  }
  const search = await askTell(settings);
  for (let points = search.ask(3); points.length > 0; points = search.ask(3)) search.tell(points.map(evaluate));
  expect(getDeterministicFields(search.result())).toEqual(expected);
});
