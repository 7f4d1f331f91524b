import { defineAlgorithm } from '../../search/algorithm.ts';
import { initialPopulation, newPopulation } from '../../search/contract.ts';
import { createPopulationOption } from '../../search/options.ts';
import { loadOptimizerKernels } from '../kernel-state.ts';

export const de = defineAlgorithm({
  name: 'de',
  description: 'Differential evolution: mutation by scaled differences of members, with binomial crossover',
  citation: 'Storn and Price (1997)',
  options: {
    populationSize: createPopulationOption(50, 4),
    weight: { kind: 'number', min: 0, max: 2, default: 0.6, description: 'Scale factor of the difference vector (F)' },
    crossoverRate: {
      kind: 'number',
      min: 0,
      max: 1,
      default: 0.9,
      description: 'Probability that a coordinate comes from the mutant (CR)',
    },
    strategy: {
      kind: 'choice',
      choices: ['rand', 'current-to-best'],
      default: 'rand',
      description: 'Mutation strategy: rand/1 or current-to-best/1',
    },
  },

  *real(context, { populationSize, weight: f, crossoverRate: cr, strategy }) {
    const { space, workspace, random } = context;
    const { dimensions, rowBytes, lower, upper } = space;
    const kernels = loadOptimizerKernels(space);
    const members = yield* initialPopulation(context, populationSize);
    const trials = newPopulation(space, populationSize);
    const parameters = workspace.float64(Array.from({ length: populationSize }, () => [f, cr]).flat());
    const pBestIndices = workspace.int32(1);
    const pBestCount = strategy === 'rand' ? 0 : 1;
    const [archive, archiveSize] = [0, 0];

    do {
      if (pBestCount > 0) pBestIndices.values[0] = members.findBestIndex();
      kernels.createTrials(
        trials.rows,
        members.rows,
        populationSize,
        dimensions,
        rowBytes,
        pBestIndices.pointer,
        pBestCount,
        archive,
        archiveSize,
        parameters.pointer,
        lower.pointer,
        upper.pointer,
        random.drawWords(populationSize * (4 + rowBytes / 16)),
      );
      yield trials;
      kernels.selectSurvivors(members.rows, members.scores, trials.rows, trials.scores, populationSize, rowBytes);
      context.endGeneration();
    } while (!members.hasConverged());
  },
});
