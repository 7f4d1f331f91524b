// Parses formatted numbers: -1234.5, 1.234,5, (1,200), $5, 70 kg. As in a spreadsheet, 12% is 0.12.
import type { DecimalMark } from '../read-settings.ts';

export const DIGIT = /[\d\uff10-\uff19]/;

const NUMBER_LITERAL = {
  point: /^ *[+-]?((0|[1-9]\d{0,14})(\.\d+)?|\.\d+)([eE][+-]?\d{1,3})? *$/,
  comma: /^ *[+-]?((0|[1-9]\d{0,14})(,\d+)?|,\d+)([eE][+-]?\d{1,3})? *$/,
};

/** Parses a number with no unit, digit grouping or zero padding, as assembly/tables/numbers.ts does. Otherwise NaN. */
export function parseNumberLiteral(text: string, mark: DecimalMark): number {
  if (!NUMBER_LITERAL[mark].test(text)) return Number.NaN;
  const value = Number(mark === 'comma' ? text.replace(',', '.') : text);
  return Number.isFinite(value) ? value : Number.NaN;
}

/** A number's value under each decimal mark, NaN where the text is invalid under that mark. */
export interface Amount extends Readonly<Record<DecimalMark, number>> {
  /** A currency, a percent sign, a unit, or empty. */
  readonly unit: string;
}

// Digit groups of three, or of two before the last three (Indian grouping).
const GROUPED_DIGITS = {
  point: /^(\d*|[1-9]\d{0,2}([, '])(?:\d{3}\2)*\d{3}|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?$/,
  comma: /^(\d*|[1-9]\d{0,2}([. '])(?:\d{3}\2)*\d{3})(,\d*)?$/,
};
const CURRENCY = '(?:US|CA|AU|NZ|HK|[ACRS])?\\p{Sc}|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|Rs\\.?';
const MAX_NUMBER_LENGTH = 400;
/** Units that are accepted with no preceding space. Any other suffix makes a code, as in 3G, 12B or 1st. */
const UNITS =
  /^(%|‰|°[CF]?|\p{Sc}|[kmcµμn]?m[23]?|[kmµμ]?g|[mcd][lL]|lbs?|oz|ft|mi|[mµμn]?s|min|hrs?|yrs?|[kMG]?Hz|[kKMGT]B|k?Wh?|k|km\/h|mph|kr|zł)$/u;

let amountPattern: RegExp | undefined;

function parseDigits(digits: string, exponent: string, mark: DecimalMark): number {
  if (!GROUPED_DIGITS[mark].test(digits)) return Number.NaN;
  const ungrouped = mark === 'point' ? digits.replace(/[, ']/g, '') : digits.replace(/[. ']/g, '').replace(',', '.');
  const value = Number(ungrouped + exponent);
  return Number.isFinite(value) ? value : Number.NaN;
}

export function parseAmount(rawText: string): Amount | undefined {
  // Rejecting most strings here often avoids compiling `amountPattern`. No currency starts with a lowercase letter.
  if (rawText.length > MAX_NUMBER_LENGTH || !DIGIT.test(rawText) || (rawText >= 'a' && rawText < '{')) return undefined;
  // NFKC would turn 10³ into 103.
  if (/\d[\u00b2\u00b3\u00b9\u2070-\u2089]/.test(rawText)) return undefined;
  let text = /^[ -~]*$/.test(rawText) ? rawText : rawText.normalize('NFKC').replace(/[−–]/g, '-').replace(/’/g, "'");
  text = text.trim();
  // Accounting formats write -5 as (5), $(5) or 5-.
  if (text.endsWith(')')) text = text.replace(/^(\p{Sc}?) ?\(([^+-]+)\)$/u, '-$1$2');
  else if (text.endsWith('-')) text = `-${text.slice(0, -1)}`;
  amountPattern ??= new RegExp(
    `^([+-]?) ?(?:(${CURRENCY}) ?([+-]?))?([.,]?\\d(?:[\\d.,' ]*\\d)?\\.?)([eE][+-]?\\d+)?(?:( ?)([\\p{L}\\p{Sc}%‰°][\\p{L}/23]{0,11}))?$`,
    'u',
  );
  const match = amountPattern.exec(text);
  if (!match) return undefined;
  const [, sign, currency = '', signAfterCurrency, digits, exponent = '', space, unit = ''] = match;
  if ((sign && signAfterCurrency) || (unit && !space && !UNITS.test(unit))) return undefined;
  const factor = (sign || signAfterCurrency) === '-' ? -1 : 1;
  const power = unit === '%' ? `e${Number(exponent.slice(1)) - 2}` : exponent;
  const point = factor * parseDigits(digits, power, 'point');
  const comma = factor * parseDigits(digits, power, 'comma');
  return Number.isNaN(point) && Number.isNaN(comma) ? undefined : { point, comma, unit: currency + unit };
}

/** A fast parser for amounts in the format of `sample`, such as $1,234.50 or 12,5 %. It returns NaN for other texts. */
export function createAmountParser(sample: string): ((text: string) => number) | undefined {
  const match = /^-?(\p{Sc}?)\d[\d.,]*([.,])\d\d?((?:[ \u00a0]?[%\p{Sc}])?)$/u.exec(sample);
  if (!match) return undefined;
  const [currency, mark, unit] = match.slice(1).map((part) => part.replace(/[$.]/g, '\\$&'));
  const integerPart = `0|[1-9]\\d{0,11}|[1-9]\\d{0,2}(?:${mark === ',' ? '\\.' : ','}\\d{3}){1,3}`;
  const formatPattern = new RegExp(`^-?${currency}(?:${integerPart})${mark}\\d\\d?${unit}$`);
  const [suffixLength, divisor] = [match[3].length, unit.endsWith('%') ? 100 : 1];
  return (text) => {
    if (!formatPattern.test(text)) return Number.NaN;
    let digits = 0;
    for (let index = 0; index < text.length; index++) {
      const digit = text.charCodeAt(index) - 48;
      if (digit >= 0 && digit <= 9) digits = 10 * digits + digit;
    }
    // Both operands are exact, so the quotient is rounded as `Number` would round the text.
    return (
      (text[0] === '-' ? -digits : digits) / (divisor * (text[text.length - suffixLength - 2] === match[2] ? 10 : 100))
    );
  };
}

/** Units with equal keys are the same unit: "Years" and "year", but not "Mg" and "mg". */
export function getUnitKey(unit: string): string {
  return unit.length > 3 ? unit.toLowerCase().replace(/s$/, '') : unit;
}

export function isKnownUnit(unit: string): boolean {
  return UNITS.test(unit) || new RegExp(`^(${CURRENCY})`, 'u').test(unit);
}

/** The decimal mark that `cell` requires, if it is valid under only one. */
function findRequiredMark(cell: string): DecimalMark | undefined {
  if (!/[.,]\d|\d[.,]/.test(cell)) return undefined;
  // Fast path for the most frequent case.
  if (/^-?\d*\.(\d\d?|\d{4,})$/.test(cell)) return 'point';
  const amount = parseAmount(cell);
  if (!amount) return undefined;
  if (Number.isNaN(amount.comma)) return 'point';
  return Number.isNaN(amount.point) ? 'comma' : undefined;
}

/** The decimal mark that the majority of the cells in `rows` require. Undefined for a tie. */
export function detectDecimalMark(rows: readonly (readonly string[])[]): DecimalMark | undefined {
  const DECISIVE_MARGIN = 200;
  let pointMargin = 0;
  for (let row = 0; row < rows.length && Math.abs(pointMargin) < DECISIVE_MARGIN; row++) {
    for (const cell of rows[row].slice(0, 1000)) {
      const mark = findRequiredMark(cell);
      if (mark) pointMargin += mark === 'point' ? 1 : -1;
    }
  }
  if (pointMargin === 0) return undefined;
  return pointMargin > 0 ? 'point' : 'comma';
}
