import { listCodeFiles } from '../node/code-files.ts';
import { isModulePath } from '../studies/names.ts';

/** The files of an `--algorithm` module, with its imports. Empty for a built-in algorithm. */
export function listAlgorithmFiles(algorithm: string | undefined): string[] {
  return algorithm && isModulePath(algorithm) ? listCodeFiles({ module: algorithm }, '.') : [];
}
