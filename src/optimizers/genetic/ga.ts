import { defineAlgorithm } from '../../search/algorithm.ts';
import { type Context, initialPopulation, newPopulation, type Steps } from '../../search/contract.ts';
import { createVariationOperators } from '../../search/operators/variation.ts';
import { createPopulationOption, type OptionSchema, type OptionValues } from '../../search/options.ts';

const OPTIONS = {
  populationSize: createPopulationOption(50, 2),
  tournamentSize: { kind: 'integer', min: 1, max: 100, default: 2, description: 'Members per selection tournament' },
  crossoverRate: { kind: 'number', min: 0, max: 1, default: 0.9, description: 'Crossover probability (pc)' },
  mutationRate: {
    kind: 'number',
    min: 0,
    max: 1,
    description: 'Mutation probability per gene, pm (default: 1 / genes, at most 0.25)',
  },
  blend: {
    kind: 'number',
    min: 0,
    max: 2,
    default: 0.5,
    description: 'Extension of the parents’ interval in BLX-α crossover (α)',
  },
  mutationScale: {
    kind: 'number',
    min: 0,
    max: 1,
    default: 0.3,
    description: 'Maximum mutation step of a real gene, as a fraction of its range',
  },
} as const satisfies OptionSchema;

function* runGa(context: Context, options: OptionValues<typeof OPTIONS>): Steps {
  const { space, workspace, kernels, random } = context;
  const { geneCount, crossParents, mutateGenes } = createVariationOperators(context, options);
  const { populationSize, tournamentSize, crossoverRate, mutationRate = Math.min(1 / geneCount, 0.25) } = options;
  const members = yield* initialPopulation(context, populationSize);
  const children = newPopulation(space, populationSize);
  const parents = workspace.int32(2 * populationSize);

  do {
    const words = random.drawWords(parents.length * tournamentSize);
    kernels.selectByTournament(members.scores, populationSize, parents.pointer, parents.length, tournamentSize, words);
    // Pairs are in random order, so the first `cloneCount` can be those without crossover.
    const pairs = parents.values;
    const cloneCount = random.roundStochastically((1 - crossoverRate) * populationSize);
    for (let child = 0; child < cloneCount; child++) pairs[2 * child + 1] = pairs[2 * child];
    const mutationCount = random.roundStochastically(mutationRate * geneCount * populationSize);
    crossParents(children, members, parents.pointer);
    mutateGenes(children, mutationCount);

    yield children;
    // Child i replaces member i, which need not be its parent, only if it is better. This is elitist.
    members.keepImproved(children);
    context.endGeneration();
  } while (!members.hasConverged());
}

export const ga = defineAlgorithm({
  name: 'ga',
  description: 'Genetic algorithm: tournaments, blend or uniform crossover, and mutation',
  citation: 'Reconstructed after Holland (1975), with the blend crossover of Eshelman and Schaffer (1993)',
  options: OPTIONS,
  real: runGa,
  bits: runGa,
});
