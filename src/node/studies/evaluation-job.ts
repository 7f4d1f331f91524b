// Evaluates a recorded point again, in a thread, exactly as a run would.
import { isDeepStrictEqual } from 'node:util';
import type { JobKind } from '../../runtime/executor.ts';
import type { Controls } from '../../runtime/progress.ts';
import type { ProblemBehavior } from '../../studies/manifest.ts';
import { minimize } from '../../tasks/minimize/minimize.ts';
import type { ObjectiveDescription } from '../../tasks/minimize/objective-description.ts';
import type { AnyProblemSettings } from '../../tasks/minimize/settings.ts';
import type { Variables } from '../../tasks/minimize/variables.ts';
import { logToStandardError } from '../console.ts';
import { createJobHost } from './job-host.ts';

/** The default tolerance of a returned equality is estimated from a complete run, so one evaluation can't reproduce it. */
const UNLIMITED_TOLERANCE = 1e300;

export interface RecordedPoint {
  readonly point: unknown;
  /** If true, equalities count toward the violation even when `tolerance` is unset. */
  readonly isInfeasible?: boolean;
}

export interface EvaluationRequest extends RecordedPoint {
  readonly objective: ObjectiveDescription;
  readonly directory: string;
  /** Evaluations in one process, since noise from a seeded generator repeats between processes. */
  readonly count: number;
}

/** `cost` is not negated for a maximised objective. */
export interface Evaluation {
  readonly cost: number;
  readonly violation: number;
  /** What the constraints in the objective's return value imply. */
  readonly behavior: ProblemBehavior;
}

/** Rejects if the objective fails or returns NaN. The list is empty if the point was projected elsewhere. */
export const evaluationJobKind: JobKind<EvaluationRequest, Evaluation[]> = {
  name: 'studies/evaluations',
  async run(
    { objective, directory, point, isInfeasible, count }: EvaluationRequest,
    { signal, onProgress }: Controls,
  ): Promise<Evaluation[]> {
    logToStandardError();
    await using opened = await createJobHost(directory).openObjective(objective);
    const { settings } = opened;
    const tolerance = settings.tolerance ?? (isInfeasible ? undefined : UNLIMITED_TOLERANCE);
    let behavior: ProblemBehavior = {};
    const observeObjective = async (...args: unknown[]): Promise<unknown> => {
      const outcome = await (settings.objective as (...args: unknown[]) => unknown)(...args);
      const { constraints = [], equalities = [] } = Object(settings.batch ? Object(outcome)[0] : outcome);
      behavior = {
        hasConstraints: constraints.length + equalities.length > 0,
        ...(settings.tolerance === undefined && equalities.length > 0 && { hasScaledTolerance: true }),
      };
      return outcome;
    };
    const problem = { ...settings, objective: observeObjective, tolerance, start: point } as AnyProblemSettings;
    const evaluations: Evaluation[] = [];
    onProgress?.({ share: 0 });
    for (let index = 0; index < count; index++) {
      const search = { algorithm: 'random', evaluations: 1, signal };
      const { x, cost, violation } = await minimize<Variables | undefined, boolean>({ ...problem, ...search });
      if (isDeepStrictEqual(x, point)) evaluations.push({ cost, violation, behavior });
    }
    return evaluations;
  },
};
