// A user's project, outside the checkout, with the output of `npm pack` installed in it.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { ROOT } from '../cli/run-cli.ts';

export const PROJECT = realpathSync(mkdtempSync(join(tmpdir(), 'yayla-project-')));
export const INSTALLED = join(PROJECT, 'node_modules/yayla');

/** Expects success, and returns what was printed. */
export function run(program, args, cwd = PROJECT) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

export function writeFiles(files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(PROJECT, name)), { recursive: true });
    writeFileSync(join(PROJECT, name), text);
  }
}

/** Packs a copy without scripts: npm 10 runs `prepare` even when told not to, and would rebuild under other tests. */
function packProject() {
  const copy = join(PROJECT, 'copy');
  const filter = (path) => !['node_modules', '.git'].includes(basename(path));
  cpSync(ROOT, copy, { recursive: true, filter });
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  writeFiles({ 'copy/package.json': JSON.stringify(manifest) });
  const archive = run('npm', ['pack', '--ignore-scripts', '--pack-destination', PROJECT], copy).trim();
  rmSync(copy, { recursive: true });
  return archive;
}

beforeAll(() => {
  const archive = packProject();
  writeFiles({ 'package.json': '{ "private": true, "type": "module" }' });
  run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', `./${archive}`]);
});

afterAll(() => rmSync(PROJECT, { recursive: true, force: true }));
