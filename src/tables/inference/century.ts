// Chooses the century of two-digit years from the column's values, so that no result depends on the clock.

/** Without four-digit years, the middle of the column's range is assumed to lie within 50 years of this one. */
const DEFAULT_MIDDLE_YEAR = 1989;

/** The first year of the 100-year window that is centered on the range from `minYear` to `maxYear`. */
export function centerYearWindow(minYear: number, maxYear: number): number {
  return Math.ceil((minYear + maxYear) / 2) - 50;
}

/**
 * The first year of the 100-year window in which the years are contiguous: modulo 100, the window's ends fall in the
 * largest gap. Undefined if no gap is clearly the largest.
 */
export function inferYearWindow(twoDigitYears: readonly number[], fullYears: readonly number[]): number | undefined {
  const years = [...new Set([...twoDigitYears, ...fullYears.map((year) => year % 100)])].sort((a, b) => a - b);
  const [largest, second] = years
    .map((year, index) => ({ end: year, length: year - (years[index - 1] ?? years[years.length - 1] - 100) }))
    .sort((a, b) => b.length - a.length);
  if (second && largest.length <= 1.5 * second.length + 2) return undefined;
  const start = centerYearWindow(largest.end, largest.end + 100 - largest.length);
  const middle = fullYears.toSorted((a, b) => a - b)[fullYears.length >> 1] ?? DEFAULT_MIDDLE_YEAR;
  return start + 100 * Math.floor((middle - start) / 100);
}
