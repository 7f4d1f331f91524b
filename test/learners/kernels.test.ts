import { describe, expect, test } from 'vitest';
import { range } from '../../src/core/arrays.ts';
import { loadClassTargets } from '../../src/learners/matrix.ts';
import { Network } from '../../src/learners/mlp/network.ts';
import { createTrainingLoss, trainNetwork } from '../../src/learners/mlp/train.ts';
import {
  createEntropyPair,
  createNeighborPair,
  createNetworkPair,
  createReliefPair,
  loadMatrix,
} from '../../src/reference/learner-pairs.ts';
import { Random } from '../../src/wasm/random.ts';
import { Workspace } from '../../src/wasm/workspace.ts';
import { expectPairsAgree } from '../reference-pairs.ts';

describe.each([1, 2, 3, 5])('with %i inputs and outputs', (count) => {
  const shapes = [
    { inputCount: count, outputCount: count, softmax: false },
    { inputCount: count, outputCount: count + 1, softmax: true },
  ];

  test.each([1, 2, 3, 17, 301])('the gradient over %i rows matches scalar back-propagation', (rows) => {
    const pairs = shapes.flatMap((shape) =>
      [0, 1, 2, 3, 7].map((hiddenCount) => createNetworkPair(rows, { ...shape, hiddenCount })),
    );
    expectPairsAgree(pairs, 1e-5);
  });

  test.each([4, 5, 17, 150])('k-NN over %i rows matches a brute-force search, with ties and groups', (rows) => {
    const settings = [{ k: 1 }, { k: 5, resolution: 1 }, { k: 3, groupSize: 3 }, { k: 16 }, { k: 25, resolution: 0.5 }];
    expectPairsAgree(
      shapes.flatMap((shape) => settings.map((each) => createNeighborPair(rows, shape, each))),
      1e-5,
    );
  });

  test.each([1, 2, 3, 17, 150])('the filters over %i rows match their references, with ties', (rows) => {
    expectPairsAgree([createReliefPair(rows, count, count), createReliefPair(rows, count, 2, 1)], 1e-5);
    expectPairsAgree([createEntropyPair(rows, count), createEntropyPair(rows, 64)], 1e-12);
  });
});

function createFixture(rowCount, createTarget, hidden, classCount = 0) {
  const workspace = new Workspace();
  const random = new Random(workspace, 'training');
  const rows = range(rowCount).map(() => [random.normal(), random.normal(), random.normal()]);
  const values = rows.map((row) => createTarget(row, random));
  const inputs = loadMatrix(workspace, rows);
  const targets = classCount ? loadClassTargets(workspace, values, classCount).matrix : loadMatrix(workspace, values);
  const network = new Network(inputs, [0, 1, 2], {
    hiddenCount: hidden,
    outputCount: targets.width,
    softmax: classCount > 0,
  });
  network.randomize(random);
  const computeMeanLoss = (rowIndexes) =>
    network.computeLoss(network.packRows(rowIndexes, targets)) / rowIndexes.length;
  return { workspace, targets, network, meanLoss: computeMeanLoss };
}

test.each([
  ['regression', ([a, b]) => [a * b, a], 0],
  ['classification', ([a, b]) => Number(a > 0) + Number(b > 0), 3],
])("the MLP's %s gradient, weight decay included, matches finite differences", (_, createTarget, classCount) => {
  const { workspace, targets, network } = createFixture(37, createTarget, 3, classCount);
  const evaluate = createTrainingLoss(network, network.packRows(range(30), targets), 2);
  const [gradient, scratch] = [0, 1].map(() => workspace.float32(network.weights.length));
  evaluate(network.weights.pointer, gradient.pointer);
  for (const [index, weight] of [...network.weights.values].entries()) {
    const computeLossAt = (value) => {
      network.weights.values[index] = value;
      return evaluate(network.weights.pointer, scratch.pointer);
    };
    expect((computeLossAt(weight + 0.01) - computeLossAt(weight - 0.01)) / 0.02 / 30).toBeCloseTo(
      gradient.values[index] / 30,
      3,
    );
    computeLossAt(weight);
  }
});

const SCHEDULE = { decay: 0, maxEpochs: 400, tolerance: 0, nIterNoChange: 10 };

test('the MLP learns two nonlinear targets at once', () => {
  const {
    targets,
    network,
    meanLoss: computeMeanLoss,
  } = createFixture(300, ([a, b, c]) => [a * b, Math.sin(2 * c)], 12);
  trainNetwork(network, targets, { training: range(250) }, SCHEDULE);
  // Predicting the means would leave 0.75.
  expect(computeMeanLoss(range(50, 250))).toBeLessThan(0.05);
});

test('40 epochs suffice for nearly collinear inputs', () => {
  const workspace = new Workspace();
  const random = new Random(workspace, 'collinear');
  const rows = range(500).map(() =>
    [random.normal()].flatMap((common) => range(12).map(() => common + 0.3 * random.normal())),
  );
  const targets = loadMatrix(
    workspace,
    rows.map((row) => [Math.sin(3 * (row[0] - row[1])) + row[2] - row[3]]),
  );
  const network = new Network(loadMatrix(workspace, rows), range(12), {
    hiddenCount: 6,
    outputCount: 1,
    softmax: false,
  });
  network.randomize(random);
  trainNetwork(network, targets, { training: range(500) }, { ...SCHEDULE, maxEpochs: 40 });
  // Predicting the mean would leave 0.33.
  expect(network.computeLoss(network.packRows(range(500), targets)) / 500).toBeLessThan(0.01);
});

test('early stopping ends a fit to noise, and restores the weights with the lowest validation loss', () => {
  const validationLoss = (validation) => {
    const { targets, network, meanLoss: computeMeanLoss } = createFixture(120, (_, random) => [random.normal()], 12);
    const epochCount = trainNetwork(network, targets, { training: range(60), validation }, SCHEDULE);
    return { epochCount, loss: computeMeanLoss(range(60, 60)) };
  };
  const [stopped, unstopped] = [validationLoss(range(60, 60)), validationLoss([])];
  expect(stopped.epochCount).toBeLessThan(50);
  expect(stopped.loss).toBeLessThan(0.8);
  expect(unstopped.loss).toBeGreaterThan(2 * stopped.loss);
});
