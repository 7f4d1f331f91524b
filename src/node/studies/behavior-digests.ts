// File digests don't cover inputs that a user's optimiser reads at run time. The digest of a short seeded run does.
import { isUserCode } from '../../studies/job.ts';
import type { StudyAlgorithm, StudyManifest } from '../../studies/manifest.ts';
import { createLocalRunner } from './local-runner.ts';
import { probeOptimizer } from './probe-optimizer.ts';
import type { RecheckSettings } from './recheck-objectives.ts';

export interface BehaviorSettings extends RecheckSettings {
  /** If set, no probe is run, since only the workers may be able to run the optimisers. */
  readonly queue?: string;
}

/** Sets `behaviorDigest` on each user optimiser. A stored digest is replaced only if two probes agree on a new one. */
export async function addBehaviorDigests(
  study: StudyManifest,
  stored: StudyManifest | undefined,
  { directory, signal, queue }: BehaviorSettings,
): Promise<StudyManifest> {
  if (!study.algorithms.some(isUserCode)) return study;
  await using runner = createLocalRunner({ workers: 1, directory, isolated: true });
  // Another version of yayla may produce a different run from the same seed.
  const comparable = stored?.versions.at(-1)?.yayla === study.versions[0].yayla ? stored.algorithms : [];
  const getDigest = async (algorithm: StudyAlgorithm): Promise<string | undefined> => {
    const previous = comparable.find(({ label }) => label === algorithm.label)?.behaviorDigest;
    if (queue !== undefined) return previous;
    const probe = (): Promise<string | undefined> => probeOptimizer(runner, algorithm, algorithm.givenOptions, signal);
    const current = (await probe()) ?? previous;
    return previous === undefined || current === previous || current === (await probe()) ? current : previous;
  };
  const algorithms: StudyAlgorithm[] = [];
  for (const algorithm of study.algorithms) {
    algorithms.push(isUserCode(algorithm) ? { ...algorithm, behaviorDigest: await getDigest(algorithm) } : algorithm);
  }
  return { ...study, algorithms };
}
