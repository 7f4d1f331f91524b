import { describe, expect, test } from 'vitest';
import { testFunction } from '../../src/functions/test-function.ts';
import { de } from '../../src/optimizers/differential/de.ts';
import { lshade } from '../../src/optimizers/differential/lshade.ts';
import { loadOptimizerKernels } from '../../src/optimizers/kernel-state.ts';
import { nelderMead } from '../../src/optimizers/local/nelder-mead.ts';
import { randomSearch } from '../../src/optimizers/local/random.ts';
import { createRealSearch } from '../../src/search/algorithm.ts';
import { minimize } from '../../src/tasks/minimize/minimize.ts';
import { Random } from '../../src/wasm/random.ts';
import { Workspace } from '../../src/wasm/workspace.ts';
import { expectClose } from '../reference-pairs.ts';
import { createBounds, mean, observeSearch, shiftedSphere } from './observe-search.ts';

describe('de', () => {
  test.each([
    [0, 1],
    [1, 9],
  ])('a crossover rate of %i changes %i of 9 coordinates', (crossoverRate, changedCount) => {
    const [parents, trials] = observeSearch(createRealSearch(de, { crossoverRate }), {
      bounds: createBounds(9),
      score: shiftedSphere,
      iterations: 1,
    }).batches;
    const counts = trials.rows.map((row, index) => row.filter((x, axis) => x !== parents.rows[index][axis]).length);
    expect(new Set(counts)).toEqual(new Set([changedCount]));
  });

  test('current-to-best converges faster on a sphere than rand', () => {
    const getFinalCost = (strategy) =>
      observeSearch(createRealSearch(de, { strategy }), {
        bounds: createBounds(5),
        score: shiftedSphere,
        iterations: 30,
      }).cost;
    expect(getFinalCost('current-to-best')).toBeLessThan(getFinalCost('rand') / 100);
  });
});

describe('lshade', () => {
  test('the population size decreases linearly from 18 per dimension to 4 over the budget', () => {
    let callCount = 0;
    const { batches } = observeSearch(createRealSearch(lshade), {
      bounds: createBounds(5),
      score: () => Math.sin(callCount++),
      evaluations: 10_000,
    });
    let evaluationCount = 0;
    for (const { rows } of batches.slice(0, -1)) {
      expect(rows.length).toBe(Math.round(90 - (86 * evaluationCount) / 10_000));
      evaluationCount += rows.length;
    }
    expect(evaluationCount).toBeGreaterThan(9990);
  });

  test('stores Lehmer means weighted by improvement, and nothing if no trial improved', () => {
    const workspace = new Workspace();
    const [memoryEntry, parameters, parents, trials] = [
      [0.5, 0.5],
      [0.2, 1, 0.8, 0.5, 0.9, 0.9],
      [5, 0, 5, 2, 5, 0],
      [2, 0, 9, 1, 6, 0],
    ].map((values) => workspace.float64(values));
    const updateMemory = (scores) =>
      loadOptimizerKernels({ workspace }).updateMemoryEntry(
        memoryEntry.pointer,
        parameters.pointer,
        parents.pointer,
        scores.pointer,
        3,
      );
    expect([updateMemory(parents), ...memoryEntry.values]).toEqual([0, 0.5, 0.5]);
    // The improvements are 3 in cost, 1 in violation, and 0.
    expectClose([updateMemory(trials), ...memoryEntry.values], [1, 0.76 / 1.4, 3.25 / 3.5], 1e-15);
  });

  test('draws F from a Cauchy distribution truncated at 0, and CR from a normal one', () => {
    const workspace = new Workspace();
    const count = 20_000;
    const [random, parameters, history] = [
      new Random(workspace, 'rates'),
      workspace.float64(2 * count),
      workspace.float64([0.1, 0.9]),
    ];
    random.fillNormal(parameters.pointer, count);
    loadOptimizerKernels({ workspace }).sampleParameters(
      parameters.pointer,
      count,
      history.pointer,
      1,
      random.drawWords(2 * count),
    );
    const getFraction = (column, predicate) =>
      parameters.values.filter((rate, index) => index % 2 === column && predicate(rate)).length / count;
    // The quartiles of F are 0, 0.1 and 0.2 before truncation, and CR is clamped one standard deviation above its mean.
    const fractions = [
      getFraction(0, (f) => f <= 0),
      getFraction(0, (f) => f < 0.1),
      getFraction(0, (f) => f < 0.2),
      getFraction(1, (cr) => cr === 1),
    ];
    expectClose(fractions, [0, 1 / 3, 2 / 3, 0.1587], 0.01);
  });

  test('solves a separable Rastrigin', async () => {
    const objective = await testFunction('bbob-f3', { dimensions: 5 });
    expect((await minimize({ objective, algorithm: 'lshade' })).cost - objective.optimum).toBeLessThan(1e-8);
  });
});

describe('nelder-mead', () => {
  test('reflects, expands and contracts as worked by hand', () => {
    const score = ([x, y]) => (x - 4) ** 2 + 2 * (y - 1.9) ** 2;
    const search = createRealSearch(nelderMead, { initialSize: 0.01 });
    const { batches } = observeSearch(search, {
      bounds: createBounds(2, -40, 60),
      score,
      starts: [[0, 0]],
      evaluations: 12,
    });
    const points = batches.slice(1).flatMap(({ rows }) => rows);
    // The initial simplex, three reflections with expansions, then a rejected reflection and its contraction.
    const expected = [
      0, 0, 1, 0, 0, 1, 1, 1, 1.5, 1.5, 2.5, 0.5, 3.75, 0.25, 4.25, 1.75, 5.875, 2.625, 6.5, 0.5, 2.75, 1.25,
    ];
    expectClose(points.flat(), expected, 1e-12);
  });

  test('converges on Rosenbrock, and stops with restart: false', async () => {
    const objective = await testFunction('rosenbrock', { dimensions: 3 });
    const { cost, stopReason } = await minimize({ objective, algorithm: 'nelder-mead', restart: false });
    expect([cost < 1e-16, stopReason]).toEqual([true, 'converged']);
  });
});

test('random search is uniform within the bounds, independent of the costs', () => {
  const { batches } = observeSearch(createRealSearch(randomSearch), {
    bounds: [[2, 6]],
    score: ([x]) => x,
    evaluations: 4000,
  });
  const lateSamples = batches.slice(20).flatMap(({ rows }) => rows.flat());
  expect(mean(lateSamples.map((x) => Number(x < 3)))).toBeCloseTo(0.25, 1);
});
