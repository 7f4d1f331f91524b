import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compare } from '../../../src/node/studies/index.ts';
import { tune } from '../../../src/node/studies/tune.ts';
import { getPenalizedCost } from '../../../src/search/penalized-cost.ts';
import { expectInputError, ROOT } from '../../cli/run-cli.ts';
import { createDirectoryWithFiles, readLines } from './study-files.ts';

const smallStudy = { functions: ['sphere'], dimensions: 2, runs: 1, evaluations: 30, workers: 1 };
const LOGGER = `import { appendFileSync } from 'node:fs';
const log = (value) => appendFileSync(new URL('log', import.meta.url), JSON.stringify(value) + '\\n');`;
const readLog = (directory) => readLines(join(directory, 'log')).map((line) => JSON.parse(line));

test('penalized costs order scores by violation, then by cost', async () => {
  const score = fc.tuple(fc.integer({ min: -900, max: 900 }), fc.constantFrom(0, 0, 1e-30, 0.1, 0.1000001, 1, 7e40));
  const property = fc.property(score, score, ([cost, violation], [otherCost, otherViolation]) => {
    const difference = getPenalizedCost(cost, violation) - getPenalizedCost(otherCost, otherViolation);
    expect(Math.sign(difference)).toBe(Math.sign(violation - otherViolation || cost - otherCost));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a module receives violations, and costs that lead to the feasible region', async () => {
  const directory = createDirectoryWithFiles({
    'fixed.mjs': `${LOGGER} export default function* () {
      const costs = yield [[1], [3], [9]];
      log([costs.violations, costs.rawCosts, costs[0] > costs[1] && costs[1] > costs[2], costs[2]]);
    }`,
  });
  const problems = [{ objective: { expr: '2 * x', variables: { x: [0, 10] }, constraints: ['x >= 8'] } }];
  await compare({ algorithms: ['fixed.mjs'], problems, runs: 1, restart: false, directory });
  expect(readLog(directory)).toEqual([[[7, 5, 0], [2, 6, 18], true, 18]]);
});

test('a module receives the iterations left and the progress, across a restart', async () => {
  const directory = createDirectoryWithFiles({
    'schedule.mjs': `${LOGGER} export default function* ({ iterations, progress }) {
      for (let count = 0; count < 3; count++) { log([iterations, progress()]); yield [[1, 1]]; }
    }`,
  });
  await compare({ ...smallStudy, evaluations: undefined, iterations: 4, algorithms: ['schedule.mjs'], directory });
  expect(readLog(directory).join(' ')).toBe('4,0 4,0 4,0.25 2,0.5 2,0.5 2,0.75');
});

test('progress follows a time limit', async () => {
  const directory = createDirectoryWithFiles({
    'timed.mjs': `${LOGGER} export default function* ({ time, progress }) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60);
      log([time, progress()]);
      yield [[1, 1]];
    }`,
  });
  await compare({ ...smallStudy, time: 0.05, algorithms: ['timed.mjs'], directory });
  expect(readLog(directory)).toEqual([[expect.toSatisfy((time) => time <= 0.05), 1]]);
});

describe('an option', () => {
  const createModule = (setup) => `export default function* ({ options, random }) {
    ${setup}
    for (;;) yield [Array.from(arguments[0].bounds, () => scale * random())];
  }`;
  const createDirectory = () =>
    createDirectoryWithFiles({
      'climber.mjs': readFileSync(join(ROOT, 'examples/ask-tell.js'), 'utf8'),
      'spread.mjs': createModule('// { width: 2 }\nconst { scale } = { scale: 1, ...options };'),
      'late.mjs': createModule('const scale = random() > 1 ? options.rare : 1;'),
      'indirect.mjs': createModule("const scale = options['sc' + 'ale'] ?? 1;"),
      'program.cjs': `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
        globalThis.problem ??= JSON.parse(line);
        console.log(JSON.stringify({ ask: [problem.bounds.map(() => problem.options.level ?? 1)] }));
      });`,
    });
  const program = { command: `"${process.execPath}" program.cjs` };

  test.each([
    [['pso', 'climber.mjs'], 'inertai'],
    [['pso', 'climber.mjs'], 'climber.inertia'],
    [['spread.mjs'], 'width'],
    [[program], 'levle'],
  ])('that none of %j reads is rejected: %s', async (algorithms, name) => {
    const study = compare({ ...smallStudy, algorithms, options: { [name]: 0.4 }, directory: createDirectory() });
    await expect(study).rejects.toThrow(`Unknown option "${name.split('.').at(-1)}"`);
  });

  test.each([
    [['pso', 'climber.mjs'], 'inertia'],
    [['late.mjs', 'climber.mjs'], 'step'],
    [['spread.mjs'], 'scale'],
    [['late.mjs'], 'rare'],
    [['indirect.mjs'], 'scale'],
    [[program], 'level'],
  ])('that one of %j reads is accepted: %s', async (algorithms, name) => {
    const { counts } = await compare({
      ...smallStudy,
      algorithms,
      options: { [name]: 0.4 },
      directory: createDirectory(),
    });
    expect(counts).toMatchObject({ ran: algorithms.length, failed: 0 });
  });

  test('that is misspelt is rejected by tune and optimize', async () => {
    const directory = createDirectory();
    const tuning = tune({ ...smallStudy, algorithm: 'climber.mjs', factors: { stpe: [0.1, 0.2] }, directory });
    await expect(tuning).rejects.toThrow('Unknown option "stpe"');
    expectInputError(['optimize', 'sphere', '-a', 'climber.mjs', '--set', 'stpe=1'], /Unknown option/, {
      cwd: directory,
    });
  });
});
