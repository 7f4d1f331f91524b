import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { build } from 'rolldown';
import { expect, test } from 'vitest';
import { lockDirectory } from '../../../src/node/studies/directory-lock.ts';
import { createTemporaryDirectory } from '../../cli/run-cli.ts';
import { startProcess, waitUntil, writeFileIn } from './study-files.ts';

/** Locks each directory named on standard input. Random delays after file operations vary the interleaving. */
const CONTENDER = `
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { createInterface } from 'node:readline';
import { lockDirectory } from './lock.mjs';
for (const name of ['readFileSync', 'rmSync', 'writeFileSync']) {
  const original = fs[name];
  fs[name] = (...parameters) => {
    const result = original(...parameters);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * 2);
    return result;
  };
}
syncBuiltinESMExports();
for await (const directory of createInterface(process.stdin)) {
  try {
    lockDirectory(directory);
    console.log('acquired');
  } catch (error) {
    console.log(error.message.startsWith('Another compare') ? 'busy' : error.message);
  }
}`;

test('exactly one of four racing processes takes a stale lock, in each of 150 rounds', async () => {
  const root = createTemporaryDirectory();
  const input = join(import.meta.dirname, '../../../src/node/studies/directory-lock.ts');
  await build({ input, platform: 'node', output: { format: 'esm', file: join(root, 'lock.mjs') } });
  const script = writeFileIn(root, 'contender.mjs', CONTENDER);
  const contenders = Array.from({ length: 4 }, () => startProcess(process.execPath, [script]));
  const exitedOwner = `${spawnSync(process.execPath, ['--version']).pid}\n${hostname()}\n0`;
  for (let round = 0; round < 150; round++) {
    const directory = join(root, String(round));
    mkdirSync(directory);
    // In turn: an owner on another host, one on this host, and one killed during a takeover.
    utimesSync(writeFileIn(directory, '.lock', round % 3 === 0 ? '1\nother-host\n0' : exitedOwner), 0, 0);
    if (round % 3 === 2) writeFileIn(directory, '.lock.takeover', exitedOwner);
    for (const contender of contenders) {
      contender.log = '';
      contender.child.stdin.write(`${directory}\n`);
    }
    await waitUntil(() => contenders.every(({ log }) => log.endsWith('\n')));
    expect(contenders.map(({ log }) => log.trim()).sort()).toEqual(['acquired', 'busy', 'busy', 'busy']);
    expect(readdirSync(directory)).toEqual(['.lock']);
  }
});

test('releasing a lock that another host has taken over leaves it in place', () => {
  const directory = createTemporaryDirectory();
  const lock = lockDirectory(directory);
  const file = writeFileIn(directory, '.lock', '1\nother-host\n0');
  lock[Symbol.dispose]();
  expect(readFileSync(file, 'utf8')).toBe('1\nother-host\n0');
});
