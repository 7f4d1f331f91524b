// SQL expressions for text cells: whitespace, letter case, missing tokens and categories.
import { range } from '../../core/arrays.ts';
import type { ModelColumn } from '../../learners/saved-model.ts';
import { findUnusedName, getCategoryKey, normalizeText } from '../../tables/names.ts';
import {
  getCategoryLookup,
  getMissingKeys,
  MISSING_TOKENS,
  NON_MISSING_CATEGORIES,
  NUMERIC_MISSING_TOKENS,
} from './cells.ts';
import { DIGITS, quoteLiteral, replaceAll, type Step, writeList, writePipeline } from './sql-syntax.ts';

/** The parser stack of SQLite before 3.46 holds 100 entries, and a nested call takes three. */
const MAX_NESTED_CALLS = 12;

const listCharacters = (first: number, last: number): string[] =>
  range(last - first + 1).map((offset) => String.fromCodePoint(first + offset));

/** Characters that `normalizeText` removes or turns into a space, and that the SQL does not. */
const IGNORABLE_CHARACTERS = `\u00ad\u1680${listCharacters(0x2000, 0x200b).join('')}\u205f\u2060\u3000\ufeff`;

/** Trims and collapses whitespace. The last three replacements collapse a run of any length. */
export function writeNormalizedText(cell: string): string {
  const spaced = replaceAll(`COALESCE(CAST(${cell} AS TEXT), '')`, [
    ['\t', ' '],
    ['\n', ' '],
    ['\u00a0', ' '],
    ['\u202f', ' '],
    [' ', ' ␠'],
    ['␠ ', ''],
    ['␠', ''],
  ]);
  return `TRIM(${spaced})`;
}

/** `token` is an expression in lower case. */
function testMissingToken(token: string): string {
  const stem = `CASE WHEN ${token} LIKE '%.' THEN SUBSTR(${token}, 1, LENGTH(${token}) - 1) ELSE ${token} END`;
  return [
    `${stem} IN ${writeList(MISSING_TOKENS)}`,
    `(${token} LIKE '?%' AND LTRIM(${token}, '?') IN ('', '.'))`,
    `(${token} LIKE '##%' AND LTRIM(${token}, '#') IN ('', '.'))`,
    `(${token} LIKE 'err:___' AND RTRIM(${token}, ${DIGITS}) = 'err:')`,
  ].join(' OR ');
}

/** Tests the alias `cell_text` of a number or date column. */
export function testMissingNumeric(column: ModelColumn): string {
  const tokens = new Set([...NUMERIC_MISSING_TOKENS, ...getMissingKeys(column)]);
  const exactTest = column.na?.length ? ` OR cell_text IN ${writeList(column.na.map(normalizeText))}` : '';
  return `${testMissingToken('LOWER(cell_text)')} OR LOWER(cell_text) IN ${writeList(tokens)}${exactTest}`;
}

/** The parsed values, distinct from every category, of an unlisted category and of a cell that SQL cannot normalize. */
export function getSentinels({ categories }: ModelColumn): { other: string; invalid: string } {
  return { other: findUnusedName('(other)', categories), invalid: findUnusedName('(invalid)', categories) };
}

/** Maps to `alphabet` the non-ASCII characters that `getCategoryKey` maps to it. LOWER in SQLite handles only ASCII. */
function listReplacements(alphabet: ReadonlySet<string>): [string, string][] {
  const variants = [...alphabet].flatMap((letter) => [letter, letter.toUpperCase()]);
  const punctuation = [...'\u2018\u2019\u201c\u201d\u2212', ...listCharacters(0x2010, 0x2014)];
  const decomposed = variants.map((letter) => letter.normalize('NFD')).sort((a, b) => b.length - a.length);
  const pairs = [...new Set([...decomposed, ...variants, ...punctuation, 'ẞ'])]
    .map((variant): [string, string] => [variant, getCategoryKey(variant)])
    .filter(([variant, key]) => /[^ -~]/.test(variant) && variant !== key && alphabet.has(key));
  // LOWER in PostgreSQL drops the dot of İ. The lower case of Σ depends on its position.
  return [...pairs, ['İ', 'İ'.toLowerCase()], ...(alphabet.has('σ') ? [['ς', 'σ'] as [string, string]] : [])];
}

/** The steps from `cell_text` to `cell_key`, which is its `getCategoryKey` with σ for ς. */
function writeKeySteps(alphabet: ReadonlySet<string>): Step[] {
  const replacements = listReplacements(alphabet);
  const stepCount = Math.ceil(replacements.length / MAX_NESTED_CALLS);
  const steps = range(stepCount).map((index) => {
    const pairs = replacements.slice(index * MAX_NESTED_CALLS, (index + 1) * MAX_NESTED_CALLS);
    return { [`folded${index + 1}`]: replaceAll(index === 0 ? 'cell_text' : `folded${index}`, pairs) };
  });
  const folded = `folded${stepCount}`;
  const hasFinalMark = "SUBSTR(token, LENGTH(token)) IN ('.', ',', ';', '\u3002')";
  return [
    ...steps,
    { token: `LOWER(${folded})`, stem: `LOWER(RTRIM(SUBSTR(' ' || ${folded}, 1, LENGTH(${folded}))))` },
    {
      cell_key: `CASE WHEN ${hasFinalMark} AND stem <> '' AND stem = RTRIM(stem, '.,;') THEN LTRIM(stem) ELSE token END`,
    },
  ];
}

/** True if `token` may be a listed category with full-width, invisible or control characters. */
function testUnnormalized(alphabet: ReadonlySet<string>): string {
  const allowedCharacters = new Set([...listCharacters(0x20, 0x7e).map((letter) => letter.toLowerCase()), ...alphabet]);
  const isListed = (letter: string): boolean => alphabet.has(getCategoryKey(letter));
  const widthVariants = listCharacters(0xff01, 0xffee).filter(
    (letter) => isListed(letter) && !allowedCharacters.has(letter),
  );
  const remainder = `LTRIM(token, ${quoteLiteral([...allowedCharacters].join(''))})`;
  const unknownSuffix = `LTRIM(token, ${quoteLiteral([...allowedCharacters, ...widthVariants, IGNORABLE_CHARACTERS].join(''))})`;
  const first = `SUBSTR(${unknownSuffix}, 1, 1)`;
  // Control characters precede the space. In an ICU collation so do combining marks, of which U+0332 is the first.
  return `${remainder} <> '' AND ${first} < ' ' AND (${first} || 'a' < ' ' OR ${first} < '\u0332')`;
}

/** The category of `cell`, NULL if it is missing, or one of the column's sentinels. */
export function writeCategoryParser(column: ModelColumn, cell: string, codes: readonly number[]): string[] {
  const { categoryByText, categoryByNumber, categoryByKey } = getCategoryLookup(column, codes);
  const { other, invalid } = getSentinels(column);
  const foldSigma = (key: string): string => key.replaceAll('ς', 'σ');
  const missingKeys = getMissingKeys(column).map(foldSigma);
  const keys = [...categoryByText.keys(), ...categoryByKey.keys()].map((text) => foldSigma(getCategoryKey(text)));
  const alphabet = new Set([...keys, ...missingKeys, 'na/?.'].join(''));
  // 3.0 and 3,00 become "3.", and 1.50 becomes "1.5".
  const numberKey = "RTRIM(REPLACE(cell_text, ',', '.'), '0')";
  const numberBranches = Array.from(categoryByNumber, ([key, category]) => {
    const hasFraction = `cell_text <> RTRIM(cell_text, ${DIGITS}) AND ${numberKey} = ${quoteLiteral(key.includes('.') ? key : `${key}.`)}`;
    return `WHEN cell_text = ${quoteLiteral(key)} OR ${hasFraction} THEN ${category === null ? 'NULL' : quoteLiteral(category)}`;
  });
  const keyBranches = Array.from(
    categoryByKey,
    ([key, category]) => `WHEN cell_key = ${quoteLiteral(foldSigma(key))} THEN ${quoteLiteral(category)}`,
  );
  const aliasBranches = [...categoryByText].flatMap(([text, category]) => {
    const alias = column.matchCase ? text.normalize('NFD') : text;
    return alias === category ? [] : [`WHEN cell_text = ${quoteLiteral(alias)} THEN ${quoteLiteral(category)}`];
  });
  const categories = new Set(categoryByText.values());
  const writeExactBranch = (text: string): string[] =>
    categories.size > 0 ? [`WHEN ${text} IN ${writeList(categories)} THEN ${text}`] : [];
  const pipeline = writePipeline(
    [{ cell_text: writeNormalizedText(cell) }, ...writeKeySteps(alphabet)],
    [
      ...writeExactBranch('cell_text'),
      ...aliasBranches,
      ...numberBranches,
      ...keyBranches,
      ...(missingKeys.length > 0 ? [`WHEN cell_key IN ${writeList(missingKeys)} THEN NULL`] : []),
      `WHEN cell_text NOT IN ${writeList(NON_MISSING_CATEGORIES)} AND (${testMissingToken('token')}) THEN NULL`,
      `WHEN ${testUnnormalized(alphabet)} THEN ${quoteLiteral(invalid)}`,
      `ELSE ${quoteLiteral(other)}`,
    ],
  );
  // Concatenation drops a declared collation, such as NOCASE in SQLite.
  return [
    `CASE WHEN ${cell} IS NULL THEN NULL`,
    ...writeExactBranch(`CAST(${cell} AS TEXT) || ''`),
    'ELSE',
    ...pipeline,
    'END',
  ];
}
