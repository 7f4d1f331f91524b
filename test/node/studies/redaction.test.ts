import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

import { runCliJson } from '../../cli/run-cli.ts';
import { createDirectoryWithFiles } from './study-files.ts';

const FILES = {
  'cost.cjs': `require('readline').createInterface({ input: process.stdin }).on('line', (x) =>
    console.log(process.env.API_TOKEN === 'abc123' && process.argv[3] === 'xyz789' ? JSON.parse(x)[0] ** 2 : 'denied'));`,
  'crash.cjs': 'console.error(process.env.API_TOKEN, __filename); process.exit(1);',
  'throws.mjs': 'export default function* () { throw new Error(new Error(import.meta.filename).stack); }',
  'fixed.mjs': 'export default function* ({ options }) { for (;;) yield [[options.level ?? 1]]; }',
};
const createCommand = (cwd, script) => `API_TOKEN=abc123 "${process.execPath}" ${join(cwd, script)} --password xyz789`;
const createFlags = (cwd) => [
  '--command',
  createCommand(cwd, 'cost.cjs'),
  '--bounds',
  '0:2',
  '-d',
  1,
  '--runs',
  1,
  '--evaluations',
  2,
];

test('nothing that compare stores or prints contains a credential or an absolute path', () => {
  const cwd = createDirectoryWithFiles(FILES);
  const out = join(cwd, 'results');
  const algorithms = ['-a', `de,${join(cwd, 'throws.mjs')}`, '--algorithm-command', createCommand(cwd, 'crash.cjs')];
  const args = ['compare', ...algorithms, ...createFlags(cwd), '--out', out, '--report', join(out, 'page.html')];
  const result = runCliJson(args, { cwd });
  expect(result.counts).toMatchObject({ ran: 3, failed: 2 });
  const text = [
    JSON.stringify(result),
    ...readdirSync(out).map((name) => readFileSync(join(out, name), 'utf8')),
  ].join();
  for (const secret of ['abc123', 'xyz789', cwd, process.execPath]) expect(text).not.toContain(secret);
  expect(text).toMatch(/"cost\.cjs #[0-9a-f]{12}"/);
  expect(runCliJson(args, { cwd }).counts).toMatchObject({ kept: 1 });
});

test('tune prints no command line, and its study file takes the credentials from the environment', () => {
  const cwd = createDirectoryWithFiles(FILES);
  const tuning = ['-a', 'fixed.mjs', '--factor', 'level=0.5,1', '--confirmation-runs', 1, '--out', 'tuned.json'];
  const text = JSON.stringify(runCliJson(['tune', ...tuning, ...createFlags(cwd)], { cwd }));
  for (const secret of ['abc123', 'xyz789', cwd]) expect(text).not.toContain(secret);
  expect(readFileSync(join(cwd, 'tuned.json'), 'utf8')).not.toMatch(/abc123|xyz789/);
  const env = { ...process.env, YAYLA_ARG_API_TOKEN: 'abc123', YAYLA_ARG_PASSWORD: 'xyz789' };
  expect(runCliJson(['compare', 'tuned.json'], { cwd, env }).counts).toMatchObject({ ran: 2, failed: 0 });
});
