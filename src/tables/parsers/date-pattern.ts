// Java's SimpleDateFormat patterns, which ARFF files declare.
import type { DateOrder } from '../read-settings.ts';
import { parseMonthName } from './dates.ts';

const MAX_PATTERN_LENGTH = 100;
const MONTH_ABBREVIATIONS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
/** The numeric fields, with their inclusive ranges. */
const FIELD_RANGES: Readonly<Record<string, readonly [min: number, max: number]>> = {
  y: [0, 9999],
  M: [1, 12],
  d: [1, 31],
  D: [1, 366],
  u: [1, 7],
  H: [0, 23],
  k: [1, 24],
  K: [0, 11],
  h: [1, 12],
  m: [0, 59],
  s: [0, 59],
  S: [0, 999],
};
/** Zone names such as CST are ambiguous, so only offsets and UTC are accepted. */
const ZONE = '(?:GMT|UTC)?[+-]\\d\\d(?::?\\d\\d)?|GMT|UTC|Z';
const TEXT_FIELDS: Readonly<Record<string, string>> = { M: '[a-z]{3,9}', E: '[a-z]{3,9}', a: '[ap]m', Z: ZONE };
const LETTER_ALIASES: Readonly<Record<string, string>> = { L: 'M', z: 'Z', X: 'Z' };

/** Orders of year, month and day that `parseTimestamp` would misread. `ymd` is only for a two-digit year. */
export const DATE_FIELD_ORDERS = ['ymd', 'ydm', 'myd', 'dym'] as const;
export type DateFieldOrder = (typeof DATE_FIELD_ORDERS)[number];

export interface DatePattern {
  /** Converts `text` to a format that is unambiguous for `parseTimestamp`. Undefined if it doesn't match the pattern. */
  readonly normalize: (text: string) => string | undefined;
  readonly dateOrder?: DateOrder;
  readonly dateFieldOrder?: DateFieldOrder;
}

type Fields = Readonly<Record<string, string | undefined>>;

function padDigits(value: string | number, length = 2): string {
  return String(value).padStart(length, '0');
}

function formatTime({ H, k, K, h, a, m, s, S, Z }: Fields): string {
  if ([H, k, K, h, a, m, s, S, Z].every((field) => field === undefined)) return '';
  const hour = H ?? (k ? Number(k) % 24 : (Number(K ?? h ?? 0) % 12) + (a?.toLowerCase() === 'pm' ? 12 : 0));
  return ` ${[hour, m ?? 0, s ?? 0].map((part) => padDigits(part)).join(':')}${S ? `.${padDigits(S, 3)}` : ''}${Z ?? ''}`;
}

function formatDay({ y = '1970', M = '1', d = '1', D }: Fields, allowsTwoDigitYear: boolean): string | undefined {
  let [month, day] = [Number(M) || parseMonthName(M), Number(d)];
  if (D) {
    const date = new Date(Date.UTC(Number(y) + 2000, 0, Number(D)));
    if (date.getUTCFullYear() !== Number(y) + 2000) return undefined;
    [month, day] = [date.getUTCMonth() + 1, date.getUTCDate()];
  }
  if (month === 0) return undefined;
  // The century is chosen later, from the entire column or from a model.
  if (allowsTwoDigitYear && y.length === 2) return `${day} ${MONTH_ABBREVIATIONS[month - 1]} ${y}`;
  return `${padDigits(y, 4)}-${padDigits(month)}-${padDigits(day)}`;
}

function isNumericField(token = ''): boolean {
  return (LETTER_ALIASES[token[0]] ?? token[0]) in FIELD_RANGES && !/^[ML]{3}/.test(token);
}

/** Undefined if the pattern repeats a field, has an unclosed quote, or uses eras or weeks (G, Y, w, W, F). */
export function compileDatePattern(pattern: string): DatePattern | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH) return undefined;
  const tokens: string[] = pattern.match(/''|'(?:[^']|'')*'|([a-zA-Z])\1*|./gs) ?? [];
  let [source, letters] = ['', ''];
  for (const [index, token] of tokens.entries()) {
    if (token === "'") return undefined;
    if (!/^[a-z]/i.test(token)) {
      const literal = token.length > 2 ? token.slice(1, -1) : token;
      source += RegExp.escape(literal.replaceAll("''", "'"));
      continue;
    }
    const letter = LETTER_ALIASES[token[0]] ?? token[0];
    // As in Java, the letter count is a width only if another number follows directly.
    const digits = `\\d{${isNumericField(tokens[index + 1]) ? token.length : '1,9'}}`;
    const field = isNumericField(token) ? digits : TEXT_FIELDS[letter];
    if (!field || letters.includes(letter)) return undefined;
    source += `(?<${letter}>${field})`;
    letters += letter;
  }
  const expression = new RegExp(`^${source}$`, 'i');
  const allowsTwoDigitYear = tokens.includes('yy') || tokens.includes('y');
  const isOutOfRange = ([letter, value]: [string, string]): boolean =>
    letter in FIELD_RANGES && (Number(value) < FIELD_RANGES[letter][0] || Number(value) > FIELD_RANGES[letter][1]);
  const fieldOrder = letters.replace(/[^yMd]/g, '').toLowerCase();
  return {
    dateOrder: letters.includes('dMy') ? 'day-first' : letters.includes('Mdy') ? 'month-first' : undefined,
    dateFieldOrder: DATE_FIELD_ORDERS.find((order) => order === fieldOrder && (allowsTwoDigitYear || order === 'ydm')),
    normalize: (text) => {
      const fields = expression.exec(text)?.groups;
      if (!fields || Object.entries(fields).some(isOutOfRange)) return undefined;
      const day = formatDay(fields, allowsTwoDigitYear);
      return day && day + formatTime(fields);
    },
  };
}
