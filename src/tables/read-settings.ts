import { checkChoice, createInvalidValueError, describeValue, InputError } from '../core/errors.ts';
import { message, param } from '../core/message.ts';
import {
  defineBoolean,
  defineChoice,
  defineInteger,
  defineSetting,
  defineString,
  parseSettings,
  type SettingsOf,
} from '../core/settings.ts';
import { COLUMN_KINDS, type ColumnKind } from './column-kind.ts';

export const DECIMAL_MARKS = ['point', 'comma'] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];
export const DATE_ORDERS = ['day-first', 'month-first'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const SEPARATOR_ALIASES = new Map<unknown, string>([
  ['tab', '\t'],
  ['\\t', '\t'],
  ['space', ' '],
  ['whitespace', ' '],
  ['comma', ','],
  ['semicolon', ';'],
]);

function parseSeparator(parameter: string, value: unknown): string {
  const separator = SEPARATOR_ALIASES.get(value) ?? value;
  if (typeof separator === 'string' && /^[^\p{L}\p{N}"\r\n.+\-\ufeff]$/u.test(separator)) return separator;
  throw createInvalidValueError(parameter, 'one character such as ";", or tab or space', value);
}

function checkQuote(parameter: string, value: unknown): string {
  if (typeof value === 'string' && /^(none|["'`~|])$/.test(value)) return value;
  throw createInvalidValueError(parameter, 'one of " \' ` ~ |, or none', value);
}

function checkHeader(parameter: string, value: unknown): number | false {
  return value === false ? value : defineInteger({ min: 1 }).check(parameter, value);
}

function checkSheet(parameter: string, value: unknown): string | number {
  if (typeof value === 'string' || typeof value === 'number') return value;
  throw createInvalidValueError(parameter, "a sheet's name or number", value);
}

function parseTokens(_parameter: string, value: unknown): string | readonly string[] {
  return [value].flat().map(String);
}

function checkKinds(parameter: string, value: unknown): Readonly<Record<string, ColumnKind>> {
  if (typeof value !== 'object' || value === null)
    throw createInvalidValueError(parameter, "an object such as { zip: 'category' }", value);
  for (const kind of Object.values(value)) checkChoice(parameter, kind, COLUMN_KINDS);
  return value as Record<string, ColumnKind>;
}

const READ_SCHEMA = {
  /** A WHATWG encoding label. Default: UTF-8. */
  encoding: defineString(),
  /** One character, or `tab`, or `space` for any run of spaces and tabs. */
  separator: defineSetting(parseSeparator),
  /** One character, or `none`. Default: the double quote. */
  quote: defineSetting(checkQuote),
  /** The decimal mark. */
  decimal: defineChoice(DECIMAL_MARKS),
  /** The field order of dates such as 01/02/2024. */
  dateOrder: defineChoice(DATE_ORDERS),
  /** The header's row number, from 1, or false for no header. Disables the detection of unit rows. */
  header: defineSetting(checkHeader),
  /** The count of trailing rows to skip. Disables the detection of totals and footnotes. */
  footer: defineInteger({ min: 0 }),
  /** Whether a row with too few cells is padded with missing values. */
  padRows: defineBoolean(),
  /** A workbook's sheet: its name, or its number from 1. */
  sheet: defineSetting(checkSheet),
  /** Additional missing-value tokens, such as -999. */
  na: defineSetting(parseTokens),
  /** Default missing-value tokens to read as values, such as NA for Namibia. */
  notNa: defineSetting(parseTokens),
  /** Whether categories that differ only in letter case, character width or punctuation variants are distinct. */
  matchCase: defineBoolean(),
  /** Column kinds by column name. */
  kind: defineSetting(checkKinds),
};

/** Each setting overrides a property that is otherwise inferred from the file. */
export type ReadSettings = SettingsOf<typeof READ_SCHEMA>;

export const READ_SETTINGS = Object.keys(READ_SCHEMA) as readonly (keyof ReadSettings)[];

/** Validates `input`, and resolves an alias in `separator` to its character. */
export function parseReadSettings(input: ReadSettings): ReadSettings {
  const settings = parseSettings(READ_SCHEMA, input);
  const { quote, separator } = settings;
  if (quote === undefined || quote !== separator) return settings;
  throw new InputError(
    'conflicting-settings',
    message`${param('quote')} must differ from ${param('separator')}; both are ${describeValue(quote)}.`,
    { received: quote },
  );
}

export function isReadSetting(name: string): boolean {
  return Object.hasOwn(READ_SCHEMA, name);
}
