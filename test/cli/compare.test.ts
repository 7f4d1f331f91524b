import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readStoredLines, writeFileIn } from '../node/studies/study-files.ts';
import { createTemporaryDirectory, expectInputError, getExamplePath, ROOT, runCli, runCliJson } from './run-cli.ts';

const readManifest = (directory) => JSON.parse(readFileSync(join(directory, 'manifest.json'), 'utf8'));

test('compare prints the same summary as report, and writes the page', () => {
  const cwd = createTemporaryDirectory();
  const study = '-a qa,pso --functions bbob-f1,bbob-f2 -d 2,3 --instances 1-2 --runs 2 --evaluations 99 --workers 1';
  const flags = [...study.split(' '), '--set', 'pso.inertia=0.5', '--report', 'results/page.html'];
  const { stdout, stderr } = runCli(['compare', ...flags], { cwd });
  expect(stderr).toMatch(/32 runs of 99 evaluations, into results/);
  expect(stdout).toBe(runCli(['report', 'results'], { cwd }).stdout);
  expect(stdout).toMatch(/bbob-f2 3-D/);
  expect(readManifest(join(cwd, 'results')).algorithms[1].options.inertia).toBe(0.5);
  expect(readFileSync(join(cwd, 'results/page.html'), 'utf8')).toMatch(/<svg/);
});

test('the example study runs from any directory, and flags override its settings', () => {
  const out = createTemporaryDirectory();
  const { counts } = runCliJson(['compare', join(ROOT, 'examples/study.json'), '--evaluations', 20, '--out', out], {
    cwd: out,
  });
  expect(counts).toEqual({ total: 90, kept: 0, ran: 90, failed: 0 });
  expect(readManifest(out).problems.map(({ limits }) => limits)).toEqual(Array(3).fill({ evaluations: 20 }));
});

test('what a module logs stays out of the JSON, and a study that only fails exits with 1', () => {
  const cwd = createTemporaryDirectory();
  writeFileIn(
    cwd,
    'noisy.mjs',
    'console.log("loaded"); export default ([x]) => { console.log(x); if (x < 0) throw Error("negative"); return x; };',
  );
  const flags = ['compare', '-a', 'qa', '--module', 'noisy.mjs', '--runs', 1, '--evaluations', 3];
  expect(runCliJson([...flags, '--bounds', '1:2'], { cwd }).counts.ran).toBe(1);
  const { status, stderr } = runCli([...flags, '--bounds', '-2:-1', '--replace'], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/failed: .*negative[\s\S]*Every run failed/)]);
});

test('bad usage is rejected before anything is written', () => {
  const cwd = createTemporaryDirectory();
  const expectRejected = (flags, message) => expectInputError(['compare', ...flags.split(' ')], message, { cwd });
  writeFileIn(cwd, 'comma.json', '\uFEFF{\r\n"algorithms": ["qa"],\r\n}');
  expectRejected('comma.json', /comma.json is not valid JSON on line 3/);
  expectRejected('comma.json -a qa', /Add algorithms and problems to comma.json/);
  expectRejected('-a qa', /Specify a study file, or algorithms and problems/);
  expectRejected('-a qa -f sphere --bounds 0:1', /--bounds needs your own objective/);
  expectRejected('-a qa -f sphere --report absent/page.html', /Can't write absent/);
  expect(existsSync(join(cwd, 'results'))).toBe(false);
});

test('--json has all that report has, and optimize repeats the run of an ask-and-tell generator', () => {
  const cwd = createTemporaryDirectory();
  const [module, budget] = [join(ROOT, 'examples/ask-tell.js'), ['--evaluations', 200]];
  const compared = runCliJson(['compare', '-a', `qa,${module}`, '-f', 'sphere', '--runs', 1, ...budget], { cwd });
  expect(compared).toMatchObject(runCliJson(['report', 'results'], { cwd }));
  expect([compared.runningTimes.length, compared.ecdf.length]).toEqual([2, 1]);
  const { seed, cost } = readStoredLines(join(cwd, 'results'))
    .map(JSON.parse)
    .find((run) => run.algorithm === 'ask-tell');
  expect(runCliJson(['optimize', 'sphere', '-a', module, '--seed', seed, ...budget]).cost).toBe(cost);
});

test('an error names a setting as its source spells it', () => {
  const cwd = createTemporaryDirectory();
  const study = { algorithms: ['qa'], functions: ['sphere'] };
  const expectRejected = (flags, message) => expectInputError(['compare', ...flags.split(' ')], message, { cwd });
  writeFileIn(cwd, 'valid.json', study);
  writeFileIn(cwd, 'zero.json', { ...study, evaluationsPerDimension: 0 });
  writeFileIn(cwd, 'both.json', { ...study, evaluations: 5, evaluationsPerDimension: 5 });
  expectRejected('-a qa -f sphere --evaluations-per-dimension 0', /error: --evaluations-per-dimension must be/);
  expectRejected('valid.json --evaluations-per-dimension 0', /error: --evaluations-per-dimension must be/);
  expectRejected('zero.json', /zero.json's evaluationsPerDimension must be/);
  expectRejected('both.json', /either evaluations or evaluationsPerDimension/);
  runCliJson(['compare', 'valid.json', '--runs', 1, '--evaluations', 5], { cwd });
  expectRejected('valid.json --runs 1 --evaluations 6', /Set --out to another directory, or --replace/);
});

test('the page is never written over a table of the study', () => {
  const cwd = createTemporaryDirectory();
  writeFileIn(cwd, 'data.csv', 'x,y\n1,a\n2,b\n');
  expectInputError('compare -a qa --select data.csv --report ./data.csv'.split(' '), /is an input/, { cwd });
});

test('--setting bins takes cut points', () => {
  const out = createTemporaryDirectory();
  const task = ['--rules', getExamplePath('iris.csv'), '-t', 'sepal_length_cm', '--setting', 'bins=5,6'];
  runCliJson(['compare', '-a', 'auto', ...task, '--runs', 1, '--evaluations', 50, '--out', out]);
  expect(readManifest(out).problems[0].settings.bins).toEqual([5, 6]);
});
