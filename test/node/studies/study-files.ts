import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { CLI, createTemporaryDirectory } from '../../cli/run-cli.ts';

export const readLines = (file) => (existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : []);

export const readStoredLines = (directory) => readLines(join(directory, 'records.jsonl'));

/** The records and runs.csv rows of an output directory, without their `seconds`. */
export function readRunsWithoutTimes(directory) {
  return {
    records: readStoredLines(directory)
      .map((line) => line.replace(/"seconds":[^,]+,/, ''))
      .sort(),
    csv: readLines(join(directory, 'runs.csv')).map((line) => line.replace(/,[^,]+(?=,[^,]*$)/, '')),
  };
}

export function writeFileIn(directory, name, contents) {
  writeFileSync(join(directory, name), typeof contents === 'string' ? contents : JSON.stringify(contents));
  return join(directory, name);
}

export function createDirectoryWithFiles(files) {
  const directory = createTemporaryDirectory();
  for (const [name, text] of Object.entries(files)) writeFileIn(directory, name, text);
  return directory;
}

export const waitUntil = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 10 });

/** Starts a program that is killed when the test ends. `log` collects its stdout and stderr. */
export function startProcess(program, args, options = {}) {
  const child = spawn(program, args.map(String), options);
  const started = { child, log: '', ended: once(child, 'close').then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (started.log += text));
  onTestFinished(() => void child.kill('SIGKILL'));
  return started;
}

export const startCli = (args, options) => startProcess(process.execPath, [CLI, ...args], options);

/**
 * An objective whose fourth run, in each thread, creates the file `stuck` and then blocks indefinitely, if the variable
 * STALL is set. It lets a test kill a process in the middle of a run.
 */
const STALLING_OBJECTIVE = `
import { writeFileSync } from 'node:fs';
let calls = 0;
export const bounds = [[-5, 5], [-5, 5]];
export default ([x, y]) => {
  if (process.env.STALL && ++calls === 350) {
    writeFileSync(new URL('stuck', import.meta.url), '');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  }
  return (x - 1) ** 2 + Math.abs(y);
};`;

export function writeStallingStudy(directory) {
  writeFileIn(directory, 'stalling.mjs', STALLING_OBJECTIVE);
  const problems = [
    { function: 'bbob-f8', instances: '1-2', dimensions: 3 },
    { objective: { module: 'stalling.mjs' } },
  ];
  return writeFileIn(directory, 'study.json', { algorithms: ['qa', 'de'], problems, runs: 8, evaluations: 100 });
}

export const STALL_OPTIONS = { env: { ...process.env, STALL: '1' } };
