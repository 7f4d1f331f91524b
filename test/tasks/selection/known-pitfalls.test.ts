// Bugs that users report in other selectors.
import { expect, test } from 'vitest';
import { predict } from '../../../src/models/predict.ts';
import { mean } from '../../../src/statistics/summary.ts';
import { selectFeatures } from '../../../src/tasks/selection/select-features.ts';
import { generateRows, toYesNo } from './synthetic-rows.ts';

test('pure noise scores at chance, and is reported as not useful', async () => {
  const validations = [];
  for (let seed = 1; seed <= 8; seed++) {
    const rows = generateRows(100, 500, (_, __, index) => ({ label: toYesNo(index % 2) }), seed);
    validations.push((await selectFeatures(rows, { seed })).validation);
  }
  expect(Math.abs(mean(validations.map(({ score }) => score)) - 0.5)).toBeLessThan(0.05);
  expect(validations.map(({ useful }) => useful)).not.toContain(true);
  expect(
    Math.abs(mean(validations.flatMap(({ sizeCurve }) => sizeCurve.map(({ score }) => score))) - 0.5),
  ).toBeLessThan(0.05);
});

const wide = generateRows(120, 1000, ({ c7 }) => ({ label: toYesNo(c7 > 0) }));

test.each(['auto', 'qa', 'ga', 'pso', 'forward', 'laga-mc'])(
  '%s finds one column in 1,000 within a limit of 3',
  async (algorithm) => {
    const { selected } = await selectFeatures(wide, { algorithm, maxFeatures: 3, validate: false });
    expect(selected).toContain('c7');
    expect(selected.length).toBeLessThanOrEqual(3);
  },
);

test.each(['auto', 'qa', 'ga', 'sga', 'forward'])(
  'no candidate of %s is empty or over the limit, and none is scored twice',
  async (algorithm) => {
    const calls = new Map();
    const score = ({ columns }) => {
      calls.set(String(columns), (calls.get(String(columns)) ?? 0) + 1);
      expect([1, 2, 3]).toContain(columns.length);
      return Number(columns.includes('c7'));
    };
    const { selected } = await selectFeatures(wide, {
      algorithm,
      score,
      maxFeatures: 3,
      evaluations: 300,
      validate: false,
    });
    expect(selected).toContain('c7');
    expect(new Set(calls.values())).toEqual(new Set([5]));
  },
);

const createRepeatedRows = (seed) =>
  generateRows(20, 4, (_, __, index) => ({ patient: `p${index}`, label: toYesNo(index % 2) }), seed).flatMap((row) =>
    new Array(5).fill(row),
  );

test.each(['knn', 'mlp'])('with groups, %s gains nothing from duplicates of a row', async (model) => {
  const scores = [];
  for (let seed = 1; seed <= 8; seed++)
    scores.push((await selectFeatures(createRepeatedRows(seed), { group: 'patient', model })).validation.score);
  expect(Math.abs(mean(scores) - 0.5)).toBeLessThan(0.12);
  const visits = createRepeatedRows(1).map((row, index) => ({ ...row, c0: row.c0 + index / 1e6 }));
  const ungrouped = await selectFeatures(visits, { ignore: 'patient', group: false, neighbors: 1 });
  expect(ungrouped.validation.score).toBeGreaterThan(0.95);
});

test('no group spans the two sides of any split, inner or outer', async () => {
  const rows = createRepeatedRows(1);
  let splits = 0;
  const score = ({ train, test }) => {
    const trained = new Set(train.map((row) => rows[row].patient));
    expect(test.filter((row) => trained.has(rows[row].patient))).toEqual([]);
    return ++splits;
  };
  await selectFeatures(rows, { group: 'patient', score, evaluations: 2 });
  expect(splits).toBeGreaterThan(30);
});

test('missing numbers are filled from the training rows, and a category is selected as one feature', async () => {
  const rows = generateRows(120, 2, (_, random, index) => {
    const city = 'ABAC'[index % 4];
    return { age: [20, '', 'NA', 40, 33][random.drawIndex(5)], city, label: `class ${city}` };
  });
  const { selected, model, validation } = await selectFeatures(rows, { keep: 'age', model: 'linear' });
  expect(selected).toEqual(['age', 'city']);
  expect(validation.score).toBe(1);
  expect(model.body.encoding.columns.map(({ fill, width }) => [fill, width])).toEqual([
    [33, 1],
    [0, 3],
  ]);
  const { predictions } = await predict(model, [
    { age: '', city: 'C' },
    { age: 25, city: 'B' },
  ]);
  expect(predictions).toEqual(['class C', 'class B']);
});

test('a weak measurement beats a useless flag whose ties would smooth the vote', async () => {
  const rows = generateRows(3000, 1, ({ c0 }, random) => ({
    flag: random.drawIndex(2),
    y: toYesNo(c0 + 2 * random.normal() > 0),
  }));
  expect((await selectFeatures(rows, { maxFeatures: 1, validate: false })).selected).toEqual(['c0']);
});
