// A report is plain data, so that one description becomes a page, terminal text, Markdown or LaTeX.
// Every string in it is text, never markup.
import type { Diagnostic } from '../core/diagnostics.ts';
import { formatMessage, type ParameterFormatter } from '../core/message.ts';
import type { Chart } from './charts/chart-types.ts';

/** `strong` marks the best value; `tone` colours a verdict. `text` must be unambiguous without either. */
export type Cell = string | { readonly text: string; readonly strong?: boolean; readonly tone?: 'good' | 'bad' };

export interface TableBlock {
  readonly kind: 'table';
  readonly head: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
  /** A letter for each column, l or r. The default is l. */
  readonly align?: string;
  readonly caption?: string;
}

export interface ChartBlock {
  readonly kind: 'chart';
  readonly chart: Chart;
  readonly caption: string;
  /** The stem of the chart's SVG file name. */
  readonly name?: string;
}

export interface KeyFigure {
  readonly label: string;
  readonly value: string;
  readonly detail?: string;
}

export type Block =
  | TableBlock
  | ChartBlock
  | { readonly kind: 'heading' | 'paragraph' | 'note' | 'code'; readonly text: string }
  | { readonly kind: 'list'; readonly items: readonly string[] }
  | { readonly kind: 'keyFigures'; readonly figures: readonly KeyFigure[] }
  /** Collapsed in HTML, and expanded in the other formats. */
  | { readonly kind: 'details'; readonly summary: string; readonly blocks: readonly Block[] };

export interface Section {
  readonly title?: string;
  readonly blocks: readonly Block[];
}

export interface ReportDocument {
  readonly title: string;
  readonly subtitle?: string;
  readonly sections: readonly Section[];
}

export interface TextOptions {
  /** How notes and advice name a setting. Default: as the library does, such as `maxFeatures`. */
  readonly formatParameter?: ParameterFormatter;
}

export function toNoteBlocks(diagnostics: readonly Diagnostic[], { formatParameter }: TextOptions): Block[] {
  return diagnostics.map(({ parts }) => ({ kind: 'note', text: formatMessage(parts, formatParameter) }));
}

export function getCellText(cell: Cell): string {
  return typeof cell === 'string' ? cell : cell.text;
}

export function formatKeyFigure({ value, detail }: KeyFigure): string {
  return detail ? `${value} (${detail})` : value;
}
