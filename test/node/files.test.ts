import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  closeSync,
  linkSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkOutputs, createDirectory, writeFileAtomically } from '../../src/node/files.ts';
import { readTable } from '../../src/node/read-table.ts';
import { createTemporaryDirectory } from '../cli/run-cli.ts';

function createDirectoryWithFile() {
  const directory = createTemporaryDirectory();
  const file = join(directory, 'data.csv');
  writeFileSync(file, 'old');
  return { directory, file };
}

test('an input is never overwritten, under any of its names', async () => {
  const { directory, file } = createDirectoryWithFile();
  symlinkSync(file, join(directory, 'soft'));
  linkSync(file, join(directory, 'hard'));
  for (const name of ['./data.csv', 'soft', 'hard']) {
    await expect(writeFileAtomically(`${directory}/${name}`, 'new', [file])).rejects.toThrow(/is an input/);
  }
  expect(readFileSync(file, 'utf8')).toBe('old');
});

test('a write that fails leaves the old file, and nothing else', async () => {
  const { directory, file } = createDirectoryWithFile();
  function* generateFailingChunks() {
    yield 'half';
    throw new Error('stopped');
  }
  await expect(writeFileAtomically(file, generateFailingChunks())).rejects.toThrow('stopped');
  expect([readFileSync(file, 'utf8'), readdirSync(directory)]).toEqual(['old', ['data.csv']]);
});

test("a write follows a link and keeps the file's permissions", async () => {
  const { directory, file } = createDirectoryWithFile();
  const link = join(directory, 'link');
  symlinkSync(file, link);
  chmodSync(file, 0o666);
  await writeFileAtomically(link, ['n', 'ew']);
  expect([readFileSync(file, 'utf8'), lstatSync(link).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([
    'new',
    true,
    0o666,
  ]);
});

test('a link to a file that is not there yet stays a link', async () => {
  const directory = createTemporaryDirectory();
  symlinkSync('later', join(directory, 'link'));
  await writeFileAtomically(join(directory, 'link'), 'new');
  expect(readFileSync(join(directory, 'later'), 'utf8')).toBe('new');
});

test.skipIf(process.platform !== 'linux')('a file that the shell opened for appending keeps its contents', async () => {
  const { file } = createDirectoryWithFile();
  const descriptor = openSync(file, 'a');
  await writeFileAtomically(`/dev/fd/${descriptor}`, ' and new');
  closeSync(descriptor);
  expect(readFileSync(file, 'utf8')).toBe('old and new');
  await expect(writeFileAtomically('/dev/full', 'new')).rejects.toThrow(/the disk is full/);
});

test('outputs that cannot work are refused before the work', async () => {
  const { directory, file } = createDirectoryWithFile();
  await expect(checkOutputs([join(directory, 'absent/model.json')])).rejects.toThrow(/no such file or directory/);
  await expect(checkOutputs([join(file, 'model.json')])).rejects.toThrow(/not a directory/);
  await expect(checkOutputs([directory])).rejects.toThrow(/it is a directory/);
  await expect(checkOutputs([`${directory}/a`, undefined, `${directory}/./a`])).rejects.toThrow(/Two outputs/);
});

test('a file that is absent, a directory or too large is refused unread', async () => {
  const { directory, file } = createDirectoryWithFile();
  await expect(readTable(join(directory, 'absent.csv'))).rejects.toThrow(/absent.csv: there is no such file/);
  await expect(readTable(directory)).rejects.toThrow(/it is a directory/);
  truncateSync(file, 5e9);
  await expect(readTable(file)).rejects.toThrow(/limit of 4,000,000,000 bytes/);
});

test('a directory is created with its parents, or refused', async () => {
  const { directory, file } = createDirectoryWithFile();
  await createDirectory(join(directory, 'a/b/'));
  expect(statSync(join(directory, 'a/b')).isDirectory()).toBe(true);
  await expect(createDirectory(join(file, 'a'))).rejects.toThrow(/not a directory/);
  if (process.platform === 'linux') await expect(createDirectory('/proc/results')).rejects.toThrow(/Can't write/);
});

test('Ctrl-C during a write leaves the old file, and nothing else', () => {
  const { directory, file } = createDirectoryWithFile();
  const script = `
    import { writeFileAtomically } from ${JSON.stringify(new URL('../../src/node/files.ts', import.meta.url))};
    await writeFileAtomically(${JSON.stringify(file)}, (function* () {
      process.kill(process.pid, 'SIGINT');
      for (;;) yield 'more';
    })());`;
  const { signal } = spawnSync(process.execPath, ['--input-type', 'module', '-e', script]);
  expect([signal, readFileSync(file, 'utf8'), readdirSync(directory)]).toEqual(['SIGINT', 'old', ['data.csv']]);
});
