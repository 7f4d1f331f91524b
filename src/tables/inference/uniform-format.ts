// Fast path for long columns of timestamps or amounts in one format. Inference runs on a few representative tokens,
// and the other tokens are parsed directly.
import type { RawColumn } from '../grid.ts';
import { parseTime } from '../parsers/dates.ts';
import { createAmountParser } from '../parsers/numbers.ts';
import type { Column } from '../table.ts';
import type { ColumnContext } from './context.ts';

/** The number of tokens that inference receives. It exceeds every threshold on the token count in `inferFromTokens`. */
const REPRESENTATIVE_COUNT = 64;
const MIN_TEXTS = 4 * REPRESENTATIVE_COUNT;
const MAX_CACHED_TIMES = 100_000;

type InferColumn = (raw: RawColumn, context: ColumnContext) => Column | undefined;

interface TokenReduction {
  readonly kind: 'number' | 'date';
  /** For each row, the code of its token's representative. */
  readonly representativeCodes: Int32Array;
  /** The value of the token `code`, from the `value` of its `representative`. */
  readonly recoverValue: (code: number, representative: number, value: number) => number;
}

function reduceAmounts(codes: Int32Array, texts: readonly string[]): TokenReduction | undefined {
  const parse = createAmountParser(texts[REPRESENTATIVE_COUNT]);
  if (!parse) return undefined;
  const valuesByCode = new Float64Array(texts.map(parse));
  const representatives = new Set<number>();
  let lastCode = 0;
  const representativeCodes = codes.map((code) => {
    if (Number.isNaN(valuesByCode[code])) return code;
    if (representatives.size === REPRESENTATIVE_COUNT) return lastCode;
    representatives.add(code);
    lastCode = code;
    return lastCode;
  });
  return { kind: 'number', representativeCodes, recoverValue: (code) => valuesByCode[code] };
}

/** One timestamp represents each day, so that every day contributes to the inference of the date order. */
function reduceTimestamps(codes: Int32Array, texts: readonly string[]): TokenReduction | undefined {
  if (!/\d.*[T ]\d\d?:\d\d/.test(texts[REPRESENTATIVE_COUNT].slice(0, 60))) return undefined;
  const [firstCodeByDay, timeCache] = [new Map<string, number>(), new Map<string, number>()];
  const timeByCode = new Float64Array(texts.length);
  const representativeByCode = texts.map((text, code) => {
    const colonIndex = text.indexOf(':');
    const timeStart = text[colonIndex - 2] === ' ' ? colonIndex - 2 : colonIndex - 3;
    if (timeStart < 1) return code;
    const [day, timeText] = [text.slice(0, timeStart), text.slice(timeStart)];
    timeByCode[code] = timeCache.get(timeText) ?? parseTime(timeText);
    if (timeCache.size < MAX_CACHED_TIMES) timeCache.set(timeText, timeByCode[code]);
    if (Number.isNaN(timeByCode[code])) return code;
    const firstCode = firstCodeByDay.get(day);
    if (firstCode === undefined) firstCodeByDay.set(day, code);
    return firstCode ?? code;
  });
  const recoverValue: TokenReduction['recoverValue'] = (code, representative, value) =>
    value - timeByCode[representative] + timeByCode[code];
  return { kind: 'date', representativeCodes: codes.map((code) => representativeByCode[code]), recoverValue };
}

/** The result of `infer` for the entire column, or undefined if the fast path doesn't apply. */
export function inferUniformColumn(raw: RawColumn, context: ColumnContext, infer: InferColumn): Column | undefined {
  const { codes, texts } = raw;
  // `na` might list a text that is not a representative.
  if (!codes || texts.length < MIN_TEXTS || context.settings.na?.length) return undefined;
  if (context.schema?.invalidDates?.size) return undefined;
  const reduction = reduceAmounts(codes, texts) ?? reduceTimestamps(codes, texts);
  if (!reduction) return undefined;
  const { kind, representativeCodes, recoverValue } = reduction;
  const notes: Parameters<ColumnContext['addNote']>[] = [];
  const column = infer({ ...raw, codes: representativeCodes }, { ...context, addNote: (...note) => notes.push(note) });
  if (column?.kind !== kind || column.diagnostic) return undefined;
  const { values } = column;
  for (let row = 0; row < codes.length; row++) {
    if (representativeCodes[row] !== codes[row])
      values[row] = recoverValue(codes[row], representativeCodes[row], values[row]);
  }
  for (const note of notes) context.addNote(...note);
  return column;
}
