import { sum } from '../core/arrays.ts';
import { createInvalidValueError } from '../core/errors.ts';
import { defineSetting } from '../core/settings.ts';
import type { Controls } from './progress.ts';

/** A pure function of data that can be sent to another thread. Workers find it by name (src/node/worker.ts). */
export interface JobKind<Input, Output> {
  readonly name: string;
  /** For a job that runs concurrently with its caller: a pool then never runs it in the caller's thread. */
  readonly needsThread?: boolean;
  run(input: Input, controls: Controls): Promise<Output>;
}

/** Where jobs run. Results never depend on which executor it is. */
export interface Executor {
  /** How many jobs run at once. */
  readonly workers: number;
  /** How many more jobs to queue in advance, so that no worker is idle between jobs. */
  readonly backlog?: number;
  run<Input, Output>(kind: JobKind<Input, Output>, input: Input, controls?: Controls): Promise<Output>;
}

export const EXECUTOR_SETTING = {
  /** Where jobs such as folds run: `workerPool()` in Node. Default: in this thread. The result is the same. */
  executor: defineSetting((parameter, value) => {
    if (typeof Object(value).run === 'function') return value as Executor;
    throw createInvalidValueError(parameter, 'an executor, such as workerPool()', value);
  }),
};

export const inlineExecutor: Executor = {
  workers: 1,
  run: (kind, input, controls = {}) => kind.run(input, controls),
};

/** Dispatches the jobs in order, with bounded concurrency, and reports their mean progress. */
export async function runJobs<Input, Output>(
  executor: Executor,
  kind: JobKind<Input, Output>,
  inputs: readonly Input[],
  { signal, onProgress }: Controls = {},
): Promise<Output[]> {
  const outputs: Output[] = [];
  const fractions = inputs.map(() => 0);
  const reportProgress = (index: number, fraction: number): void => {
    fractions[index] = fraction;
    onProgress?.({ share: sum(fractions) / inputs.length });
  };
  let nextIndex = 0;
  const runRemainingJobs = async (): Promise<void> => {
    while (nextIndex < inputs.length) {
      const index = nextIndex++;
      try {
        outputs[index] = await executor.run(kind, inputs[index], {
          signal,
          onProgress: ({ share }) => reportProgress(index, share),
        });
      } catch (error) {
        nextIndex = inputs.length;
        throw error;
      }
      reportProgress(index, 1);
    }
  };
  const { workers, backlog = 0 } = executor;
  await Promise.all(Array.from({ length: Math.min(workers + backlog, inputs.length) }, runRemainingJobs));
  return outputs;
}
