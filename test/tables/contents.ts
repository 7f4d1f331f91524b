import { formatValue } from '../../src/tables/table.ts';

/** Each column as `name: kind` and its values: numbers as such, the rest as text, and null where missing. */
export function getContents(table) {
  const toCell = (column, value) => (column.kind === 'number' ? value : formatValue(column, value));
  return Object.fromEntries(
    table.columns.map((column) => [
      `${column.name}: ${column.kind}`,
      Array.from(column.values, (value) => (Number.isNaN(value) ? null : toCell(column, value))),
    ]),
  );
}

export const getProblems = (table) => table.columns.flatMap((column) => column.problem ?? []);
