// Plays back a recorded comparison: a contour map for each optimiser and a convergence chart, at one evaluation count.
import { formatCount, formatNumber } from '../../core/format.ts';
import { computeExtent } from '../../reports/charts/axis.ts';
import { type Chart, drawChart } from '../../reports/charts/chart.ts';
import { getSeriesColor } from '../../reports/charts/legend.ts';
import { html, markTrusted } from '../../reports/html.ts';
import { findElement, setContent } from '../elements.ts';
import { drawContourMap, drawRun, listImprovements } from './draw-run.ts';
import type { RecordedComparison } from './record-comparison.ts';

const PLAYBACK_MS = 12_000;
/** Drawing the chart takes longer than a frame. */
const CHART_INTERVAL_MS = 120;
/** Smaller errors are drawn as 0. */
const MIN_ERROR = 1e-12;

/** A coordinate below 1e-6 of the range is shown as 0. */
function formatCoordinate(value: number, [low, high]: readonly number[]): string {
  return formatNumber(Math.abs(value) < 1e-6 * (high - low) ? 0 : value, 4);
}

/** The axes span the entire run, so that they stay fixed during playback. */
function createConvergenceChart({ runs, optimum }: RecordedComparison, count: number, totalEvaluations: number): Chart {
  const toPlottedValue = (cost: number): number =>
    optimum === undefined ? cost : cost - optimum < MIN_ERROR ? 0 : cost - optimum;
  const plottedValues = runs
    .flatMap((run) => listImprovements(run, totalEvaluations).map(({ cost }) => toPlottedValue(cost)))
    .filter(Number.isFinite);
  const series = runs.map((run) => {
    const points = listImprovements(run, count).map(({ evaluations, cost }) => ({
      x: evaluations,
      y: toPlottedValue(cost),
    }));
    return { name: run.algorithm, points: [...points, ...points.slice(-1).map(({ y }) => ({ x: count, y }))] };
  });
  // Points with x = NaN extend the y axis without being drawn.
  const extremes = [...computeExtent(plottedValues), computeExtent(plottedValues.filter((y) => y > 0))[0]].filter((y) =>
    plottedValues.includes(y),
  );
  series[0].points.push(...extremes.map((y) => ({ x: Number.NaN, y })));
  return {
    kind: 'lines',
    steps: true,
    series,
    x: { label: 'Evaluations', domain: [0, totalEvaluations] },
    y: { label: optimum === undefined ? 'Best cost' : 'Best cost above the optimum', scale: 'auto' },
  };
}

/** Returns a function that disposes of the player. */
export function playComparison(root: HTMLElement, comparison: RecordedComparison): () => void {
  const { bounds, runs } = comparison;
  const totalEvaluations = Math.max(...runs.map(({ trials }) => trials.length));
  const formatRange = (axis: number): string => bounds[axis].map((end) => formatNumber(end, 4)).join(' to ');
  setContent(
    root,
    html`<div class="playback-controls">
      <button type="button"></button>
      <input type="range" min="1" max="${totalEvaluations}" aria-label="Evaluations shown"><span class="count"></span>
    </div>
    <div class="run-maps">${runs.map(
      ({ algorithm }, index) => html`<figure>
        <canvas role="img" aria-label="The points that ${algorithm} has tried"></canvas>
        <figcaption><b style="--series-color: ${getSeriesColor({}, index)}">${algorithm}</b><span class="best"></span><small></small></figcaption>
      </figure>`,
    )}</div>
    <div class="convergence">
      <div class="chart"></div>
      <div class="hint">
        <p>Each map shows x from ${formatRange(0)} across, and y from ${formatRange(1)} upwards. Darker areas have a lower cost.</p>
        <p>Large dots are the latest points tried, and small dots the earlier ones. The line joins each new best, up to the white dot.</p>
        <p>An optimiser that has converged starts again, so its dots may scatter late in the run.</p>
        ${comparison.optimum !== undefined && html`<p>The minimum cost is ${formatNumber(comparison.optimum)}.</p>`}
      </div>
    </div>`,
  );
  const [button, slider] = [findElement(root, 'button'), findElement<HTMLInputElement>(root, 'input')];
  const figures = [...root.querySelectorAll('figure')];
  const chart = findElement(root, '.chart');
  const contourMap = drawContourMap(comparison.costRanks);
  let position = 0;
  let frameId: number | undefined;
  let lastChartTime = -Infinity;

  function renderFrame(): void {
    const count = Math.max(1, Math.round(position));
    slider.valueAsNumber = count;
    button.textContent = frameId !== undefined ? 'Pause' : count < totalEvaluations ? 'Play' : 'Replay';
    findElement(root, '.count').textContent = `${formatCount(count)} of ${formatCount(totalEvaluations)}`;
    for (const [index, run] of runs.entries()) {
      drawRun(findElement(figures[index], 'canvas'), {
        contourMap,
        bounds,
        run,
        color: getSeriesColor({}, index),
        evaluationCount: count,
      });
      const best = listImprovements(run, count).at(-1);
      findElement(figures[index], '.best').textContent = best ? formatNumber(best.cost, 5) : 'no value yet';
      findElement(figures[index], 'small').textContent = best
        ? `at ${formatCoordinate(best.x, bounds[0])}, ${formatCoordinate(best.y, bounds[1])}`
        : '';
    }
    if (frameId !== undefined && performance.now() - lastChartTime < CHART_INTERVAL_MS) return;
    lastChartTime = performance.now();
    void drawChart(createConvergenceChart(comparison, count, totalEvaluations)).then((svg) =>
      setContent(chart, markTrusted(svg)),
    );
  }

  function pause(): void {
    if (frameId !== undefined) cancelAnimationFrame(frameId);
    frameId = undefined;
  }

  function seek(count: number): void {
    pause();
    position = count;
    renderFrame();
  }

  /** The evaluation count is quadratic in time, because most improvements come early. */
  function play(): void {
    const started =
      performance.now() - (position < totalEvaluations ? PLAYBACK_MS * Math.sqrt(position / totalEvaluations) : 0);
    const advanceFrame = (): void => {
      position = totalEvaluations * Math.min(1, (performance.now() - started) / PLAYBACK_MS) ** 2;
      // A hidden animation would only slow the benchmarks.
      frameId =
        position < totalEvaluations && !root.closest('[hidden]') ? requestAnimationFrame(advanceFrame) : undefined;
      renderFrame();
    };
    advanceFrame();
  }

  button.addEventListener('click', () => (frameId === undefined ? play() : seek(position)));
  slider.addEventListener('input', () => seek(slider.valueAsNumber));
  const resizeObserver = new ResizeObserver(renderFrame);
  resizeObserver.observe(figures[0]);
  // On a phone the maps are below the form, and the start would be missed.
  const visibilityObserver = new IntersectionObserver((entries) => {
    if (position === 0 && frameId === undefined && entries.some((entry) => entry.isIntersecting)) play();
  });
  visibilityObserver.observe(figures[0]);
  seek(matchMedia('(prefers-reduced-motion: reduce)').matches ? totalEvaluations : 0);
  return () => {
    pause();
    resizeObserver.disconnect();
    visibilityObserver.disconnect();
  };
}
