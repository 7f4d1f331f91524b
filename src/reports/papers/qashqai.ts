import type { Reproduction } from '../../studies/papers/paper.ts';
import type { TuneResult } from '../../studies/tuning/result.ts';
import type { Configuration } from '../../studies/tuning/settings.ts';
import type { Block, Section } from '../document.ts';
import { createEffectBlocks } from '../tuning/effects.ts';
import { createConfirmationBlocks } from '../tuning/report.ts';
import {
  type Column,
  createAlgorithmColumns,
  createCollapsedCharts,
  createConvergenceCharts,
  createParagraph,
  createTable,
  createTestTable,
  describeBudget,
} from './blocks.ts';
import { type Claim, createUntestedClaim, evaluateCases, evaluateSuperiority, type Findings } from './claims.ts';
import {
  COST,
  createFixedFormatter,
  defineTaskMeasure,
  formatThreeDigits,
  MILLISECONDS,
  SUCCESS_THRESHOLD,
} from './measures.ts';
import { type ExperimentRuns, findRuns } from './runs.ts';

/** The paper's mean costs of QA, GA and PSO. */
const PUBLISHED_MEANS: Readonly<Record<string, readonly number[]>> = {
  sphere: [2.01e-290, 1.9e-2, 2.34e-7],
  rastrigin: [0, 1.94, 4.41],
  griewank: [0, 4.53e-2, 2.27e-2],
  ackley: [8.88e-16, 0.258, 5.71e-2],
  'rotated-hyper-ellipsoid': [4.65e-55, 1.44, 2.68e-6],
  rosenbrock: [3.98, 7.13, 2.0],
  levy: [0.389, 0.107, 0.188],
  eggholder: [-824, -738, -556],
  michalewicz: [-1.51, -1.75, -1.8],
  'six-hump-camel': [0.477, 7.57e-3, 4.69e-8],
  shubert: [-137, -179, -187],
  bodyfat: [20.8, 19.6],
  housing: [10.4, 10.5],
  abalone: [5.4, 5.59],
  building: [3.27e-3, 3.39e-3],
  chemical: [3.37, 4.35],
};
const PUBLISHED_LEVELS: Configuration = { iterations: 200, populationSize: 250, c1: 0.5, c2: 3 };
const ORIGIN_OPTIMUM_FUNCTIONS = ['sphere', 'rastrigin', 'griewank', 'ackley', 'rotated-hyper-ellipsoid'];

/** Each measured mean, followed by the published mean where there is one. */
function createPublishedMeanTable(caption: string, runs: ExperimentRuns): Block {
  const columns = createAlgorithmColumns(runs, COST).flatMap((column, index): Column[] =>
    index < PUBLISHED_MEANS[runs.problems[0]].length
      ? [
          column,
          { name: `paper’s ${column.name}`, getCell: (problem) => formatThreeDigits(PUBLISHED_MEANS[problem][index]) },
        ]
      : [column],
  );
  return createTable(caption, 'Problem', runs.problems, columns);
}

function createTimeBlocks(runs: ExperimentRuns): Block[] {
  return [
    createTable(
      'Mean milliseconds of a run. They depend on the machine and its load, and the first runs include JIT compilation.',
      'Problem',
      runs.problems,
      createAlgorithmColumns(runs, MILLISECONDS),
    ),
    createTestTable('qa’s time, by Mann-Whitney (p).', runs, 'qa', MILLISECONDS),
  ];
}

const createCostTestTable = (runs: ExperimentRuns): Block =>
  createTestTable('qa’s cost, by Mann-Whitney (p).', runs, 'qa', COST);

async function createFunctionSection(runs: ExperimentRuns): Promise<Section> {
  const blocks = [
    createParagraph(
      `30 runs with a population of 10 and 100 iterations, in 5 variables, or 2 for the last four functions. auto gets 1,010 evaluations. six-hump-camel is offset by 1.0316285. In the tests, errors below ${SUCCESS_THRESHOLD} are equal.`,
    ),
    createPublishedMeanTable('Mean cost.', runs),
    createParagraph(
      'The paper’s equations are lost, and ours are a reconstruction. Its QA is nearly exact on the five functions whose optimum is the origin, and loses to its own PSO on five of the other six. Its Rosenbrock result is about the value at the origin, 4. So it very likely shrinks coordinates toward zero, which helps on no real problem. Our qa has no such bias.',
    ),
    createCostTestTable(runs),
    ...createTimeBlocks(runs),
    await createCollapsedCharts(runs),
  ];
  return { title: 'Test functions', blocks };
}

async function createShiftedSection(runs: ExperimentRuns): Promise<Section> {
  const blocks: Block[] = [
    createParagraph(
      'The same, with each optimum moved, and the function rotated where that has a meaning: 6 runs on each of 5 instances. The minimum values are unchanged. The paper has no such experiment.',
    ),
    createTable('Mean cost.', 'Problem', runs.problems, createAlgorithmColumns(runs, COST)),
    createCostTestTable(runs),
    { kind: 'details', summary: 'Time', blocks: createTimeBlocks(runs) },
    await createCollapsedCharts(runs),
  ];
  return { title: 'Shifted functions', blocks };
}

function createTuningSection({ taguchi, best, confirmation, factors }: TuneResult): Section {
  const choices = {
    Paper: PUBLISHED_LEVELS,
    'By means': taguchi?.bestByMeans,
    'By S/N': taguchi?.bestBySignalToNoise,
    Winner: best,
  };
  const columns = Object.entries(choices).map(([name, choice]) => ({
    name,
    getCell: (factor: string) => String(choice?.[factor]),
  }));
  const blocks = [
    createParagraph(
      'The paper’s factors and levels in L25. It doesn’t say what it tuned on, so this uses the 11 functions. More iterations and members mean more evaluations, which favours the highest levels.',
    ),
    createTable(
      'The best levels.',
      'Factor',
      factors.map(({ name }) => name),
      columns,
    ),
    ...(taguchi ? createEffectBlocks(taguchi) : []),
    ...(confirmation ? createConfirmationBlocks(confirmation) : []),
  ];
  return { title: 'Tuning', blocks };
}

async function createSelectionSection(runs: ExperimentRuns): Promise<Section> {
  const blocks = [
    createParagraph(
      `${describeBudget(runs)}, with a population of 10. The network has 10 tanh units and is fitted by our own trainer, L-BFGS, where the MATLAB recipe that the paper resembles uses Levenberg-Marquardt. The cost is a reconstruction too: (0.8 MSE on the training rows + 0.2 MSE on the rest) × (1 + 0.5 selected / total). So only the size of the paper’s values can be compared with ours. That cost is mostly training error, and no estimate for new rows. auto stops when its search has converged.`,
    ),
    createPublishedMeanTable('Mean cost.', runs),
    createCostTestTable(runs),
    createTable(
      'Mean number of features.',
      'Problem',
      runs.problems,
      createAlgorithmColumns(runs, defineTaskMeasure('Features', 'features', createFixedFormatter(1))),
    ),
    ...(await createConvergenceCharts(runs)),
  ];
  return { title: 'Feature selection', blocks };
}

function evaluateOriginClaim(runs: ExperimentRuns | undefined): Claim {
  const claim = 'QA nearly solves the five functions whose optimum is the origin';
  if (!runs) return createUntestedClaim(claim);
  return evaluateCases(
    claim,
    ORIGIN_OPTIMUM_FUNCTIONS.map((problem) => runs.getMean(problem, 'qa', COST) < SUCCESS_THRESHOLD),
    `means are below ${SUCCESS_THRESHOLD}`,
  );
}

function evaluateTuningClaim(tuning: TuneResult | undefined): Claim {
  const claim = 'The best levels are 200 iterations, 250 members, C1 = 0.5 and C2 = 3';
  if (!tuning) return createUntestedClaim(claim);
  return evaluateCases(
    claim,
    Object.entries(PUBLISHED_LEVELS).map(([name, level]) => tuning.best[name] === level),
    'levels agree',
  );
}

export async function collectQashqaiFindings(reproduction: Reproduction): Promise<Findings> {
  const [functions, shifted, selection] = ['functions', 'shifted', 'selection'].map((name) =>
    findRuns(reproduction, name),
  );
  const { tuning } = reproduction;
  return {
    title: 'The Qashqai algorithm',
    citation: 'Khadem, Toloie Eshlaghy and Fathi Hafshejani (2022)',
    claims: [
      evaluateOriginClaim(functions),
      evaluateSuperiority('QA reaches lower costs than GA', functions, 'qa', ['ga'], COST),
      evaluateSuperiority('QA reaches lower costs than PSO', functions, 'qa', ['pso'], COST),
      evaluateSuperiority('QA takes less time than GA', functions, 'qa', ['ga'], MILLISECONDS),
      evaluateSuperiority('QA takes less time than PSO', functions, 'qa', ['pso'], MILLISECONDS),
      evaluateTuningClaim(tuning),
      evaluateSuperiority('QA selects features at a lower cost than GA and PSO', selection, 'qa', ['ga', 'pso'], COST),
    ],
    added: [
      evaluateSuperiority('QA outperforms GA and PSO on shifted functions', shifted, 'qa', ['ga', 'pso'], COST),
      evaluateSuperiority('auto outperforms QA on the functions', functions, 'auto', ['qa'], COST),
      evaluateSuperiority('auto outperforms QA on shifted functions', shifted, 'auto', ['qa'], COST),
      evaluateSuperiority('auto outperforms QA on the paper’s selection cost', selection, 'auto', ['qa'], COST),
    ],
    sections: [
      ...(functions ? [await createFunctionSection(functions)] : []),
      ...(shifted ? [await createShiftedSection(shifted)] : []),
      ...(tuning ? [createTuningSection(tuning)] : []),
      ...(selection ? [await createSelectionSection(selection)] : []),
    ],
  };
}
