// Reports as terminal text. Charts are omitted.
import { escapeControlCharacters } from '../core/format.ts';
import { type Block, type Cell, formatKeyFigure, getCellText, type Section } from './document.ts';

const LINE_WIDTH = 100;
/** Every cell is padded to its column's width, so one long cell would otherwise multiply the output size. */
const MAX_CELL_LENGTH = 1000;
const DOUBLE_WIDTH_CHARACTER = /[\p{sc=Han}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u30ff\uff01-\uff60]/gu;
const ZERO_WIDTH_CHARACTER = /[\p{Mn}\p{Me}\p{Cf}]/gu;

/** The fast path: printable ASCII needs no Unicode handling. */
export function isPrintableAscii(text: string): boolean {
  return /^[ -~]*$/.test(text);
}

/** The width of `text` in terminal columns. */
export function getDisplayWidth(text: string): number {
  if (isPrintableAscii(text)) return text.length;
  return [...text.replace(ZERO_WIDTH_CHARACTER, '').replace(DOUBLE_WIDTH_CHARACTER, '  ')].length;
}

export function toSingleLine(text: string): string {
  return isPrintableAscii(text) ? text : escapeControlCharacters(text.replace(/[\t\r\n]+/g, ' '));
}

function truncateText(text: string): string {
  return text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH).toWellFormed()}...` : text;
}

/** Aligned columns without borders. `align` has a letter for each column: l or r. An empty `head` is omitted. */
export function formatTextTable(head: readonly string[], rows: readonly (readonly Cell[])[], align = ''): string {
  const lines = (head.length > 0 ? [head, ...rows] : rows).map((row) =>
    row.map((cell) => toSingleLine(truncateText(getCellText(cell)))),
  );
  const widths: number[] = [];
  for (const line of lines) {
    for (const [column, text] of line.entries()) widths[column] = Math.max(widths[column] ?? 0, getDisplayWidth(text));
  }
  const padCell = (text: string, column: number): string => {
    const padding = ' '.repeat(widths[column] - getDisplayWidth(text));
    return align[column] === 'r' ? padding + text : text + padding;
  };
  return lines.map((line) => line.map(padCell).join('  ').trimEnd()).join('\n');
}

function wrapText(text: string, indent = ''): string {
  const lines: string[] = [];
  for (const word of toSingleLine(text).split(' ')) {
    const lastIndex = lines.length - 1;
    if (lastIndex >= 0 && indent.length + lines[lastIndex].length + word.length < LINE_WIDTH)
      lines[lastIndex] += ` ${word}`;
    else lines.push(word);
  }
  return lines.join(`\n${indent}`);
}

function renderBlock(block: Block): string[] {
  switch (block.kind) {
    case 'chart':
      return [];
    case 'table':
      return [
        (block.caption ? `${wrapText(block.caption)}\n` : '') + formatTextTable(block.head, block.rows, block.align),
      ];
    case 'keyFigures':
      return [
        formatTextTable(
          [],
          block.figures.map((figure) => [figure.label, formatKeyFigure(figure)]),
        ),
      ];
    case 'list':
      return [block.items.map((item) => `- ${wrapText(item, '  ')}`).join('\n')];
    case 'details':
      return [wrapText(block.summary), ...block.blocks.flatMap(renderBlock)];
    case 'code':
      return [escapeControlCharacters(block.text)];
    case 'note':
      return [`Note: ${wrapText(block.text, '      ')}`];
    default:
      return [wrapText(block.text)];
  }
}

/** Renders `sections` as terminal text, without charts. */
export function renderText(sections: readonly Section[]): string {
  const parts = sections.flatMap(({ title, blocks }) => {
    const texts = blocks.flatMap(renderBlock);
    if (!title || texts.length === 0) return texts;
    return [
      `${toSingleLine(title)}\n${'-'.repeat(getDisplayWidth(toSingleLine(title)))}\n${texts[0]}`,
      ...texts.slice(1),
    ];
  });
  return parts.join('\n\n');
}
