// Schedules the fit on all rows and the fits of the folds, under one time limit.
import { range } from '../core/arrays.ts';
import { splitDeadline } from '../runtime/deadline.ts';
import { type Executor, inlineExecutor, type JobKind, runJobs } from '../runtime/executor.ts';
import type { Controls } from '../runtime/progress.ts';

export interface CrossValidation<Input, Output> {
  readonly job: JobKind<Input, Output>;
  readonly foldCount: number;
  /** Index 0 is the fit on all rows, and index i is fold i - 1. It is called as that job starts. */
  createInput(index: number, deadline: number): Input;
  readonly deadline: number;
  readonly executor?: Executor;
  /** Limits the jobs in progress, for example to bound memory. At 1, they run in this thread. */
  readonly maxWorkers?: number;
}

type Schedule = Pick<CrossValidation<unknown, unknown>, 'foldCount' | 'executor' | 'maxWorkers'>;

function countWorkers({ foldCount, executor = inlineExecutor, maxWorkers = Infinity }: Schedule): number {
  return Math.max(1, Math.min(executor.workers, maxWorkers, foldCount + 1));
}

/** A round is one job on each worker. */
export function countRounds(schedule: Schedule): number {
  return Math.ceil((schedule.foldCount + 1) / countWorkers(schedule));
}

/**
 * Each job gets an equal fraction of the time that remains when it starts, so an overrun shortens the later jobs.
 * Round 1 gets twice the time of the others, because it includes JIT warm-up and the fit on all rows.
 */
export async function runCrossValidation<Input, Output>(
  settings: CrossValidation<Input, Output>,
  controls: Controls,
): Promise<{ readonly full: Output; readonly folds: Output[] }> {
  const { job, foldCount, createInput, deadline } = settings;
  const workers = countWorkers(settings);
  const executor = (workers > 1 && settings.executor) || inlineExecutor;
  const roundCount = countRounds(settings);
  const startJob: JobKind<number, Output> = {
    name: job.name,
    run(index, jobControls) {
      const round = Math.floor(index / workers);
      const fraction = round === 0 ? 2 / (roundCount + 1) : 1 / (roundCount - round);
      return executor.run(job, createInput(index, splitDeadline(deadline, fraction)), jobControls);
    },
  };
  const [full, ...folds] = await runJobs({ ...inlineExecutor, workers }, startJob, range(foldCount + 1), controls);
  return { full, folds };
}
