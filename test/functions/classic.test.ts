import { describe, expect, test } from 'vitest';
import { listClassicFunctions } from '../../src/functions/classic.ts';
import { testFunction } from '../../src/functions/test-function.ts';
import { minimize } from '../../src/tasks/minimize/minimize.ts';

test.each([
  ['sphere', [1, 2, 3], 14],
  ['rastrigin', [0.5, 1], 21.25],
  ['rosenbrock', [0, 0, 0, 0, 0], 4],
  ['rosenbrock', [-1.2, 1], 24.2],
  ['griewank', [Math.PI], 2 + Math.PI ** 2 / 4000],
  ['ackley', [1, 1], 20 - 20 * Math.exp(-0.2)],
  ['eggholder', [512, 404.2319], -959.6407],
  ['michalewicz', [2.20290552, 1.57079633], -1.8013],
  ['six-hump-camel', [1, 1], 97 / 30],
  ['levy', [5], 1],
  ['rotated-hyper-ellipsoid', [1, 2, 3], 20],
  ['shubert', [-1.42513, -0.80032], -186.7309],
])('%s at %j is %f', async (name, x, expected) => {
  expect((await testFunction(name, { dimensions: x.length })).evaluate(x)).toBeCloseTo(expected, 4);
});

test('the Michalewicz minimum matches the published values', async () => {
  expect((await testFunction('michalewicz', { dimensions: 5 })).optimum).toBeCloseTo(-4.687658, 6);
  expect((await testFunction('michalewicz', { dimensions: 10 })).optimum).toBeCloseTo(-9.66015, 5);
});

describe.each(listClassicFunctions().map(({ name }) => name))('%s', (name) => {
  test.each([0, 1, 2])('instance %i attains its optimum and nothing lower', async (instance) => {
    const objective = await testFunction(name, { dimensions: 2, instance });
    const { cost } = await minimize({
      objective,
      algorithm: 'ga',
      evaluations: 400_000,
      options: { populationSize: 200 },
    });
    expect(cost).toBeGreaterThan(objective.optimum - 1e-9);
    // EggHolder's minimum is the tip of a cone.
    expect(cost).toBeLessThan(objective.optimum + (name === 'eggholder' ? 1e-2 : 1e-6));
  });

  test('instances differ, and each is deterministic', async () => {
    const evaluateInstance = async (instance) =>
      (await testFunction(name, { dimensions: 2, instance })).evaluate([0.3, 1.1]);
    expect(
      new Set([
        await evaluateInstance(0),
        await evaluateInstance(1),
        await evaluateInstance(2),
        await evaluateInstance(1),
      ]).size,
    ).toBe(3);
  });
});

test('a rotation preserves distances: a rotated ellipsoid has the trace of instance 0', async () => {
  const { evaluate } = await testFunction('rotated-hyper-ellipsoid', { dimensions: 7, instance: 3 });
  const evaluateOnAxis = (axis, step) => evaluate(Array.from({ length: 7 }, (_, index) => (index === axis ? step : 0)));
  const curvatures = [0, 1, 2, 3, 4, 5, 6].map(
    (axis) => (evaluateOnAxis(axis, 1) + evaluateOnAxis(axis, -1)) / 2 - evaluateOnAxis(axis, 0),
  );
  expect(curvatures.reduce((sum, value) => sum + value)).toBeCloseTo(28, 7);
  expect(curvatures[0]).not.toBeCloseTo(7, 1);
});

test('unknown names and invalid dimensions are rejected', async () => {
  await expect(testFunction('rastrign')).rejects.toThrow(/Unknown function "rastrign".*rastrigin/);
  await expect(testFunction('shubert', { dimensions: 3 })).rejects.toThrow(
    /dimensions must be 2 for shubert; received 3/,
  );
  await expect(async () => (await testFunction('sphere')).evaluate([1])).rejects.toThrow(/10 coordinates/);
});
