import type { StudyHost } from '../../studies/host.ts';
import { createJobHost } from './job-host.ts';

/** Paths are relative to `directory`, and commands run in it. */
export function createNodeHost(directory: string): StudyHost {
  return {
    ...createJobHost(directory),
    readsOption: async (source, name, options) =>
      (await import('./option-usage.ts')).readsOption(source, name, options, directory),
  };
}
