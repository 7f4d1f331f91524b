import type { SearchSummary } from '../search/summary.ts';
import type { Axis } from './charts/chart-types.ts';
import type { Block } from './document.ts';

/** The best-so-far cost of a search, extended to its last evaluation. Empty if no cost was finite. */
export function createConvergenceChart(
  { trace, evaluations }: Pick<SearchSummary, 'trace' | 'evaluations'>,
  caption: string,
  y: Axis & { readonly label: string },
  xLabel = 'Evaluations',
): Block[] {
  const points = trace.filter(({ cost }) => Number.isFinite(cost)).map(({ evaluations: x, cost }) => ({ x, y: cost }));
  const lastPoint = points.at(-1);
  if (!lastPoint) return [];
  const series = [{ name: y.label, points: [...points, { x: evaluations, y: lastPoint.y }] }];
  return [
    { kind: 'chart', caption, chart: { kind: 'lines', steps: true, series, x: { label: xLabel, scale: 'auto' }, y } },
  ];
}
