import { describeValue, InputError } from '../../core/errors.ts';
import { GridBuilder } from '../grid.ts';
import type { RawTable } from './raw-table.ts';

export type Rows = readonly object[];

export function checkRowObject(row: unknown, index: number): void {
  if (typeof row === 'object' && row !== null && !Array.isArray(row)) return;
  const text = `Row ${index + 1} must be an object such as { age: 30 }; received ${describeValue(row)}.`;
  throw new InputError('malformed-input', text, { row: index + 1 });
}

/** Each object is a row, even an empty one. An absent key is a missing value. */
export function readObjects(rows: Rows): RawTable {
  const keys = new Set<string>();
  for (const [index, row] of rows.entries()) {
    checkRowObject(row, index);
    for (const key of Object.keys(row)) keys.add(key);
  }
  const headings = [...keys];
  const builder = new GridBuilder(headings.length);
  builder.addRows(rows.length, 1);
  for (const [index, row] of (rows as Record<string, unknown>[]).entries()) {
    for (let column = 0; column < headings.length; column++) {
      const value = row[headings[column]];
      // A row that lacks a column named "constructor" still inherits one.
      builder.setValue(column, index, typeof value === 'function' ? undefined : value);
    }
  }
  return { grid: builder.finish(), headings, isFreeForm: false, isObjectArray: true, decimal: 'point' };
}
