// Normalization of column names and categories, and lookup of columns by name.
import { createInvalidValueError, describeValue, InputError, type Subject } from '../core/errors.ts';
import { formatCount } from '../core/format.ts';
import { message, param } from '../core/message.ts';

const MAX_DISPLAYED_NAMES = 12;

// Exported models embed these three constants.
/** ANSI color sequences, zero-width characters and control characters. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: the pattern removes control characters
export const INVISIBLE_CHARACTERS = /\x1b\[[\d;]*m|[\u00ad\u200b\u200e\u200f\u2060\ufeff\x00-\x08\x0e-\x1f\x7f-\x9f]/g;
/** Typographic quotes and dashes to ASCII, and then removal of one trailing full stop, comma or semicolon. */
export const CHARACTER_REPLACEMENTS: readonly (readonly [pattern: RegExp, replacement: string])[] = [
  [/[\u2018\u2019]/g, "'"],
  [/[\u201c\u201d]/g, '"'],
  [/[\u2010-\u2014\u2212]/g, '-'],
  [/([^.,; ]) ?[.,;\u3002]$/g, '$1'],
];
export const WIDTH_VARIANTS = /[\uff01-\uffee]+/g;

/** Applies NFC, removes INVISIBLE_CHARACTERS, and collapses and trims whitespace. */
export function normalizeText(text: string): string {
  if (!/[^ -~]|^ | $| {2}/.test(text)) return text;
  return text
    .normalize('NFC')
    .replace(INVISIBLE_CHARACTERS, '')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
}

/** Folds WIDTH_VARIANTS and applies CHARACTER_REPLACEMENTS. `text` is a result of `normalizeText`. */
export function normalizeUnicode(text: string): string {
  if (!/[^ -~]|[.,;]$/.test(text)) return text;
  const folded = text.replace(WIDTH_VARIANTS, (letters) => letters.normalize('NFKC'));
  return CHARACTER_REPLACEMENTS.reduce(
    (result, [pattern, replacement]) => result.replace(pattern, replacement),
    folded,
  );
}

/** Texts with equal keys are one category. */
export function getCategoryKey(text: string): string {
  return normalizeUnicode(normalizeText(text)).toLowerCase();
}

function getNameKey(name: string): string {
  return getCategoryKey(name).replace(/^# |[ _]/g, '');
}

/** The first `maxCount` of `names`, quoted and truncated, and the count of the others. */
export function formatNameList(names: readonly string[], maxCount: number = MAX_DISPLAYED_NAMES): string {
  const quotedNames = names
    .slice(0, maxCount)
    .map((name) => describeValue(name.length > 60 ? `${name.slice(0, 57)}...` : name));
  return quotedNames.join(', ') + (names.length > maxCount ? ` and ${formatCount(names.length - maxCount)} more` : '');
}

/** The first of name, name_2, name_3, ... that is not in `usedNames`. Case-insensitive, as SQL identifiers are. */
export function findUnusedName(name: string, usedNames: readonly string[]): string {
  const keys = new Set(usedNames.map((usedName) => usedName.trim().toLowerCase()));
  let candidate = name;
  for (let suffix = 2; keys.has(candidate.toLowerCase()); suffix++) candidate = `${name}_${suffix}`;
  return candidate;
}

/** Returns a lookup from a name to its index: an exact match, or else the only name with the same `getNameKey`. */
export function createNameLookup(names: readonly string[]): (name: string) => number | undefined {
  const indexByName = new Map(names.map((name, index) => [name, index]));
  let indexesByKey: Map<string, number[]> | undefined;
  return (name) => {
    const exactIndex = indexByName.get(name) ?? indexByName.get(normalizeText(name));
    if (exactIndex !== undefined) return exactIndex;
    indexesByKey ??= Map.groupBy(names.keys(), (index) => getNameKey(names[index]));
    const matches = indexesByKey.get(getNameKey(name)) ?? [];
    if (matches.length <= 1) return matches[0];
    const choices = matches.map((index) => names[index]);
    throw new InputError(
      'ambiguous-input',
      `The name ${describeValue(name)} matches several columns: ${formatNameList(choices)}. Use the exact name.`,
      { received: name, choices },
    );
  };
}

/** The indexes in `names` of the `requested` columns. Errors name `subject`: a setting's library name, or a Message. */
export function findColumns(
  names: readonly string[],
  requested: string | readonly string[] | undefined,
  subject: Subject,
): number[] {
  if (requested === undefined) return [];
  const findIndex = createNameLookup(names);
  const indexes = [requested].flat().flatMap((name) => {
    if (typeof name !== 'string') throw createInvalidValueError(subject, 'a column name', name);
    const index = findIndex(name);
    if (index !== undefined) return [index];
    const listedIndexes = name.split(',').map(findIndex);
    if (listedIndexes.every((listedIndex) => listedIndex !== undefined)) return listedIndexes;
    throw new InputError(
      'unknown-name',
      message`There is no column ${describeValue(name)} for ${typeof subject === 'string' ? param(subject) : subject}. The columns are ${formatNameList(names)}.`,
      { received: name, choices: names },
    );
  });
  return [...new Set(indexes)];
}

/** The canonical form of a category that is a number, so that 3.10 matches 3.1. Undefined for other text. */
export function getNumberKey(text: string): string | undefined {
  return /^-?(0|[1-9]\d{0,14})([.,]\d+)?$/.test(text) ? String(Number(text.replace(',', '.'))) : undefined;
}
