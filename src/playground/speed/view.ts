import { formatNumber } from '../../core/format.ts';
import type { Block, Section } from '../../reports/document.ts';
import { html } from '../../reports/html.ts';
import { mountActivity } from '../activity.ts';
import { findElement, setContent, showReport } from '../elements.ts';
import { openThread } from '../open-thread.ts';
import type { Timing } from './time-kernels.ts';

const CAVEAT =
  'The JavaScript versions are written for clarity, in double precision. The learning kernels also gain from narrower numbers and packed rows, so SIMD is only part of their lead.';

const getSpeedup = ({ kernel, reference }: Timing): number => reference / kernel;
const formatSpeedup = (ratio: number): string => `${ratio.toFixed(1)}×`;

function buildSections(timings: readonly Timing[], isCancelled: boolean): Section[] {
  const sorted = timings.toSorted((a, b) => getSpeedup(b) - getSpeedup(a));
  const [fastest, slowest] = [sorted[0], sorted[sorted.length - 1]];
  const geometricMean = Math.exp(
    timings.reduce((sum, timing) => sum + Math.log(getSpeedup(timing)), 0) / timings.length,
  );
  const figures = [
    { label: 'Typical speed-up', value: formatSpeedup(geometricMean), detail: `geometric mean of ${timings.length}` },
    { label: 'Maximum', value: formatSpeedup(getSpeedup(fastest)), detail: fastest.name },
    { label: 'Minimum', value: formatSpeedup(getSpeedup(slowest)), detail: slowest.name },
  ];
  const charts = [...new Set(timings.map(({ family }) => family))].map((family): Block => {
    const bars = sorted
      .filter((timing) => timing.family === family)
      .map((timing) => ({
        name: timing.name,
        value: getSpeedup(timing),
        text: formatSpeedup(getSpeedup(timing)),
        color: 0,
      }));
    const x = { label: 'Times as fast as plain JavaScript' };
    return { kind: 'chart', caption: '', chart: { kind: 'bars', title: family, bars, x } };
  });
  const table: Block = {
    kind: 'table',
    head: ['Kernel', 'WASM, µs', 'JavaScript, µs', 'Speed-up'],
    rows: timings.map((timing) => [
      timing.name,
      ...[timing.kernel, timing.reference].map((time) => formatNumber(time, 3)),
      formatSpeedup(getSpeedup(timing)),
    ]),
    align: 'lrrr',
  };
  const notes: Block[] = isCancelled ? [{ kind: 'note', text: 'Cancelled: these are the kernels timed so far.' }] : [];
  return [
    { blocks: [{ kind: 'keyFigures', figures }, ...notes, ...charts] },
    {
      blocks: [
        { kind: 'paragraph', text: CAVEAT },
        { kind: 'details', summary: 'Time for one call', blocks: [table] },
      ],
    },
  ];
}

export function mountSpeed(root: HTMLElement): void {
  setContent(
    root,
    html`<div class="intro">
      <h1>How fast is it on this device?</h1>
      <p>yayla's inner loops are WebAssembly with SIMD. This times each beside plain JavaScript that does the same work
      on the same numbers. It takes a few seconds; keep the tab in front.</p>
      <button type="button" class="primary">Run the benchmarks</button>
    </div>
    <div class="activity"></div>
    <div class="card result" hidden></div>`,
  );
  const thread = openThread();
  const runActivity = mountActivity(findElement(root, '.activity'));
  const [button, result] = [findElement(root, '.primary'), findElement(root, '.result')];
  button.addEventListener('click', async () => {
    // Two sets of timings would disturb each other.
    if (button.ariaDisabled === 'true') return;
    button.ariaDisabled = 'true';
    await runActivity('Timing', async (controls) => {
      await showReport(result, buildSections(await thread.timeKernels(controls), controls.signal.aborted));
      result.hidden = false;
    });
    button.ariaDisabled = 'false';
  });
}
