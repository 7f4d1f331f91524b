// Limited-memory BFGS (Nocedal's two-loop recursion), preconditioned, with a backtracking line search, on f32 vectors.
import learnersBinary from '#wasm/learners';
import type { Workspace } from '../../wasm/workspace.ts';

const HISTORY_SIZE = 20;
const SUFFICIENT_DECREASE = 1e-4;
const STEPS_PER_REFRESH = 3;
const MAX_BACKTRACKS = 8;

/** Returns the loss at the weights, and writes its gradient. Both arguments are pointers. */
export type LossFunction = (weights: number, gradient: number) => number;

/** An approximation of the inverse Hessian, up to a factor. */
export interface Preconditioner {
  /** Called directly after the loss was evaluated at the current weights. */
  refresh(): void;
  apply(output: number, vector: number): void;
}

interface Correction {
  /** Pointers to the change in the weights (s) and in the gradient (y). */
  readonly step: number;
  readonly gradientChange: number;
  curvature: number;
  alpha: number;
}

/** Updates `weights` in place, and yields the loss at the start and after each step, until no step lowers it. */
export function* minimizeLbfgs(
  workspace: Workspace,
  weights: number,
  bytes: number,
  evaluate: LossFunction,
  preconditioner: Preconditioner,
): Generator<number, void> {
  const { dot, addScaled } = workspace.load(learnersBinary);
  const allocateVector = (): number => workspace.allocate(bytes);
  const [zeros, direction, trial] = [allocateVector(), allocateVector(), allocateVector()];
  let [gradient, trialGradient] = [allocateVector(), allocateVector()];
  // Newest first, with `historyLength` of them in use. The last is always free to be overwritten.
  const corrections = Array.from(
    { length: HISTORY_SIZE + 1 },
    (): Correction => ({ step: allocateVector(), gradientChange: allocateVector(), curvature: 0, alpha: 0 }),
  );
  let historyLength = 0;
  let loss = evaluate(weights, gradient);
  let stepMultiplier = 1;

  for (let stepCount = 0; ; stepCount++) {
    if (stepCount % STEPS_PER_REFRESH === 0) preconditioner.refresh();
    yield loss;
    addScaled(direction, zeros, gradient, -1, bytes);
    for (let age = 0; age < historyLength; age++) {
      const correction = corrections[age];
      correction.alpha = dot(correction.step, direction, bytes) / correction.curvature;
      addScaled(direction, direction, correction.gradientChange, -correction.alpha, bytes);
    }
    // The preconditioner is scaled to match the last step's curvature or, with no history, to give a step of length 1.
    const [{ gradientChange, curvature }] = corrections;
    preconditioner.apply(trial, historyLength > 0 ? gradientChange : direction);
    const scale =
      historyLength > 0 ? curvature / dot(gradientChange, trial, bytes) : 1 / Math.sqrt(dot(trial, trial, bytes));
    preconditioner.apply(trial, direction);
    addScaled(direction, zeros, trial, stepMultiplier * scale, bytes);
    for (let age = historyLength - 1; age >= 0; age--) {
      const correction = corrections[age];
      addScaled(
        direction,
        direction,
        correction.step,
        correction.alpha - dot(correction.gradientChange, direction, bytes) / correction.curvature,
        bytes,
      );
    }

    const slope = dot(direction, gradient, bytes);
    if (!(slope < 0)) return;
    let stepLength = 1;
    for (let backtrackCount = 0; ; backtrackCount++) {
      addScaled(trial, weights, direction, stepLength, bytes);
      const trialLoss = evaluate(trial, trialGradient);
      if (trialLoss < loss + SUFFICIENT_DECREASE * stepLength * slope) {
        loss = trialLoss;
        break;
      }
      if (backtrackCount === MAX_BACKTRACKS) return;
      // The minimum of the interpolating quadratic, clamped to between 0.1 and 0.5 of the step.
      const alpha = (-slope * stepLength) / (2 * (trialLoss - loss - slope * stepLength));
      stepLength *= alpha > 0.1 ? Math.min(alpha, 0.5) : 0.1;
    }

    const newest = corrections[HISTORY_SIZE];
    addScaled(newest.step, trial, weights, -1, bytes);
    addScaled(newest.gradientChange, trialGradient, gradient, -1, bytes);
    addScaled(weights, trial, zeros, 0, bytes);
    [gradient, trialGradient] = [trialGradient, gradient];
    newest.curvature = dot(newest.step, newest.gradientChange, bytes);
    if (newest.curvature > 1e-20) {
      stepMultiplier = 1;
      corrections.unshift(corrections.pop() as Correction);
      historyLength = Math.min(historyLength + 1, HISTORY_SIZE);
    } else {
      // The curvature is negative here, so a longer step is tried.
      stepMultiplier *= 2;
    }
  }
}
