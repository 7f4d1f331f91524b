import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCli } from '../node/studies/study-files.ts';
import { createTemporaryDirectory, expectInputError, ROOT, runCli, runCliJson } from './run-cli.ts';

const SPHERE = '-f sphere -d 3 --evaluations 300'.split(' ');

test('the printed flags run as they are, and the page has both plots of each factor', () => {
  const report = join(createTemporaryDirectory(), 'tuning.html');
  const factors = ['--factor', 'weight=0.3:0.9', '--factor', 'strategy', '--levels', 3];
  const { stdout } = runCli([
    'tune',
    '-a',
    'de',
    ...SPHERE,
    ...factors,
    '--runs',
    3,
    '--workers',
    1,
    '--report',
    report,
  ]);
  const flags = /^--set .*/m.exec(stdout)[0];
  expect(flags).toMatch(/^--set weight=0\.[369] --set strategy=current-to-best$/);
  expect(runCliJson(['optimize', 'sphere', '-a', 'de', '--evaluations', 100, ...flags.split(' ')]).evaluations).toBe(
    100,
  );
  expect(readFileSync(report, 'utf8').match(/at each level of/g)).toHaveLength(4);
});

test('a table is tuned on threads, and --out is a study that runs from its own directory', () => {
  const out = join(createTemporaryDirectory(), 'tuned.json');
  const table = '--cluster examples/data/iris.csv -k 3 --label species --evaluations 100'.split(' ');
  const runFlags = '--runs 2 --confirmation-runs 4 --workers 2'.split(' ');
  const { confirmation } = runCliJson(
    ['tune', '-a', 'pso', '--factor', 'populationSize=5,20', ...table, ...runFlags, '--out', out],
    { cwd: ROOT },
  );
  const [{ algorithms }] = runCliJson(['compare', out, '--workers', 1]).problems;
  expect(algorithms.find(({ algorithm }) => algorithm === 'pso-tuned').best).toBe(
    Math.min(...confirmation.problems[0].tuned),
  );
});

test('tune inherits the problems and the entry of a study file, and overwrites none of their files', () => {
  const cwd = createTemporaryDirectory();
  cpSync(join(ROOT, 'examples/study.json'), join(cwd, 'study.json'));
  cpSync(join(ROOT, 'examples/ask-tell.js'), join(cwd, 'ask-tell.js'));
  const runFlags = '--runs 1 --confirmation-runs 2 --evaluations 30 --workers 1'.split(' ');
  const tuning = ['tune', 'study.json', '-a', 'hill climber', '--factor', 'step=0.1,0.5', ...runFlags];
  expectInputError([...tuning, '--out', 'ask-tell.js'], /is an input/, { cwd });
  const { factors, study, confirmation } = runCliJson(tuning, { cwd });
  expect(factors[0].default).toBe(0.3);
  expect(study.algorithms[1].options).toEqual({ step: 0.3 });
  expect(confirmation.problems.map(({ tuned }) => tuned.length)).toEqual([4, 4, 2]);
});

test.each([
  ['tune', '-a', 'de', '--factor', 'weight=0.4,0.8'],
  ['compare', '-a', 'de'],
])('%s writes its page though nothing reads its output', async (...args) => {
  const cwd = createTemporaryDirectory();
  const { child, ended } = startCli([...args, ...SPHERE, '--runs', 2, '--report', 'page.html'], { cwd });
  child.stdout.destroy();
  expect(await ended).toBe(0);
  expect(readFileSync(join(cwd, 'page.html'), 'utf8')).toContain('</html>');
});

test('bad usage is rejected', () => {
  expectInputError(['tune', '-a', 'pso'], /study file or problems/);
  expectInputError(['tune', '-a', 'pso', ...SPHERE, '--factor', 'inertia=0:1:2'], /low:high/);
  expectInputError(['tune', '-a', 'pso', ...SPHERE, '--runs', 9e6], /the limit is/);
  expectInputError(['tune', '-a', 'pso', ...SPHERE, '--factor', 'topology=0:1'], /--factor topology=global,ring/);
  expectInputError(['tune', '-a', 'mine.py', ...SPHERE], /--algorithm-command/);
});
