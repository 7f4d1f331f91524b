import { describe, expect, test } from 'vitest';
import { createClassicPairs, createMathPairs, createMovePairs, createRandomPairs } from '../../src/reference/pairs.ts';
import { expectPairsAgree } from '../reference-pairs.ts';

describe.each([1, 2, 3, 4, 7, 33])('kernels match their scalar references at length %i', (length) => {
  test('random numbers, the normals to single precision', () => {
    const [uniforms, normals] = createRandomPairs(length);
    expectPairsAgree([uniforms], 1e-15);
    expectPairsAgree([normals], 2e-6);
  });
  test('elementary functions', () => expectPairsAgree(createMathPairs(length), 1e-15));

  test.each([1, 2, 3, 9])('classic functions on %i rows', (count) => {
    expectPairsAgree(createClassicPairs(count, length), 1e-12);
  });

  test.each([1, 2, 3, 9])('position updates on %i rows, over two steps', (count) => {
    const pairs = createMovePairs(count, length);
    expect(pairs).toHaveLength(6);
    expectPairsAgree([...pairs, ...pairs], 1e-13);
  });
});
