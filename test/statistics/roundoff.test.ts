import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { friedman, mannWhitney, welch, wilcoxon } from '../../src/statistics/index.ts';
import { mergeTies } from '../../src/statistics/roundoff.ts';
import { scoreRuns } from '../../src/statistics/run-scores.ts';

test('0.1 + 0.2 ties with 0.3 in every test', () => {
  const [a, b] = [0.3, 0.1 + 0.2].map((value) => new Array(20).fill(value));
  for (const runTest of [mannWhitney, wilcoxon, welch]) expect(runTest(a, b)).toMatchObject({ p: 1, sign: 0 });
  expect(friedman(a.map((value, index) => [value, b[index]]))).toMatchObject({ p: 1, meanRanks: [1.5, 1.5] });
});

test.each([
  [1e-300, 0],
  [1, 1e12],
])('real differences remain at scale %d and offset %d', (scale, offset) => {
  const [a, b] = [
    [1, 2, 3, 4],
    [5, 6, 7, 8],
  ].map((sample) => sample.map((value) => value * scale + offset));
  expect(mannWhitney(a, b).p).toBe(2 / 70);
  expect(wilcoxon(a, b).p).toBe(2 / 16);
});

test('wilcoxon gives decimals the result of the same numbers as integers', async () => {
  const digit = fc.integer({ min: 0, max: 9 });
  const pairs = fc.array(fc.tuple(digit, digit, fc.constantFrom(0, -50, 1e7)), { minLength: 1, maxLength: 30 });
  const property = fc.property(pairs, (rows) => {
    const toSamples = (divisor) =>
      [0, 1].map((sampleIndex) => rows.map((row) => (row[sampleIndex] + row[2]) / divisor));
    expect(wilcoxon(...toSamples(10))).toEqual(wilcoxon(...toSamples(1)));
  });
  await fc.assert(property, { seed: 1 });
  expect(wilcoxon([0.3, 0.1], [0.2, 0.2])).toMatchObject({ statistic: 1.5, sign: 0 });
});

test('an infinite difference ranks last and ties with no finite one', () => {
  expect(wilcoxon([Infinity, 0, 0], [0, 1, 2]).statistic).toBe(3);
});

test('closely spaced values do not chain into one tie', () => {
  const [merged] = mergeTies([Array.from({ length: 100 }, (_, index) => 1 + index * 6e-14)]);
  expect(new Set(merged).size).toBe(50);
});

test('target hits score their evaluations, ahead of the other runs in the order of their values', () => {
  const scores = scoreRuns([
    [{ value: 0.9, evaluations: 40 }, 7],
    [{ value: 0.1, evaluations: 100 }, Infinity, 2, 3],
  ]);
  expect(scores).toEqual([
    [40, 175],
    [100, 200, 125, 150],
  ]);
});
