import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { binColumn } from '../../src/preprocessing/binning.ts';
import { Workspace } from '../../src/wasm/workspace.ts';

const workspace = new Workspace();
const createColumn = (values, kind = 'number') => ({
  name: 'x',
  kind,
  categories: [],
  values: Float64Array.from(values),
});
const ONE_TO_EIGHT = createColumn([8, 7, 6, 5, 4, 3, 2, 1]);

test('quantile bins have equal row counts by default', () => {
  expect(binColumn(workspace, ONE_TO_EIGHT, { quantileCount: 4 })).toEqual({
    codes: Uint8Array.of(4, 4, 3, 3, 2, 2, 1, 1),
    bounds: [2.5, 4.5, 6.5, 8],
    isOrdered: true,
  });
});

test('rowWeights move the edges, and findBoundaries adds one', () => {
  const rowWeights = Float64Array.of(1, 1, 1, 1, 2, 2, 4, 4).map((weight) => weight / 16);
  expect(binColumn(workspace, ONE_TO_EIGHT, { quantileCount: 2, rowWeights }).bounds).toEqual([2.5, 8]);
  const findBoundaries = () => [6];
  expect(binColumn(workspace, ONE_TO_EIGHT, { quantileCount: 2, findBoundaries }).bounds).toEqual([4.5, 6.5, 8]);
});

test('categories are coded by descending frequency, and those beyond 254 are pooled', () => {
  const values = [Number.NaN, 299, ...Array(300).keys()];
  const { codes, bounds } = binColumn(workspace, createColumn(values, 'category'), { quantileCount: 8 });
  expect([...codes.subarray(0, 4)]).toEqual([0, 1, 2, 3]);
  expect(codes.filter((code) => code === 255)).toHaveLength(300 - 254);
  expect(bounds.at(-1)).toBeNaN();
});

test('every value lies within the edges of its bin, and a missing value has code 0', async () => {
  const value = fc.oneof(fc.integer({ min: -1000, max: 1000 }), fc.nat(3), fc.constant(Number.NaN));
  await fc.assert(
    fc.property(
      fc.array(value, { maxLength: 500, size: 'max' }),
      fc.integer({ min: 1, max: 80 }),
      (values, quantileCount) => {
        const { codes, bounds } = binColumn(workspace, createColumn(values), { quantileCount });
        expect([...codes]).toEqual(values.map((cell) => bounds.findIndex((edge) => cell <= edge) + 1));
        expect(codes.filter((code) => code === 0)).toHaveLength(values.filter(Number.isNaN).length);
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});
