import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { orthogonalArray } from '../../../src/studies/tuning/orthogonal-arrays.ts';

const countRows = (rows, matches) => rows.filter(matches).length;

/** The level pairs whose joint frequency is not the product of their marginal frequencies. */
function findUnbalancedPairs(levels, rows) {
  const pairs = [];
  for (let a = 0; a < levels.length; a++)
    for (let b = 0; b < a; b++)
      for (let x = 0; x < levels[a]; x++)
        for (let y = 0; y < levels[b]; y++) {
          const jointCount = countRows(rows, (row) => row[a] === x && row[b] === y);
          const marginalProduct = countRows(rows, (row) => row[a] === x) * countRows(rows, (row) => row[b] === y);
          if (jointCount === 0 || jointCount * rows.length !== marginalProduct) pairs.push([a, b, x, y]);
        }
  return pairs;
}

test.each([
  ['L4', 3, 2],
  ['L8', 7, 2],
  ['L9', 4, 3],
  ['L12', 11, 2],
  ['L16', 15, 2],
  ['L16', 5, 4],
  ['L18', 7, 3],
  ['L25', 6, 5],
  ['L27', 13, 3],
  ['L32', 31, 2],
  ['L49', 8, 7],
  ['L64', 21, 4],
  ['L64', 9, 8],
  ['L81', 10, 9],
  ['L125', 12, 5],
])('%s supports %i factors of %i levels, with every pair of levels equally often', (expected, factors, size) => {
  const levels = new Array(factors).fill(size);
  const { name, rows } = orthogonalArray(levels);
  expect(name).toBe(expected);
  expect(findUnbalancedPairs(levels, rows)).toEqual([]);
  for (const column of levels.keys()) expect(countRows(rows, (row) => row[column] === 0)).toBe(rows.length / size);
});

test('L9 is the textbook array, and few combinations are all tried', () => {
  const formatRows = (levels) => orthogonalArray(levels).rows.map((row) => row.join(''));
  expect(formatRows([3, 3, 3]).map((row) => row.slice(0, 2))).toEqual([
    '00',
    '01',
    '02',
    '10',
    '11',
    '12',
    '20',
    '21',
    '22',
  ]);
  expect(formatRows([2, 3])).toEqual(['00', '01', '02', '10', '11', '12']);
  expect(orthogonalArray([3, 3, 2, 3, 3, 3, 3, 3]).name).toBe('L18');
});

test('any mix of levels leaves the main effects unconfounded', async () => {
  const mixes = fc.array(fc.integer({ min: 2, max: 9 }), { minLength: 1, maxLength: 8 });
  await fc.assert(
    fc.property(mixes, (levels) => findUnbalancedPairs(levels, orthogonalArray(levels).rows).length === 0),
    { seed: 1, numRuns: 40 },
  );
});

test('level counts that no array fits are rejected', () => {
  expect(() => orthogonalArray([1, 3])).toThrow(/2 to 9 levels/);
  expect(() => orthogonalArray(new Array(100).fill(9))).toThrow(/No array/);
});
