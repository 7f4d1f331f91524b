import { sum } from '../../core/arrays.ts';
import { defineAlgorithm } from '../../search/algorithm.ts';
import { runGenerationalGa } from './generational.ts';
import { mutateAtFixedRate, SGA_OPTIONS } from './sga.ts';

/** The number of times that a second parent is resampled if its Hamming distance is below the threshold. */
const MAX_RESAMPLES = 2;

export const hmga = defineAlgorithm({
  name: 'hmga',
  description: 'Hamming-distance genetic algorithm: similar parents are not crossed',
  citation: 'Reconstructed after Gong, Sun and Guo (2002)',
  options: {
    ...SGA_OPTIONS,
    threshold: {
      kind: 'number',
      min: 0,
      max: 10,
      default: 0.75,
      description: 'Minimum Hamming distance between parents, as a multiple of the generation’s mean',
    },
  },

  bits(context, options) {
    const candidates = context.workspace.int32(options.populationSize);

    return runGenerationalGa(context, options, ({ members, children, pairs, roulette }) => {
      let distances = pairs.computeDistances(members);
      const minDistance = (options.threshold * sum(distances)) / members.size;
      for (let attempt = 0; attempt < MAX_RESAMPLES; attempt++) {
        roulette.drawIndices(candidates);
        distances = pairs.computeDistances(members);
        const [parents, candidateIndices] = [pairs.parents.values, candidates.values];
        for (let child = 0; child < members.size; child++) {
          if (distances[child] < minDistance) parents[2 * child + 1] = candidateIndices[child];
        }
      }
      distances = pairs.computeDistances(members);
      pairs.crossParents(children, members, (child) => (distances[child] < minDistance ? 0 : options.crossoverRate));
      mutateAtFixedRate(context, children, options.mutationRate);
    });
  },
});
