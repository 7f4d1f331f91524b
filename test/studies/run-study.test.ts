import { describe, expect, test } from 'vitest';
import { minimize, runStudy, testFunction } from '../../src/index.ts';
import { decodeRecord, encodeRecord } from '../../src/studies/record.ts';

const smallStudy = { algorithms: ['pso'], functions: ['sphere'], dimensions: 3, runs: 3, evaluations: 200 };
const getCosts = ({ records }) => records.map(({ cost }) => cost);

test('a record is the run that minimize makes with its seed', async () => {
  const algorithms = [{ label: 'small swarm', algorithm: 'pso', options: { populationSize: 8 } }];
  const { records } = await runStudy({ ...smallStudy, algorithms, functions: ['bbob-f7'], instances: '2-3' });
  expect(records.map(({ instance, run }) => `${instance}.${run}`)).toEqual(['2.1', '2.2', '2.3', '3.1', '3.2', '3.3']);
  expect(new Set(records.map(({ seed }) => seed)).size).toBe(6);
  for (const { instance, seed, ...record } of records) {
    const objective = await testFunction('bbob-f7', { dimensions: 3, instance });
    const settings = { objective, algorithm: 'pso', options: { populationSize: 8 }, evaluations: 200, seed };
    const { cost, trace, generations, bestGeneration } = await minimize(settings);
    const expected = { cost, trace, generations, bestGeneration, error: cost - objective.optimum, evaluations: 200 };
    expect(record).toMatchObject({ ...expected, algorithm: 'small swarm', status: 'ok' });
  }
});

test('other algorithms, problems and runs change no record, and the seed changes them all', async () => {
  const baseline = await runStudy(smallStudy);
  const { records } = await runStudy({
    ...smallStudy,
    algorithms: ['ga', 'pso'],
    functions: ['levy', 'sphere'],
    runs: 5,
  });
  const same = records.filter(({ algorithm, problem, run }) => algorithm === 'pso' && problem === 'sphere' && run <= 3);
  expect(getCosts({ records: same })).toEqual(getCosts(baseline));
  for (const cost of getCosts(await runStudy({ ...smallStudy, seed: 2 })))
    expect(getCosts(baseline)).not.toContain(cost);
});

describe('limits', () => {
  test('an algorithm’s budget replaces a problem’s, which replaces the study’s', async () => {
    const algorithms = ['pso', { label: 'brief', algorithm: 'pso', iterations: 9, options: { populationSize: 30 } }];
    const problems = ['sphere', { function: 'levy', evaluationsPerDimension: 11 }];
    const { records } = await runStudy({ ...smallStudy, algorithms, functions: undefined, problems, runs: 1 });
    expect(records.map(({ evaluations }) => evaluations)).toEqual([200, 300, 33, 300]);
  });

  test('precision stops near the optimum, and restart: false at convergence', async () => {
    const study = { ...smallStudy, algorithms: ['cmaes'], functions: ['bbob-f1'], evaluations: 1e5, runs: 1 };
    const [record] = (await runStudy({ ...study, precision: 1e-3 })).records;
    expect(record.stopReason).toBe('target');
    expect(record.error).toBeLessThanOrEqual(1e-3);
    expect(record.error).toBeGreaterThan(1e-8);
    expect((await runStudy({ ...study, restart: false })).records[0].stopReason).toBe('converged');
  });

  test('an offset moves the cost, the trace, the optimum and the target, but not the error', async () => {
    const run = async (problem) =>
      (await runStudy({ ...smallStudy, functions: undefined, problems: [problem] })).records[0];
    const baseline = await run({ function: 'sphere', target: 2 });
    const shifted = await run({ function: 'sphere', target: 12, offset: 10 });
    expect(shifted).toMatchObject({
      cost: baseline.cost + 10,
      optimum: 10,
      error: baseline.error,
      stopReason: 'target',
    });
    expect(shifted.trace.at(-1)).toEqual({ evaluations: baseline.trace.at(-1).evaluations, cost: shifted.cost });
  });
});

test('options are distributed to the algorithms that have them, and may differ on one problem', async () => {
  const options = { populationSize: 10, 'ga.populationSize': 20 };
  const problems = ['sphere', { function: 'levy', options: { pso: { populationSize: 4 } } }];
  const study = { algorithms: ['pso', 'ga', 'random'], problems, options, iterations: 1, runs: 1 };
  const { manifest, records } = await runStudy(study);
  expect(manifest.algorithms[0].options).toMatchObject({ populationSize: 10, inertia: 0.7298 });
  expect(manifest.algorithms[1].options.populationSize).toBe(20);
  expect(records.filter(({ algorithm }) => algorithm === 'pso').map(({ evaluations }) => evaluations)).toEqual([20, 8]);
});

test('a suite keeps its two-dimensional members in two dimensions, once', async () => {
  const { manifest } = await runStudy({
    ...smallStudy,
    functions: ['classic'],
    dimensions: [3, 4],
    runs: 1,
    evaluations: 1,
  });
  const getDimensions = (name) =>
    manifest.problems.filter(({ label }) => label === name).map(({ dimensions }) => dimensions);
  expect([getDimensions('sphere'), getDimensions('shubert')]).toEqual([[3, 4], [2]]);
});

test('an abort keeps the finished runs, and no interrupted run', async () => {
  const controller = new AbortController();
  const problems = ['sphere', { function: 'rastrigin', evaluations: 1e12 }];
  const progress = [];
  const onProgress = (each) => {
    progress.push(each);
    if (each.finished === 3) setTimeout(() => controller.abort(), 30);
  };
  const study = { ...smallStudy, functions: undefined, problems, onProgress, signal: controller.signal };
  const { records, counts } = await runStudy(study);
  expect(records.map(({ problem }) => problem)).toEqual(['sphere', 'sphere', 'sphere']);
  expect(counts).toEqual({ total: 6, kept: 0, ran: 3, failed: 0 });
  expect(progress.at(-1)).toMatchObject({ share: 0.5, total: 6 });
});

test('progress moves during a single long run', async () => {
  const controller = new AbortController();
  const reports = [];
  const onProgress = (progress) => {
    reports.push(progress);
    controller.abort();
  };
  await runStudy({ ...smallStudy, runs: 1, evaluations: 1e10, onProgress, signal: controller.signal });
  const [firstReport] = reports;
  expect(firstReport).toMatchObject({ finished: 0, total: 1 });
  expect(firstReport.share).toBeGreaterThan(0);
  expect(firstReport.secondsLeft).toBeLessThan(Infinity);
});

test('a stored line keeps the numbers that JSON lacks', async () => {
  const [record] = (await runStudy(smallStudy)).records;
  const trace = [{ evaluations: 1, cost: Infinity }];
  const nonFinite = { ...record, cost: Number.NaN, error: -Infinity, measures: { gain: Infinity }, trace };
  expect(decodeRecord(encodeRecord(nonFinite))).toEqual(nonFinite);
});
