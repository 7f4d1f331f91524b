import { defineAlgorithm } from '../../search/algorithm.ts';
import { type Context, initialPopulation, newPopulation, type Steps } from '../../search/contract.ts';
import { createPopulationOption, type OptionSchema, type OptionValues } from '../../search/options.ts';
import type { Population } from '../../search/population.ts';
import type { RealSpace } from '../../search/spaces/real.ts';
import { Lattice } from './lattice.ts';

const OPTIONS = {
  populationSize: { ...createPopulationOption(25, 4), description: 'Number of agents, rounded to a perfect square' },
  crossoverRate: { kind: 'number', min: 0, max: 1, default: 0.1, description: 'Crossover probability per agent (Pc)' },
  mutationRate: { kind: 'number', min: 0, max: 1, default: 0.1, description: 'Mutation probability per agent (Pm)' },
  inversionRate: {
    kind: 'number',
    min: 0,
    max: 1,
    default: 0,
    description: 'Probability of inversion in a competition, which favours optima with equal coordinates',
  },
  learningGenerations: {
    kind: 'integer',
    min: 0,
    max: 1000,
    default: 10,
    description: 'Generations of the best agent’s self-learning lattice',
  },
} as const satisfies OptionSchema;

const LEARNING_LATTICE_SIZE = 9;
const LEARNING_MUTATION_RATE = 0.05;
// The usual self-learning radius is relative to the agent's coordinates, which biases the search toward the origin.
// This one is a fraction of each variable's range, and adapts to the success of self-learning.
const MAX_RADIUS = 0.2;
const RADIUS_SUCCESS_FACTOR = 1.5;
const RADIUS_FAILURE_FACTOR = 0.5;
const MIN_RADIUS = 1e-15;
/** The number of generations in which the radius can decay from MAX_RADIUS to MIN_RADIUS. */
const MAX_STAGNANT_GENERATIONS = 50;

/**
 * Evolves a 3 x 3 lattice around `agent`, and replaces `agent` if that finds a better point. Returns whether it did.
 */
function* runSelfLearning(
  { space, kernels, random }: Context<RealSpace>,
  agent: Population,
  learningLattice: Lattice,
  radius: number,
  { learningGenerations, inversionRate }: OptionValues<typeof OPTIONS>,
): Steps<boolean> {
  const { rowBytes, lower, upper } = space;
  const localAgents = learningLattice.agents;
  localAgents.copyFrom(agent);
  for (let index = 1; index < localAgents.size; index++) {
    const words = random.drawWords(rowBytes / 8);
    kernels.sampleNeighborhood(
      localAgents.getRowAddress(index),
      agent.rows,
      rowBytes,
      lower.pointer,
      upper.pointer,
      words,
      radius,
    );
  }
  yield localAgents.slice(1);
  for (let generation = 1; generation <= learningGenerations; generation++) {
    yield* learningLattice.runCompetition(inversionRate);
    yield* learningLattice.mutateAgents(LEARNING_MUTATION_RATE, radius / generation);
  }
  return agent.keepImproved(localAgents.slice(localAgents.findBestIndex(), 1)) === 1;
}

export const maga = defineAlgorithm({
  name: 'maga',
  description:
    'Multi-agent genetic algorithm: competition and crossover on a lattice, with self-learning of the best agent',
  citation: 'Reconstructed after Zhong, Liu, Xue and Jiao (2004), with steps that don’t depend on the origin',
  options: OPTIONS,

  *real(context, options) {
    const sideLength = Math.round(Math.sqrt(options.populationSize));
    const agents = yield* initialPopulation(context, sideLength * sideLength);
    const lattice = new Lattice(context, agents);
    const learningLattice = new Lattice(context, newPopulation(context.space, LEARNING_LATTICE_SIZE));
    const incumbent = newPopulation(context.space, 1);
    incumbent.copyMember(0, agents, agents.findBestIndex());
    let radius = MAX_RADIUS;

    for (let generation = 1, stagnantCount = 0; stagnantCount < MAX_STAGNANT_GENERATIONS; generation++) {
      yield* lattice.runCompetition(options.inversionRate);
      yield* lattice.crossAgents(options.crossoverRate);
      yield* lattice.mutateAgents(options.mutationRate, 1 / generation);
      const best = agents.slice(agents.findBestIndex(), 1);
      radius *= (yield* runSelfLearning(context, best, learningLattice, radius, options))
        ? RADIUS_SUCCESS_FACTOR
        : RADIUS_FAILURE_FACTOR;
      if (radius > MAX_RADIUS || radius < MIN_RADIUS) radius = MAX_RADIUS;
      stagnantCount = incumbent.keepImproved(best) === 1 ? 0 : stagnantCount + 1;
      context.endGeneration();
    }
  },
});
