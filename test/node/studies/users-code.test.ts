import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { registerOptimizer } from '../../../src/index.ts';
import { compare } from '../../../src/node/studies/index.ts';
import { listOptimizers } from '../../../src/optimizers/registry.ts';
import { createDirectoryWithFiles, readLines, readStoredLines, waitUntil, writeFileIn } from './study-files.ts';

const smallStudy = { functions: ['sphere'], dimensions: 2, runs: 1, evaluations: 5, workers: 1 };

/** A program that logs each request, and responds with the next of `answers`. */
const createScriptedProgram = (responses) => `
const options = ['step'];
const answers = ${JSON.stringify(responses)};
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  require('fs').appendFileSync('requests.log', line + '\\n');
  if (answers.length > 0) console.log(answers.shift());
});`;

async function runProgram(responses, study = {}, entry = {}) {
  const directory = createDirectoryWithFiles({ 'mine.cjs': createScriptedProgram(responses) });
  const algorithms = [{ command: `"${process.execPath}" mine.cjs`, ...entry }];
  const { records } = await compare({ ...smallStudy, algorithms, directory, ...study });
  return { record: records[0], requests: readLines(join(directory, 'requests.log')).map((line) => JSON.parse(line)) };
}

describe('a program', () => {
  test('receives the problem and the costs, inside the bounds and the budget', async () => {
    const responses = ['{"ask": [[1, 2], [99, 0]]}', '{"ask": [[0, 2], [3, 0], [0, 1], [0, 0]]}'];
    const { record, requests } = await runProgram(responses, {}, { options: { step: 3 } });
    const bounds = [
      [-5.12, 5.12],
      [-5.12, 5.12],
    ];
    expect(requests).toEqual([
      {
        type: 'start',
        dimensions: 2,
        bounds,
        evaluations: 5,
        iterations: null,
        time: null,
        seed: record.seed,
        options: { step: 3 },
      },
      { type: 'tell', costs: [5, 5.12 ** 2], rawCosts: [5, 5.12 ** 2], violations: [0, 0], progress: 0.4 },
    ]);
    expect(record).toMatchObject({ algorithm: 'mine', cost: 1, evaluations: 5, measures: { outsideBounds: 1 } });
  });

  test('that is done starts again with a new seed and what is left of the budget', async () => {
    const responses = ['{"ask": [[1, 1], [1, 2]]}', '{"done": true}'];
    const { record, requests } = await runProgram(responses);
    const starts = requests.filter(({ type }) => type === 'start');
    expect(starts.map(({ evaluations, seed }) => [evaluations, seed - record.seed])).toEqual([
      [5, 0],
      [3, 1],
      [1, 2],
    ]);
    expect((await runProgram(responses, { restart: false })).record).toMatchObject({
      stopReason: 'converged',
      cost: 2,
    });
  });

  test.each([
    [['starting up'], /printed "starting up", which is not JSON/],
    [['[1, 2]'], /must answer {"ask"/],
    [['{"ask": [1, 2]}'], /Each point must be a list of 2 numbers/],
    [['{"ask": [[1, NaN]]}'], /must be a finite number; received null/],
    [['{"done": true}'], /without yielding any point/],
  ])('that answers %j fails its run', async (responses, message) => {
    expect((await runProgram(responses)).record).toMatchObject({
      status: 'failed',
      message: expect.stringMatching(message),
    });
  });

  test('that never answers is ended by an abort', async () => {
    const directory = createDirectoryWithFiles({ 'mine.cjs': createScriptedProgram([]) });
    const controller = new AbortController();
    const algorithms = [{ command: `"${process.execPath}" mine.cjs` }];
    const study = compare({ ...smallStudy, algorithms, directory, signal: controller.signal });
    await waitUntil(() => readLines(join(directory, 'requests.log')).length > 0);
    controller.abort();
    expect((await study).counts).toMatchObject({ ran: 0, failed: 0 });
  });

  test('that never answers fails at its timeout', async () => {
    expect((await runProgram([], {}, { timeout: 0.2 })).record.message).toMatch(/no answer within 0.2 s.*flush/);
  });
});

test.each([
  ['throws', 'throw new Error("test failure")', /^test failure$/],
  ['exits', 'process.exit(3)', /exit code 3/],
])(
  'a run that %s is recorded as failed, stops no other run, and is retried on resume',
  async (_, statement, message) => {
    const directory = createDirectoryWithFiles({
      'flaky.mjs': `import { existsSync } from 'node:fs';
      export default function* ({ seed }) {
        if (seed % 2 === 0 && !existsSync(new URL('fixed', import.meta.url))) ${statement};
        for (;;) yield [[1, 2]];
      }`,
    });
    const out = join(directory, 'results');
    const study = { ...smallStudy, algorithms: ['flaky.mjs', 'qa'], runs: 4, directory, out };
    const failed = [];
    const first = await compare({ ...study, onRecord: (record) => record.status === 'failed' && failed.push(record) });
    expect(first.counts).toEqual({ total: 8, kept: 0, ran: 8, failed: 2 });
    expect(failed[0]).toMatchObject({ cost: Number.NaN, trace: [], message: expect.stringMatching(message) });
    expect(readLines(join(out, 'runs.csv')).filter((row) => row.includes(',,,0,'))).toHaveLength(2);
    writeFileIn(directory, 'fixed', '');
    expect((await compare(study)).counts).toEqual({ total: 8, kept: 6, ran: 2, failed: 0 });
    expect(readStoredLines(out)).toHaveLength(8);
  },
);

test('a module may export a full optimiser, whose options are checked', async () => {
  const directory = createDirectoryWithFiles({
    'corner.mjs': `export default {
      name: 'corner',
      options: { value: { kind: 'number', min: 0, max: 3, default: 1 } },
      *real({ space, workspace }, { value }) { yield* []; throw new Error('value ' + value); },
    };`,
  });
  const study = (options) => compare({ ...smallStudy, algorithms: [{ module: 'corner.mjs', options }], directory });
  const { manifest, records } = await study({ value: 2 });
  expect([manifest.algorithms[0].options, records[0].message]).toEqual([{ value: 2 }, 'value 2']);
  await expect(study({ value: 4 })).rejects.toThrow(/from 0 to 3/);
});

test('a registered optimiser runs, though it is not registered in the worker threads', async () => {
  registerOptimizer({ ...listOptimizers().find(({ name }) => name === 'pso'), name: 'copy' });
  const { counts } = await compare({ ...smallStudy, algorithms: ['copy'], runs: 3, workers: 2 });
  expect(counts).toMatchObject({ ran: 3, failed: 0 });
});

describe('an objective', () => {
  const solve = async (problem, directory) => {
    const study = { algorithms: ['de'], problems: [problem], runs: 1, evaluations: 600, workers: 1, directory };
    return (await compare(study)).records[0];
  };

  test('that is maximised is recorded with its sign changed', async () => {
    const directory = createDirectoryWithFiles({
      'hill.mjs': 'export const bounds = [[0, 4]], maximize = true; export default ([x]) => 7 - (x - 3) ** 2;',
    });
    const record = await solve({ objective: { module: 'hill.mjs' }, optimum: 7, precision: 0.01 }, directory);
    expect(record).toMatchObject({ problem: 'hill', optimum: -7, stopReason: 'target' });
    expect(record.cost).toBe((record.solution[0] - 3) ** 2 - 7);
    expect(record.error).toBeLessThanOrEqual(0.01);
    expect(record.trace.at(-1).cost).toBe(record.cost);
  });

  test('whose constraints are never met ranks last', async () => {
    const record = await solve({ objective: { expr: 'x', variables: { x: [0, 1] }, constraints: ['x >= 2'] } });
    expect(record).toMatchObject({ status: 'ok', cost: Infinity, measures: { violation: expect.closeTo(1) } });
  });

  test('may be a program, which runs in the study’s directory', async () => {
    const directory = createDirectoryWithFiles({
      'cost.cjs': `require('readline').createInterface({ input: process.stdin }).on('line', (x) => console.log(JSON.parse(x)[0] ** 2));`,
    });
    const objective = { command: `"${process.execPath}" cost.cjs`, bounds: [[1, 2]] };
    const record = await solve({ objective, evaluations: 50 }, directory);
    expect(record.cost).toBe(record.solution[0] ** 2);
  });
});
