// Detects the cell separator from a sample of the first lines.
import { classifyCell, isBlank } from '../parsers/cell-type.ts';
import { splitRecords } from './splitter.ts';

/** In order of preference for equal scores: a comma is the most likely to occur inside cells. */
const CANDIDATE_SEPARATORS = ['\t', ';', '|', ',', ' '];
const MAX_CLASSIFIED_CELLS = 400;

interface SeparatorScore {
  readonly separator: string;
  /** The fraction of rows that have the modal cell count. The mode is over the rows that `separator` splits. */
  readonly consistency: number;
  /** The fraction of cells that are numbers or dates. */
  readonly getNumericFraction: () => number;
}

/** The most frequent of `values`, the larger one in a tie, or 0 if there are none. */
export function findMode(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

function isNumericCell(cell: string): boolean {
  const type = classifyCell(cell);
  return type === 'number' || type === 'date';
}

function scoreSeparator(sample: string, separator: string, quote: string | undefined): SeparatorScore | undefined {
  if (!sample.includes(separator)) return undefined;
  const { records, quoteError } = splitRecords(sample, { separator, quote });
  const rows = records.filter((record) => !record.every(isBlank));
  const splitRows = rows.filter((row) => row.length > 1);
  const columnCount = findMode(splitRows.map((row) => row.length));
  // A character that occurs in only a few cells of a single column is not a separator.
  if (
    splitRows.length === 0 ||
    (rows[0].length === 1 && rows[rows.length >> 1].length === 1 && rows.at(-1)?.length === 1)
  ) {
    return undefined;
  }
  const regularRows = rows.filter((row) => row.length === columnCount);
  const getNumericFraction = (): number => {
    const cells = regularRows
      .slice(-Math.ceil(MAX_CLASSIFIED_CELLS / columnCount))
      .flatMap((row) => row.slice(0, MAX_CLASSIFIED_CELLS));
    return cells.filter(isNumericCell).length / cells.length;
  };
  const consistency = (regularRows.length / rows.length) * (quoteError === 'bad quote' ? 0.5 : 1);
  if (
    separator === ' ' &&
    (consistency < 0.5 || (getNumericFraction() === 0 && !(quote && sample.includes(`${quote} ${quote}`))))
  ) {
    return undefined;
  }
  return { separator, consistency, getNumericFraction };
}

/** Whether the lines are one name and then values such as 1,5 or 3 Jan 2024, which `separator` must not split. */
function isSingleColumn([name, ...values]: readonly string[], separator: string): boolean {
  const hasHeader = !name.includes(separator) && classifyCell(name) === 'string';
  return hasHeader && values.every((value) => classifyCell(value) !== 'string');
}

export function detectSeparator(sample: string, quote: string | undefined): string {
  const declared = /^"?sep=(.)"?[,;\t]*\n/i.exec(sample);
  if (declared) return declared[1];
  const uncommented = sample.replace(/^(?:#.*\n)+(?=.)/, '');
  const scores = CANDIDATE_SEPARATORS.flatMap((separator) => scoreSeparator(uncommented, separator, quote) ?? []);
  const [best] = scores.sort(
    (a, b) => b.consistency - a.consistency || b.getNumericFraction() - a.getNumericFraction(),
  );
  if (best && !isSingleColumn(uncommented.trim().split('\n'), best.separator)) return best.separator;
  // A single column: use a separator that the sample doesn't contain.
  return sample.includes('\t') ? '\x1f' : '\t';
}
