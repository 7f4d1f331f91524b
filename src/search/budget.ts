// Default budgets. They are defined by operation counts, not time, so they are machine-independent.
import { clamp } from '../core/arrays.ts';
import type { Limits } from './limits.ts';

/** `evaluations` and `stagnation` apply only if the caller set neither evaluations nor iterations. */
export type DefaultLimits = Pick<Limits, 'evaluations' | 'stagnation' | 'restart'>;

export function applyDefaultLimits(limits: Limits, defaults: DefaultLimits): Limits {
  const budget = (limits.evaluations ?? limits.iterations) === undefined ? defaults : {};
  return {
    ...limits,
    evaluations: limits.evaluations ?? budget.evaluations,
    stagnation: limits.stagnation ?? budget.stagnation,
    restart: limits.restart ?? defaults.restart,
  };
}

/** `totalWork / workPerEvaluation`, rounded and clamped to [min, max]. */
export function computeEvaluationBudget(
  totalWork: number,
  workPerEvaluation: number,
  min: number,
  max: number,
): number {
  return clamp(Math.round(totalWork / workPerEvaluation), min, max);
}
