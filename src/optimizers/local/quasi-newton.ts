// L-BFGS (Nocedal, 1980) on finite differences, projected onto the bounds (assembly/optimizers/local/quasi-newton.ts).
import { type Kernels, LbfgsLayout } from '#wasm/optimizers';
import { type Context, newPopulation, type Steps } from '../../search/contract.ts';
import type { Population } from '../../search/population.ts';
import type { RealSpace } from '../../search/spaces/real.ts';
import {
  allocateBounds,
  allocateState,
  createEmptySteps,
  loadOptimizerKernels,
  NO_PRUNING,
  type PruningThreshold,
} from '../kernel-state.ts';

const MAX_BATCH_SIZE = 64;

/**
 * Minimizes from the scored `start` until convergence or pruning. `initialStep` is a fraction of each variable's range.
 */
export function runLbfgs(
  context: Context<RealSpace>,
  start: Population,
  initialStep: number,
  pruningThreshold: PruningThreshold = NO_PRUNING,
): Steps {
  const { space, workspace } = context;
  const kernels = loadOptimizerKernels(space);
  const differencePoints = newPopulation(space, Math.min(MAX_BATCH_SIZE, space.dimensions));
  const state = allocateState(workspace, LbfgsLayout, kernels.layOutLbfgs, {
    bounds: allocateBounds(space),
    rows: differencePoints.rows,
    scores: differencePoints.scores,
    capacity: differencePoints.size,
    initialStep,
    incumbentCost: pruningThreshold.cost,
    minImprovement: pruningThreshold.minImprovement,
  });
  const canStart = kernels.startLbfgs(state, start.rows, start.scores);
  return canStart ? runIterations(kernels, state, differencePoints, differencePoints.slice(0, 1)) : createEmptySteps();
}

function* runIterations(kernels: Kernels, state: number, differencePoints: Population, trial: Population): Steps {
  do {
    for (let count = kernels.writeDifferencePoints(state); count > 0; count = kernels.writeDifferencePoints(state)) {
      yield differencePoints.slice(0, count);
      kernels.accumulateGradient(state);
    }
    if (!kernels.beginLineSearch(state)) return;
    do yield trial;
    while (kernels.continueLineSearch(state));
  } while (kernels.takeStep(state));
}
