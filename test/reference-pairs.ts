import { expect } from 'vitest';

/** Each element within `tolerance` of the expected one: relative above 1, absolute below. */
export function expectClose(actual, expected, tolerance, label = '') {
  expect(actual.length, label).toBe(expected.length);
  const errors = Array.from(expected, (value, index) => Math.abs(actual[index] - value) / Math.max(1, Math.abs(value)));
  expect(
    errors.reduce((maxError, error) => Math.max(maxError, error), 0),
    label,
  ).toBeLessThanOrEqual(tolerance);
}

export function expectPairsAgree(pairs, tolerance) {
  for (const { name, kernel, reference } of pairs) expectClose(kernel(), reference(), tolerance, name);
}
