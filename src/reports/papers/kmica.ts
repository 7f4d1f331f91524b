import { formatNumber } from '../../core/format.ts';
import { type Summary, summarize } from '../../statistics/summary.ts';
import { welch } from '../../statistics/welch.ts';
import type { Reproduction } from '../../studies/papers/paper.ts';
import type { RunRecord } from '../../studies/record.ts';
import type { Section } from '../document.ts';
import {
  type Column,
  createConvergenceCharts,
  createMeasureColumns,
  createParagraph,
  createTable,
  createTestCell,
  describeBudget,
} from './blocks.ts';
import { type Claim, createUntestedClaim, evaluateCases, evaluateSuperiority, type Findings } from './claims.ts';
import { createFixedFormatter, defineTaskMeasure, formatRoundedCount, formatThreeDigits } from './measures.ts';
import { type ExperimentRuns, findRuns, type Measure } from './runs.ts';

const HYBRID = 'hybrid-k-mica';
const OTHER_HYBRIDS = ['k-mica', 'mica-k'];
/** Costs that agree to this many digits are treated as the same clustering at different degrees of convergence. */
const SIGNIFICANT_DIGITS = 7;

const roundCost = (cost: number): number => Number(cost.toPrecision(SIGNIFICANT_DIGITS));

const DISTANCE: Measure = {
  name: 'Cost',
  read: ({ cost }) => roundCost(cost),
  test: welch,
  format: (cost) => formatNumber(cost, SIGNIFICANT_DIGITS),
};
const EVALUATIONS_TO_CONVERGE: Measure = {
  name: 'Evaluations',
  read: ({ trace, cost, evaluations }) =>
    trace.find((point) => point.cost <= cost * (1 + 1e-6))?.evaluations ?? evaluations,
  format: formatRoundedCount,
};

function summarizeCosts(runs: ExperimentRuns, problem: string, algorithm: string): Summary {
  return summarize(runs.getRecords(problem, algorithm).map(DISTANCE.read));
}

/** Costs differ only in their low-order digits, so charts show the excess over the minimum cost of all runs. */
function addExcessErrors(records: readonly RunRecord[]): RunRecord[] {
  const optimum = Math.min(...records.map(({ cost }) => cost)) * (1 - 10 ** -SIGNIFICANT_DIGITS);
  return records.map((record) => ({ ...record, optimum, error: record.cost - optimum }));
}

async function createProblemSection(runs: ExperimentRuns, problem: string): Promise<Section> {
  const createSummaryColumn = (name: string, key: keyof Summary, format = DISTANCE.format): Column => ({
    name,
    getCell: (algorithm) => format(summarizeCosts(runs, problem, algorithm)[key]),
  });
  const results = createTable(
    `The sum of distances. The last column is Welch’s t-test (p) of ${HYBRID} against the row.`,
    'Algorithm',
    runs.algorithms,
    [
      ...[
        createSummaryColumn('Best', 'best'),
        createSummaryColumn('Mean', 'mean'),
        createSummaryColumn('Worst', 'worst'),
      ],
      createSummaryColumn('Deviation', 'standardDeviation', formatThreeDigits),
      ...createMeasureColumns(runs, problem, [
        EVALUATIONS_TO_CONVERGE,
        defineTaskMeasure('F-measure', 'fMeasure', createFixedFormatter(3)),
      ]),
      {
        name: 'The hybrid is',
        isText: true,
        getCell: (comparator) => createTestCell(runs, problem, HYBRID, comparator, DISTANCE),
      },
    ],
  );
  const records = addExcessErrors(runs.records.filter((record) => record.problem === problem));
  return { title: problem, blocks: [results, ...(await createConvergenceCharts({ ...runs, records }))] };
}

function evaluateStabilityClaim(runs: ExperimentRuns | undefined): Claim {
  const claim = 'Hybrid K-MICA depends less on its start than k-means does';
  if (!runs) return createUntestedClaim(claim);
  const cases = runs.problems.map((problem) => {
    const [hybrid, kmeans] = [HYBRID, 'kmeans'].map((name) => summarizeCosts(runs, problem, name).standardDeviation);
    return hybrid < kmeans;
  });
  return evaluateCases(claim, cases, 'deviations are smaller');
}

function createMethodSection(runs: ExperimentRuns): Section {
  const text = `${describeBudget(runs)}, with each algorithm’s default options. The cost is the sum of unsquared distances on unscaled columns, as is usual in this literature. For that cost every k-means step here, in the baseline too, moves a centre toward the geometric median of its rows. An evaluation assigns all rows once, so those steps count toward the budget. kmeans is one start by k-means++. Evaluations are those until a run came within a millionth of its final cost. Costs are rounded to ${SIGNIFICANT_DIGITS} digits, and a chart’s error is the excess over the minimum cost of all runs.`;
  return { title: 'Method', blocks: [createParagraph(text)] };
}

export async function collectKmicaFindings(reproduction: Reproduction): Promise<Findings> {
  const runs = findRuns(reproduction, 'clustering');
  const sections = runs ? [createMethodSection(runs)] : [];
  for (const problem of runs?.problems ?? [])
    sections.push(await createProblemSection(runs as ExperimentRuns, problem));
  return {
    title: 'Hybrid K-MICA',
    citation: 'Niknam, Taherian Fard, Pourjafarian and Rousta (2011)',
    claims: [
      evaluateSuperiority(
        'Hybrid K-MICA outperforms GA, ACO, PSO, HBMO and SA',
        runs,
        HYBRID,
        ['ga', 'aco', 'pso', 'hbmo', 'sa'],
        DISTANCE,
      ),
      evaluateSuperiority('Hybrid K-MICA outperforms k-means', runs, HYBRID, ['kmeans'], DISTANCE),
      evaluateStabilityClaim(runs),
      evaluateSuperiority('MICA outperforms ICA', runs, 'mica', ['ica'], DISTANCE),
      evaluateSuperiority(
        'Hybrid K-MICA reaches lower costs than the other two hybrids',
        runs,
        HYBRID,
        OTHER_HYBRIDS,
        DISTANCE,
      ),
      evaluateSuperiority(
        'Hybrid K-MICA converges sooner than the other two hybrids',
        runs,
        HYBRID,
        OTHER_HYBRIDS,
        EVALUATIONS_TO_CONVERGE,
      ),
    ],
    added: [
      evaluateSuperiority(
        'Hybrid K-MICA outperforms k-means restarted on the same budget',
        runs,
        HYBRID,
        ['kmeans, restarted'],
        DISTANCE,
      ),
      evaluateSuperiority('Hybrid K-MICA outperforms QA', runs, HYBRID, ['qa'], DISTANCE),
      evaluateSuperiority('auto reaches lower costs than Hybrid K-MICA', runs, 'auto', [HYBRID], DISTANCE),
      evaluateSuperiority('auto converges sooner than Hybrid K-MICA', runs, 'auto', [HYBRID], EVALUATIONS_TO_CONVERGE),
    ],
    sections,
  };
}
