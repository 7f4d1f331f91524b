// Formats a ColumnSummary's values and role as short table cells.
import { formatCount, formatNumber } from '../core/format.ts';
import type { ColumnSummary } from '../preprocessing/inspect.ts';

const MAX_VALUES_LENGTH = 48;
const MAX_CATEGORY_LENGTH = 24;

/** The range of a numeric column, or the most frequent categories that fit in MAX_VALUES_LENGTH characters. */
export function describeValues({ min, max, distinct, categories = [] }: ColumnSummary): string {
  if (min !== undefined && max !== undefined) {
    const formatBound = (value: number | string): string =>
      typeof value === 'number' && !Number.isSafeInteger(value) ? formatNumber(value) : String(value);
    return min === max ? formatBound(min) : `${formatBound(min)} to ${formatBound(max)}`;
  }
  const entries: string[] = [];
  for (const { name, count } of categories) {
    const truncatedName = name.length > MAX_CATEGORY_LENGTH ? `${name.slice(0, MAX_CATEGORY_LENGTH - 3)}...` : name;
    const entry = count > 1 ? `${truncatedName} (${formatCount(count)})` : truncatedName;
    if (entries.length > 0 && [...entries, entry].join(', ').length > MAX_VALUES_LENGTH) break;
    entries.push(entry);
  }
  const omittedCount = (distinct ?? 0) - entries.length;
  return entries.join(', ') + (omittedCount > 0 ? ` and ${formatCount(omittedCount)} more` : '');
}

/** The column's role, or the reason that it has none. */
export function describeRole({ role, reason, problem }: ColumnSummary): string {
  if (reason) return `left out: ${reason}`;
  return problem ? 'unclear: see below' : (role ?? '');
}
