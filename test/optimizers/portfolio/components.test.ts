import { expect, test } from 'vitest';
import { runCoordinateSearch } from '../../../src/optimizers/local/coordinate-search.ts';
import { runLbfgs } from '../../../src/optimizers/local/quasi-newton.ts';
import { runTrustRegion } from '../../../src/optimizers/local/trust-region.ts';
import { EliteArchive } from '../../../src/optimizers/portfolio/elite-archive.ts';
import { Portfolio } from '../../../src/optimizers/portfolio/portfolio.ts';
import { newPopulation } from '../../../src/search/contract.ts';
import { createRealSpace } from '../../../src/search/spaces/real.ts';
import { Workspace } from '../../../src/wasm/workspace.ts';
import { expectClose } from '../../reference-pairs.ts';
import { createBounds, getCosts, mean, observeSearch, sum } from '../observe-search.ts';

// The unconstrained minimum (1, 2, 7) is out of bounds. On the bound z = 5 the minimum is 4, at (2, 3, 5).
const coupledQuadratic = ([x, y, z]) => 30 * (y - x - 1) ** 2 + (x + y + z - 10) ** 2 + (z - 7) ** 2;

test.each([
  ['the trust-region search', (context) => runTrustRegion(context, context.starts, 0.2, 1e-6)],
  ['L-BFGS', (context) => runLbfgs(context, context.starts, 0.1)],
])('%s finds the minimum of a quadratic on a bound', (_, search) => {
  expectClose(
    observeSearch(search, { bounds: createBounds(3), score: coupledQuadratic, starts: [[-3, 4, 0]], evaluations: 80 })
      .best,
    [2, 3, 5],
    1e-4,
  );
});

test('L-BFGS is pruned in a basin that cannot improve on the incumbent', () => {
  const countEvaluations = (pruningThreshold) =>
    observeSearch((context) => runLbfgs(context, context.starts, 0.1, pruningThreshold), {
      bounds: createBounds(2),
      score: ([x, y]) => x ** 4 + 9 * y ** 4,
      starts: [[3, 4]],
      evaluations: 1000,
    }).run.evaluations;
  expect(countEvaluations({ cost: -10, minImprovement: 0 })).toBeLessThan(countEvaluations(undefined) / 2);
});

test('the trust-region search fits a quadratic in 8 dimensions to within roundoff', () => {
  const score = (x) => sum(x.map((value, axis) => (axis + 1) * (value - 0.5 * (x[axis - 1] ?? 2)) ** 2));
  const search = (context) => runTrustRegion(context, context.starts, 0.2, 1e-9);
  expect(
    observeSearch(search, { bounds: createBounds(8), score, starts: [new Array(8).fill(3)], evaluations: 350 }).cost,
  ).toBeLessThan(1e-14);
});

test('a line search evaluates a parabola’s minimizer, then the midpoint of the least difficult interval', () => {
  const search = (context) => runCoordinateSearch(context, context.starts, 20, { farMoveCount: 0 });
  const { batches } = observeSearch(search, {
    bounds: [[0, 1]],
    score: ([x]) => (x - 0.3) ** 2,
    starts: [[0.9]],
    evaluations: 30,
  });
  const [start, grid, proposed] = batches.map(({ rows }) => rows.flat());
  const positions = [...start, ...grid].sort();
  const intervals = positions.slice(1).map((right, index) => [positions[index], right]);
  const getDifficulty = ([left, right]) => (Math.abs(left - 0.3) + Math.abs(right - 0.3)) / (right - left);
  expectClose(proposed, [0.3, mean(intervals.sort((a, b) => getDifficulty(a) - getDifficulty(b))[0])], 1e-12);
  expect(new Set(batches.flatMap(({ rows }) => rows.flat())).size).toBe(21);
});

test('the elite archive retains the best result of each optimum, sorted by cost', () => {
  const space = createRealSpace(new Workspace(), [[0, 100]]);
  const [elites, result] = [new EliteArchive(space), newPopulation(space, 1)];
  for (const [x, cost] of [
    [10, 5],
    [50, 3],
    [50.1, 4],
    [90, 9],
    [10.1, 1],
  ]) {
    space.coordinates(result, 0)[0] = x;
    result.setScore(0, cost);
    elites.insertResult(result);
  }
  expect(getCosts(elites.members)).toEqual([1, 3, 9]);
});

test('the exploratory arm with the better result gets five times the budget of the other', () => {
  function* search(context) {
    const portfolio = new Portfolio(context, 10);
    const createPointSearch = (x) =>
      function* () {
        const point = newPopulation(context.space, 1);
        context.space.coordinates(point, 0)[0] = x;
        yield point;
      };
    const createArm = (x) => ({
      budgetWeight: 1,
      isExploratory: true,
      createStage: () => ({ search: createPointSearch(x), maxEvaluations: Infinity }),
    });
    yield* portfolio.runSchedule(portfolio.allocateBudget([2, 1].map(createArm)));
  }
  const { batches } = observeSearch(search, { bounds: createBounds(1), score: ([x]) => x, evaluations: 600 });
  expect(batches.filter(({ costs }) => costs[0] === 2)).toHaveLength(100);
});
