import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expandFunctionNames, testFunction } from '../../src/functions/index.ts';
import { createBbobPairs } from '../../src/reference/objective-pairs.ts';
import { Population } from '../../src/search/population.ts';
import { Workspace } from '../../src/wasm/workspace.ts';

// Computed by pycma: see make-bbob-values.py.
const ROWS = JSON.parse(readFileSync(new URL('bbob-values.json', import.meta.url), 'utf8'));
const NAMES = expandFunctionNames(['bbob']);

test.each(NAMES)("%s has pycma's values, near the optimum, far from it and outside the bounds", async (name) => {
  const rows = ROWS.filter(([id]) => name === `bbob-f${id}`);
  expect(rows).toHaveLength(6);
  for (const [, instance, optimum, x, value] of rows) {
    const objective = await testFunction(name, { dimensions: x.length, instance });
    expect(objective.optimum).toBe(optimum);
    expect(Math.abs(objective.evaluate(x) - value)).toBeLessThanOrEqual(1e-8 * (value - optimum) + 1e-12);
  }
});

test.each(NAMES)('%s scores a batch as it scores each point', async (name) => {
  const objective = await testFunction(name, { dimensions: 3 });
  const workspace = new Workspace();
  const score = objective.bind(workspace);
  const batch = Population.allocate(workspace, 5, 32);
  const points = [0, 1, 2, 3, 4].map((index) => [index - 2, 0.3 * index, 4 - index * index]);
  for (const [index, x] of points.entries()) workspace.doubles.set(x, batch.getRowAddress(index) / 8);
  score(batch);
  expect(points.map((_, index) => batch.cost(index))).toEqual(points.map(objective.evaluate));
});

test("Katsuura's product does not overflow in 300 dimensions", async () => {
  const objective = await testFunction('bbob-f23', { dimensions: 300 });
  expect(objective.evaluate(new Array(300).fill(1)) - objective.optimum).toBeLessThan(100);
});

test('suite names expand, without duplicates', () => {
  expect(NAMES).toHaveLength(24);
  expect(expandFunctionNames(['ackley', 'classic', 'bbob-f2'])).toHaveLength(12);
  expect(() => expandFunctionNames(['bbob-f25'])).toThrow(/Unknown function "bbob-f25"/);
});

test.each([2, 3, 4, 7, 70])('the kernels agree with the scalar references in %i dimensions', (dimensions) => {
  for (const { name, kernel, reference } of createBbobPairs(5, dimensions, 3)) {
    const expected = reference();
    for (const [index, cost] of kernel().entries())
      expect(Math.abs(cost / expected[index] - 1), name).toBeLessThan(1e-7);
  }
});

test.each([{ dimensions: 1 }, { dimensions: 1001 }, { instance: 0 }, { instance: 1e6 }])(
  '%j is rejected',
  async (settings) => {
    await expect(testFunction('bbob-f1', settings)).rejects.toThrow(/must be an integer from/);
  },
);
