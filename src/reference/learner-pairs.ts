import learnersBinary from '#wasm/learners';
import { range } from '../core/arrays.ts';
import { createNeighborVote } from '../learners/knn/neighbors.ts';
import { allocateMatrix, type EncodedTargets, loadClassTargets, type Matrix } from '../learners/matrix.ts';
import { Network, type NetworkShape } from '../learners/mlp/network.ts';
import { createTrainingLoss } from '../learners/mlp/train.ts';
import { computeColumnWeights, RELIEF_NEIGHBORS } from '../tasks/selection/relief.ts';
import { Random } from '../wasm/random.ts';
import { Workspace } from '../wasm/workspace.ts';
import {
  computeJointEntropy,
  computeNeighborVote,
  computeNetworkGradient,
  computeReliefWeights,
  type Rows,
} from './learners.ts';
import { captureOutput, type KernelPair } from './pairs.ts';

export function loadMatrix(workspace: Workspace, rows: Rows): Matrix {
  const matrix = allocateMatrix(workspace, rows.length, rows[0].length);
  const cells = matrix.cells.values;
  for (const [index, row] of rows.entries()) {
    for (let column = 0; column < row.length; column++) cells[column * matrix.stride + index] = row[column];
  }
  return matrix;
}

interface SyntheticData {
  readonly random: Random;
  readonly rows: Rows;
  readonly targetRows: Rows;
  readonly inputs: Matrix;
  readonly targets: EncodedTargets;
}

/** Values are multiples of `resolution`, so a large one gives ties, and distances are exact in f32. */
function generateRows(
  rowCount: number,
  { inputCount, outputCount, softmax }: Omit<NetworkShape, 'hiddenCount'>,
  resolution: number,
): SyntheticData {
  const workspace = new Workspace();
  const random = new Random(workspace, 'pairs');
  const drawRow = (width: number): number[] =>
    range(width).map(() => resolution * Math.round(random.normal() / resolution));
  const rows = range(rowCount).map(() => drawRow(inputCount));
  const labels = rows.map(() => random.drawIndex(outputCount));
  const targetRows = labels.map((label) =>
    softmax ? range(outputCount).map((each) => Number(each === label)) : drawRow(outputCount),
  );
  const targets = softmax
    ? loadClassTargets(workspace, labels, outputCount)
    : { matrix: loadMatrix(workspace, targetRows) };
  return { random, rows, targetRows, inputs: loadMatrix(workspace, rows), targets };
}

/** One forward and backward pass. The output is the gradient. */
export function createNetworkPair(rowCount: number, shape: NetworkShape): KernelPair {
  const { random, rows, targetRows, inputs, targets } = generateRows(rowCount, shape, 1 / 64);
  const { workspace } = inputs;
  const network = new Network(inputs, range(shape.inputCount), shape);
  const weights = network.weights.values.map(() => random.normal() / 3);
  network.weights.values.set(weights);
  const gradient = workspace.float32(weights.length);
  const evaluate = createTrainingLoss(network, network.packRows(range(rowCount), targets.matrix), 0);
  return {
    name: `${shape.hiddenCount > 0 ? 'MLP' : 'Linear'} ${shape.softmax ? 'classifier' : 'regression'} pass`,
    kernel: captureOutput(gradient, () => evaluate(network.weights.pointer, gradient.pointer)),
    reference: () => computeNetworkGradient(shape, weights, rows, targetRows).gradient,
  };
}

/** Leave-one-group-out votes. The output is the first output column. */
export function createNeighborPair(
  rowCount: number,
  shape: Omit<NetworkShape, 'hiddenCount'>,
  { k = 5, resolution = 1 / 64, groupSize = 1 } = {},
): KernelPair {
  const { rows, targetRows, inputs, targets } = generateRows(rowCount, shape, resolution);
  const keys = rows.map((_, row) => Math.floor(row / groupSize));
  const { workspace } = inputs;
  const exclusion = groupSize > 1 ? { keys: workspace.int32(keys), span: 0 } : 'self';
  const [queries, outputs] = [workspace.int32(range(rowCount)), allocateMatrix(workspace, rowCount, shape.outputCount)];
  return {
    name: 'k-NN, leave one out',
    kernel() {
      workspace.runScoped(() =>
        createNeighborVote(inputs, range(shape.inputCount), targets, k, exclusion)(inputs, queries, outputs),
      );
      return outputs.cells.values.subarray(0, rowCount);
    },
    reference: () =>
      rows.map(
        (query, queryRow) => computeNeighborVote(rows, targetRows, query, k, (row) => keys[row] !== keys[queryRow])[0],
      ),
  };
}

/** Nearest hits and misses for every row. The output is each column's weight. */
export function createReliefPair(
  rowCount: number,
  inputCount: number,
  classCount: number,
  resolution = 1 / 64,
): KernelPair {
  const { rows, targetRows, inputs } = generateRows(
    rowCount,
    { inputCount, outputCount: classCount, softmax: true },
    resolution,
  );
  const labels = targetRows.map((row) => Array.from(row).indexOf(1));
  return {
    name: 'ReliefF',
    kernel: () => computeColumnWeights(inputs, range(inputCount), labels, rowCount),
    reference: () => computeReliefWeights(rows, labels, RELIEF_NEIGHBORS),
  };
}

export function createEntropyPair(rowCount: number, levels: number): KernelPair {
  const workspace = new Workspace();
  const random = new Random(workspace, 'pairs');
  const codes = [0, 1].map(() => new Uint8Array(rowCount).map(() => random.drawIndex(levels)));
  const [a, b] = codes.map((each) => workspace.allocateBlock<Uint8Array>(Uint8Array, each).pointer);
  const counts = workspace.int32(levels * levels + 1).pointer;
  const kernels = workspace.load(learnersBinary);
  return {
    name: 'Joint entropy',
    kernel: () => [kernels.computeJointEntropy(a, levels, b, levels, rowCount, counts)],
    reference: () => [computeJointEntropy(codes[0], codes[1], levels)],
  };
}
