// Summarizes a table's columns, their roles, and the errors that would stop a task.

import { type Diagnostic, type ErrorCode, formatDiagnostics } from '../core/diagnostics.ts';
import { InputError } from '../core/errors.ts';
import { formatLibraryParameter, formatMessage, type ParameterFormatter } from '../core/message.ts';
import { parseSettings } from '../core/settings.ts';
import { getMinMax } from '../statistics/moments.ts';
import { findColumns } from '../tables/names.ts';
import { type TableInput, toTable } from '../tables/read-table.ts';
import { type Column, type ColumnKind, countMissing, formatDate, isNumeric, type Table } from '../tables/table.ts';
import { DATASET_SCHEMA, type Dataset, type DatasetSettings, prepareDataset, type Task } from './dataset.ts';

const MAX_LISTED_CATEGORIES = 50;

/** One column of an `Inspection`. */
export interface ColumnSummary {
  readonly name: string;
  readonly kind: ColumnKind;
  /** The count of missing values. */
  readonly missing: number;
  /** For numbers, and for dates as ISO 8601 strings. */
  readonly min?: number | string;
  readonly max?: number | string;
  /** For other kinds: the count of distinct values, and the 50 most frequent. */
  readonly distinct?: number;
  readonly categories?: readonly { readonly name: string; readonly count: number }[];
  /** Absent if `prepareDataset` rejects the table. */
  readonly role?: 'feature' | 'target' | 'left out';
  /** Why the column is excluded. */
  readonly reason?: string;
  /** As in `Column`. */
  readonly problem?: string;
  readonly diagnostic?: Diagnostic<ErrorCode>;
}

/** The result of `inspectTable`. */
export interface Inspection {
  /** The row count. */
  readonly rows: number;
  readonly columns: readonly ColumnSummary[];
  readonly task?: Task;
  readonly notes: readonly string[];
  /** The errors that `select` or `rules` would throw with these settings. */
  readonly problems: readonly string[];
  /** `notes` and `problems` as data. A problem has the severity `error`. */
  readonly diagnostics: readonly Diagnostic[];
}

function summarizeValues(column: Column): Partial<ColumnSummary> {
  if (isNumeric(column)) {
    const [min, max] = getMinMax(column.values);
    if (min > max) return {};
    return column.kind === 'date' ? { min: formatDate(min), max: formatDate(max) } : { min, max };
  }
  const counts = new Int32Array(column.categories.length);
  for (const code of column.values) if (code >= 0) counts[code]++;
  const minCount = Math.max(1, counts.toSorted().at(-MAX_LISTED_CATEGORIES) ?? 0);
  const codes = [...counts.keys()].filter((code) => counts[code] >= minCount).sort((a, b) => counts[b] - counts[a]);
  const categories = codes
    .slice(0, MAX_LISTED_CATEGORIES)
    .map((code) => ({ name: column.categories[code], count: counts[code] }));
  return { distinct: counts.filter(Boolean).length, categories };
}

/** Ignores the columns' errors, so that `inspectTable` can report all of them at once. */
function tryPrepareDataset(table: Table, settings: DatasetSettings): Dataset | InputError {
  const columns = table.columns.map((column) => ({ ...column, problem: undefined, diagnostic: undefined }));
  try {
    return prepareDataset({ ...table, columns }, settings);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** A copy of `inspection` whose notes and problems name settings with `formatParameter`. */
export function reformatInspection(
  inspection: Omit<Inspection, 'notes' | 'problems'>,
  formatParameter: ParameterFormatter,
): Inspection {
  const { columns, diagnostics } = inspection;
  return {
    ...inspection,
    columns: columns.map((column) => ({
      ...column,
      problem: column.diagnostic && formatMessage(column.diagnostic.parts, formatParameter),
    })),
    notes: formatDiagnostics(diagnostics, 'note', formatParameter),
    problems: formatDiagnostics(diagnostics, 'error', formatParameter),
  };
}

/** Summarizes each column and its role under `settings`. Errors in the data are returned in `problems`, not thrown. */
export async function inspectTable(input: TableInput, settings: DatasetSettings = {}): Promise<Inspection> {
  const { target, ignore, keep, group, orderBy } = parseSettings(DATASET_SCHEMA, settings);
  const table = await toTable(input);
  // An unknown column name is an error in the settings and not in the data, so it is thrown.
  const names = table.columns.map((column) => column.name);
  const roles = { target, ignore, keep, group: group === false ? undefined : group, orderBy };
  for (const [parameter, requested] of Object.entries(roles)) findColumns(names, requested, parameter);

  const outcome = tryPrepareDataset(table, settings);
  const dataset = outcome instanceof InputError ? undefined : outcome;
  const reasons = new Map(dataset?.leftOut.map(({ name, reason }) => [name, reason]));
  const columns = table.columns.map((column): ColumnSummary => {
    const { name, kind, diagnostic } = column;
    const reason = reasons.get(name);
    const role = dataset?.targets.some((targetColumn) => targetColumn.name === name) ? 'target' : 'feature';
    return {
      name,
      kind,
      missing: countMissing(column),
      ...summarizeValues(column),
      role: dataset && (reason ? 'left out' : role),
      reason,
      diagnostic,
    };
  });
  const errors = columns.flatMap(({ diagnostic, reason }) =>
    diagnostic && reason !== 'ignored' && reason !== 'identifier' ? [diagnostic] : [],
  );
  if (outcome instanceof InputError) errors.push(outcome.toDiagnostic());
  const diagnostics = [...table.diagnostics, ...(dataset?.diagnostics ?? []), ...errors];
  return reformatInspection(
    { rows: table.rowCount, columns, task: dataset?.task, diagnostics },
    formatLibraryParameter,
  );
}
