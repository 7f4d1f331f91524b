// Lines of rule text that declare how a column's cells are parsed, such as `UNIT weight = kg`.
import type { ModelColumn } from '../../learners/saved-model.ts';
import { DATE_FIELD_ORDERS } from '../../tables/parsers/date-pattern.ts';

interface Declaration {
  /** The value to write for `column`. Undefined if it needs no line. */
  readonly getValue: (column: ModelColumn) => string | undefined;
  /** The properties that `value` declares. Undefined if it is invalid. */
  readonly parseValue: (value: string) => Partial<ModelColumn> | undefined;
  /** Describes the valid values. */
  readonly expected: string;
}

/** Keyed by the line's first word. */
export const DECLARATIONS: Readonly<Record<string, Declaration>> = {
  UNIT: {
    getValue: ({ kind, unit, partial, unitDeclared }) =>
      kind === 'number' && (!partial || unitDeclared) ? unit : undefined,
    parseValue: (unit) => (unit ? { unit, unitDeclared: true } : undefined),
    expected: 'a unit',
  },
  MATCH: {
    getValue: ({ matchCase }) => (matchCase ? 'exact' : undefined),
    parseValue: (value) => (value === 'exact' ? { matchCase: true } : undefined),
    expected: '"exact"',
  },
  DATES: {
    getValue: ({ dateFieldOrder, dateOrder }) => dateFieldOrder ?? dateOrder,
    parseValue: (value) => {
      if (value === 'day-first' || value === 'month-first') return { dateOrder: value };
      const dateFieldOrder = DATE_FIELD_ORDERS.find((order) => order === value);
      return dateFieldOrder && { dateFieldOrder };
    },
    expected: `one of day-first, month-first, ${DATE_FIELD_ORDERS.join(', ')}`,
  },
  DECIMAL: {
    getValue: ({ decimal }) => (decimal === 'comma' ? decimal : undefined),
    parseValue: (decimal) => (decimal === 'comma' || decimal === 'point' ? { decimal } : undefined),
    expected: '"comma" or "point"',
  },
};
