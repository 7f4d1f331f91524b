// A score is f64[2]: cost, violation. The lower violation is better, and then the lower cost.
import { getScoreAddress, isBetter, loadCost, loadViolation } from '../wasm/vector/rows';

/**
 * Returns 1 if `score` is strictly better than `other`.
 * @param score IN f64[2]
 * @param other IN f64[2]
 */
export function isBetterScore(score: usize, other: usize): i32 {
  return i32(isBetter(score, other));
}

/**
 * Returns the first index from `start` whose score is better than `incumbent` or has a NaN, or else `count`.
 * @param scores IN f64[count][2]
 * @param incumbent IN f64[2]
 */
export function findNextImprovement(scores: usize, start: i32, count: i32, incumbent: usize): i32 {
  const threshold = v128.load(incumbent);
  for (let index = start; index < count; index++) {
    const score = v128.load(getScoreAddress(scores, index));
    // Most scores are at least the incumbent's in both lanes, which takes one comparison.
    if (i64x2.all_true(f64x2.ge(score, threshold))) continue;
    if (v128.any_true(f64x2.ne(score, score)) || isBetter(getScoreAddress(scores, index), incumbent)) return index;
  }
  return count;
}

/**
 * Ties go to the lowest index.
 * @param scores IN f64[count][2]
 */
export function findBestIndex(scores: usize, count: i32): i32 {
  // Scans for each improvement, because a running best would chain the comparisons' dependencies.
  let best = 0;
  for (let next = 0; next < count; next = findNextImprovement(scores, best + 1, count, getScoreAddress(scores, best)))
    best = next;
  return best;
}

/**
 * Ties go to the lowest index.
 * @param scores IN f64[count][2]
 */
export function findWorstIndex(scores: usize, count: i32): i32 {
  let worst = 0;
  for (let index = 1; index < count; index++) {
    if (inline.always(isBetter(getScoreAddress(scores, worst), getScoreAddress(scores, index)))) worst = index;
  }
  return worst;
}

/**
 * Returns 1 if all scores are equal.
 * @param scores IN f64[count][2]
 */
export function areScoresEqual(scores: usize, count: i32): i32 {
  const first = v128.load(scores);
  for (let index = 1; index < count; index++) {
    if (v128.any_true(f64x2.ne(first, v128.load(getScoreAddress(scores, index))))) return 0;
  }
  return 1;
}

/**
 * Maps each score to [0, 1], with 0 for the best, for methods that need magnitudes and not only an order. Feasible
 * members are scaled by cost and the others by violation. If there are both, each group maps to half of the interval.
 * @param scores IN f64[count][2]
 * @param output OUT f64[count]
 */
export function computeNormalizedCosts(scores: usize, count: i32, output: usize): void {
  let minCost: f64 = Infinity;
  let maxCost: f64 = -Infinity;
  let minViolation: f64 = Infinity;
  let maxViolation: f64 = 0;
  for (let index = 0; index < count; index++) {
    const cost = loadCost(getScoreAddress(scores, index));
    const violation = loadViolation(getScoreAddress(scores, index));
    if (violation < minViolation) minViolation = violation;
    if (violation > maxViolation && violation < Infinity) maxViolation = violation;
    if (violation > 0 || !isFinite(cost)) continue;
    if (cost < minCost) minCost = cost;
    if (cost > maxCost) maxCost = cost;
  }
  const feasibleFraction: f64 = maxViolation == 0 ? 1 : minViolation == 0 ? 0.5 : 0;
  for (let index = 0; index < count; index++) {
    const violation = loadViolation(getScoreAddress(scores, index));
    const normalizedCost =
      violation == 0
        ? feasibleFraction * normalizeToRange(loadCost(getScoreAddress(scores, index)), minCost, maxCost)
        : feasibleFraction + (1 - feasibleFraction) * normalizeToRange(violation, minViolation, maxViolation);
    store<f64>(output + (usize(index) << 3), normalizedCost);
  }
}

function normalizeToRange(value: f64, minValue: f64, maxValue: f64): f64 {
  if (value == Infinity) return 1;
  // Halved, so that the range of two huge costs stays finite.
  const range = maxValue * 0.5 - minValue * 0.5;
  return range > 0 && value > minValue ? (value * 0.5 - minValue * 0.5) / range : 0;
}
