import { defineAlgorithm } from '../../search/algorithm.ts';
import { type Context, initialPopulation, newPopulation } from '../../search/contract.ts';
import { CoordinateMoves } from '../../search/operators/coordinate-moves.ts';
import { createPopulationOption } from '../../search/options.ts';
import type { Population } from '../../search/population.ts';
import { exp, pow } from '../../wasm/math.ts';

/** Random points that estimate the scale of the costs. The chains start from the best of them. */
const MIN_INITIAL_SAMPLES = 20;
/** A step size is multiplied by this on acceptance and divided on rejection, for an acceptance rate near 0.5. */
const STEP_SIZE_FACTOR = 1.3;
/** Prevents underflow, so that a step size can increase again. */
const MIN_STEP_SIZE = 1e-17;
/** Moves per coordinate in the cooling schedule of a run that has no budget. */
const DEFAULT_MOVES_PER_COORDINATE = 10_000;

/** The Metropolis criterion. An increase in violation is rejected at any temperature. */
export function computeAcceptanceProbability(
  trials: Population,
  chains: Population,
  chain: number,
  temperature: number,
): number {
  if (!chains.isBetterThan(chain, trials, chain)) return 1;
  if (trials.violation(chain) > chains.violation(chain)) return 0;
  return exp((chains.cost(chain) - trials.cost(chain)) / temperature);
}

/** The median minus the minimum of the distinct finite costs, or 0 if there are fewer than two. */
function estimateCostScale(samples: Population): number {
  const costs = Array.from({ length: samples.size }, (_, index) => samples.cost(index)).filter(Number.isFinite);
  const sorted = Float64Array.from(new Set(costs)).sort();
  return sorted.length > 1 ? sorted[sorted.length >> 1] - sorted[0] : 0;
}

/**
 * Returns a function from the move count to the completed fraction of the cooling, which spans the remaining budget.
 */
function createCoolingSchedule(context: Context, defaultMoveCount: number): (moveCount: number) => number {
  const initialProgress = context.progress();
  return (moveCount) => {
    const progress = context.progress();
    return progress > 0 ? (progress - initialProgress) / (1 - initialProgress) : moveCount / defaultMoveCount;
  };
}

export const sa = defineAlgorithm({
  name: 'sa',
  description: 'Simulated annealing: Metropolis acceptance with geometric cooling',
  citation: 'Reconstructed after Kirkpatrick, Gelatt and Vecchi (1983), and Corana and others (1987)',
  options: {
    populationSize: { ...createPopulationOption(1, 1), description: 'Number of independent chains' },
    moves: {
      kind: 'integer',
      min: 1,
      max: 1_000_000,
      description: 'Moves per chain at each temperature, which is one generation (default: 50 / populationSize)',
    },
    firstTemperature: {
      kind: 'number',
      min: 0,
      max: 1000,
      default: 0.1,
      description: 'Initial temperature, as a multiple of the median minus the minimum cost of random points',
    },
    cooling: {
      kind: 'number',
      min: 1e-300,
      max: 1,
      default: 1e-8,
      description: 'Ratio of the final temperature to the initial one',
    },
  },

  *real(context, { populationSize: size, moves = Math.ceil(50 / size), firstTemperature, cooling }) {
    const { space, workspace, random } = context;
    const samples = yield* initialPopulation(context, Math.max(size, MIN_INITIAL_SAMPLES));
    const chains = newPopulation(space, size);
    const trials = newPopulation(space, size);
    const order = workspace.int32(samples.size);
    samples.rank(order);
    chains.gather(samples, order);
    const proposals = new CoordinateMoves(space, size);
    const coordinateCount = proposals.freeCoordinates.length;
    const stepSizes = new Float64Array(coordinateCount * size).fill(1);
    const initialTemperature = firstTemperature * estimateCostScale(samples);
    const getCoolingProgress = createCoolingSchedule(context, DEFAULT_MOVES_PER_COORDINATE * coordinateCount);

    for (let move = 0; getCoolingProgress(move) < 1; context.endGeneration()) {
      const temperature = initialTemperature * pow(cooling, getCoolingProgress(move));
      for (const end = move + moves; move < end; move++) {
        const coordinate = move % coordinateCount;
        for (let chain = 0; chain < size; chain++) {
          proposals.setMove(chain, coordinate, stepSizes[coordinate * size + chain] * (2 * random.uniform() - 1));
        }
        proposals.apply(trials, chains);
        yield trials;
        for (let chain = 0; chain < size; chain++) {
          const isAccepted = random.uniform() < computeAcceptanceProbability(trials, chains, chain, temperature);
          if (isAccepted) chains.copyMember(chain, trials, chain);
          const stepIndex = coordinate * size + chain;
          stepSizes[stepIndex] = isAccepted
            ? Math.min(1, stepSizes[stepIndex] * STEP_SIZE_FACTOR)
            : Math.max(MIN_STEP_SIZE, stepSizes[stepIndex] / STEP_SIZE_FACTOR);
        }
      }
    }
  },
});
