// The tables and charts that the papers' reports share.
import { formatCount } from '../../core/format.ts';
import { isTied } from '../../statistics/roundoff.ts';
import { analyzeRuns } from '../comparison/analysis.ts';
import { createProblemCharts } from '../comparison/charts.ts';
import { formatP } from '../comparison/descriptions.ts';
import { createProblemViews } from '../comparison/tables.ts';
import type { Block, Cell, ChartBlock, TableBlock } from '../document.ts';
import { createVerdictCell } from '../tuning/report.ts';
import type { ExperimentRuns, Measure } from './runs.ts';

export interface Column {
  readonly name: string;
  readonly isText?: boolean;
  getCell(key: string): Cell;
}

export const createParagraph = (text: string): Block => ({ kind: 'paragraph', text });

/** A row for each key. */
export function createTable(
  caption: string,
  heading: string,
  keys: readonly string[],
  columns: readonly Column[],
): TableBlock {
  return {
    kind: 'table',
    caption,
    head: [heading, ...columns.map(({ name }) => name)],
    rows: keys.map((key) => [key, ...columns.map(({ getCell }) => getCell(key))]),
    align: `l${columns.map(({ isText }) => (isText ? 'l' : 'r')).join('')}`,
  };
}

/** Bold if the mean equals the best mean after formatting, or is tied with it on the tested values. */
function createMeanCell(runs: ExperimentRuns, problem: string, algorithm: string, measure: Measure): Cell {
  const index = runs.algorithms.indexOf(algorithm);
  const [means, testedMeans] = [measure.read, measure.readForTest ?? measure.read].map((read) =>
    runs.algorithms.map((each) => runs.getMean(problem, each, { ...measure, read })),
  );
  const getBest = measure.better === 'higher' ? Math.max : Math.min;
  const text = measure.format(means[index]);
  return {
    text,
    strong: text === measure.format(getBest(...means)) || isTied(testedMeans[index], getBest(...testedMeans)),
  };
}

/** For a table of problems: each algorithm's mean. */
export function createAlgorithmColumns(runs: ExperimentRuns, measure: Measure): Column[] {
  return runs.algorithms.map((name) => ({ name, getCell: (problem) => createMeanCell(runs, problem, name, measure) }));
}

/** For a table of algorithms: each measure's mean. */
export function createMeasureColumns(runs: ExperimentRuns, problem: string, measures: readonly Measure[]): Column[] {
  return measures.map((measure) => ({
    name: measure.name,
    getCell: (algorithm) => measure.format(runs.getMean(problem, algorithm, measure)),
  }));
}

export function createTestCell(
  runs: ExperimentRuns,
  problem: string,
  subject: string,
  comparator: string,
  measure: Measure,
): Cell {
  if (subject === comparator) return '';
  const { p, verdict } = runs.testPair(problem, subject, comparator, measure);
  return createVerdictCell(
    verdict,
    verdict === 'too few' ? verdict : `${verdict} (${formatP(Number(p.toPrecision(2)))})`,
  );
}

/** Whether `subject` is better than each other algorithm, on each problem. */
export function createTestTable(caption: string, runs: ExperimentRuns, subject: string, measure: Measure): TableBlock {
  const comparators = runs.algorithms.filter((name) => name !== subject);
  const columns = comparators.map(
    (comparator): Column => ({
      name: `against ${comparator}`,
      isText: true,
      getCell: (problem) => createTestCell(runs, problem, subject, comparator, measure),
    }),
  );
  return createTable(caption, 'Problem', runs.problems, columns);
}

/** Convergence and final values on each problem. */
export async function createConvergenceCharts({
  name,
  manifest,
  records,
}: Pick<ExperimentRuns, 'name' | 'manifest' | 'records'>): Promise<ChartBlock[]> {
  const analysis = await analyzeRuns(records, { manifest });
  const { comparison, samples } = analysis;
  return createProblemViews(comparison, samples.length)
    .flatMap((view, index) => createProblemCharts(comparison, view, samples[index]))
    .map((block) => ({ ...block, name: `${name}-${block.name}` }));
}

export async function createCollapsedCharts(runs: ExperimentRuns): Promise<Block> {
  return {
    kind: 'details',
    summary: 'Convergence and final errors on each function',
    blocks: await createConvergenceCharts(runs),
  };
}

export function createBoxPlots(runs: ExperimentRuns, measure: Measure): ChartBlock[] {
  return runs.problems.map((problem) => ({
    kind: 'chart',
    name: `${runs.name}-${measure.name}-${problem}`,
    caption: 'The median, quartiles and range of the runs.',
    chart: {
      kind: 'boxes',
      title: problem,
      groups: runs.algorithms.map((name) => ({ name, values: runs.getRecords(problem, name).map(measure.read) })),
      x: { label: measure.name, percent: measure.format(1).endsWith('%') },
    },
  }));
}

/** Describes the manifest's budget, as in "30 runs of at most 300 evaluations". */
export function describeBudget({ manifest }: ExperimentRuns): string {
  const [{ runs, instances, limits }] = manifest.problems;
  return `${runs * instances.length} runs of at most ${formatCount(limits.evaluations as number)} evaluations`;
}
