import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reproduce } from '../../../src/node/studies/reproduce.ts';
import { evaluateClaim } from '../../../src/reports/papers/claims.ts';
import { createTemporaryDirectory, expectInputError, getExamplePath, runCliJson } from '../../cli/run-cli.ts';

const quick = { quick: true, workers: 1 };
const getMeans = ({ results }, problem, algorithm) =>
  results.find((row) => row.problem === problem && row.algorithm === algorithm).means;

test.each([
  ['supported', ['better', 'no difference']],
  ['partly supported', ['better', 'no difference', 'no difference']],
  ['partly supported', ['better', 'better', 'better', 'worse']],
  ['not supported', ['better', 'worse']],
  ['not supported', ['no difference']],
  ['not tested', ['too few']],
])('a claim is %s by %j', (support, outcomes) => {
  expect(evaluateClaim('A claim', outcomes).support).toBe(support);
});

test('qashqai follows the paper’s protocol, and reports its published values', async () => {
  const result = await reproduce('qashqai', { ...quick, only: ['functions', 'selection'] });
  const [{ records, manifest }] = result.experiments;
  expect(records.filter(({ algorithm }) => algorithm !== 'auto')).toHaveLength(990);
  expect(manifest.problems.map(({ dimensions }) => dimensions)).toEqual([5, 5, 5, 5, 5, 5, 5, 2, 2, 2, 2]);
  expect(getMeans(result, 'rastrigin', 'qa')).toMatchObject({ generations: 100, evaluations: 1010 });
  expect(getMeans(result, 'six-hump-camel', 'auto').cost).toBeCloseTo(4.65e-8, 9);
  const { head, rows } = result.document.sections[1].blocks[1];
  expect([rows[0][0], head[2], rows[0][2]]).toEqual(['sphere', 'paper’s qa', '2.01e-290']);
  expect(result.claims[0].support).toBe('not supported');
  expect(result.claims.at(-1).support).toBe('not tested');
  expect(result.missing.map(({ file }) => file)).toContain('building.csv');
}, 60_000);

test('qashqai selects on a table that the user has', async () => {
  const data = createTemporaryDirectory();
  const rows = Array.from({ length: 60 }, (_, row) => [
    ...[3, 5, 7, 11, 13, 17, 19, 23].map((n) => (row % n) / 4),
    (row % 7) / 2,
  ]);
  writeFileSync(join(data, 'chemical.csv'), ['a,b,c,d,e,f,g,h,y', ...rows].join('\n'));
  const { experiments, notes } = await reproduce('qashqai', { ...quick, data, only: ['selection'] });
  for (const { solution } of experiments[0].records) expect(solution).toContain('c');
  expect(notes).toEqual(['chemical.csv has 60 rows, where the standard copy has 498.']);
});

test('kmica prefers the iris in --data, and reaches the known minimum costs', async () => {
  const data = createTemporaryDirectory();
  const lines = readFileSync(getExamplePath('iris.csv'), 'utf8').split('\n');
  for (const row of [35, 38]) lines[row] = '4.9,3.1,1.5,0.1,setosa';
  writeFileSync(join(data, 'iris.csv'), lines.join('\n'));
  const result = await reproduce('kmica', { ...quick, data });
  expect(result.tables.map(({ origin }) => origin)).toEqual(['from the data directory', 'shipped']);
  expect(getMeans(result, 'iris', 'hybrid-k-mica').cost).toBeCloseTo(96.6555, 3);
  expect(getMeans(result, 'wine', 'auto').cost).toBeCloseTo(16292.1846, 2);
}, 60_000);

test('laga stops by its own rule, after its best has appeared', async () => {
  const result = await reproduce('laga', quick);
  const { generations, bestGeneration, evaluations } = getMeans(result, 'six-hump-camel', 'laga');
  expect(generations - bestGeneration).toBeGreaterThanOrEqual(20);
  expect(evaluations).toBeLessThan(20_000);
  expect(getMeans(result, 'wdbc', 'laga-mc').score).toBeGreaterThan(0.9);
  expect(getMeans(result, 'wdbc', 'laga-mc').trainingPasses).toBeGreaterThan(0);
}, 60_000);

test('the command runs anywhere without --data, writes its report, and resumes from stored runs', () => {
  const cwd = createTemporaryDirectory();
  const run = () => runCliJson(['reproduce', 'ema', '--quick', '--workers', 1], { cwd });
  const first = run();
  expect(first.tables.map(({ name }) => name)).toEqual(['wdbc']);
  expect(readFileSync(join(cwd, 'ema-results/report.html'), 'utf8')).toMatch(/hepatitis\.csv, 155 rows.*github\.com/);
  expect(existsSync(join(cwd, 'ema-results/rules-quick/runs.csv'))).toBe(true);
  // Even the times are equal.
  expect(run().results).toEqual(first.results);
}, 60_000);

test('an abort leaves the claims untested', async () => {
  const { claims, stopReason } = await reproduce('qashqai', { ...quick, signal: AbortSignal.abort() });
  expect([stopReason, ...new Set(claims.map(({ support }) => support))]).toEqual(['aborted', 'not tested']);
});

test('bad usage is rejected before anything is written', () => {
  const cwd = createTemporaryDirectory();
  writeFileSync(join(cwd, 'cancer.csv'), 'id,x,y\n1,2,a\n2,3,b\n');
  expectInputError(['reproduce', 'qa'], /qashqai, kmica, ema, laga/, { cwd });
  expectInputError(['reproduce', 'ema', '--data', 'nowhere'], /--data must be a directory/, { cwd });
  expectInputError(['reproduce', 'ema', '--data', '.'], /has 3 columns, and cancer should have 10/, { cwd });
  expect(existsSync(join(cwd, 'ema-results'))).toBe(false);
});
