import type { StopReason } from './limits.ts';
import type { TracePoint } from './trace.ts';

/** The statistics of a task's search. */
export interface SearchSummary {
  /** The minimised cost. It was optimised on the training rows, so it is a biased estimate of performance. */
  readonly cost: number;
  readonly evaluations: number;
  readonly generations: number;
  readonly bestGeneration: number;
  readonly stopReason: StopReason;
  readonly trace: TracePoint[];
}

type SearchState = Omit<SearchSummary, 'cost' | 'stopReason'> & { readonly stopReason?: StopReason };

/** Extracts the summary from a stopped run, or from a result that includes its fields. */
export function summarizeSearch(search: SearchState, cost: number): SearchSummary {
  const { evaluations, generations, bestGeneration, stopReason, trace } = search;
  return { cost, evaluations, generations, bestGeneration, stopReason: stopReason as StopReason, trace };
}
