import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  expectedRunningTime,
  friedman,
  hittingTimes,
  holm,
  mannWhitney,
  summarize,
  targetEcdf,
  verdicts,
  welch,
  wilcoxon,
} from '../../src/statistics/index.ts';
import scipy from '../fixtures/statistics/scipy.json' with { type: 'json' };

/** Relative, so that a p of 1e-90 is checked as closely as one of 0.5. */
function expectClose(actual, expected) {
  for (const [key, value] of Object.entries(expected)) {
    expect(Math.abs(actual[key] - value), `${key}: ${actual[key]} for ${value}`).toBeLessThanOrEqual(
      1e-9 * Math.abs(value),
    );
  }
}

describe('against SciPy', () => {
  test.each(scipy.independent)('independent samples %#', ({ a, b, exactP, ...expected }) => {
    expectClose(mannWhitney(a, b), { ...expected.mannWhitney, ...(exactP && { exactP }) });
    expectClose(summarize(b), expected.summary);
    if (expected.welch) expectClose(welch(a, b), expected.welch);
  });

  test.each(scipy.paired)('paired samples %#', ({ a, b, ...expected }) => expectClose(wilcoxon(a, b), expected));

  test.each(scipy.blocks)('blocks %#', ({ blocks, ...expected }) => expectClose(friedman(blocks), expected));
});

test('A < B < C on all of 10 problems', () => {
  const blocks = Array.from({ length: 10 }, (_, problem) => [problem, problem + 1, problem + 2]);
  expectClose(friedman(blocks), { statistic: 20, p: Math.exp(-10) });
  const getColumn = (index) => blocks.map((block) => block[index]);
  const tests = [
    wilcoxon(getColumn(0), getColumn(1)),
    wilcoxon(getColumn(0), getColumn(2)),
    wilcoxon(getColumn(2), getColumn(1)),
  ];
  expect(tests.map(({ p }) => p)).toEqual([0.001953125, 0.001953125, 0.001953125]);
  expect(holm(tests.map(({ p }) => p))).toEqual([0.005859375, 0.005859375, 0.005859375]);
  expect(verdicts(tests)).toEqual(['better', 'better', 'worse']);
  expect(verdicts(tests, 'higher')).toEqual(['worse', 'worse', 'better']);
});

test.each([0, 0.1, Infinity])('samples that are all %d show no difference, and never NaN', (value) => {
  for (const size of [7, 60]) {
    const same = new Array(size).fill(value);
    const tests = [mannWhitney, wilcoxon, ...(value < Infinity ? [welch] : [])].map((run) => run(same, same));
    for (const result of tests) expect([result.p, ...verdicts([result])]).toEqual([1, 'no difference']);
    expect(friedman([same, same])).toMatchObject({ statistic: 0, p: 1 });
  }
});

test('three runs each are too few, even where ties make the approximate p small', () => {
  const result = mannWhitney([0, 0, 0], [1, 1, 1]);
  expect(result.p).toBeLessThan(0.05);
  expect(result.exactP).toBe(0.1);
  expect(verdicts([result])).toEqual(['too few']);
  const four = mannWhitney([1, 2, 3, 4], [5, 6, 7, 8]);
  expect(verdicts([four])).toEqual(['better']);
  expect(verdicts([four, four])).toEqual(['too few', 'too few']);
  expect(verdicts([welch([1], [5, 6])])).toEqual(['too few']);
});

test("Holm's correction steps down, keeps its order and stops at 1", () => {
  expect(holm([0.01, 0.04, 0.03])).toEqual([0.03, 0.06, 0.06]);
  expect(holm([0.9, 0.6])).toEqual([1, 1]);
});

test('A12 is the fraction of pairs that the first sample wins, and swapping the samples keeps p', async () => {
  const sample = fc.array(fc.constantFrom(-Infinity, -1, -0, 0, 1, 2, 3.5, Infinity), { minLength: 1, maxLength: 12 });
  const property = fc.property(sample, sample, (a, b) => {
    const wins = a.flatMap((x) => b.map((y) => (x === y ? 0.5 : Number(x > y)))).reduce((sum, win) => sum + win);
    const [forward, backward] = [mannWhitney(a, b), mannWhitney(b, a)];
    expect(forward.a12).toBe(wins / (a.length * b.length));
    expectClose(backward, { p: forward.p, ...(forward.exactP && { exactP: forward.exactP }) });
  });
  await fc.assert(property, { seed: 1 });
});

test('the exact p holds for 8 values against 20,000', () => {
  const many = Array.from({ length: 20_000 }, (_, index) => index);
  // Eight values spaced evenly give the central U.
  const even = Array.from({ length: 8 }, (_, index) => 2500 * index + 1249.5);
  expect(mannWhitney(even, many).p).toBeCloseTo(1, 9);
});

test.each([1e-200, 1e200])('values of the size %d neither underflow nor overflow', (scale) => {
  const [a, b] = [
    [1, 2, 3],
    [4, 6, 8],
  ];
  const scaleValues = (values) => values.map((value) => value * scale);
  expectClose(summarize(scaleValues(a)), { mean: 2 * scale, standardDeviation: scale });
  expectClose(welch(scaleValues(a), scaleValues(b)), { p: welch(a, b).p });
});

test('a summary follows the direction, and equal values have a standard deviation of 0', () => {
  expect(summarize([3, 1, Infinity], 'higher')).toMatchObject({ best: Infinity, median: 3, worst: 1, mean: Infinity });
  expect(summarize([-1.5e308, 1.5e308, 1.5e308]).mean / 1e308).toBeCloseTo(0.5, 12);
  expect(summarize([0.1, 0.1, 0.1])).toMatchObject({ mean: 0.1, standardDeviation: 0 });
  expect(welch([1, 1], [2, 2])).toMatchObject({ statistic: -Infinity, p: 0 });
});

test('successes at 100 and 300 evaluations and a failure at 1,000 give an expected running time of 700', () => {
  const failure = { evaluations: 1000, successes: 0 };
  expect(expectedRunningTime([{ evaluations: 100, successes: 1 }, { evaluations: 300, successes: 1 }, failure])).toBe(
    700,
  );
  expect(expectedRunningTime([failure])).toBe(Infinity);
});

test('hitting times and their ECDF', () => {
  const trace = [
    { evaluations: 1, cost: 150 },
    { evaluations: 8, cost: 101 },
  ];
  expect(hittingTimes(trace, [100, 10, 1, 0.1], 100)).toEqual([1, 8, 8]);
  expect(targetEcdf([1, 0, 2], 4)).toEqual([0.25, 0.25, 0.75]);
});

test('invalid samples are rejected', () => {
  expect(() => mannWhitney([1, Number.NaN], [1])).toThrow(/NaN at index 1/);
  expect(() => mannWhitney([], [1])).toThrow(/at least one number/);
  expect(() => wilcoxon([1], [1, 2])).toThrow(/1 and 2/);
  expect(() => welch([1, Infinity], [1, 2])).toThrow(/finite/);
  expect(() => friedman([[1, 2], [1]])).toThrow(/2 and 1/);
});
