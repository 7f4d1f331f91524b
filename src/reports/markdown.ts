// Reports as GitHub-flavoured Markdown.
import { escapeControlCharacters } from '../core/format.ts';
import {
  type Block,
  type Cell,
  type ChartBlock,
  formatKeyFigure,
  getCellText,
  type ReportDocument,
} from './document.ts';
import { toSingleLine } from './text.ts';

type ChartFiles = ReadonlyMap<ChartBlock, string>;

/** Also escapes URLs and email addresses, to prevent autolinking. */
function escapeInline(text: string): string {
  return toSingleLine(text)
    .trim()
    .replace(/[\\`*_[\]<>|#~&$@]|:(?=\/\/)|(?<=www)\./gi, '\\$&');
}

/** Also escapes the block markers that apply at the start of a line. */
function escapeLine(text: string): string {
  return escapeInline(text).replace(/^[-+=]|(?<=^\d+)[.)](?= |$)/, '\\$&');
}

function renderCell(cell: Cell): string {
  const text = escapeInline(getCellText(cell));
  return typeof cell !== 'string' && cell.strong && text !== '' ? `**${text}**` : text;
}

function renderBlock(block: Block, files: ChartFiles): string[] {
  switch (block.kind) {
    case 'heading':
      return [`### ${escapeInline(block.text)}`];
    case 'paragraph':
      return [escapeLine(block.text)];
    case 'note':
      return [`> ${escapeLine(block.text)}`];
    case 'code': {
      const fence = (block.text.match(/`{2,}/g) ?? []).reduce((a, b) => (b.length > a.length ? b : a), '``');
      return [`${fence}\`\n${escapeControlCharacters(block.text)}\n${fence}\``];
    }
    case 'list':
      return [block.items.map((item) => `- ${escapeLine(item)}`).join('\n')];
    case 'keyFigures':
      return [
        block.figures.map((figure) => `- ${escapeLine(`${figure.label}: ${formatKeyFigure(figure)}`)}`).join('\n'),
      ];
    case 'chart':
      return files.has(block)
        ? [`![${escapeInline(block.caption)}](${files.get(block)})`, escapeLine(block.caption)]
        : [];
    case 'details':
      return [`### ${escapeInline(block.summary)}`, ...block.blocks.flatMap((inner) => renderBlock(inner, files))];
    case 'table': {
      const delimiterRow = block.head.map((_, column) => (block.align?.[column] === 'r' ? '--:' : '---'));
      const rows = [block.head.map(escapeInline), delimiterRow, ...block.rows.map((row) => row.map(renderCell))];
      return [
        ...(block.caption ? [escapeLine(block.caption)] : []),
        rows.map((row) => `| ${row.join(' | ')} |`).join('\n'),
      ];
    }
  }
}

/** Charts are linked if `files` gives their paths, and are otherwise omitted. */
export function renderMarkdown({ title, subtitle, sections }: ReportDocument, files: ChartFiles = new Map()): string {
  const body = sections.flatMap((section) => {
    const parts = section.blocks.flatMap((block) => renderBlock(block, files));
    return section.title && parts.length > 0 ? [`## ${escapeInline(section.title)}`, ...parts] : parts;
  });
  return `${[`# ${escapeInline(title)}`, ...(subtitle ? [escapeLine(subtitle)] : []), ...body].join('\n\n')}\n`;
}
