import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import searchBinary from '#wasm/search';
import { newPopulation } from '../../src/search/contract.ts';
import { createBitSpace } from '../../src/search/spaces/bits.ts';
import { createRealSpace } from '../../src/search/spaces/real.ts';
import { Random } from '../../src/wasm/random.ts';
import { Workspace } from '../../src/wasm/workspace.ts';
import { expectClose } from '../reference-pairs.ts';

const workspace = new Workspace();
const kernels = workspace.load(searchBinary);
const random = new Random(workspace, 'population');

function createScoredPopulation(scores) {
  const population = newPopulation(createRealSpace(workspace, [[0, 1]]), scores.length);
  for (const [index, [cost, violation]] of scores.entries()) population.setScore(index, cost, violation);
  return population;
}

const scoreArbitrary = fc.tuple(
  fc.oneof(fc.integer({ min: -3, max: 3 }), fc.double({ noNaN: true })),
  fc.constantFrom(0, 0, 0.5, 2, Infinity),
);
const compare = (a, b) => (a === b ? 0 : a < b ? -1 : 1);

test('ranking is a stable sort by violation and then cost, and normalised costs have the same order', async () => {
  // Equal violations in a small population take another path.
  const scoreLists = fc
    .tuple(fc.array(scoreArbitrary, { minLength: 1, maxLength: 400, size: 'max' }), fc.boolean())
    .map(([scores, isFeasible]) => scores.map(([cost, violation]) => [cost, isFeasible ? 0 : violation]));
  const property = fc.property(scoreLists, (scores) => {
    const population = createScoredPopulation(scores);
    const [order, normalizedCosts] = [workspace.int32(scores.length), workspace.float64(scores.length)];
    population.rank(order);
    population.computeNormalizedCosts(normalizedCosts);
    const expected = [...scores.keys()].sort(
      (a, b) => compare(scores[a][1], scores[b][1]) || compare(scores[a][0], scores[b][0]),
    );
    expect(Array.from(order.values)).toEqual(expected);
    expect(population.findBestIndex()).toBe(expected[0]);
    expect(population.isBetterThan(expected.at(-1), population, population.findWorstIndex())).toBe(false);
    const rankedCosts = expected.map((index) => normalizedCosts.values[index]);
    expect(rankedCosts.every((cost) => cost >= 0 && cost <= 1)).toBe(true);
    const finite = rankedCosts.filter((_, index) => Number.isFinite(scores[expected[index]][0]));
    expect(finite).toEqual(finite.toSorted((a, b) => a - b));
  });
  await fc.assert(property, { seed: 1 });
});

test('a ring leader is the best of the neighbours, across the ends', () => {
  const leaders = workspace.int32(6);
  kernels.findRingBests(createScoredPopulation([[5], [4], [9], [9], [8], [1]]).scores, 6, 1, leaders.pointer);
  expect(Array.from(leaders.values)).toEqual([5, 1, 1, 4, 5, 5]);
});

test('a binary tournament among four selects them 7, 5, 3 and 1 times in 16', () => {
  const winners = workspace.int32(16_000);
  kernels.selectByTournament(
    createScoredPopulation([[1], [2], [3], [4]]).scores,
    4,
    winners.pointer,
    16_000,
    2,
    random.drawWords(32_000),
  );
  const frequencies = [0, 1, 2, 3].map(
    (member) => winners.values.filter((winner) => winner === member).length / 16_000,
  );
  expectClose(frequencies, [7 / 16, 5 / 16, 3 / 16, 1 / 16], 0.015);
});

test.each([1, 2, 3, 7, 16, 65, 129])('the maps between %i reals and bits invert each other', (length) => {
  const cube = createRealSpace(workspace, new Array(length).fill([0, 1]));
  const [masks, codes] = [createBitSpace(workspace, length), createBitSpace(workspace, 24 * length)];
  const [reals, others, bits, gray] = [cube, cube, masks, codes].map((space) => newPopulation(space, 3));
  const toKernelArguments = (real, bit) => [real.rows, real.rowBytes, bit.rows, bit.rowBytes, 3];
  const listIndicesAboveHalf = (population) =>
    [...cube.coordinates(population, 2).entries()].filter(([, x]) => x > 0.5).map(([index]) => index);
  cube.sample(reals, random);
  cube.sample(others, random);

  kernels.thresholdToBits(...toKernelArguments(reals, bits));
  expect(masks.getOnes(bits, 2)).toEqual(listIndicesAboveHalf(reals));
  kernels.syncRealsToBits(...toKernelArguments(others, bits));
  expect(listIndicesAboveHalf(others)).toEqual(listIndicesAboveHalf(reals));

  kernels.encodeGray(...toKernelArguments(reals, gray), cube.lower.pointer, cube.upper.pointer);
  const steps = Math.round(cube.coordinates(reals, 2)[length - 1] * (2 ** 24 - 1));
  const last = codes.getOnes(gray, 2).reduce((sum, bit) => sum + Math.floor(2 ** (bit - 24 * (length - 1))), 0);
  expect(last).toBe(steps ^ (steps >> 1));
  kernels.decodeGray(...toKernelArguments(others, gray), cube.lower.pointer, cube.upper.pointer);
  expectClose(cube.coordinates(others, 2), cube.coordinates(reals, 2), 2 ** -24);
});

test.each([1, 2, 3, 129])('crossover of %i bits takes each from one parent, and a flip changes one', (length) => {
  const space = createBitSpace(workspace, length);
  const [parents, child, choices] = [2, 1, 1].map((size) => newPopulation(space, size));
  for (const population of [parents, choices]) space.sample(population, random);
  kernels.uniformCrossover(child.rows, parents.rows, workspace.int32([0, 1]).pointer, 1, space.rowBytes, choices.rows);
  const getParentIndex = (bit) => (space.getOnes(choices, 0).includes(bit) ? 0 : 1);
  const expected = Array.from({ length }, (_, bit) => bit).filter((bit) =>
    space.getOnes(parents, getParentIndex(bit)).includes(bit),
  );
  expect(space.getOnes(child, 0)).toEqual(expected);
  kernels.flipBits(child.rows, 1, space.rowBytes, length, random.drawWords(2), 1);
  expect(Math.abs(space.getOnes(child, 0).length - expected.length)).toBe(1);
});
