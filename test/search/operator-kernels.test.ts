import { expect, test } from 'vitest';
import { createOperatorPairs } from '../../src/reference/operator-pairs.ts';
import { expectClose } from '../reference-pairs.ts';

const TOLERANCES = { Int32Array: 0, Float32Array: 1e-6, Float64Array: 1e-13 };
const SHAPES = [
  [1, 1],
  [2, 7],
  [3, 64],
  [4, 128],
  [7, 129],
  [33, 1000],
].flatMap((widths) => [4, 9, 300].map((count) => [count, ...widths]));

test.each(SHAPES)('kernels match their scalar references on %i rows of %i reals or %i bits', (count, reals, bits) => {
  const pairs = createOperatorPairs(count, reals, bits);
  expect(pairs).toHaveLength(13);
  for (const { name, kernel, reference } of pairs) {
    const expected = reference();
    expectClose(kernel(), expected, TOLERANCES[expected.constructor.name], name);
  }
});
