import type { Chart } from './chart-types.ts';

export type { Chart };

/** Renders a standalone SVG document with its legend, which can be inlined in HTML. The renderer is loaded lazily. */
export async function drawChart(chart: Chart): Promise<string> {
  return (await import('./draw.ts')).renderSvg(chart);
}
