// SVG primitives shared by all chart types. Coordinates are in pixels, from the top left.
import { type Content, type Html, html } from '../html.ts';
import type { AxisLayout } from './axis.ts';
import type { Legend } from './legend.ts';

export const FOREGROUND_COLOR = '#1d2530';
/** Space for the tick labels and the label of the x axis. */
export const MARGIN_BOTTOM = 44;

/** The output of a chart renderer. */
export interface Drawing {
  readonly width: number;
  readonly height: number;
  readonly marks: Content;
  readonly legend?: Legend;
}

/** The edges of the area inside the axes. */
export interface PlotArea {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

/** Rounds to 0.1 pixel, to reduce file size. */
export function roundPixels(length: number): number {
  return Math.round(10 * length) / 10;
}

export interface Scale {
  readonly label?: string;
  readonly ticks: readonly (readonly [position: number, label: string])[];
  /** Returns NaN for a value that cannot be drawn. */
  readonly toPixel: (value: number) => number;
}

/** Maps an axis to the pixel range [`from`, `to`]. */
export function createScale({ label, ticks, normalize }: AxisLayout, from: number, to: number): Scale {
  const interpolate = (fraction: number): number => roundPixels(from + fraction * (to - from));
  return {
    label,
    ticks: ticks.map(([fraction, text]) => [interpolate(fraction), text]),
    toPixel: (value) => interpolate(normalize(value)),
  };
}

/** Groups `marks` under an ARIA label, with shared `attributes`. */
export function drawGroup(name: string, attributes: Content, marks: Content): Html {
  return html`<g aria-label="${name}" ${attributes}>${marks}</g>`;
}

/** `y` is the vertical centre of the text. */
export function drawText(x: number, y: number, content: string, attributes?: Html): Html {
  return html`<text x="${roundPixels(x)}" y="${roundPixels(y + 4)}"${attributes}>${content}</text>`;
}

export const ANCHOR_START: Html = html` text-anchor="start"`;
export const ANCHOR_END: Html = html` text-anchor="end"`;

export function drawDashedLine(path: string): Html {
  return html`<path d="${path}" stroke="${FOREGROUND_COLOR}" stroke-dasharray="4 3"/>`;
}

function drawGrid(paths: readonly string[]): Html {
  return drawGroup(
    'grid',
    html`stroke="${FOREGROUND_COLOR}" stroke-opacity="0.1"`,
    html`<path d="${paths.join('')}"/>`,
  );
}

export function drawXAxis({ ticks, label }: Scale, { left, right, top, bottom }: PlotArea): Content {
  const labels = ticks.map(([x, content]) => drawText(x, bottom + 11, content));
  return [
    drawGrid(ticks.map(([x]) => `M${x} ${top}V${bottom}`)),
    drawGroup('x-axis tick label', false, labels),
    label && drawText((left + right) / 2, bottom + 32, label),
  ];
}

export function drawYLabels(ticks: Scale['ticks'], { left }: PlotArea): Html {
  const labels = ticks.map(([y, content]) => drawText(left - 7, y, content));
  return drawGroup('y-axis tick label', ANCHOR_END, labels);
}

export function drawYAxis({ ticks, label }: Scale, plotArea: PlotArea): Content {
  return [
    drawGrid(ticks.map(([y]) => `M${plotArea.left} ${y}H${plotArea.right}`)),
    drawYLabels(ticks, plotArea),
    label && drawText(2, 8, label, ANCHOR_START),
  ];
}
