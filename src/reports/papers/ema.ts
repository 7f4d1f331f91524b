import type { Reproduction } from '../../studies/papers/paper.ts';
import type { Section } from '../document.ts';
import {
  createBoxPlots,
  createMeasureColumns,
  createParagraph,
  createTable,
  createTestTable,
  describeBudget,
} from './blocks.ts';
import { evaluateSuperiority, type Findings } from './claims.ts';
import { createFixedFormatter, defineTaskMeasure, formatPercentage } from './measures.ts';
import { type ExperimentRuns, findRuns } from './runs.ts';

const ACCURACY = defineTaskMeasure('Accuracy', 'accuracy', formatPercentage, 'higher');
const SEARCH_COST = defineTaskMeasure('Search cost', 'searchCost', createFixedFormatter(4));
const CONDITIONS = defineTaskMeasure('Conditions', 'conditions', createFixedFormatter(1));
const HELD_OUT_MEASURES = [
  ACCURACY,
  defineTaskMeasure('Sensitivity', 'sensitivity', formatPercentage),
  defineTaskMeasure('Specificity', 'specificity', formatPercentage),
];
const RULE_SET_MEASURES = [
  defineTaskMeasure('Rules', 'rules', createFixedFormatter(1)),
  CONDITIONS,
  defineTaskMeasure('Support', 'support', createFixedFormatter(3)),
  defineTaskMeasure('Confidence', 'confidence', createFixedFormatter(3)),
  defineTaskMeasure('Comprehensibility', 'comprehensibility', createFixedFormatter(3)),
  defineTaskMeasure('Interestingness', 'interestingness', createFixedFormatter(3)),
];

function createSections(runs: ExperimentRuns): Section[] {
  const method = `${describeBudget(runs)}, local search included. Each run is a five-fold cross-validation with folds of its own, and one more fit to all rows. Sensitivity is that of the rarer class. The runs share their rows, so a test applies to this table, and not to new samples like it. The fitness weights and all parameters are reconstructions.`;
  const problemSections = runs.problems.map((problem) => ({
    title: problem,
    blocks: [
      createTable(
        'Means on held-out rows.',
        'Algorithm',
        runs.algorithms,
        createMeasureColumns(runs, problem, HELD_OUT_MEASURES),
      ),
      createTable(
        'Means of the rules that were fitted to all rows.',
        'Algorithm',
        runs.algorithms,
        createMeasureColumns(runs, problem, RULE_SET_MEASURES),
      ),
    ],
  }));
  const tests = createTestTable(
    'The accuracy of ea, which has no local search, by Mann-Whitney (p).',
    runs,
    'ea',
    ACCURACY,
  );
  return [
    { title: 'Method', blocks: [createParagraph(method)] },
    ...problemSections,
    { title: 'Accuracy', blocks: [tests, ...createBoxPlots(runs, ACCURACY)] },
  ];
}

export async function collectEmaFindings(reproduction: Reproduction): Promise<Findings> {
  const runs = findRuns(reproduction, 'rules');
  const memetic = ['ema-mga', 'ema-ais'];
  return {
    title: 'Evolutionary memetic rule extraction',
    citation: 'Ang, Tan and Mamun (2010)',
    claims: [
      evaluateSuperiority('EMA-μGA finds fitter rule sets than EA', runs, 'ema-mga', ['ea'], SEARCH_COST),
      evaluateSuperiority('EMA-AIS finds fitter rule sets than EA', runs, 'ema-ais', ['ea'], SEARCH_COST),
      evaluateSuperiority('EMA-μGA is more accurate than EA on held-out rows', runs, 'ema-mga', ['ea'], ACCURACY),
      evaluateSuperiority('EMA-AIS is more accurate than EA on held-out rows', runs, 'ema-ais', ['ea'], ACCURACY),
    ],
    added: [
      evaluateSuperiority('auto is more accurate than both EMAs', runs, 'auto', memetic, ACCURACY),
      evaluateSuperiority('auto needs fewer conditions than both EMAs', runs, 'auto', memetic, CONDITIONS),
    ],
    sections: runs ? createSections(runs) : [],
  };
}
