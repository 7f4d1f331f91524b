import { html } from '../html.ts';
import { drawBarChart, drawBoxPlot } from './category-charts.ts';
import type { Chart } from './chart-types.ts';
import { type Drawing, FOREGROUND_COLOR } from './drawing.ts';
import { drawHeatMap } from './heat-map.ts';
import { FONT_SIZE, truncateLabel } from './labels.ts';
import { drawLineChart, drawScatterPlot } from './xy-charts.ts';

const CHART_RENDERERS = {
  lines: drawLineChart,
  scatter: drawScatterPlot,
  bars: drawBarChart,
  boxes: drawBoxPlot,
  heatMap: drawHeatMap,
};
const TITLE_HEIGHT = 24;

export function renderSvg(chart: Chart): string {
  const { width, marks, legend, ...drawing } = (CHART_RENDERERS[chart.kind] as (chart: Chart) => Drawing)(chart);
  const title = chart.title && truncateLabel(chart.title, 56);
  const legendTop = title ? TITLE_HEIGHT : 0;
  const plotTop = legendTop + (legend?.height ?? 0);
  const height = plotTop + drawing.height;
  return html`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="system-ui, Helvetica, Arial, sans-serif" font-size="${FONT_SIZE}" color="${FOREGROUND_COLOR}" fill="currentColor">
<rect width="${width}" height="${height}" fill="#fff"/>${title && html`<text x="2" y="15" font-size="14" font-weight="600">${title}</text>`}
${legend && html`<g transform="translate(0,${legendTop})">${legend.markup}</g>`}
<g transform="translate(0,${plotTop})" text-anchor="middle">${marks}</g>
</svg>`.markup;
}
