import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError } from '../core/errors.ts';
import { isOptimizer, type Optimizer } from '../search/algorithm.ts';
import type { AskTellSearch } from '../search/ask-tell.ts';
import { createFileError } from './files.ts';

/** Runs a module that the user named, and returns its exports. */
export async function importUserModule(path: string): Promise<Record<string, unknown>> {
  // Reads the file first, because Node's import error for a missing file includes yayla's internal paths.
  await readFile(path).catch((error: unknown) => Promise.reject(createFileError('read', path, error)));
  try {
    const exported = await import(pathToFileURL(resolve(path)).href);
    // CommonJS exports are under `default`, including the default export of an ES module transpiled to CommonJS.
    return exported.default?.__esModule ? exported.default : { ...exported.default, ...exported };
  } catch (cause) {
    throw new InputError('malformed-input', `Can't load ${path}: ${String(cause)}`, { path }, { cause });
  }
}

/** A module's default export: an optimiser object, or an ask-and-tell generator function. */
export async function importOptimizer(path: string): Promise<Optimizer | AskTellSearch> {
  const { default: exported } = await importUserModule(path);
  if (isOptimizer(exported) || Object(exported).constructor?.name === 'GeneratorFunction')
    return exported as Optimizer | AskTellSearch;
  throw new InputError(
    'invalid-algorithm',
    `The default export of ${path} must be an optimiser: a generator, as in \`export default function* (problem) { ... }\`, or an object with a name, options, and a generator function as \`real\` or \`bits\`.`,
    { path },
  );
}

export function describeEarlyExit(path: string): string {
  return `${path} ended before the search did. Its objective must return a cost (NaN for a failure) and not call process.exit.`;
}
