// Detects rows of totals by their label, by their values, or by both.
import { type Grid, getCellText, type RawColumn } from '../grid.ts';
import { classifyCell } from '../parsers/cell-type.ts';
import { createAmountParser, DIGIT, parseAmount } from '../parsers/numbers.ts';
import { type Sums, sumNumbers } from '../passes.ts';

const TOTAL_LABEL =
  /^\s*((grand|sub|overall)[ -]?)?(totals?|totale|totaal|sum|summe|suma|somme|gesamt|итого|合计|合計)\s*(:|\(.*\))?\s*$/i;
/** These can be ordinary categories, so they count only if the row's values equal the aggregates. */
const AMBIGUOUS_TOTAL_LABEL = /^\s*(sub)?total\b|\btotal:?\s*$|^\s*(all|overall|average|avg|mean)\s*:?\s*$/i;
/** A cheap prefilter for the two patterns above. */
const LABEL_PREFIX = /^\s*(tot|su|so|g[er]|ov|a[lv]|me|и|合)/i;
const MAX_LABEL_LENGTH = 60;
const FAST_PARSER_THRESHOLD = 1000;
const MIN_UNLABELED_TERMS = 3;

/** Returns a function from a row index to the cell's value under `mark`, or NaN. */
function createValueGetter({ numbers, codes, texts }: RawColumn, mark: 'point' | 'comma'): (row: number) => number {
  const valueCache = new Map<number, number>();
  const sample = texts[1] ?? '';
  const fastParser =
    texts.length > FAST_PARSER_THRESHOLD && parseAmount(sample)?.[mark] ? createAmountParser(sample) : undefined;
  return (row) => {
    const code = codes?.[row];
    if (!code) return numbers[row];
    const fastValue = fastParser?.(texts[code]);
    if (fastValue) return fastValue;
    if (!valueCache.has(code)) valueCache.set(code, parseAmount(texts[code])?.[mark] ?? Number.NaN);
    return valueCache.get(code) as number;
  };
}

interface RowRange {
  readonly start: number;
  readonly end: number;
  /** Selects rows to exclude, including the candidate totals row. */
  readonly isExcluded?: (row: number) => boolean;
  /** The minimum count of nonzero terms. Sparse columns would otherwise match by chance. */
  readonly minNonzeroCount?: number;
}

function sumRange(column: RawColumn, getValue: (row: number) => number, { start, end, isExcluded }: RowRange): Sums {
  if (!isExcluded && !column.texts.some((text) => DIGIT.test(text)))
    return sumNumbers(column.numbers.subarray(start, end));
  const values = new Float64Array(end - start);
  for (let row = start; row < end; row++) values[row - start] = isExcluded?.(row) ? Number.NaN : getValue(row);
  return sumNumbers(values);
}

/** Whether the cell in `row` is the sum (or mean) over `range`, within rounding. Undefined if it is 0 or not a number. */
function isAggregateCell(column: RawColumn, row: number, range: RowRange, allowsMean: boolean): boolean | undefined {
  // Dates and zero-padded codes are never sums.
  if (column.hasTimestamps || /^0\d/.test(getCellText(column, row))) return undefined;
  const matchesByMark = (column.codes ? (['point', 'comma'] as const) : (['point'] as const)).map((mark) => {
    const getValue = createValueGetter(column, mark);
    const cellValue = getValue(row);
    if (!cellValue) return undefined;
    const { sum, count, nonzeroCount } = sumRange(column, getValue, range);
    const decimals = String(cellValue).split('.')[1]?.length ?? 0;
    const tolerance =
      1e-9 * Math.abs(cellValue) + (decimals > 0 ? Math.min(10 ** -decimals, 0.01 * Math.abs(cellValue)) : 0);
    const isClose = (value: number): boolean => Math.abs(value - cellValue) <= tolerance;
    return nonzeroCount >= (range.minNonzeroCount ?? 1) && (isClose(sum) || (allowsMean && isClose(sum / count)));
  });
  return matchesByMark.find(Boolean) ?? matchesByMark.find((isMatch) => isMatch === false);
}

/** The count of cells in `row` that equal their column's aggregate over `range`, or 0 if they are a minority. */
function countAggregateCells({ columns }: Grid, row: number, range: RowRange, allowsMean: boolean): number {
  let [matchCount, mismatchCount] = [0, 0];
  for (const column of columns) {
    const isMatch = isAggregateCell(column, row, range, allowsMean);
    if (isMatch) matchCount++;
    else if (isMatch === false && ++mismatchCount > matchCount + 2) return 0;
  }
  return matchCount >= mismatchCount ? matchCount : 0;
}

function isTotalLabel(text: string): boolean {
  if (text.length > MAX_LABEL_LENGTH) return false;
  const lastCharacter = text[text.length - 1];
  const mayEndWithTotal =
    lastCharacter === 'l' || lastCharacter === 'L' || lastCharacter === ':' || lastCharacter === ' ';
  return (mayEndWithTotal || LABEL_PREFIX.test(text)) && (TOTAL_LABEL.test(text) || AMBIGUOUS_TOTAL_LABEL.test(text));
}

function findLabeledRows({ codes, texts }: RawColumn, skippedRows: ReadonlySet<number>): number[] {
  const rows: number[] = [];
  if (!codes || !texts.some(isTotalLabel)) return rows;
  const isLabelByCode = texts.map(isTotalLabel);
  for (let row = 0; row < codes.length; row++) if (isLabelByCode[codes[row]] && !skippedRows.has(row)) rows.push(row);
  return rows;
}

function findLabeledTotals(grid: Grid, column: RawColumn, skippedRows: ReadonlySet<number>, lastRow: number): number[] {
  const rows = findLabeledRows(column, skippedRows);
  if (rows.length === 0) return rows;
  const labeledRows = new Set(rows);
  const isExcluded = (row: number): boolean => skippedRows.has(row) || labeledRows.has(row);
  const fullRange = { start: 0, end: lastRow + 1, isExcluded };
  // If any labeled row's values are not aggregates, the label is a category.
  const areAllAggregates = rows.every((row, index) => {
    const start = index === 0 ? 0 : rows[index - 1] + 1;
    const isLabel = TOTAL_LABEL.test(getCellText(column, row));
    const isTrailing = lastRow - row === rows.length - 1 - index;
    const minMatchCount = isLabel || /total/i.test(getCellText(column, row)) ? 1 : 2;
    if (
      countAggregateCells(grid, row, { start, end: row, isExcluded }, false) >= minMatchCount &&
      (row - start > 1 || rows.length > 1)
    )
      return true;
    if (!isTrailing && rows.length > 1) return false;
    const isUniqueLabel = rows.every((other) => other === row || column.codes?.[other] !== column.codes?.[row]);
    return (
      (isLabel && isTrailing && isUniqueLabel && row >= 2) ||
      countAggregateCells(grid, row, fullRange, isTrailing) >= minMatchCount
    );
  });
  return areAllAggregates && rows.length < lastRow ? rows : [];
}

/** An unlabeled last row needs several sums, or one sum and a missing cell where the first row has a value. */
function isUnlabeledTotal(grid: Grid, lastRow: number): boolean {
  const sumCount = countAggregateCells(
    grid,
    lastRow,
    { start: 0, end: lastRow, minNonzeroCount: MIN_UNLABELED_TERMS },
    false,
  );
  if (sumCount === 0) return false;
  const types = grid.columns.map((column) => classifyCell(getCellText(column, lastRow)));
  const areAllSums = sumCount === types.filter((type) => type === 'number').length;
  const hasMissingCell = grid.columns.some(
    (column, index) => types[index] === 'missing' && getCellText(column, 0) !== '',
  );
  if (hasMissingCell && areAllSums && sumCount + lastRow > 4 && !types.includes('string')) return true;
  return lastRow >= 10 ? sumCount >= 2 : sumCount >= 3 && areAllSums;
}

export function findTotals(grid: Grid, skippedRows: ReadonlySet<number>): number[] {
  let lastRow = grid.rowNumbers.length - 1;
  while (skippedRows.has(lastRow)) lastRow--;
  if (lastRow < 1) return [];
  for (const column of grid.columns) {
    const rows = findLabeledTotals(grid, column, skippedRows, lastRow);
    if (rows.length > 0) return rows;
  }
  return isUnlabeledTotal(grid, lastRow) ? [lastRow] : [];
}
