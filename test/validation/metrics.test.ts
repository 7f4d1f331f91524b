import { expect, test } from 'vitest';
import * as metrics from '../../src/validation/metrics.ts';

const ACTUAL = [0, 0, 0, 1, 1, 2, 2, 2, 2, 2];

test('classification metrics match hand counts', () => {
  const matrix = metrics.computeConfusionMatrix(ACTUAL, [0, 1, 1, 1, 2, 2, 2, 0, 2, 2], 4);
  expect(matrix).toEqual([
    [1, 2, 0, 0],
    [0, 1, 1, 0],
    [1, 0, 4, 0],
    [0, 0, 0, 0],
  ]);
  expect(metrics.computeAccuracy(matrix)).toBe(0.6);
  expect(metrics.computeSensitivity(matrix, 1)).toBe(0.5);
  expect(metrics.computeSpecificity(matrix, 1)).toBe(0.75);
  expect(metrics.computeBalancedAccuracy(matrix)).toBeCloseTo((1 / 3 + 1 / 2 + 4 / 5) / 3, 12);
  expect(metrics.computeMacroF1(matrix)).toBeCloseTo((2 / 5 + 2 / 5 + 8 / 10) / 3, 12);
});

test('AUC with ties matches scikit-learn', () => {
  const scores = [6, 2, 2, 2, 6, 2, 4, 4, 2, 2, 6, 2, 2, 2, 6, 0, 2, 8, 2, 2, 6, 4, 4, 2, 2, 4, 4, 0, 0, 10];
  expect(metrics.computeAuc(ACTUAL, scores, 3)).toBeCloseTo(0.7594444444444445, 12);
});

test('regression metrics match hand sums', () => {
  expect(metrics.computeMeanSquaredError([1, 2, 6], [2, 2, 4])).toBe(5 / 3);
  expect(metrics.computeMeanAbsoluteError([1, 2, 6], [2, 2, 4])).toBe(1);
  expect(metrics.computeRSquared([1, 10, 2, 20, 6, 30], [2, 10, 2, 20, 4, 30], 2)).toBeCloseTo(
    (1 - 5 / 14 + 1) / 2,
    12,
  );
});
