import { expect, test } from 'vitest';
import {
  addScaled,
  argmax,
  argmin,
  clamp,
  countCodes,
  dot,
  isArrayOrTypedArray,
  maximum,
  minimum,
  range,
  sum,
  sumBy,
} from '../../src/core/arrays.ts';

test('ranges and sums', () => {
  expect([range(0), range(3, 5)]).toEqual([[], [5, 6, 7]]);
  expect([sum([]), sum(Int32Array.of(1, -2, 4))]).toEqual([0, 3]);
  expect(sumBy(['a', 'bc', 'def'], (text, index) => text.length * index)).toBe(8);
});

test('extremes, of more values than a call can take as arguments', () => {
  const values = range(200_000, -5);
  expect([minimum(values), maximum(values)]).toEqual([-5, 199_994]);
  expect([minimum([]), maximum([]), minimum([1, NaN]), maximum([NaN, 1])]).toEqual([Infinity, -Infinity, NaN, NaN]);
});

test('argmin and argmax return the first index on a tie', () => {
  expect([argmin([2, 1, 3, 1, 3]), argmax([2, 1, 3, 1, 3])]).toEqual([1, 2]);
});

test('clamp returns low if low > high', () => {
  expect([clamp(-1, 0, 2), clamp(1, 0, 2), clamp(3, 0, 2), clamp(1, 5, 2)]).toEqual([0, 1, 2, 5]);
});

test('codes are counted, without the missing and the unseen', () => {
  expect(countCodes(Float64Array.of(2, NaN, 0, -1, 2), 4)).toEqual([1, 0, 2, 0]);
});

test('vector arithmetic', () => {
  const target = [1, 2];
  addScaled(target, -2, [3, 4]);
  expect([target, dot([1, 2], [3, 4])]).toEqual([[-5, -6], 11]);
});

test('only arrays and typed arrays are lists', () => {
  const others = ['ab', { length: 1 }, new DataView(new ArrayBuffer(1)), null];
  expect([[], new Uint8Array(1), ...others].map(isArrayOrTypedArray)).toEqual([true, true, false, false, false, false]);
});
