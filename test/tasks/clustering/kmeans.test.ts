import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { computeSquaredDistance, findNearestCenters, runLloyd } from '../../../src/reference/kmeans.ts';
import { kmeans } from '../../../src/tasks/clustering/kmeans.ts';
import { generateBlobs, toMatrix } from './blobs.ts';

const mapValues = (rows, transform) => rows.map((row) => row.map(transform));

describe('kmeans', () => {
  test('four points match a hand-computed result', async () => {
    const fit = await kmeans(
      [
        [0, 0],
        [0, 2],
        [10, 0],
        [10, 4],
      ],
      {
        initialCenters: [
          [9, 9],
          [1, 1],
        ],
      },
    );
    expect(fit).toEqual({
      centers: [
        [10, 2],
        [0, 1],
      ],
      labels: Int32Array.of(1, 1, 0, 0),
      cost: 10,
      iterations: 1,
      converged: true,
    });
  });

  test.each([
    [40, 1, 3, 2],
    [700, 2, 30, 5],
    [601, 3, 9, 1],
    [3001, 1, 12, 4],
    [5002, 2, 30, 5],
    [4003, 3, 20, 2],
    [900, 17, 41, 0.7],
    [300, 131, 17, 0.2],
    [520, 8, 1, 1],
  ])('%i x %i with k = %i matches the scalar reference', async (rowCount, columns, k, centerStd) => {
    const rows = generateBlobs(rowCount, columns, k + 3, centerStd);
    const initialCenters = rows.slice(0, k);
    for (const maxIterations of [0, 1, 12]) {
      const expected = runLloyd(rows, initialCenters, maxIterations);
      const fit = await kmeans(toMatrix(rows), { initialCenters, maxIterations, tolerance: 0 });
      expect(expected.hadEmptyCluster).toBe(false);
      expect([...fit.labels]).toEqual(expected.labels);
      expect(fit.cost / expected.cost).toBeCloseTo(1, 12);
    }
  });

  test('labels are the nearest centres, with ties, outliers and centres far from the data', async () => {
    const size = fc.record({
      rowCount: fc.integer({ min: 120, max: 400 }),
      columns: fc.integer({ min: 1, max: 14 }),
      k: fc.integer({ min: 1, max: 20 }),
    });
    await fc.assert(
      fc.property(size, fc.nat(6), fc.nat(), async ({ rowCount, columns, k }, maxIterations, seed) => {
        const rows = mapValues(generateBlobs(rowCount, columns, 5, 3, seed), (value) => Math.round(8 * value));
        rows[seed % rowCount] = rows[0].map((value) => 1e7 + value);
        const initialCenters = mapValues(rows.slice(0, k), (value) => (seed % 3 === 0 ? 1000 * value : value));
        const fit = await kmeans(rows, { initialCenters, maxIterations, tolerance: 0 });
        expect([...fit.labels]).toEqual(findNearestCenters(rows, fit.centers));
        if (maxIterations > 0) expect(new Set(fit.labels).size).toBe(k);
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  test.each([64, 301])(
    'rows of %i values near the decision boundary are assigned to the nearer centre',
    async (columns) => {
      const [a, b, ...others] = generateBlobs(402, columns, 1, 1);
      const computeMargin = (row) => computeSquaredDistance(row, b) - computeSquaredDistance(row, a);
      const rows = others.map((row, index) => {
        // Along the line from a to b, to where the margin is from 1 down to 1e-8, with either sign.
        const step = (computeMargin(row) - (-1) ** index * 10 ** (-index / 50)) / (2 * computeSquaredDistance(a, b));
        return row.map((value, column) => value + step * (b[column] - a[column]));
      });
      const { labels } = await kmeans(rows, { initialCenters: [a, b], maxIterations: 0 });
      expect([...labels]).toEqual(rows.map((_, index) => index % 2));
    },
  );

  test.each([
    ['far from the origin', (value) => value + 1e9, 1],
    ['times 1e-6', (value) => value * 1e-6, 1e-12],
    ['times 1e-100', (value) => value * 1e-100, 1e-200],
    ['times 1e100', (value) => value * 1e100, 1e200],
  ])('data %s gives the same labels', async (_, transform, factor) => {
    const rows = generateBlobs(400, 3, 6, 3);
    const [expected, changed] = [await kmeans(rows, { k: 6 }), await kmeans(mapValues(rows, transform), { k: 6 })];
    expect(changed.labels).toEqual(expected.labels);
    expect(changed.cost / factor / expected.cost).toBeCloseTo(1, 6);
  });

  test('a weight counts as copies, and a weight of 0 as none', async () => {
    const rows = generateBlobs(90, 3, 4, 1);
    const weights = rows.map((_, row) => (row + 1) % 4);
    const copies = rows.flatMap((row, index) => Array(weights[index]).fill(row));
    const initialCenters = rows.slice(0, 3);
    const fit = await kmeans(rows, { initialCenters, weights, tolerance: 0 });
    expect(fit.cost).toBeCloseTo(runLloyd(copies, initialCenters, 50).cost, 9);
    const seeded = await kmeans([[0], [1], [1000]], { k: 2, weights: [1, 1, 0] });
    expect(seeded.centers.flat().sort()).toEqual([0, 1]);
  });

  test('an empty cluster is relocated to the farthest row', async () => {
    const fit = await kmeans([[0], [1], [2], [10]], { initialCenters: [[1], [500]] });
    expect(fit.centers).toEqual([[1], [10]]);
  });

  test('one run finds well-separated clusters, including a distant one of two rows', async () => {
    const rows = [...generateBlobs(3000, 4, 25, 40), [1e5, 0, 0, 0], [1e5, 1, 0, 0]];
    const fit = await kmeans(rows, { k: 26, restarts: 1 });
    expect(fit.cost / (4 * rows.length)).toBeLessThan(1.05);
    expect([...fit.labels.slice(-2)]).toEqual([25, 25]);
  });

  test('numbering does not depend on the seed', async () => {
    const rows = generateBlobs(200, 2, 4, 30);
    const first = await kmeans(rows, { k: 4, seed: 1 });
    expect([...first.labels.slice(0, 4)]).toEqual([0, 1, 2, 3]);
    for (const seed of [2, 3, 4]) expect((await kmeans(rows, { k: 4, seed })).labels).toEqual(first.labels);
  });

  test('restarts lower the cost, and a tolerance ends sooner', async () => {
    const rows = generateBlobs(2000, 5, 1, 1);
    const exact = await kmeans(rows, { k: 12, restarts: 1, tolerance: 0 });
    expect((await kmeans(rows, { k: 12, restarts: 20, tolerance: 0 })).cost).toBeLessThan(exact.cost);
    expect((await kmeans(rows, { k: 12, restarts: 1, tolerance: 1e-3 })).iterations).toBeLessThan(exact.iterations);
  });

  test('an abort from a timer gives the best so far', async () => {
    const rows = generateBlobs(3000, 4, 1, 1);
    const fit = await kmeans(rows, { k: 10, restarts: 1e9, signal: AbortSignal.timeout(30) });
    expect([...fit.labels]).toEqual(findNearestCenters(rows, fit.centers));
  });

  test.each([
    [
      [
        [5, 5],
        [5, 5],
        [5, 5],
        [6, 6],
        [6, 6],
      ],
      { k: 3 },
      /only 2 distinct rows/,
    ],
    [
      [
        [1, 2],
        [3, '4'],
      ],
      { k: 1 },
      /Row 1, column 1 .* is "4"/,
    ],
    [
      [
        [1, 2],
        [Number.NaN, 4],
      ],
      { k: 1 },
      /Row 1, column 0 .* is NaN/,
    ],
    [{ data: Float64Array.of(1, 2, 3, Infinity), columns: 2 }, { k: 1 }, /Row 1, column 1 .* is Infinity/],
    [{ data: [1, null], columns: 1 }, { k: 1 }, /Row 1, column 0 .* is null/],
    [[[1, 2], [3]], { k: 1 }, /Row 1 .* column 1 is missing/],
    [{ data: Float64Array.of(1, 2, 3), columns: 2 }, { k: 1 }, /Row 1 .* column 1 is missing/],
    [[1, 2, 3], { k: 1 }, /Row 0 .* not a list of numbers/],
    [[[1e-200], [2e-200]], { k: 2 }, /squared distances underflow/],
    [[], { k: 1 }, /no values/],
    [[[1], [2]], {}, /k must be/],
    [[[1], [2]], { k: 2, initialCenters: [[1]] }, /must be 2 x 1/],
    [[[1], [2]], { k: 1, weights: [1, -1] }, /weights\[1\]/],
    [[[1], [2]], { k: 1, clusters: 2 }, /Unknown setting "clusters"/],
  ])('rejects %j with %j', async (rows, settings, message) => {
    const error = await kmeans(rows, settings).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });
});
