// Adaptive penalty for CMA-ES: ranks samples by cost + coefficient * violation. Feasibility-first ranking makes the
// distribution degenerate at a curved constraint. A near-minimal exact penalty keeps samples on both sides of it.
import { rankScores } from '../../search/ranking';
import { splat } from '../../wasm/vector/f64x2';
import { getScoreAddress, loadCost, loadIndex, loadViolation } from '../../wasm/vector/rows';
import { beginLayout, endLayout, reserveArray } from '../layout';
import { cappedExp } from './adaptation';

/** The coefficient is stationary when the better half's median violation is this fraction of the population's. */
const TARGET_VIOLATION_RATIO: f64 = 0.6;
const COST_OFFSET: usize = 0;
const VIOLATION_OFFSET: usize = 8;

@unmanaged
class Penalty {
  /** IN f64[lambda][2] */
  scores: usize;
  /** INOUT i32[lambda]: sample indices, best first. */
  order: usize;
  dimensions: f64;
  lambda: i32;
  coefficient: f64 = 0;
  /** Outputs of `computeStatistics`. A median is robust to constraints with very different units. */
  minimum: f64 = 0;
  median: f64 = 0;
  /** SCRATCH f64[lambda][2]: sort keys, stored as scores with no violation. */
  keys: usize = 0;
  /** SCRATCH i32[lambda] */
  keyOrder: usize = 0;
  /** SCRATCH i32[lambda] */
  scratch: usize = 0;

  setKey(index: i32, key: f64): void {
    v128.store(getScoreAddress(this.keys, index), f64x2(key, 0));
  }

  getKey(rank: i32): f64 {
    return loadCost(getScoreAddress(this.keys, loadIndex(this.keyOrder, rank)));
  }

  /** Sets `minimum` and `median` of one field over the finite scores among the best `count`. Returns their count. */
  computeStatistics(fieldOffset: usize, count: i32): i32 {
    let finiteCount = 0;
    for (let rank = 0; rank < count; rank++) {
      const score = getScoreAddress(this.scores, loadIndex(this.order, rank));
      if (isFiniteScore(score)) this.setKey(finiteCount++, load<f64>(score + fieldOffset));
    }
    if (finiteCount == 0) return 0;
    rankScores(this.keys, finiteCount, this.keyOrder, this.scratch);
    this.minimum = this.getKey(0);
    this.median = (this.getKey((finiteCount - 1) >> 1) + this.getKey(finiteCount >> 1)) / 2;
    return finiteCount;
  }
}

function isFiniteScore(score: usize): bool {
  return isFinite(loadCost(score) + loadViolation(score));
}

/**
 * See layout.ts for `buffer` and the result.
 * @param state INOUT Penalty
 */
export function layOutPenalty(state: usize, buffer: usize): f64 {
  const penalty = changetype<Penalty>(state);
  beginLayout(buffer);
  penalty.keys = reserveArray(penalty.lambda, 16);
  penalty.keyOrder = reserveArray(penalty.lambda, 4);
  penalty.scratch = reserveArray(penalty.lambda, 4);
  return endLayout();
}

/**
 * Re-sorts a feasibility-first `order` by penalized cost, if any sample is infeasible. Non-finite scores stay last.
 * @param state INOUT Penalty
 */
export function rankByPenalizedCost(state: usize, count: i32): void {
  const penalty = changetype<Penalty>(state);
  if (loadViolation(getScoreAddress(penalty.scores, loadIndex(penalty.order, count - 1))) == 0) return;
  const finiteCount = penalty.computeStatistics(VIOLATION_OFFSET, count);
  if (finiteCount == 0) return;
  const minimum = penalty.minimum;
  const median = penalty.median;
  // Far from the feasible region, the penalty's scale (median - minimum) must be at least half of the cost's.
  if (penalty.coefficient == 0 || minimum > 0.1 * median) {
    penalty.computeStatistics(COST_OFFSET, count);
    const scaleRatio = (penalty.median - penalty.minimum) / (median - minimum);
    if (scaleRatio < Infinity) penalty.coefficient = max(penalty.coefficient, scaleRatio / 2);
  }
  if (!(penalty.coefficient > 0 && penalty.coefficient < Infinity)) return;

  for (let index = 0; index < count; index++) {
    const score = getScoreAddress(penalty.scores, index);
    penalty.setKey(
      index,
      isFiniteScore(score) ? loadCost(score) + penalty.coefficient * loadViolation(score) : Infinity,
    );
  }
  rankScores(penalty.keys, count, penalty.order, penalty.scratch);
  penalty.computeStatistics(VIOLATION_OFFSET, (finiteCount + 1) >> 1);
  const violationRatio = penalty.median > 0 ? min(penalty.median / median, 1.5) : 0;
  penalty.coefficient *= f64x2.extract_lane(
    cappedExp(splat((violationRatio - TARGET_VIOLATION_RATIO) / sqrt(penalty.dimensions))),
    0,
  );
}
