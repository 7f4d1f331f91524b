import type { Bounds } from '../../search/spaces/real.ts';
import { Workspace } from '../../wasm/workspace.ts';
import { bindDomain } from './bound-domain.ts';
import { Interruption } from './interruption.ts';
import { bindProblem, checkProblem } from './problem.ts';
import { toPopulation } from './rows.ts';
import type { AnyProblemSettings } from './settings.ts';

/** A problem for use without the runner: the bounds of its search coordinates, and the cost to minimise. */
export interface Evaluator {
  readonly bounds: Bounds;
  /** The rounding step of each coordinate, as in `RealSpace.steps`. */
  readonly steps?: readonly number[];
  /** Clamps the points to the bounds and scores them. Calls must not overlap. */
  evaluate(points: readonly ArrayLike<number>[]): Promise<{ cost: number; violation: number }[]>;
}

export function createEvaluator(settings: AnyProblemSettings): Evaluator {
  const workspace = new Workspace();
  const domain = bindDomain(checkProblem(settings), workspace);
  const { space, evaluate: scoreBatch } = bindProblem(settings, domain, { interruption: new Interruption() });
  const mark = workspace.mark();
  const evaluate: Evaluator['evaluate'] = async (points) => {
    workspace.release(mark);
    const batch = toPopulation(space, points);
    space.repair(batch);
    for (let scoredCount = 0; scoredCount < batch.size;) scoredCount += await scoreBatch(batch.slice(scoredCount));
    return points.map((_, index) => ({ cost: batch.cost(index), violation: batch.violation(index) }));
  };
  return { bounds: domain.encoding.axes.map((axis) => axis.bounds), steps: space.steps, evaluate };
}
