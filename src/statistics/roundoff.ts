// Tolerances that treat differences caused by floating-point roundoff as ties.
import type { Sample } from './summary.ts';

/** A relative tolerance of about 450 ulps: above the error of a long sum, and of a file with 15 significant digits. */
export const ROUNDOFF_TOLERANCE = 1e-13;

/** The final target of BBOB. */
export const DEFAULT_ERROR_FLOOR = 1e-8;

/** If `a` and `b` are differences, pass their operands' `magnitude`, which determines their roundoff. */
export function isTied(a: number, b: number, magnitude = 0): boolean {
  if (a === b) return true;
  const distance = Math.abs(a - b);
  return distance < Infinity && distance <= ROUNDOFF_TOLERANCE * Math.max(Math.abs(a), Math.abs(b), magnitude);
}

/** An `error` below `-errorFloor` is preserved: it improves on a best known value that was passed as the optimum. */
export function applyErrorFloor(error: number, errorFloor = DEFAULT_ERROR_FLOOR): number {
  return Math.abs(error) < errorFloor ? 0 : error;
}

/** Replaces each group of tied values, across all samples, by its minimum. NaN is preserved. */
export function mergeTies(samples: readonly Sample[], magnitude = 0): number[][] {
  const pooled = new Float64Array(samples.reduce((count, { length }) => count + length, 0));
  let offset = 0;
  for (const sample of samples) {
    pooled.set(sample, offset);
    offset += sample.length;
  }
  const replacements = new Map<number, number>();
  let groupMin = Number.NaN;
  for (const value of pooled.sort()) {
    if (!isTied(groupMin, value, magnitude)) groupMin = value;
    else if (value !== groupMin) replacements.set(value, groupMin);
  }
  if (replacements.size === 0) return samples.map((sample) => Array.from(sample));
  return samples.map((sample) => Array.from(sample, (value) => replacements.get(value) ?? value));
}
