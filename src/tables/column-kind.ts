export const COLUMN_KINDS = ['number', 'category', 'boolean', 'date', 'text'] as const;
export type ColumnKind = (typeof COLUMN_KINDS)[number];
