import type { Workspace } from '../wasm/workspace.ts';
import type { Population } from './population.ts';
import type { Bounds } from './spaces/real.ts';
import type { Space } from './spaces/space.ts';

/** Data exchanged between a search and the problem, in addition to the rows and their scores. */
export interface Exchange<Parameters = unknown, Details = unknown> {
  /** IN: problem-specific, such as the cost above which a candidate may be abandoned. */
  readonly parameters?: Parameters;
  /** OUT: if present, the problem appends one entry for each member that it scores, in order. */
  readonly details?: Details[];
}

/**
 * A task bound into its space's workspace. Allocate when binding, or inside `workspace.runScoped`:
 * a restart frees everything allocated since the run began.
 */
export interface Problem<S extends Space = Space, Parameters = unknown, Details = unknown> {
  readonly space: S;
  /** Scored first, so the result is never worse than these. */
  readonly starts?: Population;
  /**
   * Scores the batch's first members, normally all, and returns how many. The others are passed again.
   * It may repair rows in place: the rewritten row is the candidate. A NaN score marks a failed trial.
   */
  evaluate(batch: Population, exchange?: Exchange<Parameters, Details>): number | Promise<number>;
  /** A local search that rewrites and scores one candidate. Returns its evaluation count, 1 to `maxEvaluations`. */
  improve?(candidate: Population, maxEvaluations: number, exchange?: Exchange<Parameters, Details>): number;
  /** Set when a batch is fast or indivisible. Otherwise the runner splits batches so that it can stop promptly. */
  readonly indivisibleBatches?: boolean;
}

/** An objective computed inside WASM, such as a test function. */
export interface KernelObjective {
  readonly bounds: Bounds;
  /** Returns a function that scores a whole batch of real vectors. */
  bind(workspace: Workspace): (batch: Population) => void;
}
