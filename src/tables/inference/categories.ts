// Reads non-numeric columns: categories, booleans and free text.
import { sumBy } from '../../core/arrays.ts';
import { describeValue } from '../../core/errors.ts';
import { message, param } from '../../core/message.ts';
import type { RawColumn } from '../grid.ts';
import { MAX_CATEGORIES } from '../limits.ts';
import { getCategoryKey } from '../names.ts';
import { parseBoolean } from '../parsers/tokens.ts';
import { decodeValues } from '../passes.ts';
import type { Column } from '../table.ts';
import {
  type ColumnContext,
  countCells,
  createCellError,
  createMissingValues,
  suggestNa,
  type Token,
  toErrorFields,
} from './context.ts';

function groupBy(tokens: readonly Token[], getKey: (text: string) => string): Token[][] {
  return [...Map.groupBy(tokens, ({ text }) => getKey(text)).values()];
}

function getMostFrequentText(group: readonly Token[]): string {
  if (group.length === 1) return group[0].text;
  const variants = groupBy(group, (text) => text);
  return variants.sort((a, b) => countCells(b) - countCells(a) || a[0].text.length - b[0].text.length)[0][0].text;
}

/** Orders numbers by value and then strings by code unit, independently of the locale and of the row order. */
function compareCategories([{ text: a }]: readonly Token[], [{ text: b }]: readonly Token[]): number {
  const [first, second] = [Number(a), Number(b)];
  if (Number.isNaN(first) !== Number.isNaN(second)) return Number.isNaN(first) ? 1 : -1;
  const compareStrings = (left: string, right: string): number => Number(left > right) - Number(left < right);
  return first - second || compareStrings(getCategoryKey(a), getCategoryKey(b)) || compareStrings(a, b);
}

function encodeGroups(raw: RawColumn, groups: readonly (readonly Token[])[]): Float64Array {
  const valuesByCode = createMissingValues(raw);
  for (const [index, group] of groups.entries()) for (const { code } of group) valuesByCode[code] = index;
  return decodeValues(raw, valuesByCode);
}

function readBooleans(raw: RawColumn, tokens: readonly Token[], context: ColumnContext): Column | undefined {
  const isDeclared = context.kind === 'boolean';
  const parseToken = ({ text }: Token): number | undefined =>
    isDeclared && /^[01]$/.test(text) ? Number(text) : parseBoolean(text);
  const invalidToken = tokens.find((token) => parseToken(token) === undefined);
  if (invalidToken && !isDeclared) return undefined;
  // Declared values such as "Yes" and "yes" are distinct.
  if (!isDeclared && context.schema?.isString && tokens.length > 2) return undefined;
  const tokensByValue = [0, 1].map((value) => tokens.filter((token) => parseToken(token) === value));
  // F alone may mean female, and a mix of t, f, y and n may be any code.
  const letters = new Set(tokens.map(({ text }) => getCategoryKey(text)).filter((text) => text.length === 1));
  const isPair = ['ft', 'ny', ''].includes([...letters].sort().join(''));
  if (!isDeclared && (!isPair || tokensByValue.some((group) => group.length === 0))) return undefined;
  const categories = tokensByValue.map((group, index) =>
    group.length > 0 ? getMostFrequentText(group) : String(index === 1),
  );
  const diagnostic =
    invalidToken &&
    createCellError(
      'malformed-input',
      raw,
      invalidToken,
      context,
      message`, which is neither true nor false. Correct the cell, or set ${suggestNa(invalidToken)} to read it as missing.`,
    );
  return {
    name: context.name,
    kind: 'boolean',
    values: encodeGroups(raw, tokensByValue),
    categories,
    ...toErrorFields(diagnostic),
  };
}

/** Whether the distinct `texts` of a column with `cellCount` values are sentences that seldom repeat. */
export function isFreeText(texts: readonly string[], cellCount: number): boolean {
  if (texts.length < 3 || 2 * texts.length <= cellCount) return false;
  const sample = texts.slice(0, 200);
  return sumBy(sample, (text) => text.split(' ', 20).length) >= 4 * sample.length;
}

/** `tokens` excludes missing values. `raw.numbers` must be all NaN. */
export function readCategoricalColumn(raw: RawColumn, tokens: readonly Token[], context: ColumnContext): Column {
  const { name, kind, settings } = context;
  const booleans = kind !== 'text' && readBooleans(raw, tokens, context);
  if (booleans) return booleans;
  const groups = groupBy(tokens, (text) => (settings.matchCase ? text : getCategoryKey(text)));
  const isText = kind
    ? kind === 'text'
    : isFreeText(
        tokens.map(({ text }) => text),
        countCells(tokens),
      );
  if (groups.length <= MAX_CATEGORIES) {
    groups.sort(compareCategories);
    const merged = groups.find((group) => group.some(({ text }) => text !== group[0].text));
    if (merged && !isText) {
      const [a, b] = [...new Set(merged.map(({ text }) => text))].map(describeValue);
      context.addNote(
        message`variants such as ${a} and ${b} are one category. Set ${param('matchCase', true)} to distinguish them.`,
      );
    }
  }
  return {
    name,
    kind: isText ? 'text' : 'category',
    values: encodeGroups(raw, groups),
    categories: groups.map(getMostFrequentText),
  };
}
