// Converts runs to responses that can be averaged across problems of different scales.
import { clamp, maximum, minimum } from '../../core/arrays.ts';
import { computeRanks } from '../../statistics/ranks.ts';
import { applyErrorFloor } from '../../statistics/roundoff.ts';
import { isTargetHit, type RunOutcome, scoreRuns, toRunOutcome } from '../../statistics/run-scores.ts';
import { mean, median } from '../../statistics/summary.ts';
import { log } from '../../wasm/math.ts';
import type { RunRecord } from '../record.ts';

/** values[candidate][problem][run]: the error where the optimum is known, else the cost. A failed run is Infinity. */
export type Responses<Response = number> = readonly (readonly (readonly Response[])[])[];

export function getResponse(record: RunRecord): RunOutcome {
  const value = record.error === undefined ? record.cost : applyErrorFloor(record.error);
  return Number.isNaN(value) ? Infinity : toRunOutcome(value, record);
}

export function hasTargetHits(responses: Responses<RunOutcome>): boolean {
  return responses.flat(2).some(isTargetHit);
}

/** Applies `scoreRuns` to each problem. */
export function scoreResponses(responses: Responses<RunOutcome>): Responses {
  const scores = responses[0].map((_, problem) => scoreRuns(responses.map((candidate) => candidate[problem])));
  return responses.map((_, candidate) => scores.map((problem) => problem[candidate]));
}

/** Maps each candidate's scores on a problem with a transform fitted to all candidates' scores on that problem. */
function mapByProblem<Item>(
  responses: Responses<RunOutcome>,
  createTransform: (pooledScores: number[]) => (candidateScores: readonly number[]) => Item,
): Item[][] {
  const scores = scoreResponses(responses);
  const transforms = scores[0].map((_, problem) => createTransform(scores.flatMap((candidate) => candidate[problem])));
  return scores.map((candidate) => candidate.map((values, problem) => transforms[problem](values)));
}

/** Clamps infinite responses to [min - range, max + range] of the finite ones. */
export function clampResponses(responses: Responses<RunOutcome>): Responses {
  return mapByProblem(responses, (pooledScores) => {
    const finite = pooledScores.filter(Number.isFinite);
    const [low, high] = finite.length > 0 ? [minimum(finite), maximum(finite)] : [0, 0];
    const range = high - low || Math.abs(high) || 1;
    return (candidateScores) => candidateScores.map((value) => clamp(value, low - range, high + range));
  });
}

/** Each run's rank among all runs on its problem, from near 0 for the best to near 1. One list for each candidate. */
export function computeNormalizedRanks(responses: Responses<RunOutcome>): number[][] {
  const ranks = mapByProblem(responses, (pooledScores) => {
    const rankByScore = new Map(
      computeRanks(pooledScores).ranks.map((rank, index) => [pooledScores[index], (rank - 0.5) / pooledScores.length]),
    );
    return (candidateScores) => candidateScores.map((value) => rankByScore.get(value) as number);
  });
  return ranks.map((candidate) => candidate.flat());
}

/** -10 log10 of the mean square. Scaled, since the square of an error such as 1e-200 would underflow. */
function computeSmallerIsBetterRatio(values: readonly number[]): number {
  const scale = maximum(values);
  const meanSquare = mean(values.map((value) => (value / scale) * (value / scale)));
  return (-10 * (log(meanSquare) + 2 * log(scale))) / Math.LN10;
}

/** After shifting, the minimum equals this fraction of its distance to the median. */
const MARGIN_FRACTION = 0.05;

/**
 * Each candidate's signal-to-noise ratio in decibels, averaged over the problems; higher is better. The textbook
 * formula is infinite at 0 and prefers -1 to -10, so a problem with such values is first shifted above zero.
 */
export function computeSignalToNoise(responses: Responses<RunOutcome>): number[] {
  const ratios = mapByProblem(clampResponses(responses), (pooledScores) => {
    const low = minimum(pooledScores);
    if (low > 0) return computeSmallerIsBetterRatio;
    const margin = MARGIN_FRACTION * (median(pooledScores) - low || maximum(pooledScores) - low) || 1;
    return (candidateScores) => computeSmallerIsBetterRatio(candidateScores.map((value) => value - low + margin));
  });
  return ratios.map(mean);
}
