import { expect, test } from 'vitest';
import { computeAcceptanceProbability, sa } from '../../../src/optimizers/local/sa.ts';
import { createRealSearch } from '../../../src/search/algorithm.ts';
import { Population } from '../../../src/search/population.ts';
import { Workspace } from '../../../src/wasm/workspace.ts';
import { createBounds, mean, observeSearch, shiftedSphere } from '../observe-search.ts';

test.each([
  ['to a lower cost', [1], [3], 1],
  ['to a higher cost', [5], [3], Math.exp(-0.5)],
  ['to an infinite cost', [Infinity], [3], 0],
  ['between infinite costs', [Infinity], [Infinity], 1],
  ['to a greater violation', [0, 1], [3], 0],
  ['to a smaller violation', [9, 1], [3, 2], 1],
])(
  'the acceptance probability of a move %s, at a temperature of 4',
  (_, trialScore, chainScore, expectedProbability) => {
    const workspace = new Workspace();
    const [trials, chains] = [trialScore, chainScore].map((score) => {
      const population = Population.allocate(workspace, 1, 16);
      population.setScore(0, ...score);
      return population;
    });
    expect(computeAcceptanceProbability(trials, chains, 0, 4)).toBeCloseTo(expectedProbability, 14);
  },
);

/** In two dimensions the moves alternate, so the next trial shows whether one was accepted. */
function runChain(options, limits) {
  const { batches } = observeSearch(createRealSearch(sa, options), {
    bounds: createBounds(2),
    score: shiftedSphere,
    ...limits,
  });
  const points = batches.slice(1).map(({ rows }) => rows[0]);
  const accepted = points.filter((point, move) => point[move % 2] === points[move + 1]?.[move % 2]);
  return { costs: accepted.map(shiftedSphere), acceptanceRate: accepted.length / points.length };
}

test('accepts cost increases at a positive temperature, and never at 0', () => {
  const countCostIncreases = ({ costs }) => costs.filter((cost, move) => cost > costs[move - 1]).length;
  expect(countCostIncreases(runChain({}, { evaluations: 2000 }))).toBeGreaterThan(200);
  expect(countCostIncreases(runChain({ firstTemperature: 0 }, { evaluations: 2000 }))).toBe(0);
});

test.each([{ evaluations: 5000 }, { iterations: 100 }])(
  'cools over the entire budget %o, with an acceptance rate of 0.5',
  (limits) => {
    const { costs, acceptanceRate } = runChain({ cooling: 1e-6 }, limits);
    // On a sphere the mean cost is proportional to the temperature, which falls by 10^5.4 from the first tenth to the
    // last.
    const tenth = Math.floor(costs.length / 10);
    expect(Math.log10(mean(costs.slice(0, tenth)) / mean(costs.slice(-tenth)))).toBeCloseTo(5.4, 0);
    expect(acceptanceRate).toBeCloseTo(0.5, 1);
  },
);

test('with no budget, uses the default cooling schedule and converges', () => {
  const { run, cost } = observeSearch(createRealSearch(sa), { bounds: createBounds(1), score: shiftedSphere });
  expect([run.stopReason, run.generations, cost < 1e-8]).toEqual(['converged', 200, true]);
});
