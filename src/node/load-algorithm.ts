import { resolve } from 'node:path';
import type { Optimizer } from '../search/algorithm.ts';
import { adaptAskTellSearch } from '../search/ask-tell.ts';
import type { Limits } from '../search/limits.ts';
import type { OptionOverrides } from '../search/options.ts';
import { getFileStem, isModulePath } from '../studies/names.ts';
import { rejectUnreadOptions } from '../studies/unread-options.ts';
import { importOptimizer } from './user-module.ts';

interface ModuleSettings extends Limits {
  readonly algorithm?: string;
  readonly options?: OptionOverrides;
  readonly seed?: number;
}

/** Returns the `algorithm` and `options` of `settings`, with a module path replaced by the optimiser that it exports. */
export async function loadAlgorithm(
  settings: ModuleSettings,
): Promise<{ algorithm?: string | Optimizer; options?: OptionOverrides }> {
  const { algorithm, options } = settings;
  if (algorithm === undefined || !isModulePath(algorithm)) return { algorithm, options };
  const exported = await importOptimizer(algorithm);
  if (typeof exported !== 'function') return { algorithm: exported, options };
  if (options) {
    const { createNodeHost } = await import('./studies/node-host.ts');
    await rejectUnreadOptions(Object.keys(options), [{ module: algorithm, options }], createNodeHost(resolve()));
  }
  return { algorithm: adaptAskTellSearch(exported, getFileStem(algorithm)), options };
}
