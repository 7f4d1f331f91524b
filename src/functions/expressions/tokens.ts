import { InputError } from '../../core/errors.ts';
import { type Message, message } from '../../core/message.ts';

export interface Token {
  readonly kind: 'number' | 'name' | 'text' | 'symbol' | 'end';
  readonly text: string;
  /** The 0-based character offset in the formula. */
  readonly offset: number;
}

const TOKEN =
  /(?<number>(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)|(?<name>[\p{L}_][\p{L}\d_]*(?:\[\d+\])?)|(?<text>"[^"]*"|'[^']*')|\*\*|[<>=!]=|&&|\|\||\S/giu;

/** Operator aliases, including the Unicode symbols of typeset formulas. */
const OPERATOR_ALIASES: Readonly<Record<string, string>> = {
  '**': '^',
  '&&': 'and',
  '||': 'or',
  '!': 'not',
  '=': '==',
  '−': '-',
  '×': '*',
  '·': '*',
  '≤': '<=',
  '≥': '>=',
  '≠': '!=',
};

export function tokenize(formula: string): Token[] {
  const tokens = Array.from(formula.matchAll(TOKEN), ({ 0: text, index: offset, groups }): Token => {
    if (groups?.number) return { kind: 'number', text, offset };
    if (groups?.text) return { kind: 'text', text: text.slice(1, -1), offset };
    if (groups?.name) return { kind: /^(and|or|not)$/.test(text) ? 'symbol' : 'name', text, offset };
    return { kind: 'symbol', text: OPERATOR_ALIASES[text] ?? text, offset };
  });
  return [...tokens, { kind: 'end', text: '', offset: formula.length }];
}

const EXCERPT_RADIUS = 30;

/** The message is `text`, then an excerpt of `formula` with a caret at `offset`. */
export function createFormulaError(formula: string, offset: number, text: string | Message): InputError {
  const start = Math.max(0, offset - EXCERPT_RADIUS);
  const excerpt = formula.slice(start, offset + EXCERPT_RADIUS).replace(/\s/g, ' ');
  return new InputError('invalid-objective', message`${text}\n  ${excerpt}\n  ${' '.repeat(offset - start)}^`, {
    offset,
  });
}
