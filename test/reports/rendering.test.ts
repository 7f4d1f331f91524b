import * as fc from 'fast-check';
import { DOMParser, parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { assignChartFileNames } from '../../src/reports/file-names.ts';
import { html } from '../../src/reports/html.ts';
import {
  analyzeRuns,
  comparisonReport,
  drawChart,
  renderLatex,
  renderMarkdown,
  renderPage,
  renderSections,
  renderText,
} from '../../src/reports/index.ts';
import { formatTextTable } from '../../src/reports/text.ts';
import { createRecord, range, SPECIAL_CHARACTER_NAMES } from './runs.ts';

const specialCharacterReport = comparisonReport(
  await analyzeRuns(
    SPECIAL_CHARACTER_NAMES.flatMap((algorithm, index) =>
      SPECIAL_CHARACTER_NAMES.slice(0, 4).map((problem) =>
        createRecord(
          algorithm,
          1,
          [
            [1, 90],
            [9, index],
          ],
          { problem },
        ),
      ),
    ),
  ),
  SPECIAL_CHARACTER_NAMES[0],
);

async function renderAndQuery(chart) {
  const svg = new DOMParser().parseFromString(await drawChart(chart), 'image/svg+xml');
  return (selector) => [...svg.querySelectorAll(selector)];
}
const getTickLabels = (query, axisName) =>
  query(`[aria-label="${axisName}-axis tick label"] text`).map((tick) => tick.textContent);

test('html escapes every value except Html, including an object with a markup key', () => {
  expect(html`<p title="${'"a"'}">${['<', html`<br>`, false, 0]}</p>`.markup).toBe(
    '<p title="&quot;a&quot;">&lt;<br>0</p>',
  );
  expect(html`${{ markup: '<b>' }}`.markup).not.toContain('<b>');
});

test('names are escaped in the page, which has no scripts or external resources', async () => {
  const page = await renderPage(specialCharacterReport);
  const { document } = parseHTML(page);
  expect(document.querySelectorAll('b, script, link, img, [src]')).toHaveLength(0);
  for (const selector of ['h1', 'td', 'th', 'svg text']) {
    expect([...document.querySelectorAll(selector)].map((node) => node.textContent)).toContain(
      SPECIAL_CHARACTER_NAMES[0],
    );
  }
  expect(page).not.toContain('\u001b');
});

test('names are escaped in Markdown, LaTeX, the terminal and file names', () => {
  expect(renderMarkdown(specialCharacterReport)).toContain('| \\[a\\](b) \\*c\\* \\| \\`d\\` |');
  expect(renderMarkdown(specialCharacterReport)).not.toMatch(/(?<!\\)</);
  expect(renderMarkdown({ title: 'https://a.example www.a.example', subtitle: '1. x', sections: [] })).toBe(
    '# https\\://a.example www\\.a.example\n\n1\\. x\n',
  );
  expect(renderLatex(specialCharacterReport)).toContain(
    '\\textbackslash{}emph\\{50\\%\\_\\#\\$\\textasciicircum{}\\textasciitilde{}\\} &',
  );
  expect(renderLatex(specialCharacterReport)).not.toMatch(/^[[*]/m);
  expect(renderText(specialCharacterReport.sections)).toContain('../up\\x1b[1m');
  for (const path of assignChartFileNames(specialCharacterReport).values())
    expect(path).toMatch(/^charts\/[a-z0-9-]+\.svg$/);
});

test('charts whose names differ only in case or script get their own files', () => {
  const blocks = ['f', 'F', 'f-2', '日', '本'].map((name) => ({ kind: 'chart', name }));
  expect(new Set(assignChartFileNames({ sections: [{ blocks }] }).values()).size).toBe(5);
});

test('sections can be embedded in another page', async () => {
  const markup = await renderSections([{ title: 'A', blocks: [{ kind: 'list', items: ['x<y'] }] }]);
  expect(markup.replaceAll('\n', '')).toBe(
    '<div class="yayla-report"><section><h2>A</h2><ul><li>x&lt;y</li></ul></section></div>',
  );
});

test('a text table aligns wide and combining characters', () => {
  expect(
    formatTextTable(
      ['name', 'n'],
      [
        ['日本', '1'],
        ['e\u0301', '22'],
      ],
      'lr',
    ),
  ).toBe('name   n\n日本   1\ne\u0301     22');
});

test('a wide LaTeX table is split into parts that repeat the first column', () => {
  const head = ['Problem', ...range(15).map((index) => `a${index}`)];
  const latex = renderLatex({ title: 't', sections: [{ blocks: [{ kind: 'table', head, rows: [] }] }] });
  expect(latex).toContain('Problem & a0 & a1 & a2 & a3 & a4 & a5 & a6 & a7 \\\\');
  expect(latex).toContain('Problem & a8 & a9 & a10 & a11 & a12 & a13 & a14 \\\\');
});

test('fifteen lines have fifteen colours, each in the legend', async () => {
  const series = range(15).map((index) => ({
    name: `s${index}`,
    points: [
      { x: 0, y: 0 },
      { x: 1, y: index },
    ],
  }));
  const query = await renderAndQuery({ kind: 'lines', series, x: {}, y: {} });
  const colors = query('[aria-label="line"]').map((line) => line.getAttribute('stroke'));
  expect(new Set(colors).size).toBe(15);
  expect(query('path[stroke]').map((swatch) => [swatch.getAttribute('stroke'), swatch.parentNode.textContent])).toEqual(
    colors.map((color, index) => [color, `s${index}`]),
  );
});

test('a logarithmic axis has a tick for 0, and becomes linear with negative values', async () => {
  const getTicks = async (values) =>
    getTickLabels(await renderAndQuery({ kind: 'boxes', groups: [{ name: 'a', values }], x: { scale: 'log' } }), 'x');
  expect((await getTicks([0, 1e-4, 1, Infinity])).sort()).toEqual(['0', '0.001', '0.01', '0.1', '1', '1e-4']);
  expect(await getTicks([-100, 1e-4, 100])).toEqual(['-100', '-50', '0', '50', '100']);
});

test('bars are as long as their values, and may share a name', async () => {
  const query = await renderAndQuery({
    kind: 'bars',
    bars: [
      { name: 'a', value: 1 },
      { name: 'a', value: 4 },
    ],
    x: {},
  });
  const [short, long] = query('[aria-label="bar"] rect').map((bar) => Number(bar.getAttribute('width')));
  expect(long / short).toBeCloseTo(4, 1);
  expect(getTickLabels(query, 'y')).toEqual(['a', 'a']);
});

test('a large scatter is downsampled without losing a small group', async () => {
  const groups = [100_000, 5].map((count) => ({ name: `${count}`, points: range(count).map((x) => [x, x % 7]) }));
  const query = await renderAndQuery({ kind: 'scatter', groups, x: {}, y: {} });
  expect(query('[aria-label="dot"]').map((group) => group.children.length)).toEqual([3000, 5]);
});

test('long names that differ in the middle get distinct axis labels', async () => {
  const bars = [10, 50].map((size) => ({
    name: `qa with populationSize=${size} and every other option alike`,
    value: 1,
  }));
  expect(getTickLabels(await renderAndQuery({ kind: 'bars', bars, x: {} }), 'y')).toEqual([
    expect.stringContaining('=10'),
    expect.stringContaining('=50'),
  ]);
});

test('a line breaks at NaN, and is drawn with steps and a band', async () => {
  const points = [0, 10, Number.NaN, 5, 5].map((y, x) => ({ x, y, low: 0, high: 10 }));
  const query = await renderAndQuery({ kind: 'lines', series: [{ name: 'a', points }], steps: true, x: {}, y: {} });
  const getVertices = (kind) =>
    query(`[aria-label="${kind}"] path`)[0]
      .getAttribute('d')
      .split('M')
      .slice(1)
      .map((part) => part.split(',').map((vertex) => vertex.split(' ').map(Number.parseFloat)));
  const [[[left, bottom], stepVertex, [next, top]], [[, middle]]] = getVertices('line');
  expect(stepVertex).toEqual([next, bottom]);
  expect(middle).toBe((top + bottom) / 2);
  expect(getVertices('area')[0]).toEqual([
    ...[left, next, next].map((x) => [x, top]),
    ...[next, next, left].map((x) => [x, bottom]),
  ]);
});

test('whatever the values, a chart has only finite coordinates', async () => {
  const values = fc.array(fc.oneof(fc.double(), fc.constantFrom(0, 1, Number.NaN, Infinity)), { maxLength: 4 });
  const scales = fc.constantFrom('linear', 'log', 'auto');
  const property = fc.property(values, scales, async (list, scale) => {
    const [x, y, name] = [{ scale }, { scale }, 'a'];
    const reference = { value: list[0] ?? 0, label: name };
    const points = list.map((value, index) => ({ x: list.at(index - 1), y: value, low: list[0] }));
    for (const chart of [
      { kind: 'lines', series: [{ name, points }], dots: true, reference, x, y },
      { kind: 'scatter', groups: [{ name, points: points.map((point) => [point.x, point.y]) }], x, y },
      { kind: 'bars', bars: list.map((value) => ({ name, value })), reference, x: {} },
      { kind: 'boxes', groups: [{ name, values: list }], x },
      { kind: 'heatMap', rows: [name], columns: list.map(String), values: [list], label: name },
    ]) {
      expect(await drawChart(chart)).not.toMatch(/="[^"]*(NaN|Infinity|undefined)/);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
