import { Matrix } from 'ml-matrix';
import { describe, expect, test } from 'vitest';
import { CorrelationsLayout, DistributionLayout, EvolutionPathLayout } from '#wasm/optimizers';
import {
  allocateCmaesState,
  allocateSavedCovariance,
  getDefaultLambda,
} from '../../../src/optimizers/evolution-strategy/cmaes-run.ts';
import { loadOptimizerKernels, NO_PRUNING } from '../../../src/optimizers/kernel-state.ts';
import { newPopulation } from '../../../src/search/contract.ts';
import { createRealSpace } from '../../../src/search/spaces/real.ts';
import { Random } from '../../../src/wasm/random.ts';
import { readStruct } from '../../../src/wasm/struct.ts';
import { Workspace } from '../../../src/wasm/workspace.ts';
import { expectClose } from '../../reference-pairs.ts';
import { range, sum } from '../observe-search.ts';
import { createOracleState, updateOracleState } from './cmaes-oracle.ts';

const GENERATION_COUNT = 20;
const TOLERANCE = 1e-10;

/** Schwefel's problem 1.2, which is not separable, so that C develops correlations. */
const computeCost = (x) => sum(x.map((_, j) => sum(x.slice(0, j + 1)) ** 2));

function readKernelState({ workspace, dimensions, rowBytes }, pointer) {
  const readRow = (address) => [...workspace.doubles.subarray(address / 8, address / 8 + dimensions)];
  const readPath = (address) => readRow(readStruct(workspace, EvolutionPathLayout, address).row);
  const { mean, sigma, scales, pSigma, pC, pD, correlations } = readStruct(workspace, DistributionLayout, pointer);
  const cholesky = correlations && readStruct(workspace, CorrelationsLayout, correlations).cholesky;
  const U = cholesky
    ? new Matrix(range(dimensions).map((i) => readRow(cholesky + i * rowBytes)))
    : Matrix.eye(dimensions);
  return {
    mean: readRow(mean),
    sigma,
    D: readRow(scales),
    pSigma: readPath(pSigma),
    pC: readPath(pC),
    pD: readPath(pD),
    C: U.transpose().mmul(U),
  };
}

/**
 * Passes the kernel's samples and ranking to the oracle, and compares the states after each generation. Returns the
 * oracle's states.
 */
function compareWithOracle({ dimensions, lambda = getDefaultLambda(dimensions), diagonal, active }) {
  const workspace = new Workspace();
  // Unequal widths, and a start many standard deviations from the optimum but far from every bound.
  const widths = range(dimensions).map((j) => 3000 + 100 * j);
  const [mean, sigma] = [range(dimensions).map((j) => 5 + (j % 3)), 1e-4];
  const space = createRealSpace(
    workspace,
    widths.map((width) => [-0.4 * width, 0.6 * width]),
  );
  const [kernels, random, start] = [
    loadOptimizerKernels(space),
    new Random(workspace, 'oracle'),
    newPopulation(space, 1),
  ];
  space.coordinates(start, 0).set(mean);
  const { samples, order, normals, distribution } = allocateCmaesState(kernels, space, {
    start,
    sigma,
    lambda,
    diagonal,
    active,
    pruningThreshold: NO_PRUNING,
    minRemainingGenerations: 0,
    savedCovariance: allocateSavedCovariance(space, diagonal),
  });

  let expected = createOracleState({ mean, sigma, widths, lambda, diagonal, active });
  return range(GENERATION_COUNT).map((generation) => {
    random.fillNormal(normals, (lambda * space.rowBytes) / 8);
    kernels.sampleDistribution(distribution);
    const points = range(lambda).map((index) => [...space.coordinates(samples, index)]);
    const ranking = range(lambda).sort((a, b) => computeCost(points[a]) - computeCost(points[b]));
    order.values.set(ranking);
    kernels.updateDistribution(distribution);
    expected = updateOracleState(expected, points, ranking);

    const actual = readKernelState(space, distribution);
    const expectMatch = (name, values, expectedValues) =>
      expectClose(values, expectedValues, TOLERANCE, `${name} after generation ${generation}`);
    expectMatch('mean', actual.mean, expected.mean);
    expectMatch('sigma', [actual.sigma / expected.sigma], [1]);
    for (const name of ['pSigma', 'pC', 'pD']) expectMatch(name, actual[name], expected[name].vector);
    expectMatch('D', actual.D, expected.D);
    expectMatch('C', actual.C.to1DArray(), expected.C.to1DArray());
    return expected;
  });
}

describe.each([
  { diagonal: false, active: true },
  { diagonal: false, active: false },
  { diagonal: true, active: true },
  { diagonal: true, active: false },
])('diagonal: $diagonal, active: $active', (settings) => {
  test.each([1, 2, 3, 5, 10, 17])('the update matches the scalar oracle in %i dimensions', (dimensions) => {
    compareWithOracle({ ...settings, dimensions });
  });

  test('the update matches the scalar oracle with a large lambda, for both values of hSigma', () => {
    const states = compareWithOracle({ ...settings, dimensions: 6, lambda: 61 });
    expect(new Set(states.map(({ hSigma }) => hSigma))).toEqual(new Set([0, 1]));
  });
});

test('the update matches the scalar oracle when it is scaled down to keep C positive definite', () => {
  const states = compareWithOracle({ dimensions: 4, lambda: 200, diagonal: false, active: true });
  expect(states.some(({ multiplier }) => multiplier < 1)).toBe(true);
});
