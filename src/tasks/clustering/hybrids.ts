// The paper's three hybrids of MICA and k-means. For the sum of distances, Weiszfeld's step replaces the mean.
import { createEmpires, MICA_OPTIONS, runMicaGeneration } from '../../optimizers/swarm/mica.ts';
import { defineAlgorithm } from '../../search/algorithm.ts';
import { initialPopulation } from '../../search/contract.ts';
import type { Population } from '../../search/population.ts';
import {
  type CenterProblem,
  type CenterSearchBinding,
  type LocalSearchParameters,
  runToConvergence,
} from './center-problem.ts';

const CITATION = 'Niknam, Taherian Fard, Pourjafarian and Rousta (2011); the parameters are reconstructed';
/** MICA-K reserves the rest of the budget for k-means. */
const MICA_BUDGET_FRACTION = 0.8;

/** Whether over half of the countries have converged to the best cost, after which a restart explores more. */
function hasLostDiversity(countries: Population): boolean {
  const costThreshold = countries.cost(countries.findBestIndex()) * (1 + 1e-6);
  let count = 0;
  for (let index = 0; index < countries.size; index++) if (countries.cost(index) <= costThreshold) count++;
  return 2 * count > countries.size;
}

export const micaK = defineAlgorithm({
  name: 'mica-k',
  description: 'MICA runs until one empire remains, and its best solution initializes k-means',
  citation: CITATION,
  options: MICA_OPTIONS,

  bind: (_problem: CenterProblem, options): CenterSearchBinding => ({
    *search(context) {
      const empires = createEmpires(context, yield* initialPopulation(context, options.populationSize), options);
      for (let step = 0; empires.empireCount > 1 && context.progress() + step < MICA_BUDGET_FRACTION;) {
        const previousProgress = context.progress();
        yield* runMicaGeneration(empires, options);
        step = context.progress() - previousProgress;
      }
      yield* runToConvergence(empires.countries.slice(empires.countries.findBestIndex(), 1));
    },
  }),
});

export const kMica = defineAlgorithm({
  name: 'k-mica',
  description: 'Runs of k-means from random centres supply MICA’s first population',
  citation: CITATION,
  options: MICA_OPTIONS,

  bind: (_problem: CenterProblem, options): CenterSearchBinding => ({
    *search(context) {
      const initialCountries = yield* initialPopulation(context, options.populationSize);
      yield* runToConvergence(initialCountries);
      const empires = createEmpires(context, initialCountries, options);
      do yield* runMicaGeneration(empires, options);
      while (empires.empireCount > 1);
    },
  }),
});

export const hybridKMica = defineAlgorithm({
  name: 'hybrid-k-mica',
  description: 'MICA in which k-means improves every country before the colonies move',
  citation: CITATION,
  options: {
    ...MICA_OPTIONS,
    localSteps: {
      kind: 'integer',
      min: 1,
      max: 1000,
      default: 5,
      description: 'Iterations of k-means for each country in each generation',
    },
  },

  bind: (_problem: CenterProblem, options): CenterSearchBinding => ({
    *search(context) {
      const parameters: LocalSearchParameters = { maxIterations: options.localSteps + 1 };
      const empires = createEmpires(context, yield* initialPopulation(context, options.populationSize), options);
      const { countries } = empires;
      let hasConverged: boolean;
      do {
        yield { improve: countries, parameters };
        // `localSteps` iterations do not converge the best country, and the budget may end at any time.
        yield* runToConvergence(countries.slice(countries.findBestIndex(), 1), parameters);
        hasConverged = hasLostDiversity(countries);
        yield* runMicaGeneration(empires, options);
      } while (empires.empireCount > 1 && !hasConverged);
    },
  }),
});
