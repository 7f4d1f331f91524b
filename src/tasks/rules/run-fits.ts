// Schedules the fit on all rows and the fit of each fold.

import type { Executor } from '../../runtime/executor.ts';
import type { Controls } from '../../runtime/progress.ts';
import { runCrossValidation } from '../../validation/cross-validation.ts';
import type { Examples } from './examples.ts';
import type { Fit, FitPlan } from './fit.ts';
import { type FitInput, fitJob } from './jobs.ts';

/** Below this cell count, thread start-up and JIT warm-up cost more than parallelism saves. */
const MIN_CELLS_FOR_THREADS = 150_000;
/** Each thread copies the table and its bit sets, at about 60 bytes per cell. */
const MAX_CELLS_IN_FLIGHT = 6e6;

export interface FitRequest {
  readonly examples: Examples;
  readonly plan: FitPlan;
  /** The training rows of each fold. */
  readonly trainingRows: readonly Int32Array[];
  readonly deadline: number;
  readonly executor?: Executor;
}

export function runFits(
  request: FitRequest,
  controls: Controls,
): Promise<{ full: Fit | undefined; folds: (Fit | undefined)[] }> {
  const { examples, plan, trainingRows, deadline, executor } = request;
  const cellCount = examples.labels.length * examples.features.length;
  const maxWorkers = cellCount < MIN_CELLS_FOR_THREADS ? 1 : Math.floor(MAX_CELLS_IN_FLIGHT / cellCount);
  const createInput = (index: number, jobDeadline: number): FitInput => ({
    examples,
    rows: trainingRows[index - 1],
    plan: { ...plan, streamLabel: `${plan.streamLabel}:${index}` },
    deadline: jobDeadline,
  });
  return runCrossValidation(
    { job: fitJob, foldCount: trainingRows.length, createInput, deadline, executor, maxWorkers },
    controls,
  );
}
