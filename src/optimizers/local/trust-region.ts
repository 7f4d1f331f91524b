// A derivative-free trust-region search, reconstructed after Powell's NEWUOA and BOBYQA, with one evaluation per step
// (assembly/optimizers/local/trust-region.ts). The large initial radius smooths over small local minima. Lengths are
// fractions of each variable's range.
import { TrustRegionLayout } from '#wasm/optimizers';
import { type Context, newPopulation, type Steps } from '../../search/contract.ts';
import type { Population } from '../../search/population.ts';
import type { RealSpace } from '../../search/spaces/real.ts';
import { allocateBounds, allocateState, loadOptimizerKernels } from '../kernel-state.ts';

/** (n + 1)(n + 2) / 2 interpolation points for a small n, decreasing to 2 n + 1 for a large n. */
function getModelCapacity(dimensions: number): number {
  const fullQuadraticCount = ((dimensions + 1) * (dimensions + 2)) / 2;
  return Math.min(fullQuadraticCount, Math.max(2 * dimensions + 1, Math.min(4 * dimensions + 1, 45)));
}

/** Minimizes from the scored `start` until rho reaches `rhoEnd` or the model is degenerate. */
export function* runTrustRegion(
  context: Context<RealSpace>,
  start: Population,
  rhoBegin: number,
  rhoEnd: number,
): Steps {
  const { space, workspace } = context;
  const { dimensions } = space;
  const kernels = loadOptimizerKernels(space);
  const region = allocateState(workspace, TrustRegionLayout, kernels.layOutTrustRegion, {
    bounds: allocateBounds(space),
    capacity: getModelCapacity(dimensions),
  });
  if (!kernels.startTrustRegion(region, start.rows, start.scores)) return;
  const initialPoints = newPopulation(space, context.evaluationsLeft() < 5 * dimensions ? dimensions : 2 * dimensions);
  const trial = initialPoints.slice(0, 1);
  kernels.writeInitialPoints(region, initialPoints.rows, initialPoints.size, rhoBegin);
  yield initialPoints;
  kernels.fitInitialModel(region, initialPoints.rows, initialPoints.scores, initialPoints.size);

  // `radius` follows the reduction ratio. Its lower limit, `rho`, only decreases.
  let [radius, rho] = [rhoBegin, rhoBegin];
  while (rho > rhoEnd && kernels.isModelValid(region)) {
    const stepLength = kernels.writeTrustRegionTrial(region, trial.rows, radius);
    const predictedReduction = kernels.computePredictedReduction(region);
    let ratio = -1;
    if (predictedReduction > 0 && stepLength > 0.01 * rho) {
      yield trial;
      ratio = kernels.insertTrial(region, trial.rows, trial.scores, Math.max(0.1 * radius, rho)) / predictedReduction;
    }
    const wasAtMinRadius = radius <= rho;
    radius = ratio < 0.1 ? stepLength / 2 : Math.max(radius / 2, ratio < 0.7 ? stepLength : 2 * stepLength);
    if (!(radius > 1.5 * rho)) radius = rho;
    if (ratio >= 0.1 || !kernels.isModelValid(region)) continue;

    // After an unsuccessful step, first replace a distant interpolation point, and only otherwise reduce `rho`.
    if (kernels.getMaxDistance(region) > 4 * radius) {
      kernels.writeGeometryTrial(region, trial.rows, Math.max(rho, radius / 2));
      yield trial;
      kernels.replaceFarthest(region, trial.rows, trial.scores);
    } else if (wasAtMinRadius && ratio <= 0) {
      radius = rho / 2;
      rho *= 0.3;
    }
  }
}
