import { defineAlgorithm } from '../../search/algorithm.ts';
import { newPopulation, type Steps } from '../../search/contract.ts';
import type { Population } from '../../search/population.ts';
import type { Random } from '../../wasm/random.ts';
import {
  type CenterProblem,
  type CenterSearchBinding,
  type LocalSearchParameters,
  runToConvergence,
} from './center-problem.ts';
import { seedCenters } from './seeding.ts';

/** Overwrites one member with a local optimum, from greedy k-means++. */
export function* runSeededKmeans(
  problem: CenterProblem,
  member: Population,
  random: Random,
  parameters?: LocalSearchParameters,
): Steps {
  Array.from(seedCenters(problem.partition, random));
  problem.storeCenters(member, 0);
  yield* runToConvergence(member, parameters);
}

export const restartedKmeans = defineAlgorithm({
  name: 'kmeans',
  description: 'The best of several runs of Lloyd’s k-means, each started by greedy k-means++',
  citation: 'Reconstructed after Lloyd (1982), and Arthur and Vassilvitskii (2007)',
  options: { restarts: { kind: 'integer', min: 1, max: 1e6, default: 10, description: 'Runs to take the best of' } },

  bind: (problem: CenterProblem, { restarts }): CenterSearchBinding => ({
    hasStoppingRule: true,
    *search(context) {
      const member = newPopulation(context.space, 1);
      for (let run = 0; run < restarts; run++) {
        yield* runSeededKmeans(problem, member, context.random);
        context.endGeneration();
      }
    },
  }),
});
