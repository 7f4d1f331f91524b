import { SimplexLayout } from '#wasm/optimizers';
import { defineAlgorithm } from '../../search/algorithm.ts';
import { type Context, newPopulation, type Steps } from '../../search/contract.ts';
import type { Population } from '../../search/population.ts';
import type { RealSpace } from '../../search/spaces/real.ts';
import { searchFreeVariables } from '../../search/spaces/subspace.ts';
import { allocateBounds, allocateState, loadOptimizerKernels, selectStartingPoint } from '../kernel-state.ts';

/**
 * Iterations without a new best vertex before the simplex is considered stagnant. A shrink counts as n + 1 iterations.
 */
const MAX_STAGNANT_ITERATIONS_PER_VERTEX = 30;
/** Indices of an iteration's trials: the reflection, then the expansion or contraction. */
const [REFLECTED_TRIAL, SECOND_TRIAL] = [0, 1];

/** Builds a simplex at `start`, iterates until it stagnates, and writes the best point to `start`. */
function* runSimplex(context: Context<RealSpace>, start: Population, initialSize: number): Steps {
  const { space, workspace } = context;
  const { dimensions } = space;
  const kernels = loadOptimizerKernels(space);
  // Gao and Han's coefficients, which are the classic 2, 1/2 and 1/2 in two dimensions.
  const inverseDimensions = 1 / Math.max(dimensions, 2);
  const [expansion, contraction, shrinkage] = [
    1 + 2 * inverseDimensions,
    0.75 - inverseDimensions / 2,
    1 - inverseDimensions,
  ];
  const isAllDiscrete = space.steps?.every((step) => step > 0);
  // The kernels store the vertices (assembly/optimizers/local/simplex.ts); these are their scored copies within bounds.
  const [points, trials] = [newPopulation(space, dimensions + 1), newPopulation(space, 2)];
  const [reflected, secondTrial] = [trials.slice(REFLECTED_TRIAL, 1), trials.slice(SECOND_TRIAL, 1)];
  const simplex = allocateState(workspace, SimplexLayout, kernels.layOutSimplex, {
    bounds: allocateBounds(space),
    scores: points.scores,
    trials: trials.rows,
    trialScores: trials.scores,
  });

  kernels.buildSimplex(simplex, points.rows, start.rows, initialSize);
  yield points;
  start.keepBestOf(points);
  for (let stagnantCount = 1; stagnantCount <= MAX_STAGNANT_ITERATIONS_PER_VERTEX * points.size; stagnantCount++) {
    kernels.reflectWorst(simplex);
    yield reflected;
    const worseCount = kernels.countWorseVertices(simplex, REFLECTED_TRIAL);
    let acceptedTrial: number | undefined = REFLECTED_TRIAL;
    if (worseCount === 3) {
      kernels.writeSecondTrial(simplex, expansion);
      yield secondTrial;
      if (secondTrial.isBetterThan(0, reflected, 0)) acceptedTrial = SECOND_TRIAL;
    } else if (worseCount < 2) {
      kernels.writeSecondTrial(simplex, worseCount === 1 ? contraction : -contraction);
      yield secondTrial;
      const isAccepted =
        worseCount === 1
          ? !reflected.isBetterThan(0, secondTrial, 0)
          : kernels.countWorseVertices(simplex, SECOND_TRIAL) > 0;
      acceptedTrial = isAccepted ? SECOND_TRIAL : undefined;
    }

    if (acceptedTrial === undefined) {
      // If every variable is discrete, a shrink would mostly produce points that round to the same values.
      if (isAllDiscrete) return context.endGeneration();
      stagnantCount += dimensions;
      const shrunkPoints = points.slice(1);
      kernels.shrinkSimplex(simplex, shrunkPoints.rows, shrinkage);
      yield shrunkPoints;
      start.keepBestOf(shrunkPoints);
      // Vertices on opposite sides of a minimum can have equal scores, so test for convergence only after a shrink.
      if (points.hasConverged()) return context.endGeneration();
    } else if (kernels.replaceWorst(simplex, acceptedTrial)) {
      stagnantCount = 1;
      start.keepBestOf(acceptedTrial === SECOND_TRIAL ? secondTrial : reflected);
    }
    context.endGeneration();
  }
}

/** A simplex can degenerate before a minimum, so it is rebuilt at its best point until that gives no improvement. */
function* runNelderMead(context: Context<RealSpace>, initialSize: number): Steps {
  const { space, workspace } = context;
  const [point, previous] = [selectStartingPoint(context, newPopulation(space, 1)), newPopulation(space, 1)];
  if (!context.starts) point.setScore(0, Infinity, Infinity);
  const mark = workspace.mark();
  do {
    previous.copyFrom(point);
    yield* runSimplex(context, point, initialSize);
    workspace.release(mark);
  } while (point.isBetterThan(0, previous, 0));
}

export const nelderMead = defineAlgorithm({
  name: 'nelder-mead',
  description: 'Nelder-Mead: simplex search by reflection, expansion, contraction and shrinking',
  citation: 'Reconstructed after Nelder and Mead (1965), with the coefficients of Gao and Han (2012)',
  options: {
    initialSize: {
      kind: 'number',
      min: 1e-12,
      max: 0.5,
      default: 0.2,
      description: 'Edge length of the initial simplex, as a fraction of each range',
    },
  },
  real: (context, { initialSize }) =>
    searchFreeVariables(context, (subspaceContext) => runNelderMead(subspaceContext, initialSize)),
});
