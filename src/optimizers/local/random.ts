import { defineAlgorithm } from '../../search/algorithm.ts';
import { type Context, initialPopulation, type Steps } from '../../search/contract.ts';
import { createPopulationOption } from '../../search/options.ts';

function* runRandomSearch(context: Context, { populationSize }: { populationSize: number }): Steps {
  const members = yield* initialPopulation(context, populationSize);
  for (;;) {
    context.space.sample(members, context.random);
    yield members;
    context.endGeneration();
  }
}

export const randomSearch = defineAlgorithm({
  name: 'random',
  description: 'Uniform random search: the baseline for comparisons',
  citation: 'Uniform sampling; credited to Brooks (1958)',
  options: { populationSize: createPopulationOption(100, 1) },
  real: runRandomSearch,
  bits: runRandomSearch,
});
