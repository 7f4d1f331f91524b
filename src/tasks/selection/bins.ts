import { type Column, countMissing, isNumeric } from '../../tables/table.ts';

export interface DiscretizedColumn {
  readonly codes: Uint8Array;
  readonly levelCount: number;
}

/** Further categories are merged into the last level, and missing values get the level after it. */
const MAX_LEVELS = 63;

/** Discretizes a numeric column into up to `binCount` equal-frequency bins. A category retains its codes. */
export function discretizeColumn(column: Column, binCount: number): DiscretizedColumn {
  const { values } = column;
  // Sorting puts the missing values last.
  const presentCount = isNumeric(column) ? values.length - countMissing(column) : 0;
  const sorted = presentCount > 0 ? values.slice().sort() : values;
  const missingLevel = isNumeric(column) ? binCount : Math.min(column.categories.length, MAX_LEVELS);
  // An edge at the minimum would leave its lower bin empty, so it is raised to the next distinct value.
  const secondValue = sorted.find((value) => value > sorted[0]) ?? Infinity;
  const edges: number[] = [];
  for (let bin = 1; bin < binCount; bin++)
    edges.push(Math.max(sorted[Math.floor((bin * presentCount) / binCount)], secondValue));
  const codes = new Uint8Array(values.length);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (Number.isNaN(value)) codes[row] = missingLevel;
    else if (presentCount === 0) codes[row] = Math.min(value, missingLevel - 1);
    else for (const edge of edges) codes[row] += Number(value >= edge);
  }
  return { codes, levelCount: missingLevel + 1 };
}
