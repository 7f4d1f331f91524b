export { typedRows } from './cells.ts';
export { type ReadSettings, readTable, type TableInput, type TableSource } from './read-table.ts';
export type { Column, ColumnKind, Table } from './table.ts';
