import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analyzeRuns, comparisonReport, comparisonText } from '../../src/reports/index.ts';
import { createRecord, createRuns, range } from './runs.ts';

const compareRuns = async (runs, settings = {}) => (await analyzeRuns(runs, settings)).comparison;
const addOptimum = (runs, optimum) => runs.map((run) => ({ ...run, error: run.cost, cost: run.cost + optimum }));

describe('roundoff', () => {
  const tiny = createRuns({
    f: { a: range(6, -2).map((run) => run * 1e-13), b: range(6, 1).map((run) => run * 1e-9) },
  });

  test('errors below the floor are 0 in tests, ranks and summaries', async () => {
    const { pairwise, ranks, problems, notes } = await compareRuns(addOptimum(tiny, 0));
    expect(pairwise).toMatchObject([{ p: 1, a12: 0.5, welchP: 1, verdict: 'no difference' }]);
    expect(ranks.map(({ meanRank }) => meanRank)).toEqual([1.5, 1.5]);
    for (const summary of problems[0].algorithms) expect(summary).toMatchObject({ best: 0, worst: 0, rank: 1.5 });
    expect(notes).toEqual([expect.stringContaining('every error is below 1e-8')]);
  });

  test('a lower floor, or costs with no known optimum, keep the difference', async () => {
    const expected = [{ p: 2 / 924, verdict: 'better' }];
    expect((await compareRuns(addOptimum(tiny, 0), { errorFloor: 0 })).pairwise).toMatchObject(expected);
    expect((await compareRuns(tiny)).pairwise).toMatchObject(expected);
    await expect(compareRuns(tiny, { errorFloor: -1 })).rejects.toThrow('at least 0');
  });

  test('an error well below 0 is a real improvement on the stated optimum', async () => {
    const runs = addOptimum(createRuns({ f: { a: range(5, -5), b: [0, 0, 0, 0, 0] } }), 100);
    expect((await compareRuns(runs)).pairwise[0]).toMatchObject({ a12: 0, verdict: 'better' });
  });

  test('errors that differ by the roundoff of a large cost tie', async () => {
    const repeatError = (error) => new Array(9).fill(error);
    const runs = createRuns({
      f: { a: repeatError(0), b: repeatError(2 ** -22) },
      g: { a: repeatError(1), b: repeatError(1 + 2 ** -22) },
    });
    expect((await compareRuns(addOptimum(runs, 1e9))).pairwise).toMatchObject([{ p: 1 }, { p: 1 }]);
  });

  test('charts and running times use the floor', async () => {
    const analysis = await analyzeRuns(
      [
        createRecord('a', 1, [
          [1, 4],
          [10, 1e-4],
        ]),
      ],
      { errorFloor: 1e-3 },
    );
    const blocks = comparisonReport(analysis).sections.flatMap((section) => section.blocks);
    const getChart = (name) => blocks.find((block) => block.name === `${name}-bbob-f3`).chart;
    expect(getChart('convergence').series[0].points.at(-1).y).toBe(0);
    expect([...getChart('boxes').groups[0].values]).toEqual([0]);
    expect(analysis.comparison.runningTimes[0].targets.at(-1)).toEqual({ target: 1e-8, expected: 10, successes: 1 });
  });
});

describe('targets', () => {
  const createHits = (algorithm, error, evaluations) =>
    range(5, 1).map((run) =>
      createRecord(algorithm, run, [[1, error]], { stopReason: 'target', evaluations: evaluations + run }),
    );
  const createMisses = (algorithm, error) => range(5, 1).map((run) => createRecord(algorithm, run, [[1, error * run]]));

  test('runs that reach the target rank by evaluations, ahead of the others', async () => {
    const analysis = await analyzeRuns([
      ...createMisses('far', 100),
      ...createMisses('near', 1),
      ...createHits('slow', 1e-6, 1200),
      ...createHits('fast', 9e-4, 100),
    ]);
    const { ranks, problems, pairwise, notes } = analysis.comparison;
    expect(ranks.map(({ algorithm, wins }) => `${algorithm} ${wins}`)).toEqual(['fast 3', 'slow 2', 'near 1', 'far 0']);
    expect(problems[0].algorithms[0]).toMatchObject({ algorithm: 'fast', successes: 5, medianEvaluations: 103 });
    expect(pairwise.at(-1)).toMatchObject({ a: 'slow', b: 'fast', a12: 1, p: 2 / 252 });
    expect(comparisonText(analysis)).toMatch(/fast +5 +5 +103 /);
    expect(notes).toEqual([]);
  });

  test('the margin beyond the target does not affect tests', async () => {
    const { pairwise, overall } = await compareRuns([...createHits('a', 1e-6, 100), ...createHits('b', 9e-4, 100)]);
    expect(pairwise).toMatchObject([{ p: 1, a12: 0.5 }]);
    expect(overall).toMatchObject([{ p: 1, wilcoxonP: 1 }]);
  });

  test('stopping at a looser target than another algorithm does not count as a win', async () => {
    const runs = [...createHits('loose', 0.5, 100), ...createMisses('exact', 1e-5)];
    const algorithms = [{ label: 'loose', limits: { precision: 1 } }, { label: 'exact' }];
    for (const manifest of [undefined, { algorithms, problems: [] }]) {
      const { pairwise, notes } = await compareRuns(runs, { manifest });
      expect(pairwise[0].verdict).toBe('worse');
      expect(notes.join()).toContain('different targets');
    }
  });
});

describe('across problems', () => {
  test('small losses on problems with large values do not outweigh many wins', async () => {
    const problems = range(20, 1).map((index) => [
      `p${index}`,
      index <= 16 ? { a: [index], b: [2 * index] } : { a: [1001 * index * 100], b: [1000 * index * 100] },
    ]);
    const [pair] = (await compareRuns(createRuns(Object.fromEntries(problems)))).overall;
    // The sign test: twice the binomial tail of at most 4 in 20.
    expect(pair).toMatchObject({
      wins: 16,
      losses: 4,
      p: (2 * (1 + 20 + 190 + 1140 + 4845)) / 2 ** 20,
      verdict: 'better',
    });
    // scipy.stats.wilcoxon, whose statistic is 17 + 18 + 19 + 20.
    expect(pair.wilcoxonP).toBeCloseTo(0.26109886169433594, 10);
  });

  test('no unit, offset or direction changes a verdict, a rank or a p', async () => {
    const costs = fc.array(fc.integer({ min: 0, max: 12 }), { minLength: 1, maxLength: 7 });
    const problem = fc.record({
      samples: fc.tuple(costs, costs, costs),
      scale: fc.constantFrom(1e-30, 1e-9, 0.1, 3.7, 1e12),
      offset: fc.constantFrom(0, -0.3, 1e6),
    });
    const property = fc.asyncProperty(fc.array(problem, { minLength: 2, maxLength: 10 }), async (problems) => {
      const getResults = async (transform, better) => {
        const runs = problems.flatMap((each, index) => {
          const [a, b, c] = each.samples.map((sample) => sample.map((cost) => transform(cost, each)));
          return createRuns({ [`p${index}`]: { a, b, c } });
        });
        const { overall, ranks, friedman } = await compareRuns(runs, { better });
        return { ranks, friedman, overall: overall.map(({ wilcoxonP: _, ...pair }) => pair) };
      };
      const expected = await getResults((cost) => cost);
      expect(await getResults((cost, { scale, offset }) => (cost + offset) * scale)).toEqual(expected);
      expect(await getResults((cost) => -cost, 'higher')).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

describe('duplicate runs', () => {
  const runs = createRuns({ f: { a: [1, 2, 3], b: [4, 5, 6] } });

  test('repeating three runs does not make them significant', async () => {
    const result = await compareRuns([...runs, ...runs]);
    expect(result).toMatchObject({ runs: 6, pairwise: [{ p: 0.1, verdict: 'too few' }] });
  });

  test('different costs for one run are rejected, unless the seeds differ', async () => {
    await expect(compareRuns([...runs, { ...runs[1], cost: 9 }])).rejects.toThrow(/run 2 of "a" on "f".*2 and 9/);
    expect((await compareRuns([...runs, { ...runs[1], cost: 9, seed: 7 }])).runs).toBe(7);
  });

  test('a successful retry replaces a failure, in either order', async () => {
    const failure = { ...runs[0], status: 'failed', cost: Number.NaN };
    for (const records of [
      [failure, ...runs],
      [...runs, failure],
    ]) {
      expect(await compareRuns(records)).toMatchObject({ runs: 6, failed: 0 });
    }
  });

  test('runs without a run number or a seed all count', async () => {
    expect((await compareRuns(range(3).map(() => ({ algorithm: 'a', problem: 'f', cost: 0 })))).runs).toBe(3);
  });
});
