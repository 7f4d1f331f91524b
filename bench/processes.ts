// Times child processes, including their start-up.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { registerExitHandler } from '../src/node/at-exit.ts';

export const BUILD = new URL('../build/', import.meta.url);
export const CLI = fileURLToPath(new URL('node/cli.cjs', BUILD));
export const LIBRARY = new URL('node/index.js', BUILD).href;
export const WEKA_JAR = process.env.WEKA_JAR;
const PEAK_MEMORY_SCRIPT = fileURLToPath(new URL('print-peak-memory.cjs', import.meta.url));

// Node parses these certificates at each start, which can take longer than a small command does.
delete process.env.NODE_EXTRA_CA_CERTS;

export interface ProcessResult {
  readonly seconds: number;
  /** Peak resident memory. */
  readonly megabytes: number;
  readonly stdout: string;
}

export function runNode(args: readonly (string | number)[], cwd?: string): ProcessResult {
  const started = performance.now();
  // A child's maxRSS starts at its parent's resident size, so Node is spawned from an intermediate shell.
  const shellArgs = [
    '-c',
    '"$@"; exit $?',
    'sh',
    process.execPath,
    '--require',
    PEAK_MEMORY_SCRIPT,
    ...args.map(String),
  ];
  const { status, stdout, stderr } = spawnSync('sh', shellArgs, { cwd, maxBuffer: 2 ** 30 });
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(`node ${args.join(' ')}\n${stderr}`);
  return { seconds, megabytes: Number(/peak (\d+)$/.exec(String(stderr))?.[1]) / 1024, stdout: String(stdout) };
}

export function runCommand(args: readonly (string | number)[], cwd?: string): ProcessResult {
  return runNode([CLI, ...args], cwd);
}

export function runJrip(...args: string[]): string {
  return execFileSync('java', ['-cp', WEKA_JAR as string, 'weka.classifiers.rules.JRip', ...args], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
  });
}

/** The directory is removed when the process exits. */
export function createTemporaryDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), 'yayla-bench-'));
  registerExitHandler(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}
