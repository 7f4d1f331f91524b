import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'build/node/cli.cjs');

export const getExamplePath = (name) => join(ROOT, 'examples/data', name);

/** Runs the built command. `options` go to spawnSync, such as `input` and `cwd`. */
export function runCli(args, options = {}) {
  return spawnSync(process.execPath, [CLI, ...args.map(String)], { encoding: 'utf8', maxBuffer: 2 ** 28, ...options });
}

export function runCliJson(args, options) {
  const { status, stdout, stderr } = runCli([...args, '--json'], options);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Expects exit code 2 with one message and no stack trace. */
export function expectInputError(args, message, options) {
  const { status, stdout, stderr } = runCli(args, options);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
}

/** A directory that is removed when the test ends. */
export function createTemporaryDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'yayla-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}
