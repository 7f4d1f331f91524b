export interface TracePoint {
  readonly evaluations: number;
  /** The best feasible cost after that many evaluations. */
  readonly cost: number;
}

const MIN_SPACING_RATIO = 1.001;

/** Merges improvements within 0.1% of each other in evaluations, so that a trace grows with the log of the budget. */
export function extendTrace(trace: TracePoint[], point: TracePoint): void {
  const replacesLastPoint =
    trace.length > 1 && point.evaluations <= trace[trace.length - 2].evaluations * MIN_SPACING_RATIO;
  trace[replacesLastPoint ? trace.length - 1 : trace.length] = point;
}
