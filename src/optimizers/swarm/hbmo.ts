import operatorsBinary from '#wasm/operators';
import { defineAlgorithm } from '../../search/algorithm.ts';
import { initialPopulation, newPopulation, type Steps } from '../../search/contract.ts';
import { CoordinateMoves } from '../../search/operators/coordinate-moves.ts';
import { MIN_DIFFERENTIAL_POPULATION, runDifferentialStep } from '../../search/operators/differential.ts';
import { drawByWeight } from '../../search/operators/roulette.ts';
import { createPopulationOption } from '../../search/options.ts';
import { exp } from '../../wasm/math.ts';
import type { Random } from '../../wasm/random.ts';

/** A mating flight ends when the queen's speed has decayed from 1 to this. */
const MIN_SPEED = 0.001;
/** drone + U(0, 2) (queen - drone), which is distributed as queen + U(-1, 1) (queen - drone). */
const MAX_CROSSOVER_STEP = 2;
/** A coordinate step is scaled by 2^-k for a random k below this, which covers coarse and fine steps. */
const STEP_SCALE_COUNT = 16;
const WORKER_CROSSOVER_RATE = 0.9;
/** A worker's selection weight is an exponential moving average of its success rate, with a positive lower limit. */
const WORKER_WEIGHT_DECAY = 0.8;
const MIN_WORKER_WEIGHT = 0.05;

/**
 * One mating flight. Accepts random drones with probability exp(-normalized cost / speed), multiplying speed by
 * `speedDecay` after each. Returns at most `capacity` indices, or one random index if none was accepted.
 */
export function selectDrones(
  normalizedCosts: Float64Array,
  capacity: number,
  speedDecay: number,
  random: Random,
): number[] {
  const selectedDrones: number[] = [];
  for (let speed = 1; speed > MIN_SPEED && selectedDrones.length < capacity; speed *= speedDecay) {
    const drone = random.drawIndex(normalizedCosts.length);
    if (random.uniform() < exp(-normalizedCosts[drone] / speed)) selectedDrones.push(drone);
  }
  return selectedDrones.length > 0 ? selectedDrones : [random.drawIndex(normalizedCosts.length)];
}

export const hbmo = defineAlgorithm({
  name: 'hbmo',
  description:
    'Honey-bee mating: annealed selection of drones, crossover with the queen, and local search on the broods',
  citation: 'Reconstructed for real variables after Abbass (2001)',
  options: {
    populationSize: {
      ...createPopulationOption(30, MIN_DIFFERENTIAL_POPULATION),
      description: 'Number of drones, and of broods per generation',
    },
    spermatheca: { ...createPopulationOption(15, 1), description: 'Maximum drones selected per mating flight' },
    slowing: {
      kind: 'number',
      min: 0,
      max: 0.9999,
      default: 0.98,
      description: 'Factor applied to the queen’s speed after each candidate drone (α)',
    },
  },

  *real(context, { populationSize: size, spermatheca, slowing: speedDecay }) {
    const { space, workspace, random } = context;
    const { rowBytes } = space;
    const { moveTowardTargets } = workspace.load(operatorsBinary);
    // The best member is the queen, and the others are drones.
    const members = yield* initialPopulation(context, size);
    const broods = newPopulation(space, size);
    const trials = newPopulation(space, size);
    const normalizedCosts = workspace.float64(size);
    const droneIndices = workspace.int32(size);
    const queenIndices = workspace.int32(size);
    const coordinateMoves = new CoordinateMoves(space, size);

    function* runCoordinateStep(): Steps<number> {
      for (let brood = 0; brood < size; brood++) {
        const step = (2 * random.uniform() - 1) / (1 << random.drawIndex(STEP_SCALE_COUNT));
        coordinateMoves.setMove(brood, random.drawIndex(coordinateMoves.freeCoordinates.length), step);
      }
      coordinateMoves.apply(trials, broods);
      yield trials;
      return broods.keepImproved(trials);
    }
    const workers = [
      runCoordinateStep,
      (): Steps<number> => runDifferentialStep(context, broods, trials, WORKER_CROSSOVER_RATE),
    ];
    const workerWeights = workers.map(() => 1);

    do {
      members.computeNormalizedCosts(normalizedCosts);
      const selectedDrones = selectDrones(normalizedCosts.values, spermatheca, speedDecay, random);
      const indices = droneIndices.values;
      for (let brood = 0; brood < size; brood++) indices[brood] = selectedDrones[brood % selectedDrones.length];
      queenIndices.values.fill(members.findBestIndex());
      broods.gather(members, droneIndices);
      const words = random.drawWords((size * rowBytes) / 16);
      moveTowardTargets(broods.rows, members.rows, queenIndices.pointer, size, rowBytes, words, MAX_CROSSOVER_STEP);
      yield broods;

      const worker = drawByWeight(workerWeights, random);
      const successRate = (yield* workers[worker]()) / size;
      workerWeights[worker] = Math.max(
        MIN_WORKER_WEIGHT,
        successRate + WORKER_WEIGHT_DECAY * (workerWeights[worker] - successRate),
      );
      members.keepImproved(broods);
      context.endGeneration();
    } while (!members.hasConverged());
  },
});
