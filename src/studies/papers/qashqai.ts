// Khadem, Toloie Eshlaghy and Fathi Hafshejani (2022).
import type { AlgorithmEntry, ProblemEntry, StudyDescription } from '../description.ts';
import type { Protocol } from './paper.ts';

const POPULATION_SIZE = 10;
const ITERATIONS = 100;
const ALGORITHM_NAMES = ['qa', 'ga', 'pso'];

/** The paper's results imply a 2-D Michalewicz, and a six-hump camel offset so that its minimum is about 0. */
const FUNCTIONS: ProblemEntry[] = [
  ...['sphere', 'rastrigin', 'griewank', 'ackley', 'rotated-hyper-ellipsoid'].map((name) => ({ function: name })),
  ...['rosenbrock', 'levy', 'eggholder'].map((name) => ({ function: name })),
  { function: 'michalewicz', dimensions: 2 },
  { function: 'six-hump-camel', offset: 1.0316285 },
  { function: 'shubert' },
];

const createEntries = (limits: AlgorithmEntry): AlgorithmEntry[] =>
  ALGORITHM_NAMES.map((algorithm) => ({ algorithm, options: { populationSize: POPULATION_SIZE }, ...limits }));

export function createQashqaiProtocol(quick: boolean): Protocol {
  const functions: StudyDescription = {
    algorithms: [
      ...createEntries({ iterations: ITERATIONS, restart: false }),
      { algorithm: 'auto', evaluations: POPULATION_SIZE * (ITERATIONS + 1) },
    ],
    problems: FUNCTIONS,
    dimensions: 5,
    runs: 30,
  };
  const sizes = [50, 100, 150, 200, 250];
  const weights = [0.1, 0.5, 1, 2, 3];
  return {
    experiments: [
      { name: 'functions', study: functions },
      { name: 'shifted', study: { ...functions, instances: '1-5', runs: 6 } },
      {
        name: 'selection',
        study: { algorithms: [...createEntries({}), 'auto'], runs: quick ? 2 : 30, evaluations: quick ? 30 : 300 },
        tables: {
          names: ['bodyfat', 'housing', 'abalone', 'building', 'chemical'],
          createProblem: (_, target) => ({
            task: 'select',
            settings: { target, task: 'regression', model: 'mlp', objective: 'qashqai', validate: false },
          }),
        },
      },
    ],
    tuning: {
      algorithm: 'qa',
      factors: { iterations: sizes, populationSize: sizes, c1: weights, c2: weights },
      problems: FUNCTIONS,
      dimensions: 5,
      restart: false,
      runs: quick ? 1 : 5,
      confirmationRuns: quick ? 8 : 30,
    },
  };
}
