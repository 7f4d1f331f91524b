// Classifies a cell's number format: a date, a time, a duration, or an amount with a unit.
import { formatDate } from '../../parsers/dates.ts';
import type { Archive } from './archive.ts';
import { decodeEntities } from './xml.ts';

export interface NumberFormat {
  readonly kind: 'number' | 'date' | 'time' | 'duration';
  /** A percent sign or a currency symbol. */
  readonly unit?: string;
  /** The Text format, `@`. */
  readonly isText?: boolean;
}

const DAY_MILLISECONDS = 86_400_000;
/** A larger serial number with a time format is read as a date. */
const MAX_TIME_DAYS = 366;
/** Excel's own limit. */
const MAX_FORMAT_LENGTH = 255;
const DATE_RANGE = { min: Date.parse('0001-01-01'), max: Date.UTC(10_000, 0) };

/** Ranges of built-in format ids, each with an equivalent code. Those from 27 to 36 and from 50 are Asian locales'. */
const BUILT_IN_FORMATS: readonly (readonly [firstId: number, lastId: number, code: string])[] = [
  [9, 10, '0%'],
  [14, 17, 'd'],
  [18, 21, 'h'],
  [22, 22, 'd'],
  [27, 31, 'd'],
  [32, 35, 'h'],
  [36, 36, 'd'],
  [45, 45, 'h'],
  [46, 46, '[h]'],
  [47, 47, 'h'],
  [49, 49, '@'],
  [50, 58, 'd'],
];

function parseFormatCode(code: string): NumberFormat {
  if (code === '@') return { kind: 'number', isText: true };
  // A character after _ or * only pads.
  const unpadded = code.slice(0, MAX_FORMAT_LENGTH).replace(/"[^"]*"|\\.|([_*].)/g, (token, pad) => (pad ? '' : token));
  // Text in quotes or after a backslash is literal, so a percent sign there doesn't scale the number.
  const withoutLiterals = unpadded.replace(/"[^"]*"|\\./g, '');
  if (withoutLiterals.includes('%')) return { kind: 'number', unit: '%' };
  if (/\[(h+|m+|s+)]/i.test(withoutLiterals)) return { kind: 'duration' };
  const tokens = withoutLiterals.replace(/\[.*?]|general/gi, '');
  // Letters beside a digit placeholder are an unquoted unit, as in 0.0 mm. Only seconds take a fraction.
  if (!/[#0?]/.test(tokens.replace(/s[.,]0+/gi, 's'))) {
    if (/[yd]/i.test(tokens)) return { kind: 'date' };
    if (/[hs]/i.test(tokens)) return { kind: 'time' };
    if (/m/i.test(tokens)) return { kind: 'date' };
  }
  return { kind: 'number', unit: /\p{Sc}/u.exec(unpadded.replaceAll('[$', ''))?.[0] };
}

/** The number format of each cell style, by the index in a cell's `s` attribute. */
export function readNumberFormats(archive: Archive, path: string): NumberFormat[] {
  const formatsById = new Map<number, NumberFormat>();
  for (const [firstId, lastId, code] of BUILT_IN_FORMATS) {
    for (let id = firstId; id <= lastId; id++) formatsById.set(id, parseFormatCode(code));
  }
  const formatIds: number[] = [];
  // Named styles and conditional formats have `xf` and `numFmt` elements too.
  let section: string | undefined;
  archive.parsePart(path, {
    openElement(name, getAttributes): void {
      if (name === 'numFmts' || name === 'cellXfs') section = name;
      else if (name === 'xf' && section === 'cellXfs') formatIds.push(Number(getAttributes().numFmtId));
      else if (name === 'numFmt' && section === 'numFmts') {
        const { numFmtId, formatCode } = getAttributes();
        formatsById.set(Number(numFmtId), parseFormatCode(decodeEntities(formatCode)));
      }
    },
    closeElement(name): void {
      if (name === section) section = undefined;
    },
  });
  return formatIds.map((id) => formatsById.get(id) ?? { kind: 'number' });
}

/** As in a CSV export: 09:30:00, or 36:00:00 for a duration. */
function formatDuration(days: number): string {
  const milliseconds = Math.round(Math.abs(days) * DAY_MILLISECONDS);
  const hours = String(Math.floor(milliseconds / 3_600_000)).padStart(2, '0');
  const rest = new Date(milliseconds % 3_600_000).toISOString().slice(13, 23).replace('.000', '');
  return `${days < 0 ? '-' : ''}${hours}${rest}`;
}

/** The text of a serial number of days, or undefined if `kind` is `number` or the value is outside years 1 to 9999. */
export function formatSerial(days: number, kind: NumberFormat['kind'], isDate1904: boolean): string | undefined {
  if (kind === 'number') return undefined;
  // The 1900 system counts a 29 February 1900, so its earlier serial numbers are one day off.
  const epochDays = isDate1904 ? 24_107 : days >= 1 && days < 60 ? 25_568 : 25_569;
  const milliseconds = Math.round((days - epochDays) * DAY_MILLISECONDS);
  if (!(milliseconds >= DATE_RANGE.min && milliseconds < DATE_RANGE.max)) return undefined;
  if (kind === 'duration' || (kind === 'time' && Math.abs(days) < MAX_TIME_DAYS)) return formatDuration(days);
  // Producers write 15 digits or fewer, which can leave a time one millisecond short of its second.
  return formatDate(milliseconds % 1000 === 999 ? milliseconds + 1 : milliseconds);
}

/** The text of a `t="d"` cell, which holds ISO 8601. A date and time with no zone is UTC. */
export function formatIsoCell(text: string): string {
  if (!/^\d{4}-/.test(text)) return text;
  const milliseconds = Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text);
  return Number.isNaN(milliseconds) ? text : formatDate(milliseconds);
}
