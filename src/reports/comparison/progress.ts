// Aggregates the traces of one algorithm on one problem, in memory independent of the run count.
import { applyErrorFloor } from '../../statistics/roundoff.ts';
import { type Attempt, hittingTimes } from '../../statistics/running-time.ts';
import { quantile } from '../../statistics/summary.ts';
import type { LinePoint } from '../charts/chart-types.ts';
import type { ComparedRun } from './run.ts';

const CHECKPOINTS_PER_DECADE = 10;
export const TARGETS_PER_DECADE = 5;
/** Errors from 100 down to 1e-8, as in BBOB. */
export const TARGETS: readonly number[] = /* @__PURE__ */ Array.from({ length: 51 }, (_, index) => {
  const exponent = 2 - index / TARGETS_PER_DECADE;
  // Parsing gives correctly rounded powers of ten, where ** may be off by one ulp.
  return Number.isInteger(exponent) ? Number(`1e${exponent}`) : 10 ** exponent;
});
export const MAX_CURVES = 51;

/** Log-spaced evaluation counts up to 1e16, which exceeds every safe integer. */
const CHECKPOINTS: readonly number[] = /* @__PURE__ */ Array.from(
  { length: 16 * CHECKPOINTS_PER_DECADE + 1 },
  (_, index) => Math.round(10 ** (index / CHECKPOINTS_PER_DECADE)),
);

/** The budgets at which traces are read: 1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 10, 13... */
export function getCheckpoint(index: number): number {
  return CHECKPOINTS[index];
}

/** The index of the first checkpoint of at least `evaluations`, searching from `startIndex`. */
export function findCheckpointIndex(evaluations: number, startIndex = 0): number {
  let index = startIndex;
  while (getCheckpoint(index) < evaluations) index++;
  return index;
}

interface Curve {
  readonly run: number;
  readonly instance: number;
  readonly optimum: number;
  /** The best cost by each checkpoint, up to the last improvement. */
  readonly costs: number[];
}

export interface ProgressAggregate {
  /** Sorted by run, then by instance. */
  readonly curves: Curve[];
  /** The maximum evaluation count of any run. */
  budget: number;
  runs: number;
  /** hits[checkpoint]: the (run, target) pairs first reached there. */
  readonly hits: number[];
  /** One for each target that is a power of ten. */
  readonly attempts: { -readonly [Key in keyof Attempt]: number }[];
}

export function createProgressAggregate(): ProgressAggregate {
  const attempts = TARGETS.filter((_, index) => index % TARGETS_PER_DECADE === 0).map(() => ({
    evaluations: 0,
    successes: 0,
  }));
  return { curves: [], budget: 1, runs: 0, hits: [], attempts };
}

/** Retains the `MAX_CURVES` lowest run numbers, so that the selection is independent of completion order. */
function addCurve({ curves }: ProgressAggregate, record: ComparedRun, optimum: number): void {
  const [run, instance] = [Number(record.run) || 0, Number(record.instance) || 0];
  const insertionIndex = curves.findLastIndex((curve) => (curve.run - run || curve.instance - instance) <= 0) + 1;
  if (insertionIndex >= MAX_CURVES) return;
  const costs: number[] = [];
  let index = 0;
  for (const { evaluations, cost } of record.trace ?? []) {
    index = findCheckpointIndex(evaluations, index);
    while (costs.length < index) costs.push(costs.at(-1) ?? Infinity);
    costs[index] = cost;
  }
  // slice() drops the array's unused capacity.
  curves.splice(insertionIndex, 0, { run, instance, optimum, costs: costs.slice() });
  curves.splice(MAX_CURVES);
}

export function addProgress(progress: ProgressAggregate, run: ComparedRun, errorFloor: number): void {
  const { trace = [], evaluations = trace.at(-1)?.evaluations ?? 0 } = run;
  const optimum = run.optimum ?? (run.cost - (run.error ?? Number.NaN) || 0);
  addCurve(progress, run, optimum);
  progress.budget = Math.max(progress.budget, evaluations);
  progress.runs++;
  const isFloorAboveTarget = errorFloor > TARGETS[TARGETS.length - 1];
  const targets = isFloorAboveTarget ? TARGETS.map((target) => Math.max(target, errorFloor)) : TARGETS;
  const times = hittingTimes(trace, targets, optimum);
  const { hits, attempts } = progress;
  for (let target = 0, index = 0; target < times.length; target++) {
    index = findCheckpointIndex(times[target], index);
    while (hits.length <= index) hits.push(0);
    hits[index]++;
  }
  for (let decade = 0; decade < attempts.length; decade++) {
    const isReached = decade * TARGETS_PER_DECADE < times.length;
    attempts[decade].evaluations += isReached ? times[decade * TARGETS_PER_DECADE] : evaluations;
    if (isReached) attempts[decade].successes++;
  }
}

/**
 * The median and quartiles of the best-so-far cost, or of the error if `errorFloor` is set.
 * A run that ended early is extended with its final value.
 */
export function computeConvergence({ curves, budget }: ProgressAggregate, errorFloor?: number): LinePoint[] {
  const points: LinePoint[] = [];
  const values = new Float64Array(curves.length);
  for (let index = 0, lastIndex = findCheckpointIndex(budget); index <= lastIndex; index++) {
    if (index > 0 && getCheckpoint(index) === getCheckpoint(index - 1)) continue;
    for (let curveIndex = 0; curveIndex < curves.length; curveIndex++) {
      const { costs, optimum } = curves[curveIndex];
      const cost = costs[Math.min(index, costs.length - 1)] ?? Infinity;
      // A negative error would prevent a logarithmic axis.
      values[curveIndex] = errorFloor === undefined ? cost : Math.max(0, applyErrorFloor(cost - optimum, errorFloor));
    }
    values.sort();
    const [low, y, high] = [quantile(values, 0.25), quantile(values, 0.5), quantile(values, 0.75)];
    points.push({ x: Math.min(budget, getCheckpoint(index)), y, low, high });
  }
  return points;
}
