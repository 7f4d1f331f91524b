// The k-d tree quantizes to 16 bits and prunes leaves. Its votes must still equal those of a brute-force search.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { range } from '../../src/core/arrays.ts';
import { createNeighborVote } from '../../src/learners/knn/neighbors.ts';
import { allocateMatrix } from '../../src/learners/matrix.ts';
import { loadMatrix } from '../../src/reference/learner-pairs.ts';
import { computeNeighborVote } from '../../src/reference/learners.ts';
import { Random } from '../../src/wasm/random.ts';
import { Workspace } from '../../src/wasm/workspace.ts';

const workspace = new Workspace();

/** Each draws one value of a row. Squared distances are exact in f32, except those to the outlier. */
const SHAPES = {
  continuous: (random) => Math.round(200 * random.normal()),
  discrete: (random) => random.drawIndex(3),
  // One outlier sets the scale, so that the other rows quantize to a few values.
  withOutlier: (random, row) => (row === 399 ? 500 : random.drawIndex(40) / 256),
};

const cases = fc.record({
  rowCount: fc.constantFrom(1, 2, 31, 32, 33, 400, 700, 2300),
  width: fc.integer({ min: 1, max: 7 }),
  k: fc.constantFrom(1, 5, 15, 16, 40, 256),
  shape: fc.constantFrom(...Object.keys(SHAPES)),
  excluded: fc.constantFrom('nothing', 'itself', 'its group', 'later rows'),
  seed: fc.nat(),
});

test('votes match a brute-force search', async () => {
  const property = fc.property(cases, ({ rowCount, width, k, shape, excluded, seed }) => {
    workspace.release();
    const random = new Random(workspace, `rows:${seed}`);
    const draw = (count) => range(count).map((row) => range(width).map(() => SHAPES[shape](random, row)));
    const rows = draw(rowCount);
    const queries = excluded === 'nothing' ? draw(60) : rows;
    const targets = rows.map(() => [random.drawIndex(1000)]);
    const keys = rows.map(() => random.drawIndex(6));
    const [exclusion, isAllowed] = {
      nothing: [undefined, () => true],
      itself: ['self', (row, queryRow) => row !== queryRow],
      'its group': [{ keys: workspace.int32(keys), span: 0 }, (row, queryRow) => keys[row] !== keys[queryRow]],
      'later rows': [{ keys: workspace.int32(keys), span: 2 ** 30 }, (row, queryRow) => keys[row] < keys[queryRow]],
    }[excluded];
    const queryRows = range(Math.min(60, queries.length));
    const outputs = allocateMatrix(workspace, queries.length, 1);
    const vote = createNeighborVote(
      loadMatrix(workspace, rows),
      range(width),
      { matrix: loadMatrix(workspace, targets) },
      k,
      exclusion,
    );
    vote(loadMatrix(workspace, queries), workspace.int32(queryRows), outputs);
    for (const queryRow of queryRows) {
      const [expected] = computeNeighborVote(rows, targets, queries[queryRow], k, (row) => isAllowed(row, queryRow));
      expect(outputs.cells.values[queryRow]).toBeCloseTo(expected, 3);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('a query far outside the rows finds its neighbours', () => {
  const rows = range(200).map((row) => [row / 128, (row % 7) / 8]);
  const targets = {
    matrix: loadMatrix(
      workspace,
      range(200).map((row) => [row]),
    ),
  };
  const outputs = allocateMatrix(workspace, 3, 1);
  const queries = loadMatrix(workspace, [
    [100, 0.25],
    [-100, 0.25],
    [1, 0.25],
  ]);
  createNeighborVote(loadMatrix(workspace, rows), [0, 1], targets, 3)(queries, workspace.int32([0, 1, 2]), outputs);
  expect([...outputs.cells.values.subarray(0, 3)]).toEqual([198, 1, 128]);
});
