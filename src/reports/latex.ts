// Reports as a LaTeX document whose tables can be pasted into a paper. Charts are omitted.
import {
  type Block,
  type Cell,
  formatKeyFigure,
  getCellText,
  type ReportDocument,
  type TableBlock,
} from './document.ts';
import { escapeLatex } from './latex-text.ts';

const MAX_UNSPLIT_COLUMNS = 11;
const MAX_COLUMNS_PER_PART = 8;
/** A longer cell makes its column wrap. */
const MAX_UNWRAPPED_CELL_LENGTH = 28;

/** In characters. A character that is printed as its code point counts as 8. */
function estimateWidth(text: string): number {
  return text.length + 7 * (escapeLatex(text).match(/\}U\+/g)?.length ?? 0);
}

function renderCell(cell: Cell): string {
  const text = escapeLatex(getCellText(cell));
  return typeof cell !== 'string' && cell.strong ? `\\textbf{${text}}` : text;
}

function renderTable({ head, rows, align = '', caption }: TableBlock, columns: readonly number[]): string {
  const renderRow = (cells: readonly Cell[]): string =>
    `${columns.map((column) => renderCell(cells[column] ?? '')).join(' & ')} \\\\`;
  const formats = columns.map((column) => {
    const isLong = [head, ...rows].some(
      (row) => estimateWidth(getCellText(row[column] ?? '')) > MAX_UNWRAPPED_CELL_LENGTH,
    );
    if (isLong) return `p{${columns.length > 3 ? 0.2 : 0.5}\\linewidth}`;
    return align[column] === 'r' ? 'r' : 'l';
  });
  return [
    `{\\footnotesize\\begin{longtable}{${formats.join('')}}`,
    ...(caption ? [`\\caption{${escapeLatex(caption)}} \\\\`] : []),
    `\\toprule\n${renderRow(head)}\n\\midrule\\endfirsthead`,
    `\\toprule\n${renderRow(head)}\n\\midrule\\endhead`,
    ...rows.map(renderRow),
    '\\bottomrule\n\\end{longtable}}',
  ].join('\n');
}

/** Splits a table wider than the page into parts that each repeat the first column. */
function renderTableParts(table: TableBlock): string[] {
  const dataColumns = [...table.head.keys()].slice(1);
  const partCount = table.head.length <= MAX_UNSPLIT_COLUMNS ? 1 : Math.ceil(dataColumns.length / MAX_COLUMNS_PER_PART);
  const columnsPerPart = Math.ceil(dataColumns.length / partCount);
  return Array.from({ length: partCount }, (_, part) =>
    renderTable(table, [0, ...dataColumns.slice(part * columnsPerPart, (part + 1) * columnsPerPart)]),
  );
}

function renderList(items: readonly string[]): string[] {
  return items.length === 0
    ? []
    : [['\\begin{itemize}', ...items.map((item) => `\\item ${escapeLatex(item)}`), '\\end{itemize}'].join('\n')];
}

function renderBlock(block: Block): string[] {
  switch (block.kind) {
    case 'chart':
      return [];
    case 'heading':
      return [`\\subsection*{${escapeLatex(block.text)}}`];
    case 'paragraph':
      return [escapeLatex(block.text)];
    case 'note':
      return [`\\emph{Note.} ${escapeLatex(block.text)}`];
    case 'code':
      return block.text.split('\n').map((line) => `\\texttt{${escapeLatex(line)}}`);
    case 'list':
      return renderList(block.items);
    case 'keyFigures':
      return renderList(block.figures.map((figure) => `${figure.label}: ${formatKeyFigure(figure)}`));
    case 'details':
      return [`\\subsection*{${escapeLatex(block.summary)}}`, ...block.blocks.flatMap(renderBlock)];
    case 'table':
      return renderTableParts(block);
  }
}

const PREAMBLE = String.raw`\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[a4paper,margin=18mm]{geometry}
\usepackage{booktabs,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\setlength{\tabcolsep}{4pt}
\setlength{\LTcapwidth}{\linewidth}
\begin{document}`;

/** Renders a standalone LaTeX document, without charts. */
export function renderLatex({ title, subtitle = '', sections }: ReportDocument): string {
  const body = sections.flatMap((section) => {
    const parts = section.blocks.flatMap(renderBlock);
    return section.title && parts.length > 0 ? [`\\section*{${escapeLatex(section.title)}}`, ...parts] : parts;
  });
  return [PREAMBLE, `{\\LARGE ${escapeLatex(title)}\\par}`, escapeLatex(subtitle), ...body, '\\end{document}\n'].join(
    '\n\n',
  );
}
