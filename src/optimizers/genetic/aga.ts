import operatorsBinary from '#wasm/operators';
import { defineAlgorithm } from '../../search/algorithm.ts';
import { GENERATIONAL_OPTIONS, runGenerationalGa } from './generational.ts';
import { computeRelativeCosts } from './parent-pairs.ts';

/** The kernel `flipByProbability` takes probabilities as integer multiples of 1 / PROBABILITY_SCALE. */
const PROBABILITY_SCALE = 256;

export const aga = defineAlgorithm({
  name: 'aga',
  description: 'Adaptive genetic algorithm: crossover and mutation probabilities decrease with fitness',
  citation: 'Reconstructed after Srinivas and Patnaik (1994)',
  options: {
    ...GENERATIONAL_OPTIONS,
    crossoverRate: {
      kind: 'number',
      min: 0,
      max: 1,
      default: 1,
      description: 'Crossover probability (pc) at or below the mean fitness; 0 at the maximum fitness',
    },
    mutationRate: {
      kind: 'number',
      min: 0,
      max: 0.5,
      default: 0.5,
      description: 'Mutation probability per bit (pm) at or below the mean fitness; lower above it',
    },
    leastMutationRate: {
      kind: 'number',
      min: 0,
      max: 0.5,
      default: 0.005,
      description: 'Minimum mutation probability per bit',
    },
  },

  bits(context, options) {
    const { workspace, random } = context;
    const { populationSize, crossoverRate, mutationRate, leastMutationRate: minMutationRate } = options;
    const kernels = workspace.load(operatorsBinary);
    const relativeCosts = workspace.float64(populationSize);
    const probabilities = workspace.int32(populationSize);

    return runGenerationalGa(context, options, ({ members, children, pairs }) => {
      const { rows, size, rowBytes } = children;
      computeRelativeCosts(members, relativeCosts);
      const [parents, costs, scaledProbabilities] = [pairs.parents.values, relativeCosts.values, probabilities.values];
      const getParentCost = (parent: number): number => costs[parents[parent]];
      pairs.crossParents(
        children,
        members,
        (child) => crossoverRate * Math.min(getParentCost(2 * child), getParentCost(2 * child + 1)),
      );
      // A child is not yet evaluated, so pm uses the fitness of its first parent.
      for (let child = 0; child < size; child++) {
        scaledProbabilities[child] = random.roundStochastically(
          PROBABILITY_SCALE * Math.max(minMutationRate, mutationRate * getParentCost(2 * child)),
        );
      }
      kernels.flipByProbability(rows, size, rowBytes, probabilities.pointer, random.drawWords(2 * size * rowBytes));
    });
  },
});
