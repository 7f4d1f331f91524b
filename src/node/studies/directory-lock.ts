// A lock file, since two processes that write to one output directory would duplicate its records.
import { existsSync, readFileSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { createFileError } from '../files.ts';

const LOCK_FILE = '.lock';
const HEARTBEAT_MS = 5000;
/** A process on another host can't be queried, so its lock expires this long after the last heartbeat. */
const EXPIRY_MS = 30_000;

/** In a container with no init, a killed process remains as a zombie. */
function isZombie(pid: number): boolean {
  return existsSync(`/proc/${pid}`) && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0) && !isZombie(pid);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Undefined if `file` does not exist. */
function readOwner(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    return undefined;
  }
}

function hasOwnerExited(file: string, owner: string): boolean {
  const [pid, host, start] = owner.split('\n');
  if (host !== hostname())
    return Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > EXPIRY_MS;
  // A container gives each new process the same id.
  return Number(pid) === process.pid ? start !== String(performance.timeOrigin) : !isRunning(Number(pid));
}

function isStale(file: string): boolean {
  const owner = readOwner(file);
  // Read twice: the owner may have released the lock to another process, and exited, since the first read.
  return owner !== undefined && hasOwnerExited(file, owner) && readOwner(file) === owner;
}

/**
 * Returns whether `file` was created. A stale one is deleted only under a second lock, and after a second check:
 * otherwise a slower process could delete the lock that has replaced it. That second lock can also be stale.
 */
function tryAcquireLock(file: string, owner: string): boolean {
  if (isStale(file)) {
    const takeoverFile = `${file}.takeover`;
    if (!tryAcquireLock(takeoverFile, owner)) return false;
    try {
      if (isStale(file)) rmSync(file, { force: true });
    } finally {
      rmSync(takeoverFile, { force: true });
    }
  }
  try {
    writeFileSync(file, owner, { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    return false;
  }
}

/** Acquires the lock, taking over a stale one. Disposal releases it. */
export function lockDirectory(directory: string): Disposable {
  const file = join(directory, LOCK_FILE);
  const owner = [process.pid, hostname(), performance.timeOrigin].join('\n');
  let isAcquired: boolean;
  try {
    isAcquired = tryAcquireLock(file, owner);
  } catch (error) {
    throw createFileError('write', directory, error);
  }
  if (!isAcquired) {
    throw new InputError(
      'file-access',
      `Another compare is writing to ${directory}. Wait for it or, if there is none, delete ${file}.`,
      { path: directory },
    );
  }
  const touch = (): void => utimes(file, new Date(), new Date(), () => {});
  const timer = setInterval(touch, HEARTBEAT_MS).unref();
  const release = (): void => {
    clearInterval(timer);
    // Another host may have taken the lock over while this process was suspended.
    if (readOwner(file) === owner) rmSync(file, { force: true });
  };
  return { [Symbol.dispose]: release };
}
