// Merit values: a (cost, violation) score reduced to one number, for interpolation and for termination tests.
import { loadCost, loadViolation } from '../wasm/vector/rows';

/** Relative differences in cost below this are roundoff error. */
export const ROUNDOFF_TOLERANCE: f64 = 1e-14;

/** If `isStartFeasible`, the cost, or Infinity for an infeasible point. Otherwise the violation. */
export function getMerit(score: usize, isStartFeasible: bool): f64 {
  if (!isStartFeasible) return loadViolation(score);
  return loadViolation(score) > 0 ? Infinity : loadCost(score);
}

/** The decrease in `cost` needed to improve on the incumbent by `minImprovement`; 0 once `cost` is below it. */
export function computeIncumbentGap(cost: f64, incumbentCost: f64, minImprovement: f64): f64 {
  return cost >= incumbentCost ? cost - incumbentCost + minImprovement : 0;
}
