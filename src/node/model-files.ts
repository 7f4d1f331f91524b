import { InputError } from '../core/errors.ts';
import { message } from '../core/message.ts';
import type { Model } from '../learners/saved-model.ts';
import { readTextFile, writeFileAtomically } from './files.ts';

/** Reads and validates a saved model, or a list of rules as text. */
export async function readModel(path: string): Promise<Model> {
  const [text, { loadModel }] = await Promise.all([readTextFile(path), import('../models/load-model.ts')]);
  try {
    return loadModel(text);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.code, message`${path}: ${error.parts}`, { ...error.values, path }, { cause: error });
  }
}

/** Writes atomically. Throws an InputError if `path` is one of `inputs`. */
export async function saveModel(
  path: string,
  model: Model,
  inputs: readonly (string | undefined)[] = [],
): Promise<void> {
  await writeFileAtomically(path, `${JSON.stringify(model)}\n`, inputs);
}
