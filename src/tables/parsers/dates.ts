// Parses common date formats. A time with no zone is UTC, so that no result depends on the machine.
import type { DateOrder } from '../read-settings.ts';

/** Milliseconds since 1970 under each date order, NaN where the text is invalid under that order. */
export interface Timestamp extends Readonly<Record<DateOrder, number>> {
  /** The year's digits, if there are only two. */
  readonly twoDigitYear?: string;
  /** Set if day and month are numbers that precede the year. */
  readonly hasFieldOrder?: boolean;
}

/** POSIX reads two-digit years as 1969 to 2068. */
export const POSIX_YEAR_START = 1969;

const MONTHS = 'january february march april may june july august september october november december';
const TIME =
  /(?:T|,? )(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?$/i;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/;
const YEAR_MONTH = /^((?:19|20)\d\d)-(\d\d)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_MONTH_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]{3,9})\.?,?[-/ ]?(\d{4}|\d\d)$/i;
const MONTH_NAME_DAY = /^([a-z]{3,9})\.?[-/ ](?:(\d\d?)(?:st|nd|rd|th)?,?[-/ ])?(\d{4})$/i;
const MAX_DATE_LENGTH = 60;
/** Less common formats, each with a replacement that converts it to one of the formats above. */
const ALTERNATIVE_FORMATS: readonly (readonly [pattern: RegExp, replacement: string])[] = [
  // 2024年1月5日, 2024년 1월 5일 and 2024. 01. 05.
  [/^(\d{4})(?:[年년] ?|\. )(\d\d?)[月월.] ?(\d\d?)[日일.]?/, '$1-$2-$3'],
  // 2024-Jan-05
  [/^(\d{4})[-/ ]([a-z]{3,9})[-/ ](\d\d?)/i, '$3 $2 $1'],
  // Jan 5, 24
  [/^([a-z]{3,9})\.? (\d\d?), (\d\d)(?![\d:])/i, '$2 $1 $3'],
  // ISO 8601's basic format: 20240105T101500Z
  [/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/, '$1-$2-$3T$4:$5:$6'],
  // C's asctime: Fri Jan 5 10:00:00 2024
  [/^[a-z]{3} ([a-z]{3} \d\d?) (\d\d:\d\d:\d\d(?: UTC| GMT)?) (\d{4})$/i, '$1 $3 $2'],
  // 1/15/2024 3 PM
  [/ (\d\d?) ?([ap]m)$/i, ' $1:00 $2'],
];

/** ISO 8601 in UTC, such as 2024-03-01. The time is omitted at midnight. */
export function formatDate(milliseconds: number): string {
  return new Date(milliseconds).toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, '');
}

/** 1 to 12 for a prefix of an English month name, otherwise 0. */
export function parseMonthName(name: string): number {
  return MONTHS.split(' ').findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

function getDayTimestamp(year: number, month: number, day: number): number {
  const time = Date.UTC(year, month - 1, day);
  const isValid = year >= 100 && month >= 1 && month <= 12 && day >= 1 && (day <= 28 || time < Date.UTC(year, month));
  return isValid ? time : Number.NaN;
}

/** Maps two `digits` into the 100-year window that begins at `yearStart`. Other years are unchanged. */
export function expandYear(digits: string, yearStart: number): number {
  const year = Number(digits);
  return digits.length === 2 ? year + 100 * Math.ceil((yearStart - year) / 100) : year;
}

function toTimeOfDay([
  ,
  hours,
  minutes,
  seconds = '0',
  meridiem,
  sign,
  zoneHours,
  zoneMinutes = '0',
]: string[]): number {
  const hour = meridiem ? (Number(hours) % 12) + (meridiem.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  const second = Number(seconds.replace(',', '.'));
  if (meridiem && Number(hours) > (meridiem.toLowerCase() === 'p' ? 23 : 12)) return Number.NaN;
  if (hour > 24 || Number(minutes) > 59 || second >= 61) return Number.NaN;
  const zoneOffset = sign ? Number(`${sign}1`) * (60 * Number(zoneHours) + Number(zoneMinutes)) : 0;
  return (60 * hour + Number(minutes) - zoneOffset) * 60_000 + Math.round(1000 * second);
}

/** With `hasFieldOrder`, `month` and `day` are the day-first interpretation, and are swapped for month-first. */
type DateFields = [year: string, month: number, day: number, hasFieldOrder?: boolean];

function parseDay(text: string): DateFields | undefined {
  let match = YEAR_FIRST.exec(text);
  if (match) return [match[1], Number(match[3]), Number(match[4])];
  match = YEAR_LAST.exec(text);
  if (match) {
    const [, first, delimiter, second, year] = match;
    // Text such as 1.2.10 is a version number, not a date.
    if (delimiter === '.' && year.length === 2 && first.length + second.length < 4) return undefined;
    return [year, Number(second), Number(first), true];
  }
  match = DAY_MONTH_NAME.exec(text);
  if (match) return [match[3], parseMonthName(match[2]), Number(match[1])];
  match = MONTH_NAME_DAY.exec(text);
  if (match) return [match[3], parseMonthName(match[1]), Number(match[2] ?? 1)];
  match = YEAR_MONTH.exec(text);
  return match ? [match[1], Number(match[2]), 1] : undefined;
}

/** `text` is a result of `normalizeText`. `yearStart` is as in `expandYear`. */
export function parseTimestamp(text: string, yearStart: number = POSIX_YEAR_START): Timestamp | undefined {
  if (text.length < 6 || text.length > MAX_DATE_LENGTH || !/^(\d|[a-z]{3})/i.test(text)) return undefined;
  const timestamp = parseCommonFormat(text, yearStart);
  if (timestamp) return timestamp;
  const format = ALTERNATIVE_FORMATS.find(([pattern]) => pattern.test(text));
  return format && parseCommonFormat(text.replace(...format), yearStart);
}

function parseCommonFormat(text: string, yearStart: number): Timestamp | undefined {
  const time = text.includes(':') ? TIME.exec(text) : null;
  const fields = parseDay(text.slice(0, time?.index).replace(WEEKDAY, ''));
  if (!fields) return undefined;
  const [digits, month, day, hasFieldOrder] = fields;
  const year = expandYear(digits, yearStart);
  const offset = time ? toTimeOfDay(time) : 0;
  const dayFirst = getDayTimestamp(year, month, day) + offset;
  const monthFirst = hasFieldOrder ? getDayTimestamp(year, day, month) + offset : dayFirst;
  if (Number.isNaN(dayFirst) && Number.isNaN(monthFirst)) return undefined;
  const twoDigitYear = digits.length === 2 ? digits : undefined;
  return { 'day-first': dayFirst, 'month-first': monthFirst, twoDigitYear, hasFieldOrder };
}

/** Milliseconds since midnight in UTC for a date's time suffix, such as " 9:30 pm". NaN for any other text. */
export function parseTime(text: string): number {
  const time = text.length < MAX_DATE_LENGTH / 2 ? TIME.exec(text) : null;
  return time?.index === 0 ? toTimeOfDay(time) : Number.NaN;
}

/** Parses a number in a declared date column: 20240131, or a spreadsheet's count of days since 30 December 1899. */
export function parseDateNumber(text: string): Timestamp | undefined {
  if (/^\d{8}$/.test(text)) return parseTimestamp(text.replace(/(....)(..)(..)/, '$1-$2-$3'));
  if (!/^\d{5}([.,]\d+)?$/.test(text)) return undefined;
  const time = Date.UTC(1899, 11, 30) + 1000 * Math.round(86_400 * Number(text.replace(',', '.')));
  return { 'day-first': time, 'month-first': time };
}
