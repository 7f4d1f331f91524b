import { type Html, html } from '../html.ts';
import { CHART_WIDTH, type Series } from './chart-types.ts';
import { getMaxTextWidth, truncateLabel, truncateLabels } from './labels.ts';

// The first six colours are distinguishable under common colour vision deficiencies. Dash patterns distinguish the rest.
const COLORS =
  '#1f6fc4 #e8710a #1a9970 #c2337f #6b4fbb #c9a100 #3bb4e0 #8a5a2b #d32f2f #5f6b76 #7cb518 #12355b #e86fa8 #0b5d3b #b48ef0';
const DASH_PATTERNS = ['none', '8 3', '3 1.5'];
const SERIES_PER_DASH_PATTERN = 5;
const SWATCH_WIDTH = 22;
const ROW_HEIGHT = 18;
const MAX_ENTRIES = 40;

export const MUTED_COLOR = '#aab2bc';

export function getSeriesColor({ color }: Pick<Series, 'color'>, index: number): string {
  const colors = COLORS.split(' ');
  return colors[(color ?? index) % colors.length];
}

export function getDashPattern({ color }: Series, index: number): string {
  return DASH_PATTERNS[Math.floor((color ?? index) / SERIES_PER_DASH_PATTERN) % DASH_PATTERNS.length];
}

/** Drawn above a plot, from the origin down. */
export interface Legend {
  readonly markup: Html;
  readonly height: number;
}

/** Lays out the entries in columns. Returns undefined for a single series. */
export function drawSeriesLegend(series: readonly Series[], swatch: 'line' | 'dot'): Legend | undefined {
  if (series.length < 2) return undefined;
  const names = truncateLabels(series.slice(0, MAX_ENTRIES).map(({ name }) => name));
  const columnWidth = SWATCH_WIDTH + getMaxTextWidth(names) + 14;
  const columnCount = Math.max(1, Math.floor(CHART_WIDTH / columnWidth));
  const entries = names.map((name, index) => {
    const color = getSeriesColor(series[index], index);
    const mark =
      swatch === 'dot'
        ? html`<circle cx="${SWATCH_WIDTH - 6}" r="4.5" fill="${color}"/>`
        : html`<path d="M0 0H${SWATCH_WIDTH}" stroke="${color}" stroke-width="2.5" stroke-dasharray="${getDashPattern(series[index], index)}"/>`;
    const [x, y] = [2 + (index % columnCount) * columnWidth, (Math.floor(index / columnCount) + 0.5) * ROW_HEIGHT];
    return html`<g transform="translate(${x},${y})">${mark}<text x="${SWATCH_WIDTH + 4}" y="4">${name}</text></g>`;
  });
  return { markup: html`${entries}`, height: Math.ceil(names.length / columnCount) * ROW_HEIGHT + 8 };
}

/** A horizontal colour scale between its two `boundLabels`. */
export function drawColorLegend(label: string, boundLabels: readonly string[], colors: readonly string[]): Legend {
  const start = getMaxTextWidth([boundLabels[0]]) + 8;
  const end = start + 14 * colors.length;
  const swatches = colors.map((color, index) => html`<path d="M${start + 14 * index} 4h14v11h-14z" fill="${color}"/>`);
  return {
    markup: html`<text x="2" y="14">${boundLabels[0]}</text>${swatches}<text x="${end + 6}" y="14">${boundLabels[1]}</text><text x="${end + getMaxTextWidth([boundLabels[1]]) + 18}" y="14" fill="#566170">${truncateLabel(label, 44)}</text>`,
    height: 24,
  };
}
