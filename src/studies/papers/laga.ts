// Journal article 1001-3695(2008)05-1315-04. Its functions, tables and budgets are unavailable, so these are assumed.
import type { AlgorithmEntry } from '../description.ts';
import type { Protocol } from './paper.ts';

/** A perfect square, so that MAGA's lattice has the same size as the other populations. */
const POPULATION_OPTIONS = { populationSize: 36 };
const SINGLE_CRITERION = { criteria: ['separability'] };

export function createLagaProtocol(quick: boolean): Protocol {
  const createEntry = (algorithm: string): AlgorithmEntry => ({
    algorithm,
    options: POPULATION_OPTIONS,
    restart: false,
    stagnation: 100,
  });
  const createSingleCriterionEntry = (algorithm: string): AlgorithmEntry => ({
    ...createEntry(algorithm),
    settings: SINGLE_CRITERION,
  });
  return {
    experiments: [
      {
        name: 'functions',
        study: {
          algorithms: [...['laga', 'sga', 'aga', 'hmga', 'maga'].map(createEntry), 'auto'],
          functions: ['classic'],
          dimensions: 5,
          runs: quick ? 5 : 50,
          evaluations: 20_000,
        },
      },
      {
        name: 'selection',
        study: {
          algorithms: [
            createEntry('laga-mc'),
            ...['laga', 'sga', 'aga', 'hmga'].map(createSingleCriterionEntry),
            { algorithm: 'auto', settings: SINGLE_CRITERION },
          ],
          runs: quick ? 2 : 10,
          evaluations: quick ? 1000 : 3000,
        },
        tables: {
          names: ['wdbc', 'ionosphere', 'sonar', 'waveform'],
          createProblem: (_, target) => ({
            task: 'select',
            settings: { target, task: 'classification', model: 'mlp', metric: 'accuracy', folds: quick ? 2 : 5 },
          }),
        },
      },
    ],
  };
}
