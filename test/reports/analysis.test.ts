import { expect, test } from 'vitest';
import { formatFlag } from '../../src/cli/parameter-names.ts';
import { analyzeRuns, comparisonReport, comparisonText, renderPage } from '../../src/reports/index.ts';
import { createRecord, createRuns, range } from './runs.ts';

const compareRuns = async (runs, settings = {}) => (await analyzeRuns(runs, settings)).comparison;
const joinNotes = ({ notes }) => notes.join('\n');

test('A < B < C on all of 10 problems', async () => {
  const problems = range(10).map((index) => [`p${index}`, { C: [index + 2], A: [index], B: [index + 1] }]);
  const result = await compareRuns(createRuns(Object.fromEntries(problems)));
  expect(result.friedman).toMatchObject({ statistic: 20, p: expect.closeTo(4.54e-5, 7), verdict: 'different' });
  expect(result.ranks.map(({ algorithm, meanRank }) => `${algorithm}${meanRank}`)).toEqual(['A1', 'B2', 'C3']);
  expect(result.overall.map(({ a, verdict, b }) => `${a} ${verdict} ${b}`)).toEqual([
    'C worse A',
    'C worse B',
    'A better B',
  ]);
  for (const pair of result.overall) expect(pair).toMatchObject({ p: 0.001953125, pAdjusted: 0.005859375 });
  expect(joinNotes(result)).toMatch(/too few runs for 30 of 30 tests.*at least 5 runs/);
});

test('runs that are all tied show no difference, and no NaN', async () => {
  const tied = { a: new Array(9).fill(0), b: new Array(9).fill(0) };
  const analysis = await analyzeRuns(createRuns(Object.fromEntries(range(8).map((index) => [`p${index}`, tied]))));
  const { friedman, pairwise, overall } = analysis.comparison;
  for (const result of [friedman, ...pairwise, ...overall])
    expect(result).toMatchObject({ p: 1, verdict: 'no difference' });
  expect(pairwise[0]).toMatchObject({ a12: 0.5, welchP: 1 });
  expect(comparisonText(analysis)).toContain('a and b share the best mean rank');
  expect(comparisonText(analysis) + (await renderPage(comparisonReport(analysis)))).not.toMatch(/NaN|undefined/);
});

test("Holm's family is a problem's pairs, and a baseline makes it smaller", async () => {
  const runs = createRuns({ p: { a: range(5), b: range(5, 10), c: range(5, 20) }, q: { a: [1], b: [2], c: [3] } });
  const p = 2 / 252;
  expect((await compareRuns(runs)).pairwise[0]).toMatchObject({
    a: 'a',
    b: 'b',
    p,
    pAdjusted: 3 * p,
    a12: 0,
    verdict: 'better',
  });
  expect((await compareRuns(runs, { baseline: 'b' })).pairwise.slice(0, 2)).toMatchObject([
    { a: 'b', b: 'a', pAdjusted: 2 * p, a12: 1, verdict: 'worse' },
    { a: 'b', b: 'c', pAdjusted: 2 * p, a12: 0, verdict: 'better' },
  ]);
});

test('a verdict on few tied runs needs the exact p too', async () => {
  const [result] = (await compareRuns(createRuns({ p: { a: [0, 0, 0, 0, 0, 0], b: [0, 0, 1, 1, 1, 1] } }))).pairwise;
  expect(result.p).toBeLessThan(0.05);
  expect(result.verdict).toBe('no difference');
});

test('dimensions are never pooled', async () => {
  const runs = [10, 2].flatMap((dimensions) => createRuns({ f: { a: [1, 2], b: [3, 4] } }, { dimensions }));
  const { problems, pairwise } = await compareRuns(runs);
  expect(problems.map(({ label }) => label)).toEqual(['f 2-D', 'f 10-D']);
  expect(pairwise).toMatchObject([
    { problem: 'f', dimensions: 2 },
    { problem: 'f', dimensions: 10 },
  ]);
});

test('instances are pooled by error, and otherwise paired', async () => {
  const runs = range(8, 1).flatMap((instance) =>
    createRuns({ f: { a: [100 * instance + 1], b: [100 * instance + 2] } }, { instance }),
  );
  const paired = await compareRuns(runs);
  expect(paired.problems.map(({ instance }) => instance)).toEqual(range(8, 1));
  expect(paired.overall).toMatchObject([{ problems: 8, p: 2 / 256, verdict: 'better' }]);
  const pooled = await compareRuns(runs.map((run) => ({ ...run, error: run.cost % 100 })));
  expect(pooled.problems).toMatchObject([
    { value: 'error', pooledInstances: 8, algorithms: [{ median: 1 }, { median: 2 }] },
  ]);
});

test('an error that is not cost minus an optimum does not replace the cost', async () => {
  const runs = createRuns({ f: { a: range(5), b: range(5, 10) } }).map((run) => ({ ...run, error: 20 - run.cost }));
  const result = await compareRuns(runs);
  expect(result).toMatchObject({ value: 'cost', pairwise: [{ verdict: 'better' }] });
  expect(joinNotes(result)).toContain('value: "error"');
  expect((await compareRuns(runs, { value: 'error' })).pairwise[0].verdict).toBe('worse');
});

test('failed runs rank last unless they are dropped, and infinities are ranked', async () => {
  const runs = createRuns({ f: { flaky: [0, ...new Array(8).fill(Number.NaN)], steady: [...range(8, 1), Infinity] } });
  const analysis = await analyzeRuns(runs);
  expect(analysis.comparison.problems[0].algorithms).toMatchObject([
    { algorithm: 'steady', median: 5, worst: Infinity, failed: 0 },
    { algorithm: 'flaky', median: Infinity, best: 0, mean: 0, runs: 9, failed: 8 },
  ]);
  expect(comparisonText(analysis)).toMatch(/flaky +9 +8 +0 +failed/);
  expect(joinNotes(analysis.comparison)).toMatch(/8 runs failed.*\n1 run gave an infinite/);
  expect((await compareRuns(runs, { failed: 'drop' })).ranks[0].algorithm).toBe('flaky');
});

test('diagnostics name a setting as the library does, or through formatParameter', async () => {
  const analysis = await analyzeRuns(createRuns({ f: { a: [1, Number.NaN] } }));
  expect(analysis.comparison.diagnostics).toMatchObject([
    { code: 'failed-evaluations', parameter: 'failed', values: { count: 1 } },
  ]);
  expect(analysis.comparison.notes).toEqual([expect.stringContaining('(failed: "drop" ignores them)')]);
  const options = { formatParameter: formatFlag };
  expect(comparisonText(analysis, options)).toMatch(/--failed\s+drop/);
  expect(await renderPage(comparisonReport(analysis, undefined, options))).toContain('--failed drop');
});

test('an algorithm that lacks a problem is compared on the others', async () => {
  const result = await compareRuns(createRuns({ p: { a: [1], b: [2], c: [3] }, q: { a: [2], b: [1] } }));
  expect(result.friedman.problems).toBe(1);
  expect(result.overall.map(({ problems }) => problems)).toEqual([2, 1, 1]);
  expect(joinNotes(result)).toContain('exclude 1 problem on which an algorithm has no runs: "q"');
});

test('unequal evaluations produce a note', async () => {
  const runs = [
    ...createRuns({ p: { a: [1] } }, { evaluations: 100 }),
    ...createRuns({ p: { b: [1] } }, { evaluations: 200 }),
  ];
  expect(joinNotes(await compareRuns(runs))).toContain('unequal evaluations on "p"');
});

test('the caller chooses the value and its direction', async () => {
  const runs = createRuns({ p: { a: range(5), b: range(5, 10) } }).map((run) => ({
    ...run,
    seconds: 30 - run.cost,
    measures: { accuracy: run.cost / 20 },
  }));
  expect((await compareRuns(runs, { value: 'seconds' })).pairwise[0].verdict).toBe('worse');
  const accuracy = await compareRuns(runs, { value: 'accuracy', better: 'higher' });
  expect(accuracy.pairwise[0]).toMatchObject({ a: 'a', a12: 0, verdict: 'worse' });
  expect(accuracy.problems[0].algorithms[0]).toMatchObject({ algorithm: 'b', best: 0.7, worst: 0.5 });
  expect(accuracy.ranks[0]).toMatchObject({ algorithm: 'b', meanRank: 1, wins: 1 });
  await expect(compareRuns(runs, { value: 'accuracy' })).rejects.toThrow('Set better to lower or higher');
  await expect(compareRuns(runs, { value: 'f1', better: 'higher' })).rejects.toThrow(
    'choose from: cost, seconds, accuracy',
  );
});

test('running times and the ECDF come from the traces', async () => {
  const runs = [
    createRecord('a', 1, [
      [1, 500],
      [100, 0],
    ]),
    createRecord('a', 2, [[300, 0]]),
    createRecord('a', 3, [[10, 100]]),
  ];
  const { runningTimes, ecdf } = await compareRuns(runs);
  expect(runningTimes[0].targets[0]).toEqual({ target: 100, expected: 410 / 3, successes: 3 });
  expect(runningTimes[0].targets.at(-1)).toEqual({ target: 1e-8, expected: 700, successes: 2 });
  const reached = Object.fromEntries(ecdf[0].curves[0].points.map(({ x, y }) => [x, Math.round(y * 3 * 51)]));
  expect(reached).toMatchObject({ 8: 0, 10: 1, 79: 1, 100: 52, 251: 52, 316: 103, 1000: 103 });
});

test('convergence is the median and quartiles of the best so far', async () => {
  const runs = range(5, 1).map((run) =>
    createRecord('a', run, [
      [1, 10 * run],
      [50, run],
    ]),
  );
  const blocks = comparisonReport(await analyzeRuns(runs)).sections.flatMap((section) => section.blocks);
  const { points } = blocks.find(({ name }) => name === 'convergence-bbob-f3').chart.series[0];
  expect(points.find(({ x }) => x === 40)).toEqual({ x: 40, low: 20, y: 30, high: 40 });
  expect(points.at(-1)).toEqual({ x: 1000, low: 2, y: 3, high: 4 });
});

test('the order in which runs finished changes nothing', async () => {
  const runs = range(300, 1).map((run) =>
    createRecord('ab'[run % 2], run, [
      [1, 200],
      [run + 1, Math.abs(Math.sin(run))],
    ]),
  );
  const manifest = { algorithms: ['a', 'b'].map((label) => ({ label, options: {} })), problems: [], versions: [] };
  const [forward, backward] = await Promise.all(
    [runs, runs.toReversed()].map((list) => analyzeRuns(list, { manifest })),
  );
  expect(comparisonReport(backward)).toEqual(comparisonReport(forward));
  expect(backward.comparison).toEqual(forward.comparison);
});

test.each([
  ['one run', { p: { a: [1] } }],
  ['only failures', { p: { a: [Number.NaN], b: [Number.NaN] }, q: { a: [Number.NaN] } }],
  ['no shared problem', { p: { a: [1, 2] }, q: { b: [1, 2] } }],
  [
    'extremes',
    { p: { a: [-Infinity, Infinity], b: [-1e308, 1e308], c: [5e-324, 0] }, q: { a: [5e-324], b: [0], c: [1e-320] } },
  ],
])('%s produces a report without NaN', async (_, problems) => {
  for (const failed of ['last', 'drop']) {
    const analysis = await analyzeRuns(createRuns(problems), { failed });
    expect(comparisonText(analysis, { full: true }) + (await renderPage(comparisonReport(analysis)))).not.toMatch(
      /NaN|undefined/,
    );
  }
});

test('invalid input is rejected', async () => {
  const runs = createRuns({ p: { a: [1] } });
  await expect(compareRuns([])).rejects.toThrow('no runs');
  await expect(compareRuns([{ algorithm: 'a', problem: 'p', cost: '1' }])).rejects.toThrow('cost must be a number');
  await expect(compareRuns(runs, { baseline: 'b' })).rejects.toThrow('Choose from: a');
  await expect(compareRuns(runs, { alpah: 0.1 })).rejects.toThrow('Unknown setting "alpah"');
  await expect(compareRuns(range(201).map((index) => ({ ...runs[0], algorithm: `a${index}` })))).rejects.toThrow(
    'at most 200',
  );
});

test('runs that beat the stated optimum by more than the error floor get a note', async () => {
  const createPair = (error) => [createRecord('a', 1, [[1, error]]), createRecord('b', 1, [[1, 2]])];
  expect(joinNotes(await compareRuns(createPair(-5)))).toMatch(/"bbob-f3", .* than the stated optimum by up to 5,/);
  expect(joinNotes(await compareRuns(createPair(-1e-9)))).not.toMatch(/stated optimum/);
  expect(joinNotes(await compareRuns(createPair(-5), { errorFloor: 6 }))).not.toMatch(/stated optimum/);
});
