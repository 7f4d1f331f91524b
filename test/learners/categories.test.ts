// Kernels look up the level of a high-cardinality category. That must equal the arithmetic on its one-hot columns.
import { expect, test } from 'vitest';
import { range } from '../../src/core/arrays.ts';
import { createNeighborVote } from '../../src/learners/knn/neighbors.ts';
import { allocateMatrix, encodeMatrix, loadSamples } from '../../src/learners/matrix.ts';
import { Network } from '../../src/learners/mlp/network.ts';
import { createTrainingLoss } from '../../src/learners/mlp/train.ts';
import { prepareDataset } from '../../src/preprocessing/dataset.ts';
import { toTable } from '../../src/tables/read-table.ts';
import { UNSEEN_CATEGORY } from '../../src/tables/table.ts';
import { Random } from '../../src/wasm/random.ts';
import { Workspace } from '../../src/wasm/workspace.ts';
import { expectClose } from '../reference-pairs.ts';
import { generateRows } from '../tasks/selection/synthetic-rows.ts';

const ROWS = 301;
const table = await toTable(
  generateRows(ROWS, 1, (_, random) => ({
    town: random.drawIndex(9) === 0 ? '' : `town ${random.drawIndex(20)}`,
    size: random.normal(),
    job: `job ${random.drawIndex(9)}`,
    label: 'abc'[random.drawIndex(3)],
  })),
);
const dataset = prepareDataset(table);
const workspace = new Workspace();
const { encoding, inputs, targets } = loadSamples(workspace, dataset);
const withNewJobs = dataset.features.map((column) =>
  column.name === 'job'
    ? { ...column, values: column.values.map((code, row) => (row % 5 ? code : UNSEEN_CATEGORY)) }
    : column,
);
const queries = encodeMatrix(workspace, encoding, withNewJobs);
const toOneHotOnly = (matrix) => ({ ...matrix, categories: undefined });
const SUBSETS = [range(inputs.width), range(20, 1), range(10, 21)];

test('both categories are looked up', () => {
  expect([...inputs.categories.values()].map(({ width }) => width)).toEqual([20, 9]);
});

test.each([0, 1, 4])('a network with %i hidden units has the same outputs and gradient', (hidden) => {
  for (const columns of SUBSETS) {
    const [lookedUp, oneHot] = [queries, toOneHotOnly(queries)].map((matrix) => {
      const network = new Network(matrix, columns, { hiddenCount: hidden, outputCount: 3, softmax: true });
      const random = new Random(workspace, 'weights');
      network.savedWeights = range(network.weights.length).map(() => random.normal());
      const gradient = workspace.float32(network.weights.length);
      const evaluate = createTrainingLoss(network, network.packRows(range(250), targets.matrix), 3);
      const outputs = allocateMatrix(workspace, ROWS, 3);
      network.forward(range(ROWS), outputs);
      const loss = evaluate(network.weights.pointer, gradient.pointer);
      const derivatives = Array.from(network.weightIndexes, (weightIndex) => gradient.values[weightIndex]);
      return [...[loss, ...derivatives].map((sum) => sum / 250), ...outputs.cells.values.subarray(0, ROWS)];
    });
    expectClose(lookedUp, oneHot, 1e-5);
  }
});

test('k-NN has the same votes, for new levels too', () => {
  for (const columns of SUBSETS) {
    const [lookedUp, oneHot] = [(matrix) => matrix, toOneHotOnly].map((view) => {
      const outputs = allocateMatrix(workspace, ROWS, 3);
      createNeighborVote(view(inputs), columns, targets, 5)(view(queries), workspace.int32(range(ROWS)), outputs);
      return [...outputs.cells.values];
    });
    expectClose(lookedUp, oneHot, 1e-6);
  }
});
