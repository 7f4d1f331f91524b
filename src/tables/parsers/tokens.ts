// Missing-value and boolean tokens. Each function takes a result of `normalizeText`.
import { getCategoryKey, normalizeUnicode } from '../names.ts';
import type { ReadSettings } from '../read-settings.ts';

const MISSING_TOKEN =
  /^(|na|n\/a|n\.a|nan|-nan|null|\?+|<na>|\\n|#(n\/a|na|div\/0!|value!|ref!|name\?|num!|null!|spill!|calc!|error!|nv|wert!|#+)|err:\d{3})\.?$/i;
const NUMERIC_MISSING_TOKEN =
  /^(nat|none|nil|missing|undefined|\(blank\)|\(null\)|\.{1,3}|[-–—]+|[$¢-¥\u20a0-\u20c0] ?-)$/i;
/** The maximum length of a missing-value token that doesn't start with # or ?. Longer texts skip the pattern. */
const MAX_MISSING_TOKEN_LENGTH = 'err:502'.length;

/** Whether `text` is missing in a column of any kind. Na (sodium) and Nan (a name) are values. */
function isMissingToken(text: string): boolean {
  if (text.length > MAX_MISSING_TOKEN_LENGTH && text[0] !== '#' && text[0] !== '?') return false;
  const isFullWidth = text.charCodeAt(0) > 0xff00;
  return (
    MISSING_TOKEN.test(isFullWidth ? normalizeUnicode(text) : text) && text !== 'Na' && text !== 'Nan' && text !== '.'
  );
}

/** Whether `text` is missing in a numeric or date column. In a categorical column, "none" and "-" are values. */
export function isMissingNumeric(text: string): boolean {
  return MISSING_TOKEN.test(text) || NUMERIC_MISSING_TOKEN.test(text);
}

/** Returns a predicate for membership in `list`, compared by `getCategoryKey`. */
export function createListPredicate(list: ReadSettings['na']): (text: string) => boolean {
  const keys = new Set([list ?? []].flat().map(getCategoryKey));
  return (text) => keys.size > 0 && keys.has(getCategoryKey(text));
}

/** Returns a predicate for the texts that are missing in a column of any kind, under `na` and `notNa`. */
export function createMissingPredicate({ na, notNa }: Pick<ReadSettings, 'na' | 'notNa'>): (text: string) => boolean {
  const [isNa, isNotNa] = [createListPredicate(na), createListPredicate(notNa)];
  return (text) => isNa(text) || (isMissingToken(text) && !isNotNa(text));
}

/** 1 for true, 0 for false, and otherwise undefined. */
export function parseBoolean(text: string): number | undefined {
  const key = getCategoryKey(text);
  if (['true', 'yes', 't', 'y'].includes(key)) return 1;
  return ['false', 'no', 'f', 'n'].includes(key) ? 0 : undefined;
}
