// Derives what the runs of yayla 0.1.0 depended on, where neither the stored nor the requested manifest states it.
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../core/errors.ts';
import { isFromFirstRelease, type ProbedBehavior } from '../../studies/changed-behavior.ts';
import { isUserCode } from '../../studies/job.ts';
import type { StudyManifest, StudyProblem } from '../../studies/manifest.ts';
import { createJobHost } from './job-host.ts';
import type { StoredStudy } from './read-study.ts';
import { evaluatePoints, type RecheckSettings } from './recheck-objectives.ts';

/** Evaluates one recorded point, since an objective may return constraints that it does not declare. */
async function probeObjective(
  problem: StudyProblem,
  records: StoredStudy['records'],
  settings: RecheckSettings,
): Promise<ProbedBehavior> {
  for await (const { problem: label, dimensions, solution } of records) {
    if (label !== problem.label || dimensions !== problem.dimensions || solution === undefined) continue;
    const [[evaluation]] = await evaluatePoints(problem, [{ point: solution }], 1, settings);
    return evaluation?.behavior ?? {};
  }
  return {};
}

async function probeProblem(
  problem: StudyProblem,
  { manifest, records }: StoredStudy,
  settings: RecheckSettings,
): Promise<ProbedBehavior> {
  const stored = manifest.problems.find(
    (each) => each.label === problem.label && each.digest === problem.digest && isFromFirstRelease(each),
  );
  if (!stored) return {};
  if (isUserCode(problem.objective)) return probeObjective(problem, records, settings);
  const isSameRead = isDeepStrictEqual({ ...stored.read, kind: undefined }, { ...problem.read, kind: undefined });
  if (problem.table === undefined || !isSameRead) return {};
  const { probeTable } = await import('./former-table.ts');
  return probeTable(stored, problem, createJobHost(settings.directory)).catch((error: unknown) => {
    // The stored settings are invalid for the table, so they differ from the requested ones, which the merge reports.
    if (error instanceof InputError) return {};
    throw error;
  });
}

/** Keyed by problem label. Nothing is evaluated or parsed for a problem that a later release stored. */
export async function probeBehaviors(
  study: StudyManifest,
  stored: StoredStudy,
  settings: RecheckSettings,
): Promise<Map<string, ProbedBehavior>> {
  const behaviors = new Map<string, ProbedBehavior>();
  for (const problem of study.problems) {
    if (problem.function === undefined) behaviors.set(problem.label, await probeProblem(problem, stored, settings));
  }
  return behaviors;
}
