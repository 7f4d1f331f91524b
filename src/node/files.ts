// Reads and atomically writes the files that the user names, with errors that state the cause.
import { type BigIntStats, constants, rmSync } from 'node:fs';
import { access, mkdir, open, readFile, readlink, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../core/errors.ts';
import { registerExitHandler } from './at-exit.ts';

const ERROR_DESCRIPTIONS: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file or directory. Check the path',
  ENOTDIR: 'part of the path is not a directory. Check the path',
  ENAMETOOLONG: 'the name is too long',
  ELOOP: 'its links form a loop',
  EISDIR: 'it is a directory. Name a file',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EFBIG: 'it exceeds the file size limit',
  EDQUOT: 'the disk quota is exhausted',
  EBUSY: 'another program has it open. Close it there',
  ERR_FS_FILE_TOO_LARGE: 'it is too large',
  ERR_STRING_TOO_LONG: 'it is too large',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Check the path, or save the file as UTF-8',
};

/** An InputError if the user can correct the cause, and otherwise the original error. */
export function createFileError(action: 'read' | 'write', path: string, error: unknown): unknown {
  const cause = ERROR_DESCRIPTIONS[(error as NodeJS.ErrnoException).code ?? ''];
  return cause
    ? new InputError('file-access', `Can't ${action} ${path.slice(0, 300)}: ${cause}.`, { path }, { cause: error })
    : error;
}

export async function readTextFile(path: string): Promise<string> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
  } catch (error) {
    throw createFileError('read', path, error);
  }
}

/** On Windows, an inode number can exceed 2^53. */
function statIfExists(path: string): Promise<BigIntStats | undefined> {
  return stat(path, { bigint: true }).catch(() => undefined);
}

async function isSameFile(existing: BigIntStats, input: string): Promise<boolean> {
  const other = await statIfExists(input === '-' ? '/dev/stdin' : input);
  return existing.isFile() && other?.dev === existing.dev && other.ino === existing.ino;
}

/** Creates missing parents too. Node's recursive mkdir loops forever under a parent that forbids directories, such as /proc. */
export async function createDirectory(path: string): Promise<void> {
  if (dirname(path) !== path && !(await statIfExists(dirname(path)))) await createDirectory(dirname(path));
  await mkdir(path).catch(async (error: unknown) => {
    const existing = await statIfExists(path);
    if (!existing) throw createFileError('write', path, error);
    if (!existing.isDirectory())
      throw new InputError('file-access', `Can't write into ${path}: it is a file. Name a directory.`, { path });
  });
}

/** A device or a pipe must not be replaced, and nor must a file that the shell has opened, as with `>> log`. */
function isStream(path: string, existing: BigIntStats | undefined): boolean {
  return (
    existing !== undefined && (!existing.isFile() || /^\/(dev\/std(out|err)|(dev|proc\/self)\/fd\/\d+)$/.test(path))
  );
}

type Paths = readonly (string | undefined)[];

/** Call before long work. Refuses outputs that can't be written, that are one of the inputs, or that are the same file. */
export async function checkOutputs(outputs: Paths, inputs: Paths = []): Promise<void> {
  const resolvedPaths = new Set<string>();
  for (const path of outputs.filter((each) => each !== undefined)) {
    const existing = await statIfExists(path);
    for (const input of inputs) {
      if (existing && input !== undefined && (await isSameFile(existing, input))) {
        throw new InputError(
          'conflicting-settings',
          `Won't write over ${path}, which is an input. Choose another name for the output.`,
          { path },
        );
      }
    }
    try {
      if (path === '' || existing?.isDirectory() || /[\\/]$/.test(path))
        throw Object.assign(new Error(), { code: 'EISDIR' });
      if (existing) await access(path, constants.W_OK);
      if (isStream(path, existing)) continue;
      const resolvedPath = await resolveOutputPath(path);
      await access(`${dirname(resolvedPath)}/`, constants.W_OK);
      if (resolvedPaths.has(resolvedPath))
        throw new InputError('conflicting-settings', `Two outputs are both ${path}. Give each a different path.`, {
          path,
        });
      resolvedPaths.add(resolvedPath);
    } catch (error) {
      throw createFileError('write', path, error);
    }
  }
}

/** The path with symbolic links resolved, even if the target doesn't exist yet. */
async function resolveOutputPath(path: string): Promise<string> {
  return realpath(path).catch(async (error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    const directory = await realpath(dirname(path));
    const target = await readlink(path).catch(() => undefined);
    return target === undefined ? join(directory, basename(path)) : resolveOutputPath(resolve(directory, target));
  });
}

export type Contents = string | Uint8Array | Iterable<string> | AsyncIterable<string>;

async function replaceFile(resolvedPath: string, contents: Contents, mode: number | undefined): Promise<void> {
  const temporary = join(dirname(resolvedPath), `.yayla-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  const removeTemporary = (): void => rmSync(temporary, { force: true });
  using cleanup = new DisposableStack();
  cleanup.defer(removeTemporary);
  cleanup.defer(registerExitHandler(removeTemporary));
  {
    await using file = await open(temporary, 'wx', mode);
    // The umask has cleared some bits. A file system without permissions rejects chmod.
    if (mode !== undefined) await file.chmod(mode).catch(() => undefined);
    await writeFile(file, contents);
    await file.sync();
  }
  await rename(temporary, resolvedPath);
}

/** Writes a temporary file in the same directory and renames it, so that a failure leaves the old file intact. */
export async function writeFileAtomically(path: string, contents: Contents, inputs: Paths = []): Promise<void> {
  await checkOutputs([path], inputs);
  const existing = await statIfExists(path);
  try {
    if (isStream(path, existing)) await writeFile(path, contents, { flag: 'a' });
    else await replaceFile(await resolveOutputPath(path), contents, existing && Number(existing.mode));
  } catch (error) {
    throw createFileError('write', path, error);
  }
}
