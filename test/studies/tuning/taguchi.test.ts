import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeNormalizedRanks, computeSignalToNoise, getResponse } from '../../../src/studies/tuning/responses.ts';
import { computeMainEffects, createTaguchiDesign } from '../../../src/studies/tuning/taguchi.ts';

const computeRatios = (...candidates) => computeSignalToNoise(candidates.map((values) => [values]));

test('positive costs get the textbook ratio, however small', () => {
  const [ordinary, tiny] = computeRatios([3, 4], [1e-200, 1e-200]);
  expect(ordinary).toBeCloseTo(-10 * Math.log10(12.5), 10);
  expect(tiny).toBeCloseTo(4000, 8);
});

test.each([
  ['zero', [0, 0], [0, 1], [2, 2]],
  ['negative', [-10, -10], [-14, -6], [-1, -1]],
  ['mixed', [-3, -2], [0, 0], [5, 6]],
  ['failed', [1, 1], [2, 2], [1, Infinity]],
])('%s costs get finite ratios, falling with the mean and the spread', (_, ...candidates) => {
  const [first, second, third] = computeRatios(...candidates);
  expect([first, second, third].every(Number.isFinite)).toBe(true);
  expect(first).toBeGreaterThan(second);
  expect(second).toBeGreaterThan(third);
});

test('equal costs get equal ratios, and runs are ranked within their own problem', () => {
  expect(computeRatios([0, 0], [0, 0]).map(Math.abs)).toEqual([0, 0]);
  expect(
    computeNormalizedRanks([
      [[1], [900]],
      [[2], [900]],
    ]),
  ).toEqual([
    [0.25, 0.5],
    [0.75, 0.5],
  ]);
});

test('the main effects of an additive response are its terms, and give its best levels', async () => {
  const terms = fc.uniqueArray(fc.integer({ min: -50, max: 50 }), { minLength: 2, maxLength: 7 });
  const property = fc.property(fc.array(terms, { minLength: 1, maxLength: 7 }), (tables) => {
    const design = createTaguchiDesign(
      tables.map((table, index) => ({ name: `f${index}`, levels: [...table.keys()] })),
    );
    const sums = design.configurations.map((choice) =>
      tables.reduce((sum, table, index) => sum + table[choice[`f${index}`]], 0),
    );
    const { effects, bestByMeans } = computeMainEffects(
      design,
      sums.map((sum) => [[sum - 1, sum + 1]]),
      'cost',
    );
    expect(Object.values(bestByMeans)).toEqual(tables.map((table) => table.indexOf(Math.min(...table))));
    for (const [index, { means }] of effects.entries())
      expect(means[1] - means[0]).toBeCloseTo(tables[index][1] - tables[index][0]);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('roundoff and errors below the floor give equal responses, and small costs do not', () => {
  const toRanks = (...records) => computeNormalizedRanks(records.map((record) => [[getResponse(record)]])).flat();
  expect(toRanks({ cost: 1e-30, error: 1e-30 }, { cost: 1e-9, error: 1e-9 })).toEqual([0.5, 0.5]);
  expect(toRanks({ cost: 1e-30 }, { cost: 1e-9 })).toEqual([0.25, 0.75]);
  expect(new Set(computeRatios([-0.3, -0.3], [-0.1 - 0.2, -0.1 - 0.2])).size).toBe(1);
});

test('under a target, the best level is the one with the fewest evaluations', () => {
  const design = createTaguchiDesign([{ name: 'level', levels: [0, 1, 2] }]);
  const records = [
    { error: 1e-6, evaluations: 900, stopReason: 'target' },
    { error: 9e-4, evaluations: 200, stopReason: 'target' },
    { error: 2e-3, evaluations: 50, stopReason: 'converged' },
  ];
  const responses = design.configurations.map(({ level }) => [[getResponse(records[level])]]);
  expect(computeMainEffects(design, responses, 'error')).toMatchObject({
    response: 'rank',
    bestByMeans: { level: 1 },
    bestBySignalToNoise: { level: 1 },
  });
});
