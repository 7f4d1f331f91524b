import { describe, expect, test } from 'vitest';
import { aco } from '../../../src/optimizers/swarm/aco.ts';
import { hbmo, selectDrones } from '../../../src/optimizers/swarm/hbmo.ts';
import { createBitSearch, createRealSearch } from '../../../src/search/algorithm.ts';
import { Random } from '../../../src/wasm/random.ts';
import { Workspace } from '../../../src/wasm/workspace.ts';
import { createBounds, mean, observeSearch, range, shiftedSphere } from '../observe-search.ts';

describe('aco', () => {
  const starts = [
    [14, 1],
    [10, 2],
    [12, 3.5],
  ];
  function getFirstAnts(options) {
    const search = createRealSearch(aco, { populationSize: 5000, archiveSize: 3, ...options });
    return observeSearch(search, { bounds: createBounds(2, -100, 100), starts, score: ([x]) => x, iterations: 1 })
      .batches[1].rows;
  }

  test('samples around a guide, with ξ times its mean distance to the archive in each coordinate', () => {
    const ants = getFirstAnts({ locality: 1e-4, width: 0.5 });
    const getDeviation = (coordinate, center) => Math.sqrt(mean(ants.map((ant) => (ant[coordinate] - center) ** 2)));
    expect(getDeviation(0, 10)).toBeCloseTo(0.5 * 3, 1);
    expect(getDeviation(1, 2)).toBeCloseTo(0.5 * 1.25, 1);
  });

  test('picks guides by a Gaussian of their rank', () => {
    const ants = getFirstAnts({ locality: 1 / 3, width: 0 });
    const weights = [1, Math.exp(-0.5), Math.exp(-2)];
    for (const [rank, x] of [10, 12, 14].entries()) {
      expect(mean(ants.map((ant) => Number(ant[0] === x)))).toBeCloseTo(weights[rank] / (3 * mean(weights)), 1.3);
    }
  });

  test('on bits, pheromones approach the best mask up to their limits, and the search converges', () => {
    const search = createBitSearch(aco, { populationSize: 200, evaporation: 0.2 });
    const { run, batches } = observeSearch(search, { length: 50, starts: [[]], score: (ones) => ones.length });
    const ones = batches.slice(2).map(({ costs }) => mean(costs));
    for (const step of range(4)) expect(ones[step] / 50).toBeCloseTo(0.5 * 0.8 ** (step + 1), 1.5);
    expect(mean(ones.slice(30))).toBeCloseTo(1, 1);
    expect([run.stopReason, run.generations]).toEqual(['converged', 50]);
  });
});

describe('hbmo', () => {
  const random = new Random(new Workspace(), 'flight');
  const drones = Float64Array.of(0, 1);

  test('accepts drones with probability exp(-normalized cost / speed), which decreases with speed', () => {
    const flights = range(200).map(() => selectDrones(drones, 1000, 0.999, random));
    // A selected index is 1 for the worse drone.
    expect(mean(flights.flatMap((selectedDrones) => selectedDrones.slice(0, 20)))).toBeCloseTo(1 / (1 + Math.E), 1);
    expect(mean(flights.flatMap((selectedDrones) => selectedDrones.slice(-20)))).toBeLessThan(0.01);
  });

  test('a flight ends at the capacity or the minimum speed, and selects at least one drone', () => {
    const equalCosts = new Float64Array(5);
    expect(selectDrones(equalCosts, 7, 0.99, random)).toHaveLength(7);
    expect(selectDrones(equalCosts, 100, 0.5, random)).toHaveLength(10);
    expect(range(20).map(() => selectDrones(Float64Array.of(1), 5, 0, random))).toEqual(range(20).map(() => [0]));
  });

  test('broods are centered on the queen, within the drone’s distance', () => {
    const starts = range(200).map((index) => [index === 77 ? 1.5 : 2.5]);
    const search = createRealSearch(hbmo, { populationSize: 200 });
    const broods = observeSearch(search, {
      bounds: createBounds(1),
      starts,
      score: shiftedSphere,
      iterations: 1,
    }).batches[1].rows.flat();
    expect([Math.min(...broods), mean(broods), Math.max(...broods)]).toEqual(
      [0.5, 1.5, 2.5].map((value) => expect.closeTo(value, 0.7)),
    );
  });

  test('both workers are selected: one changes a single coordinate, and the other more than half', () => {
    const { batches } = observeSearch(createRealSearch(hbmo), {
      bounds: createBounds(12),
      score: shiftedSphere,
      iterations: 20,
    });
    const changedCounts = range(20).map((generation) => {
      const [broods, trials] = batches.slice(1 + 2 * generation);
      return mean(trials.rows.map((row, brood) => row.filter((x, j) => x !== broods.rows[brood][j]).length));
    });
    expect(new Set(changedCounts.map((count) => (count <= 1 ? 'one' : count > 6 && 'majority')))).toEqual(
      new Set(['one', 'majority']),
    );
  });
});
