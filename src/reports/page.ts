// Reports as HTML, with no scripts or external resources.
import { drawChart } from './charts/chart.ts';
import { CHART_WIDTH } from './charts/chart-types.ts';
import { type Block, type Cell, type ChartBlock, getCellText, type ReportDocument, type Section } from './document.ts';
import { type Html, html, markTrusted } from './html.ts';
import { REPORT_STYLE } from './style.ts';

const MAX_LARGE_FONT_LENGTH = 12;
const MIN_NAVIGATION_LINKS = 4;

function renderClassAttribute(...names: readonly (string | false | undefined)[]): Html | false {
  return names.some(Boolean) && html` class="${names.filter(Boolean).join(' ')}"`;
}

function renderTable({ head, rows, align = '', caption }: Extract<Block, { kind: 'table' }>): Html {
  const getAlignmentClass = (column: number): string | false => align[column] === 'r' && 'r';
  const renderCell = (cell: Cell, column: number): Html => {
    const classNames = typeof cell === 'string' ? [] : [cell.strong && 'strong', cell.tone];
    return html`<td${renderClassAttribute(getAlignmentClass(column), ...classNames)}>${getCellText(cell)}</td>`;
  };
  const headerCells = head.map(
    (text, column) => html`<th scope="col"${renderClassAttribute(getAlignmentClass(column))}>${text}</th>`,
  );
  return html`<figure>${caption && html`<figcaption>${caption}</figcaption>`}<div class="scroll"><table>
<thead><tr>${headerCells}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map(renderCell)}</tr>\n`)}</tbody></table></div></figure>`;
}

async function renderChart({ chart, caption }: ChartBlock): Promise<Html> {
  const svg = await drawChart(chart);
  const isWide = Number(/ width="(\d+)"/.exec(svg)?.[1]) > 1.2 * CHART_WIDTH;
  return html`<figure${renderClassAttribute(isWide && 'wide')}><div class="scroll">${markTrusted(svg)}</div><figcaption>${caption}</figcaption></figure>`;
}

async function renderBlock(block: Block): Promise<Html> {
  switch (block.kind) {
    case 'heading':
      return html`<h3>${block.text}</h3>`;
    case 'paragraph':
      return html`<p>${block.text}</p>`;
    case 'note':
      return html`<p class="note">${block.text}</p>`;
    case 'code':
      return html`<pre>${block.text}</pre>`;
    case 'list':
      return html`<ul>${block.items.map((item) => html`<li>${item}</li>`)}</ul>`;
    case 'keyFigures':
      return html`<dl>${block.figures.map(
        ({ label, value, detail }) =>
          html`<div><dt>${label}</dt><dd${renderClassAttribute(value.length > MAX_LARGE_FONT_LENGTH && 'long')}>${value}</dd>${detail && html`<dd>${detail}</dd>`}</div>`,
      )}</dl>`;
    case 'table':
      return renderTable(block);
    case 'chart':
      return renderChart(block);
    case 'details':
      return html`<details><summary>${block.summary}</summary>${await renderBlocks(block.blocks)}</details>`;
  }
}

/** Consecutive charts are wrapped in one responsive grid. */
async function renderBlocks(blocks: readonly Block[]): Promise<Html[]> {
  const parts: Html[] = [];
  const isChart = (index: number): boolean => blocks[index]?.kind === 'chart';
  for (const [index, block] of blocks.entries()) {
    if (isChart(index) && !isChart(index - 1)) parts.push(html`<div class="charts">`);
    parts.push(html`${await renderBlock(block)}\n`);
    if (isChart(index) && !isChart(index + 1)) parts.push(html`</div>`);
  }
  return parts;
}

async function renderSectionElements(sections: readonly Section[], withIds: boolean): Promise<Html> {
  const parts: Html[] = [];
  for (const [index, { title, blocks }] of sections.entries()) {
    const id = withIds && html` id="section-${index}"`;
    parts.push(html`<section${id}>${title && html`<h2>${title}</h2>`}\n${await renderBlocks(blocks)}</section>\n`);
  }
  return html`${parts}`;
}

/** Renders an HTML fragment to embed in a page that includes `REPORT_STYLE`. */
export async function renderSections(sections: readonly Section[]): Promise<string> {
  return html`<div class="yayla-report">${await renderSectionElements(sections, false)}</div>`.markup;
}

/** One self-contained HTML file. */
export async function renderPage({ title, subtitle, sections }: ReportDocument): Promise<string> {
  const links = sections.flatMap(({ title }, index) => (title ? html`<a href="#section-${index}">${title}</a>` : []));
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>
body { background: #fff; max-width: 66em; margin: 0 auto; padding: 2em 1em 4em; }${markTrusted(REPORT_STYLE)}</style>
</head>
<body class="yayla-report">
<header><h1>${title}</h1>${subtitle && html`<p class="subtitle">${subtitle}</p>`}
${links.length >= MIN_NAVIGATION_LINKS && html`<nav>${links}</nav>`}</header>
<main>
${await renderSectionElements(sections, true)}</main>
</body>
</html>
`.markup;
}
