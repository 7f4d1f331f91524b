// The charts of a comparison. An algorithm has one colour in all of them.
import { formatQuantity } from '../../core/format.ts';
import type { LinePoint } from '../charts/chart-types.ts';
import type { ChartBlock } from '../document.ts';
import type { Comparison } from './comparison.ts';
import { capitalize, describeWins } from './descriptions.ts';
import { computeConvergence } from './progress.ts';
import type { ProblemSamples } from './samples.ts';
import type { ProblemView } from './tables.ts';

export function createRankChart({ ranks, algorithms, friedman }: Comparison): ChartBlock {
  const bars = ranks.map(({ algorithm, meanRank }) => ({
    name: algorithm,
    value: meanRank,
    text: meanRank.toFixed(2),
    color: algorithms.indexOf(algorithm),
  }));
  return {
    kind: 'chart',
    name: 'ranks',
    caption: `Mean rank of each algorithm's median over ${formatQuantity(friedman.problems, 'problem')}. Shorter is better.`,
    chart: { kind: 'bars', bars, x: { label: 'Mean rank', domain: [0, algorithms.length] } },
  };
}

export function createWinHeatMap(comparison: Comparison): ChartBlock {
  const { ranks, overall, problems, baseline } = comparison;
  const columns = ranks.map(({ algorithm }) => algorithm);
  const values = columns.map(() => columns.map(() => Number.NaN));
  for (const { a, b, wins, losses } of overall) {
    values[columns.indexOf(a)][columns.indexOf(b)] = wins;
    values[columns.indexOf(b)][columns.indexOf(a)] = losses;
  }
  return {
    kind: 'chart',
    name: 'wins',
    caption: `The number of problems that the row's algorithm wins against the column's. ${describeWins(comparison)}${baseline === undefined ? '' : ' Only pairs with the baseline were tested.'}`,
    chart: {
      kind: 'heatMap',
      rows: columns,
      columns,
      values,
      texts: values.map((row) => row.map((count) => (Number.isNaN(count) ? '' : String(count)))),
      label: 'Problems won',
      domain: [0, problems.length],
    },
  };
}

export function createRankHeatMap({ ranks }: Comparison, views: readonly ProblemView[]): ChartBlock {
  const columns = ranks.map(({ algorithm }) => algorithm);
  const values = views.map(({ algorithms }) =>
    columns.map((name) => algorithms.find(({ algorithm }) => algorithm === name)?.rank ?? Number.NaN),
  );
  const rows = views.map(({ label }) => label);
  return {
    kind: 'chart',
    name: 'ranks-by-problem',
    caption: 'The rank of each median on each problem. Darker is better, and equal medians share a rank.',
    chart: { kind: 'heatMap', rows, columns, values, label: 'Rank', domain: [columns.length, 1] },
  };
}

function getFinalFraction({ points }: { readonly points: readonly LinePoint[] }): number {
  return points[points.length - 1].y;
}

/** Series are sorted by their final value, descending. */
export function createEcdfCharts({ ecdf }: Comparison): ChartBlock[] {
  return ecdf.map(({ dimensions, problems, curves }) => ({
    kind: 'chart',
    name: dimensions === undefined ? 'ecdf' : `ecdf-${dimensions}-D`,
    caption: `The fraction of the target errors, from 100 down to 1e-8, reached within each budget on ${formatQuantity(problems, 'problem')}. Higher is better.`,
    chart: {
      kind: 'lines',
      title: dimensions === undefined ? undefined : formatQuantity(dimensions, 'dimension'),
      series: curves
        .map(({ algorithm, points }, color) => ({ name: algorithm, color, points }))
        .sort((a, b) => getFinalFraction(b) - getFinalFraction(a)),
      x: { label: 'Evaluations', scale: 'log' },
      y: {
        label: 'Targets reached',
        percent: true,
        domain: [0, Math.min(1, Math.max(...curves.map(getFinalFraction)) + 0.05)],
      },
    },
  }));
}

export function createProblemCharts(
  { algorithms, errorFloor }: Comparison,
  view: ProblemView,
  { samples }: ProblemSamples,
): ChartBlock[] {
  const { label: title, value } = view;
  const axis = { label: capitalize(value), scale: 'auto' } as const;
  const rankedSeries = view.algorithms.map(({ algorithm: name }) => ({ name, color: algorithms.indexOf(name) }));
  const series = rankedSeries.flatMap(({ name, color }) => {
    const progress = samples[color]?.progress;
    return progress
      ? { name, color, points: computeConvergence(progress, value === 'error' ? errorFloor : undefined) }
      : [];
  });
  const groups = rankedSeries.map(({ name, color }) => ({ name, color, values: samples[color]?.finished ?? [] }));
  const boxPlot: ChartBlock = {
    kind: 'chart',
    name: `boxes-${title}`,
    caption: 'The median, quartiles and range of the runs that finished.',
    chart: { kind: 'boxes', title: `${title}: final ${value}`, groups, x: axis },
  };
  const convergencePlot: ChartBlock = {
    kind: 'chart',
    name: `convergence-${title}`,
    caption: `Median best ${value} so far, in a band between the quartiles.`,
    chart: {
      kind: 'lines',
      title: `${title}: convergence`,
      series,
      x: { label: 'Evaluations', scale: 'log' },
      y: axis,
    },
  };
  const hits = rankedSeries.map(({ name, color }) => ({
    name,
    color,
    values: samples[color]?.target?.evaluations ?? [],
  }));
  const evaluationsPlot: ChartBlock = {
    kind: 'chart',
    name: `evaluations-${title}`,
    caption: 'The median, quartiles and range of the runs that reached the target.',
    chart: {
      kind: 'boxes',
      title: `${title}: evaluations to the target`,
      groups: hits,
      x: { label: 'Evaluations', scale: 'auto' },
    },
  };
  const hasHits = hits.some(({ values }) => values.length > 0);
  return [...(series.length > 0 ? [convergencePlot] : []), ...(hasHits ? [evaluationsPlot] : []), boxPlot];
}
