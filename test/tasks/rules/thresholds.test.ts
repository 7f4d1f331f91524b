import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDate } from '../../../src/tables/table.ts';
import { findAlignedTimestamp, findShortestNumber } from '../../../src/tasks/rules/thresholds.ts';

test.each([
  [10, 11, 10],
  [3, 7, 5],
  [9, 91, 50],
  [1.9, 3, 2],
  [0.10001, 0.10002, 0.10001],
  [0.12345, 0.2345, 0.2],
  [-0.3, 0.2, 0],
  [-2.57, -2.41, -2.5],
  [123_456, 198_765, 160_000],
  [1.1e-9, 2.9e-9, 2e-9],
  [0.1 + 0.2, 0.31, 0.305],
])('between %d and %d the threshold is %d', (low, high, expected) => {
  expect(findShortestNumber(low, high)).toBe(expected);
});

test('a threshold always splits the two values, however near or large', async () => {
  const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
  await fc.assert(
    fc.property(finite, finite, fc.boolean(), (first, second, isNear) => {
      const [low, high] = [first, isNear ? first * (1 - Number.EPSILON) : second].sort((a, b) => a - b);
      fc.pre(low < high);
      const threshold = findShortestNumber(low, high);
      return low <= threshold && threshold < high;
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ['2023-11-20', '2024-02-10', '2024-01-01'],
  ['2024-02-20', '2024-03-05', '2024-03-01'],
  ['2024-03-04', '2024-03-05', '2024-03-05'],
  ['2024-03-04T09:10Z', '2024-03-04T10:05Z', '2024-03-04T10:00:00'],
  ['1961-06-03', '1961-06-09', '1961-06-06'],
  ['2024-03-04T09:10:00.001Z', '2024-03-04T09:10:00.002Z', '2024-03-04T09:10:00.002'],
])('between %s and %s the date is %s', (low, high, expected) => {
  expect(formatDate(findAlignedTimestamp(Date.parse(low), Date.parse(high)))).toBe(expected);
});
