import { clamp, maximum, range } from '../../core/arrays.ts';
import { formatNumber } from '../../core/format.ts';
import { html } from '../html.ts';
import { computeExtent } from './axis.ts';
import { CHART_WIDTH, type HeatMap } from './chart-types.ts';
import { type Drawing, drawGroup, drawText, drawYLabels } from './drawing.ts';
import { getMaxTextWidth, truncateLabel, truncateLabels } from './labels.ts';
import { drawColorLegend } from './legend.ts';

const ROW_HEIGHT = 22;
/** The horizontal and vertical extent of a label rotated by 45 degrees, as a fraction of its length. */
const ROTATED_LABEL_PROJECTION = 0.72;
/** Evenly spaced colours, as 0xRRGGBB. */
const BLUES = [0xedf4fc, 0xb9d6eb, 0x539dcc, 0x0a4a90];
const RED_TO_BLUE = [0x9c1529, 0xe88f70, 0xf4f1ef, 0x78b4d5, 0x1f60a2];

/** Interpolates `ramp` linearly at `fraction`, which is in [0, 1]. */
function interpolateColor(ramp: readonly number[], fraction: number): string {
  const position = fraction * (ramp.length - 1);
  const [lower, upper, weight] = [ramp[Math.floor(position)], ramp[Math.ceil(position)], position % 1];
  const interpolateChannel = (shift: number): number =>
    Math.round(((lower >> shift) & 255) * (1 - weight) + ((upper >> shift) & 255) * weight) << shift;
  return `#${(interpolateChannel(16) | interpolateChannel(8) | interpolateChannel(0)).toString(16).padStart(6, '0')}`;
}

export function drawHeatMap({ values, label, diverging, ...chart }: HeatMap): Drawing {
  const domain = chart.domain ?? computeExtent(values.flat());
  const ramp = diverging ? RED_TO_BLUE : BLUES;
  const texts = values.map((rowValues, row) =>
    rowValues.map((value, column) =>
      truncateLabel(chart.texts?.[row][column] ?? (Number.isNaN(value) ? '' : formatNumber(value, 3))),
    ),
  );
  const [columns, rows] = [truncateLabels(chart.columns), truncateLabels(chart.rows)];
  const left = getMaxTextWidth(rows) + 12;
  const availableWidth = Math.min(90, Math.floor((CHART_WIDTH - left - 8) / columns.length));
  const cellWidth = Math.max(getMaxTextWidth(texts.flat()) + 10, 26, availableWidth);
  const isRotated = getMaxTextWidth(columns) > cellWidth;
  const top = isRotated ? Math.ceil(getMaxTextWidth(columns) * ROTATED_LABEL_PROJECTION) + 18 : 24;
  const plotArea = { left, right: left + cellWidth * columns.length, top, bottom: top + ROW_HEIGHT * rows.length };
  const getColumnCenter = (column: number): number => left + (column + 0.5) * cellWidth;
  const getRowCenter = (row: number): number => top + (row + 0.5) * ROW_HEIGHT;

  const cells = values.map((rowValues, row) =>
    rowValues.map((value, column) => {
      const fraction = clamp((value - domain[0]) / (domain[1] - domain[0] || 1), 0, 1);
      const isDark = diverging ? fraction < 0.18 || fraction > 0.85 : fraction > 0.62;
      return [
        !Number.isNaN(fraction) &&
          html`<path d="M${left + column * cellWidth + 1} ${getRowCenter(row) - 10.5}h${cellWidth - 2}v21h${2 - cellWidth}z" fill="${interpolateColor(ramp, fraction)}"/>`,
        texts[row][column] &&
          drawText(
            getColumnCenter(column),
            getRowCenter(row),
            texts[row][column],
            isDark ? html` fill="#fff"` : undefined,
          ),
      ];
    }),
  );
  const columnLabels = columns.map((name, column) => {
    const rotation = html` text-anchor="start" transform="rotate(-45 ${getColumnCenter(column)} ${top - 9})"`;
    return drawText(getColumnCenter(column), top - (isRotated ? 9 : 12), name, isRotated ? rotation : undefined);
  });
  const labelRightEdges = isRotated
    ? columns.map((name, column) => getColumnCenter(column) + ROTATED_LABEL_PROJECTION * getMaxTextWidth([name]))
    : [];
  const ticks = rows.map((name, row) => [getRowCenter(row), name] as const);
  const boundLabels = domain.map((bound) => formatNumber(bound, 3));
  const colors = range(9).map((step) => interpolateColor(ramp, step / 8));
  return {
    width: Math.max(CHART_WIDTH, Math.ceil(maximum([plotArea.right, ...labelRightEdges]) + 10)),
    height: plotArea.bottom + 4,
    marks: [
      drawGroup('x-axis tick label', false, columnLabels),
      drawYLabels(ticks, plotArea),
      drawGroup('cell', false, cells),
    ],
    legend: drawColorLegend(label, boundLabels, colors),
  };
}
