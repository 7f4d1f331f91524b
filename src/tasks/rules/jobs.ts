import { isExpired } from '../../runtime/deadline.ts';
import type { JobKind } from '../../runtime/executor.ts';
import { type Examples, selectExamples } from './examples.ts';
import { type Fit, type FitPlan, fitRules } from './fit.ts';

export interface FitInput {
  readonly examples: Examples;
  /** A fold's training rows. Absent for the fit on all rows. */
  readonly rows?: Int32Array;
  readonly plan: FitPlan;
  readonly deadline: number;
}

/** Returns undefined for a fold that starts after an abort or after `deadline`. */
export const fitJob: JobKind<FitInput, Fit | undefined> = {
  name: 'rules/fit',
  async run({ examples, rows, plan, deadline }, controls) {
    if (!rows) return fitRules(examples, plan, deadline, controls);
    const isCanceled = controls.signal?.aborted || isExpired(deadline);
    return isCanceled ? undefined : fitRules(selectExamples(examples, rows), plan, deadline, controls);
  },
};

export const ruleJobs: readonly JobKind<never, unknown>[] = [fitJob];
