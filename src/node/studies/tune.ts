import { resolve } from 'node:path';
import type { SettingsOf } from '../../core/settings.ts';
import { CONTROL_SETTINGS } from '../../runtime/progress.ts';
import { hasUserCode } from '../../studies/job.ts';
import { splitSettings } from '../../studies/run-study.ts';
import type { TuneResult } from '../../studies/tuning/result.ts';
import { checkDescription, type TuneSettings } from '../../studies/tuning/settings.ts';
import { tuneOnHost } from '../../studies/tuning/tune.ts';
import { resolveWorkers } from '../worker-pool.ts';
import { COMPARE_SETTINGS } from './compare.ts';
import { createLocalRunner } from './local-runner.ts';
import { createNodeHost } from './node-host.ts';

const NODE_SETTINGS = { directory: COMPARE_SETTINGS.directory, workers: COMPARE_SETTINGS.workers, ...CONTROL_SETTINGS };

export interface NodeTuneSettings extends TuneSettings, SettingsOf<typeof NODE_SETTINGS> {}

/** Finds good options for an algorithm, on any problems that a study takes. */
export async function tune(settings: NodeTuneSettings): Promise<TuneResult> {
  const [{ directory: path, workers, ...controls }, description] = splitSettings(NODE_SETTINGS, settings);
  const { algorithm, problems } = checkDescription(description);
  const directory = resolve(path);
  await using runner = createLocalRunner({
    workers: resolveWorkers(workers),
    directory,
    isolated: hasUserCode([algorithm], problems),
  });
  return await tuneOnHost({ ...description, ...controls }, createNodeHost(directory), runner);
}
