import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, linkSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  CLI,
  createTemporaryDirectory,
  expectInputError,
  getExamplePath,
  ROOT,
  runCli,
  runCliJson,
} from './run-cli.ts';

const SEARCH_FLAGS = ['--bounds', 'y=-5:5', '--bounds', 'x=0:9', '-a', 'pso', '--evaluations', 24];

/** A copy of fit.cjs, its data file center.txt, and command.jsonl, which version-1 code wrote. */
function createProject(files = {}) {
  const cwd = createTemporaryDirectory();
  cpSync(join(ROOT, 'test/tasks/minimize/version-1'), cwd, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return { cwd };
}

test('a version-1 checkpoint with a command line and unsorted variables resumes, unless its data changed', () => {
  const options = createProject();
  const command = 'API_TOKEN=abc node fit.cjs center.txt';
  const args = ['optimize', '--command', command, ...SEARCH_FLAGS, '--constraint', 'x + y == 3'];
  const resumeArgs = [...args, '--checkpoint', 'command.jsonl'];
  writeFileSync(join(options.cwd, 'center.txt'), '7');
  expectInputError(resumeArgs, /objective has changed/, options);
  writeFileSync(join(options.cwd, 'center.txt'), '2');
  const result = runCliJson(resumeArgs, options);
  expect(result.checkpoint).toEqual({ replayed: 24, unused: 0, tolerance: 1e-6 });
  expect(Object.keys(result.variables)).toEqual(['y', 'x']);
});

test('an edited data file is rejected, and files that the command writes are ignored', () => {
  const script = `const [visits, summary] = process.argv.slice(3), fs = require('fs');
fs.appendFileSync(visits, '.');
process.on('exit', () => fs.appendFileSync(summary, '.'));
require('./fit.cjs');`;
  const options = createProject({ 'main.cjs': script, 'visits.csv': '', 'summary.csv': '' });
  const command = 'node main.cjs center.txt visits.csv summary.csv';
  const args = ['optimize', '--command', command, ...SEARCH_FLAGS, '--checkpoint', 'run.jsonl'];
  expect([1, 2, 3].map(() => runCliJson(args, options).checkpoint.replayed)).toEqual([0, 24, 24]);
  writeFileSync(join(options.cwd, 'center.txt'), '7');
  expectInputError(args, /center.txt has changed/, options);
});

test('no output holds a secret or an absolute path, and --json warns of infeasibility', () => {
  const { cwd } = createProject();
  const command = `API_TOKEN=s3cret node ${cwd}/fit.cjs ${cwd}/center.txt --password hunter2`;
  const files = ['run.jsonl', 'out.json', 'page.html'];
  const outputs = ['--checkpoint', files[0], '--out', files[1], '--report', files[2], '--json'];
  const { stdout, stderr } = runCli(['optimize', '--command', command, ...SEARCH_FLAGS, ...outputs], { cwd });
  expect(stderr).toMatch(/warning: .*no point met the constraints/);
  const text = stdout + stderr + files.map((name) => readFileSync(join(cwd, name), 'utf8')).join();
  expect(text).toMatch(/fit.cjs #[0-9a-f]{12}/);
  for (const secret of ['s3cret', 'hunter2', cwd]) expect(text).not.toContain(secret);
});

test('no output replaces a script, a data file or an import, even through a link', () => {
  const options = createProject({ 'main.mjs': `export { default } from './part.mjs';`, 'part.mjs': '' });
  symlinkSync('center.txt', join(options.cwd, 'symbolic'));
  linkSync(join(options.cwd, 'part.mjs'), join(options.cwd, 'hard'));
  for (const args of [
    ['optimize', '--command', 'node fit.cjs center.txt', ...SEARCH_FLAGS, '--out', 'fit.cjs'],
    ['optimize', '--command', 'node fit.cjs center.txt', ...SEARCH_FLAGS, '--report', 'symbolic'],
    ['optimize', '--module', 'main.mjs', ...SEARCH_FLAGS, '--checkpoint', 'hard'],
    ['optimize', 'sphere', '-a', 'main.mjs', '--out', 'part.mjs'],
    ['cluster', getExamplePath('wine.csv'), '-a', 'main.mjs', '--rows', 'part.mjs'],
  ]) {
    expectInputError(args, /which is an input/, options);
  }
});

test.each(['SIGTERM', 'SIGHUP'])('%s, even delivered twice, writes the best point', async (signal) => {
  const module = `let count = 0;
export default () => (++count < 6 ? count : new Promise(() => { console.error('busy'); setInterval(() => {}, 1000); }));`;
  const options = createProject({ 'main.mjs': module });
  const args = ['optimize', '--module', 'main.mjs', ...SEARCH_FLAGS.map(String), '--out', 'out.json'];
  const child = spawn(process.execPath, [CLI, ...args], options);
  await once(child.stderr, 'data');
  child.kill(signal);
  child.kill(signal);
  expect(await once(child, 'exit')).toEqual([0, null]);
  const result = JSON.parse(readFileSync(join(options.cwd, 'out.json'), 'utf8'));
  expect(result).toMatchObject({ cost: 1, evaluations: 5, stopReason: 'aborted' });
});

test.skipIf(process.platform !== 'linux').each([
  ['--json > out.txt', /Can't write to standard output/],
  ['> /dev/full', /Can't write to standard output/],
  ['--out out.json', /Can't write out.json: it exceeds the file size limit/],
  ['--checkpoint run.jsonl', /Can't write run.jsonl: it exceeds the file size limit/],
])('a short write with %s is an error', (output, message) => {
  const cwd = createTemporaryDirectory();
  const script = `ulimit -f 1; "$0" "$1" optimize sphere -d 200 -a pso --evaluations 50 ${output}`;
  const { status, stderr } = spawnSync('sh', ['-c', script, process.execPath, CLI], { cwd, encoding: 'utf8' });
  expect(stderr).toMatch(message);
  expect(status).toBeGreaterThan(0);
  expect(existsSync(join(cwd, 'out.json'))).toBe(false);
});
