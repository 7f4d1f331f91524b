import { expect, test } from 'vitest';
import { Lattice } from '../../../src/optimizers/genetic/lattice.ts';
import { maga } from '../../../src/optimizers/genetic/maga.ts';
import { createRealSearch } from '../../../src/search/algorithm.ts';
import { initialPopulation } from '../../../src/search/contract.ts';
import { createBounds, getCosts, mean, observeSearch, range, shiftedSphere, sum } from '../observe-search.ts';

/** Applies `operator` to a lattice of `settings.starts`. Returns the recorded run and the agents' final `costs`. */
function applyOperator(settings, operator) {
  let costs: number[] = [];
  function* search(context) {
    const lattice = new Lattice(context, yield* initialPopulation(context, settings.starts.length));
    yield* operator(lattice);
    costs = getCosts(lattice.agents);
  }
  return { ...observeSearch(search, settings), costs };
}

test.each([
  [0, [1, 4, 5, 20]],
  [12, [7, 11, 13, 17]],
  [24, [4, 19, 20, 23]],
])('agent %i replaces only its four neighbors on the torus', (winner, neighbors) => {
  const starts = range(25).map((agent) => [agent === winner ? 2 : 3]);
  const { costs } = applyOperator({ bounds: createBounds(1), starts, score: ([x]) => x }, (lattice) =>
    lattice.runCompetition(0),
  );
  expect(range(25).filter((agent) => costs[agent] !== starts[agent][0])).toEqual(neighbors);
  expect(Math.min(...costs)).toBeGreaterThanOrEqual(1);
  expect(Math.max(...costs)).toBe(3);
});

test('inversion replaces a dominated agent by the winner with a segment reversed', () => {
  const starts = [range(16), ...range(3).map(() => range(16).map(() => 16))];
  const { batches } = applyOperator({ bounds: createBounds(16, 0, 16), starts, score: sum }, (lattice) =>
    lattice.runCompetition(1),
  );
  expect(batches[1].rows).toHaveLength(2);
  for (const row of batches[1].rows) {
    const changedIndices = range(16).filter((index) => row[index] !== index);
    expect(changedIndices.map((index) => row[index])).toEqual(changedIndices.toReversed());
    expect(changedIndices.length).toBeGreaterThan(0);
  }
});

test('orthogonal crossover evaluates nine balanced combinations and selects the best', () => {
  const starts = [0, 4, 4, 4].map((value) => range(40).map(() => value));
  const { batches, costs } = applyOperator({ bounds: createBounds(40), starts, score: shiftedSphere }, (lattice) =>
    lattice.crossAgents(1),
  );
  const combinations = batches[1].rows.slice(0, 9);
  for (const coordinate of range(40)) {
    expect(combinations.map((row) => row[coordinate]).toSorted()).toEqual([0, 0, 0, 2, 2, 2, 4, 4, 4]);
  }
  expect(new Set(combinations.map((row) => `${row[0]} ${row[39]}`)).size).toBe(9);
  expect(costs.slice(0, 2)).toEqual([shiftedSphere(starts[0]), Math.min(...combinations.map(shiftedSphere))]);
});

test('mutation is Gaussian in one free coordinate, and excludes the best agent', () => {
  const settings = {
    bounds: [[0, 0], ...createBounds(2)],
    starts: range(2500).map(() => [0, 0, 0]),
    score: shiftedSphere,
  };
  const { rows } = applyOperator(settings, (lattice) => lattice.mutateAgents(1, 0.01)).batches[1];
  expect(rows.map((row) => row.filter((value) => value !== 0).length)).toEqual(range(2499).map(() => 1));
  expect(Math.sqrt(mean(rows.map((row) => sum(row) ** 2)))).toBeCloseTo(0.1, 2);
});

test('the best agent improves by self-learning, when all agents are equal', () => {
  const search = createRealSearch(maga, { populationSize: 4, crossoverRate: 0, mutationRate: 0 });
  const starts = range(4).map(() => [-4, 4, -4]);
  expect(
    observeSearch(search, { bounds: createBounds(3), starts, score: shiftedSphere, iterations: 40 }).cost,
  ).toBeLessThan(1e-6);
});
