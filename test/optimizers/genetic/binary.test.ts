import { describe, expect, test } from 'vitest';
import { aga } from '../../../src/optimizers/genetic/aga.ts';
import { hmga } from '../../../src/optimizers/genetic/hmga.ts';
import { computeCrossoverProbability, laga } from '../../../src/optimizers/genetic/laga.ts';
import { sga } from '../../../src/optimizers/genetic/sga.ts';
import { createBitSearch } from '../../../src/search/algorithm.ts';
import { mean, observeSearch, range } from '../observe-search.ts';

const repeatRow = (count, row) => range(count).map(() => row);
const getFraction = (rows, predicate) => rows.filter(predicate).length / rows.length;

function getFirstChildren(optimizer, options, length, starts, score) {
  const search = createBitSearch(optimizer, { populationSize: starts.length, ...options });
  return observeSearch(search, { length, starts, score, iterations: 1 }).batches[1].rows;
}

/** Half of the parents are all zeros and half all ones, with equal fitness, so only crossover gives a mixed child. */
const COMPLEMENTARY_PARENTS = [...repeatRow(1000, []), ...repeatRow(1000, range(200))];
const isMixed = (ones) => ones.length % 200 !== 0;

describe('sga', () => {
  test('selects parents in proportion to the maximum cost minus their cost', () => {
    const starts = [0, 1, 2].flatMap((bit) => repeatRow(1000, [bit]));
    const children = getFirstChildren(
      sga,
      { crossoverRate: 0, mutationRate: 0 },
      3,
      starts,
      ([bit]) => [10, 13, 14][bit],
    );
    expect(getFraction(children, ([bit]) => bit === 0)).toBeCloseTo(0.8, 1);
    expect(getFraction(children, ([bit]) => bit === 2)).toBe(0);
  });

  test('crosses at a single point, at a fixed rate', () => {
    const children = getFirstChildren(
      sga,
      { crossoverRate: 0.6, mutationRate: 0 },
      200,
      COMPLEMENTARY_PARENTS,
      () => 0,
    );
    const mixed = children.filter(isMixed);
    expect(mixed.length / 2000).toBeCloseTo(0.3, 1);
    expect(mixed.every((ones) => ones.at(-1) === ones.length - 1 || ones[0] === 200 - ones.length)).toBe(true);
  });

  test('with elitism, retains a best parent that is better than every child', () => {
    const isEliteRetained = (elitism) => {
      let callCount = 0;
      // Only the first evaluation has a low cost, so only elitism can preserve it.
      const score = () => (callCount++ === 0 ? 0 : 1 + (callCount % 2) / 1e6);
      const search = createBitSearch(sga, { populationSize: 20, crossoverRate: 0, mutationRate: 0.01, elitism });
      const { batches } = observeSearch(search, { length: 1000, starts: [[]], score, iterations: 30 });
      return batches.at(-1).rows.every((ones) => ones.length < 40);
    };
    expect([isEliteRetained(true), isEliteRetained(false)]).toEqual([true, false]);
  });
});

describe('aga', () => {
  // All parents are zeros, so a child's set bits are its mutations. The normalized costs 0, 0.1, 0.9 and 1 have mean
  // 0.5.
  test('mutates by 0.5 (fmax - f) / (fmax - favg), and at least 0.005', () => {
    let callCount = 0;
    const children = getFirstChildren(aga, {}, 20_000, repeatRow(200, []), () => [0, 1, 9, 10][callCount++ % 4]);
    const rates = children.map((ones) => ones.length / 20_000);
    const filterRatesNear = (rate) => rates.filter((other) => Math.abs(other - rate) < 0.02);
    expect(filterRatesNear(0.005).length + filterRatesNear(0.1).length + filterRatesNear(0.5).length).toBe(200);
    for (const rate of [0.005, 0.1, 0.5]) expect(mean(filterRatesNear(rate)) / rate).toBeCloseTo(1, 0.5);
  });

  test('never crosses the best, and always crosses a pair below the mean fitness', () => {
    const noMutation = { mutationRate: 0, leastMutationRate: 0 };
    const getChildrenWithFirstCost = (cost) => {
      let callCount = 0;
      return getFirstChildren(aga, noMutation, 200, COMPLEMENTARY_PARENTS, () => (callCount++ === 0 ? cost : 0));
    };
    // One worse member makes all the others the best. With none, every member is at the mean.
    expect(getFraction(getChildrenWithFirstCost(1), isMixed)).toBe(0);
    expect(getFraction(getChildrenWithFirstCost(0), isMixed)).toBeCloseTo(0.5, 1);
  });
});

describe('hmga', () => {
  const getMixedFraction = (threshold) =>
    getFraction(
      getFirstChildren(hmga, { threshold, crossoverRate: 1, mutationRate: 0 }, 200, COMPLEMENTARY_PARENTS, () => 0),
      isMixed,
    );

  // The Hamming distance of a pair is 0 or 200, with mean 100. Three draws find a complement with probability 7/8.
  test('resamples a second parent that is too similar', () => {
    expect(getMixedFraction(0)).toBeCloseTo(0.5, 1);
    expect(getMixedFraction(1)).toBeCloseTo(0.875, 1);
  });

  test('does not cross parents whose distance is below the threshold', () => expect(getMixedFraction(2.5)).toBe(0));
});

describe('laga', () => {
  test('propagates the best agent’s bits only between neighbors on the ring', () => {
    const starts = [range(4000), ...repeatRow(29, [])];
    const { batches } = observeSearch(createBitSearch(laga), {
      length: 4000,
      starts,
      score: (ones) => -ones.length,
      iterations: 5,
    });
    const affectedAgents = batches.map(({ rows }) => range(30).filter((agent) => rows[agent].length > 50));
    // Competition and crossover each propagate bits by one index.
    for (const [generation, agents] of affectedAgents.entries()) {
      expect(Math.max(...agents.map((agent) => Math.min(agent, 30 - agent)))).toBeLessThanOrEqual(2 * generation);
    }
    expect(affectedAgents[5]).toEqual(expect.arrayContaining([0, 1, 2, 3, 27, 28, 29]));
  });

  test('a dominated agent retains the bits equal to the winner’s and resamples the rest', () => {
    const starts = [range(2000), range(1000), [], [], []];
    const dominatedAgent = getFirstChildren(laga, {}, 4000, starts, (ones) => -ones.length)[1];
    const getBitDensity = (start, end) =>
      dominatedAgent.filter((bit) => bit >= start && bit < end).length / (end - start);
    expect(
      [getBitDensity(0, 1000), getBitDensity(1000, 2000), getBitDensity(2000, 4000)].map((density) =>
        density.toFixed(1),
      ),
    ).toEqual(['1.0', '0.5', '0.0']);
  });

  test('crosses with probability relativeCost^(1 / distance)', () => {
    expect([
      computeCrossoverProbability(0, 5),
      computeCrossoverProbability(1, 5),
      computeCrossoverProbability(0.5, 0),
    ]).toEqual([0, 1, 0]);
    expect(computeCrossoverProbability(0.125, 3)).toBeCloseTo(0.5, 12);
  });

  test('flips mutationGrowth extra bits at Hamming distance 0', () => {
    const getMeanFlipCount = (mutationGrowth) =>
      mean(getFirstChildren(laga, { mutationGrowth }, 5000, repeatRow(2000, []), () => 0).map((ones) => ones.length));
    // Poisson counts with means 1 and 5, raised to at least 1.
    expect(getMeanFlipCount(0)).toBeCloseTo(1 + Math.exp(-1), 1);
    expect(getMeanFlipCount(4)).toBeCloseTo(5, 0.5);
  });

  test.each([1, 12])('stops once no agent has improved for %i generations', (maxStagnantGenerations) => {
    const { run, batches } = observeSearch(createBitSearch(laga, { patience: maxStagnantGenerations }), {
      length: 40,
      score: (ones) => ones.length,
    });
    const bestCosts = batches[0].costs.slice();
    const lastImprovedGeneration = batches.reduce((last, { costs }, generation) => {
      const improvedAgents = range(30).filter((agent) => costs[agent] < bestCosts[agent]);
      for (const agent of improvedAgents) bestCosts[agent] = costs[agent];
      return improvedAgents.length > 0 ? generation : last;
    }, 0);
    expect([run.stopReason, run.generations]).toEqual(['converged', lastImprovedGeneration + maxStagnantGenerations]);
    expect(lastImprovedGeneration).toBeGreaterThan(5);
  });
});
