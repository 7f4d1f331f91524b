// Scores runs when some stopped at a target. The margin by which a run passed the target is not a measure of performance.
import { computeRanks } from './ranks.ts';
import { mergeTies } from './roundoff.ts';
import { median } from './summary.ts';

/** A run that stopped at its target. */
export interface TargetHit {
  readonly value: number;
  readonly evaluations: number;
}

/** A number is the final error or cost of a run that did not stop at a target. */
export type RunOutcome = number | TargetHit;

export function isTargetHit(outcome: RunOutcome): outcome is TargetHit {
  return typeof outcome !== 'number';
}

export function toRunOutcome(value: number, run: { stopReason?: string; evaluations: number }): RunOutcome {
  return run.stopReason === 'target' ? { value, evaluations: run.evaluations } : value;
}

export function getFinalValue(outcome: RunOutcome): number {
  return isTargetHit(outcome) ? outcome.value : outcome;
}

/** The median over all runs, which is finite only if more than half of them reached the target. */
export function getMedianEvaluations(outcomes: readonly RunOutcome[]): number {
  return median(outcomes.map((outcome) => (isTargetHit(outcome) ? outcome.evaluations : Infinity)));
}

/**
 * One score for each run on one problem; lower is better. Without a target hit, scores are the final values. Otherwise
 * a hit scores its evaluations, and the other runs follow by final value, at up to twice the slowest hit's score.
 */
export function scoreRuns(samples: readonly (readonly RunOutcome[])[]): number[][] {
  const outcomes = samples.flat();
  const hits = outcomes.filter(isTargetHit);
  if (hits.length === 0) return mergeTies(samples as readonly number[][]);
  const maxEvaluations = hits.reduce((max, { evaluations }) => Math.max(max, evaluations), 1);
  const { ranks } = computeRanks(outcomes.filter((outcome) => typeof outcome === 'number'));
  let missIndex = 0;
  return samples.map((sample) =>
    sample.map((outcome) =>
      isTargetHit(outcome) ? outcome.evaluations : maxEvaluations * (1 + ranks[missIndex++] / ranks.length),
    ),
  );
}
