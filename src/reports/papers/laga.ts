import { formatPercent } from '../../core/format.ts';
import type { Reproduction } from '../../studies/papers/paper.ts';
import type { Block, Section } from '../document.ts';
import {
  createAlgorithmColumns,
  createBoxPlots,
  createCollapsedCharts,
  createParagraph,
  createTable,
  createTestTable,
  describeBudget,
} from './blocks.ts';
import { evaluateSuperiority, type Findings } from './claims.ts';
import {
  COST,
  createFixedFormatter,
  defineTaskMeasure,
  EVALUATIONS,
  formatPercentage,
  formatRoundedCount,
  MILLISECONDS,
  SUCCESS_THRESHOLD,
} from './measures.ts';
import { type ExperimentRuns, findRuns, type Measure } from './runs.ts';

const BINARY_ALGORITHMS = ['sga', 'aga', 'hmga'];

const FIRST_GENERATION: Measure = {
  name: 'G1',
  read: ({ bestGeneration }) => bestGeneration,
  format: formatRoundedCount,
};
const GENERATIONS: Measure = { name: 'G2', read: ({ generations }) => generations, format: formatRoundedCount };
const ACCURACY = defineTaskMeasure('Accuracy', 'score', formatPercentage, 'higher');
const ACCURACY_STD = defineTaskMeasure('Deviation', 'spread', (fraction) => formatPercent(fraction, 2));
const TRAINING_STEPS = defineTaskMeasure('Training steps', 'trainingPasses', createFixedFormatter(1));

function createMeanTable(caption: string, runs: ExperimentRuns, measure: Measure): Block {
  return createTable(caption, 'Problem', runs.problems, createAlgorithmColumns(runs, measure));
}

async function createFunctionSection(runs: ExperimentRuns): Promise<Section> {
  const blocks = [
    createParagraph(
      `${describeBudget(runs)}, with a population of 36, in 5 variables, or 2 where a function has no more. A run also ends when its algorithm converges, which for laga is the paper’s adaptive stop, or after 100 generations without a better result. auto restarts until the budget is spent, and its generations can’t be compared. In the tests, errors below ${SUCCESS_THRESHOLD} are equal.`,
    ),
    createMeanTable('MIN: the mean minimum cost.', runs, COST),
    createTestTable('laga’s cost, by Mann-Whitney (p).', runs, 'laga', COST),
    createMeanTable('G1: the mean generation in which that cost first appeared.', runs, FIRST_GENERATION),
    createMeanTable('G2: the mean number of generations.', runs, GENERATIONS),
    createMeanTable('T: the mean milliseconds of a run. They depend on the machine and its load.', runs, MILLISECONDS),
    createMeanTable(
      'The mean number of evaluations. A generation of maga takes about four times as many as the others’.',
      runs,
      EVALUATIONS,
    ),
    await createCollapsedCharts(runs),
  ];
  return { title: 'Test functions', blocks };
}

function createSelectionSection(runs: ExperimentRuns): Section {
  const { problems } = runs.manifest;
  const blocks = [
    createParagraph(
      `${describeBudget(runs)}. laga-mc votes among three criteria, which are reconstructions. The others search under the first, class separability; so does auto, which would otherwise search by the network itself. The whole selection is repeated in each of ${problems[0].settings?.folds} folds, and a network of 10 tanh units is fitted by our own trainer, L-BFGS, and tested on the held-out rows. The runs share their rows, so a test applies to this table, and not to new samples like it.`,
    ),
    createMeanTable('Mean held-out accuracy.', runs, ACCURACY),
    createTestTable('laga-mc’s accuracy, by Mann-Whitney (p).', runs, 'laga-mc', ACCURACY),
    createMeanTable('Stability: the standard deviation of the accuracy over a run’s folds.', runs, ACCURACY_STD),
    createMeanTable('Training steps: passes over the rows until the network stopped.', runs, TRAINING_STEPS),
    createMeanTable(
      'Mean number of features.',
      runs,
      defineTaskMeasure('Features', 'features', createFixedFormatter(1)),
    ),
    ...createBoxPlots(runs, ACCURACY),
  ];
  return { title: 'Feature selection', blocks };
}

export async function collectLagaFindings(reproduction: Reproduction): Promise<Findings> {
  const [functions, selection] = ['functions', 'selection'].map((name) => findRuns(reproduction, name));
  const singleCriterionAlgorithms = [...BINARY_ALGORITHMS, 'laga'];
  return {
    title: 'The chain-like agent genetic algorithm',
    citation: 'Journal article 1001-3695(2008)05-1315-04',
    claims: [
      evaluateSuperiority(
        'LAGA reaches lower costs than SGA, AGA and HMGA',
        functions,
        'laga',
        BINARY_ALGORITHMS,
        COST,
      ),
      evaluateSuperiority('LAGA reaches lower costs than MAGA', functions, 'laga', ['maga'], COST),
      evaluateSuperiority(
        'LAGA finds its best in fewer generations than SGA, AGA and HMGA',
        functions,
        'laga',
        BINARY_ALGORITHMS,
        FIRST_GENERATION,
      ),
      evaluateSuperiority(
        'Under one criterion, LAGA’s features are more accurate than theirs',
        selection,
        'laga',
        BINARY_ALGORITHMS,
        ACCURACY,
      ),
      evaluateSuperiority(
        'LAGA+MC’s features are more accurate than one criterion’s',
        selection,
        'laga-mc',
        singleCriterionAlgorithms,
        ACCURACY,
      ),
      evaluateSuperiority(
        'LAGA+MC’s accuracy is more stable',
        selection,
        'laga-mc',
        singleCriterionAlgorithms,
        ACCURACY_STD,
      ),
      evaluateSuperiority(
        'LAGA+MC’s features take fewer training steps',
        selection,
        'laga-mc',
        singleCriterionAlgorithms,
        TRAINING_STEPS,
      ),
    ],
    added: [
      evaluateSuperiority('auto reaches lower costs than LAGA', functions, 'auto', ['laga'], COST),
      evaluateSuperiority(
        'Under one criterion, auto’s features are more accurate than LAGA’s',
        selection,
        'auto',
        ['laga'],
        ACCURACY,
      ),
    ],
    sections: [
      ...(functions ? [await createFunctionSection(functions)] : []),
      ...(selection ? [createSelectionSection(selection)] : []),
    ],
  };
}
