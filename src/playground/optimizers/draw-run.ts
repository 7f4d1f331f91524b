// One optimiser's points on a contour map.
import type { Bounds } from '../../search/spaces/real.ts';
import type { RecordedRun, Trial } from './record-comparison.ts';

const CONTOUR_COUNT = 14;
const MIN_COST_COLOR = [104, 138, 128];
const MAX_COST_COLOR = [250, 250, 243];
const NAN_COLOR = [226, 218, 222];
/** The latest points are drawn, fading with age. */
const RECENT_POINT_COUNT = 60;
const MAX_OLD_POINTS = 2000;

/** Low costs are dark. The exponent 0.7 gives them more contours, because searches converge there. */
export function drawContourMap(costRanks: Float32Array): HTMLCanvasElement {
  const size = Math.sqrt(costRanks.length);
  const image = new ImageData(size, size);
  for (const [cell, rank] of costRanks.entries()) {
    const shade = Math.floor(CONTOUR_COUNT * rank ** 0.7) / (CONTOUR_COUNT - 1);
    const color = Number.isNaN(rank)
      ? NAN_COLOR
      : MIN_COST_COLOR.map((low, channel) => low + (MAX_COST_COLOR[channel] - low) * shade);
    image.data.set([...color, 255], 4 * cell);
  }
  const canvas = Object.assign(document.createElement('canvas'), { width: size, height: size });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas;
}

export interface Scene {
  readonly contourMap: HTMLCanvasElement;
  readonly bounds: Bounds;
  readonly run: RecordedRun;
  readonly color: string;
  /** The playback position. */
  readonly evaluationCount: number;
}

/** Each improvement of the best cost, in order, within the first `evaluationCount` evaluations. */
export function listImprovements(
  { trials, improvements }: RecordedRun,
  evaluationCount: number,
): (Trial & { evaluations: number })[] {
  return improvements
    .filter((index) => index < evaluationCount)
    .map((index) => ({ ...trials[index], evaluations: index + 1 }));
}

export function drawRun(
  canvas: HTMLCanvasElement,
  { contourMap, bounds: [xRange, yRange], run, color, evaluationCount }: Scene,
): void {
  const size = canvas.clientWidth;
  canvas.width = canvas.height = Math.round(size * devicePixelRatio);
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.drawImage(contourMap, 0, 0, size, size);
  const toPixel = ({ x, y }: Trial): [number, number] => [
    (size * (x - xRange[0])) / (xRange[1] - xRange[0]),
    (size * (yRange[1] - y)) / (yRange[1] - yRange[0]),
  ];
  const drawDisc = (trial: Trial, radius: number, fill: string, stroke: string): void => {
    context.beginPath();
    context.arc(...toPixel(trial), radius, 0, 2 * Math.PI);
    [context.fillStyle, context.strokeStyle] = [fill, stroke];
    context.fill();
    context.stroke();
  };

  const firstRecent = Math.max(0, evaluationCount - RECENT_POINT_COUNT);
  [context.fillStyle, context.globalAlpha] = [color, 0.45];
  const stride = Math.ceil(run.trials.length / MAX_OLD_POINTS);
  for (let index = 0; index < firstRecent; index += stride) context.fillRect(...toPixel(run.trials[index]), 1.6, 1.6);
  for (const [index, trial] of run.trials.slice(firstRecent, evaluationCount).entries()) {
    context.globalAlpha = 1 - (0.8 * (evaluationCount - firstRecent - index)) / RECENT_POINT_COUNT;
    drawDisc(trial, 3.5, color, '#fff');
  }

  const improvements = listImprovements(run, evaluationCount);
  [context.globalAlpha, context.strokeStyle, context.lineWidth] = [0.7, '#1d2530', 1.2];
  context.beginPath();
  for (const improvement of improvements) context.lineTo(...toPixel(improvement));
  context.stroke();
  [context.globalAlpha, context.lineWidth] = [1, 2];
  if (improvements.length > 0) drawDisc(improvements[improvements.length - 1], 4.5, '#fff', '#1d2530');
}
