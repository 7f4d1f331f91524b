// The SQL expression that parses a date cell. SQLite and PostgreSQL share no date function, so it uses arithmetic.
import type { ModelColumn } from '../../learners/saved-model.ts';
import { POSIX_YEAR_START } from '../../tables/parsers/dates.ts';
import { MONTH_NAMES } from './cells.ts';
import {
  castToDouble,
  DIGITS,
  INVALID_NUMBER,
  probeType,
  removeSuffix,
  type Step,
  writeList,
  writePipeline,
} from './sql-syntax.ts';
import { testMissingNumeric, writeNormalizedText } from './sql-text.ts';

const ALPHANUMERICS = "'0123456789abcdefghijklmnopqrstuvwxyz'";
/** No PostgreSQL DateStyle prints this format, so `probeType` returns it unchanged only for a text column. */
const PROBE_TIMESTAMP = '2001-02-03T04:05:06Z';

/** NULL unless `text` has 1 to `maxLength` digits. */
function parseInteger(text: string, maxLength: number): string {
  return `CASE WHEN LENGTH(${text}) BETWEEN 1 AND ${maxLength} AND LTRIM(${text}, ${DIGITS}) = '' THEN CAST(${text} AS INTEGER) END`;
}

function parseMonthName(text: string): string {
  const branches = MONTH_NAMES.map((name, index) => `WHEN SUBSTR('${name}', 1, LENGTH(${text})) THEN ${index + 1}`);
  return `CASE WHEN LENGTH(${text}) > 2 THEN CASE ${text} ${branches.join(' ')} END END`;
}

/**
 * Sets `date_text`, and `day_offset` to add to it. A PostgreSQL date or timestamp becomes a time on 1970-01-01 and a
 * day count, neither of which depends on the session's DateStyle or TimeZone.
 */
function writeSourceSteps({ numericDates, dateOrder }: ModelColumn, cell: string): Step[] {
  const text = [
    "CASE WHEN cell_text LIKE '19__-__' OR cell_text LIKE '20__-__' THEN cell_text || '-01'",
    ...(numericDates
      ? [
          `WHEN LENGTH(cell_text) = 8 AND LTRIM(cell_text, ${DIGITS}) = ''`,
          "THEN SUBSTR(cell_text, 1, 4) || '-' || SUBSTR(cell_text, 5, 2) || '-' || SUBSTR(cell_text, 7)",
        ]
      : []),
    "ELSE LOWER(REPLACE(cell_text, ', ', ' ')) END",
  ].join(' ');
  // PostgreSQL cannot cast an integer column to a timestamp. Without `dateOrder`, parsing its text is safe.
  if (numericDates && !dateOrder)
    return [{ cell_text: writeNormalizedText(cell) }, { date_text: text, day_offset: '0' }];
  const typeProbe = probeType(cell, PROBE_TIMESTAMP);
  const sinceEpoch = `CAST(${cell} AS TIMESTAMPTZ) - CAST('1970-01-01 00:00:00+00' AS TIMESTAMPTZ)`;
  const stored = [
    `CASE WHEN ${typeProbe} = '${PROBE_TIMESTAMP}' OR CAST(${cell} AS TEXT) LIKE '%infinity' THEN NULL`,
    `WHEN ${typeProbe} = CAST(CAST('${PROBE_TIMESTAMP}' AS TIMESTAMPTZ) AS TEXT) THEN CAST('1970-01-01' AS TIMESTAMP) + (${sinceEpoch})`,
    `ELSE CAST(${cell} AS TIMESTAMP) END`,
  ];
  return [
    { cell_text: writeNormalizedText(cell), stored_utc: stored.join(' ') },
    {
      date_text: `COALESCE('1970-01-01 ' || CAST(CAST(stored_utc AS TIME) AS TEXT), ${text})`,
      day_offset: "COALESCE(CAST(stored_utc AS DATE) - CAST('1970-01-01' AS DATE), 0)",
    },
  ];
}

/** Splits `date_text` into three fields and `time_text`. `rest1` and `rest2` start with the separators. */
const FIELD_STEPS: readonly Step[] = [
  { rest1: `LTRIM(date_text, ${ALPHANUMERICS})` },
  { rest2: `LTRIM(SUBSTR(rest1, 2), ${ALPHANUMERICS})`, delimiter: 'SUBSTR(rest1, 1, 1)' },
  { time_text: `LTRIM(SUBSTR(rest2, 2), ${DIGITS})` },
  {
    field1: removeSuffix('date_text', 'rest1'),
    field2: removeSuffix('SUBSTR(rest1, 2)', 'rest2'),
    field3: removeSuffix('SUBSTR(rest2, 2)', 'time_text'),
  },
];

/** Sets `year_number`, `month_number` and `day_number`. One is NULL if the fields are invalid or ambiguous. */
function writeCalendarSteps({ dateOrder, dateFieldOrder, twoDigitYearStart, partial }: ModelColumn): Step[] {
  // For rules in text form, `predict` takes the century from the whole column, which one row cannot reproduce.
  const yearStart = twoDigitYearStart ?? (partial ? undefined : POSIX_YEAR_START);
  const hasShortYear = "LENGTH(field3) = 2 AND named1 IS NULL AND (delimiter <> '.' OR LENGTH(field1 || field2) = 4)";
  const shortYear =
    yearStart === undefined || dateFieldOrder
      ? 'NULL'
      : `${yearStart} + (CAST(field3 AS INTEGER) + ${100 - (yearStart % 100)}) % 100`;
  const inferredOrder =
    "WHEN number2 > 12 THEN 'mdy' WHEN number1 > 12 OR number1 = number2 OR delimiter = '.' THEN 'dmy'";
  const order = dateOrder ? `ELSE '${dateOrder === 'day-first' ? 'dmy' : 'mdy'}'` : inferredOrder;
  // The training pattern has the day before the month, so a date that is valid in both orders is ambiguous.
  const day = parseInteger('field3', 2);
  const yearFirst = dateFieldOrder === 'ydm' ? `CASE WHEN ${day} > 12 OR ${day} = number2 THEN 'ymd' END` : "'ymd'";
  const fieldOrder = [
    "CASE WHEN delimiter <> SUBSTR(rest2, 1, 1) OR delimiter NOT IN ('-', '/', '.', ' ') THEN NULL",
    "WHEN named2 IS NOT NULL THEN CASE WHEN delimiter <> '.' THEN 'dmy' END",
    "WHEN named1 IS NOT NULL THEN CASE WHEN delimiter <> '.' THEN 'mdy' END",
    `WHEN delimiter = ' ' THEN NULL WHEN LENGTH(field1) = 4 THEN ${yearFirst} ${order} END`,
  ];
  return [
    {
      number1: parseInteger('field1', 2),
      number2: parseInteger('field2', 2),
      named1: parseMonthName('field1'),
      named2: parseMonthName('field2'),
    },
    { field_order: fieldOrder.join(' ') },
    {
      year_number: `CASE WHEN field_order = 'ymd' THEN ${parseInteger('field1', 4)} WHEN ${hasShortYear} THEN ${shortYear} ELSE ${parseInteger('field3', 4)} END`,
      month_number: "CASE field_order WHEN 'mdy' THEN COALESCE(named1, number1) ELSE COALESCE(named2, number2) END",
      day_number: `CASE field_order WHEN 'ymd' THEN ${day} WHEN 'dmy' THEN number1 WHEN 'mdy' THEN number2 END`,
    },
    // A year that starts in March has its leap day last.
    {
      march_year: 'year_number - CASE WHEN month_number <= 2 THEN 1 ELSE 0 END',
      march_month: '(month_number + 9) % 12',
    },
  ];
}

/** Sets the time's fields from `time_text`. One is NULL if the text is invalid. */
function writeTimeSteps(): Step[] {
  const clockText =
    "CASE WHEN time_text = '' THEN '0:00' WHEN SUBSTR(time_text, 1, 1) IN ('t', ' ') THEN SUBSTR(time_text, 2) END";
  const hasMeridiem = "SUBSTR(LTRIM(clock_suffix), 1, 2) IN ('am', 'pm')";
  const offsetDigits = "CASE WHEN offset_text LIKE '___:__' THEN SUBSTR(offset_text, 2, 2) || SUBSTR(offset_text, 5)";
  const isSeconds = `SUBSTR(seconds_text, 1, 1) = ':' AND ${parseInteger('SUBSTR(seconds_text, 2, 2)', 2)} < 60 AND (LENGTH(seconds_text) = 3 OR seconds_text LIKE ':__._%' AND LTRIM(SUBSTR(seconds_text, 5), ${DIGITS}) = '')`;
  return [
    { clock: clockText },
    { after_hours: `LTRIM(clock, ${DIGITS})`, clock_suffix: "LTRIM(clock, '0123456789:.')" },
    {
      hours: parseInteger(removeSuffix('clock', 'after_hours'), 2),
      minutes: `CASE WHEN after_hours LIKE ':__%' THEN ${parseInteger('SUBSTR(after_hours, 2, 2)', 2)} END`,
      seconds_text: `SUBSTR(${removeSuffix('after_hours', 'clock_suffix')}, 4)`,
      meridiem: `CASE WHEN ${hasMeridiem} THEN SUBSTR(LTRIM(clock_suffix), 1, 2) END`,
      zone_text: `LTRIM(SUBSTR(LTRIM(clock_suffix), CASE WHEN ${hasMeridiem} THEN 3 ELSE 1 END))`,
    },
    {
      seconds: `CASE WHEN seconds_text = '' THEN 0 WHEN ${isSeconds} THEN ${castToDouble('SUBSTR(seconds_text, 2)')} END`,
      offset_text: `SUBSTR(zone_text, CASE WHEN zone_text LIKE 'z%' THEN 2 WHEN SUBSTR(zone_text, 1, 3) IN ${writeList(['utc', 'gmt'])} THEN 4 ELSE 1 END)`,
    },
    {
      offset_digits: `${offsetDigits} WHEN LENGTH(offset_text) = 3 THEN SUBSTR(offset_text, 2) || '00' WHEN LENGTH(offset_text) = 5 THEN SUBSTR(offset_text, 2) END`,
    },
    {
      offset_minutes: `CASE WHEN offset_text = '' THEN 0 ELSE CASE SUBSTR(offset_text, 1, 1) WHEN '+' THEN 1 WHEN '-' THEN -1 END * (60 * ${parseInteger('SUBSTR(offset_digits, 1, 2)', 2)} + ${parseInteger('SUBSTR(offset_digits, 3)', 2)}) END`,
    },
  ];
}

/** Floor division of a nonnegative integer, also in engines where `/` is a floating-point division. */
function divideInteger(dividend: string, divisor: number): string {
  return `(${dividend} - ${dividend} % ${divisor}) / ${divisor}`;
}

/** As Math.round. ROUND in PostgreSQL rounds a double half to even. */
function roundHalfUp(value: string): string {
  return `ROUND(${value}) + CASE WHEN ${value} - ROUND(${value}) = 0.5 THEN 1 ELSE 0 END`;
}

/** The value of `cell` in milliseconds since 1970 UTC, NULL if it is missing, or `INVALID_NUMBER`. */
export function writeDateParser(column: ModelColumn, cell: string): string[] {
  const isLeapYear = 'year_number % 4 = 0 AND (year_number % 100 <> 0 OR year_number % 400 = 0)';
  const monthLength = `CASE WHEN month_number IN (4, 6, 9, 11) THEN 30 WHEN month_number <> 2 THEN 31 WHEN ${isLeapYear} THEN 29 ELSE 28 END`;
  const isValid = [
    'year_number >= 1000 AND month_number BETWEEN 1 AND 12',
    `day_number BETWEEN 1 AND ${monthLength}`,
    'hours <= 24 AND minutes < 60 AND seconds + offset_minutes IS NOT NULL',
  ];
  const [quadrennia, centuries, cycles] = [4, 100, 400].map((years) => divideInteger('march_year', years));
  // 719469 is the value of the other terms on 1970-01-01.
  const days = `365 * march_year + ${quadrennia} - ${centuries} + ${cycles} + ${divideInteger('(153 * march_month + 2)', 5)} + day_number - 719469`;
  const hour = "CASE meridiem WHEN 'am' THEN hours % 12 WHEN 'pm' THEN hours % 12 + 12 ELSE hours END";
  const isSerial = `cell_text NOT LIKE '%.' AND LENGTH(field1) = 5 AND LTRIM(field1, ${DIGITS}) = '' AND RTRIM(rest1, ${DIGITS}) IN ('', '.')`;
  // A spreadsheet counts days from 1899-12-30, which is 25569 days before 1970.
  const serialSeconds = `${roundHalfUp(`86400 * ${castToDouble('cell_text')}`)} - 25569.0 * 86400`;
  return writePipeline(
    [...writeSourceSteps(column, cell), ...FIELD_STEPS, ...writeCalendarSteps(column), ...writeTimeSteps()],
    [
      `WHEN ${testMissingNumeric(column)} THEN NULL`,
      `WHEN ${isValid.join(' AND ')}`,
      `THEN ${castToDouble(`${days} + day_offset`)} * 86400000 + (60 * ${hour} + minutes - offset_minutes) * 60000 + ${roundHalfUp('1000 * seconds')}`,
      ...(column.numericDates ? [`WHEN ${isSerial} THEN 1000 * (${serialSeconds})`] : []),
      `ELSE ${INVALID_NUMBER}`,
    ],
  );
}
