// A table's digest covers its bytes, but yayla 0.1.0 parsed declared strings and two-digit years differently.
import { isDeepStrictEqual } from 'node:util';
import type { ProbedBehavior } from '../../studies/changed-behavior.ts';
import type { JobHost } from '../../studies/host.ts';
import type { StudyProblem } from '../../studies/manifest.ts';
import { prepareTaskDataset } from '../../studies/table-problem.ts';
import { readRawColumns } from '../../tables/cells.ts';
import { inferColumn } from '../../tables/inference/infer-column.ts';
import { findColumns } from '../../tables/names.ts';
import { POSIX_YEAR_START } from '../../tables/parsers/dates.ts';
import type { ReadSettings } from '../../tables/read-settings.ts';
import { type Column, isNumeric, type Table } from '../../tables/table.ts';

/** Infers declared strings like CSV cells, and maps two-digit years to 1969 to 2068. */
function parseFormerColumns({ columns, cells }: Table, settings: ReadSettings): Column[] {
  const names = columns.map(({ name }) => name);
  const kinds = new Map(
    Object.entries(settings.kind ?? {}).flatMap(([name, kind]) =>
      findColumns(names, name, 'kind').map((index) => [index, kind] as const),
    ),
  );
  return columns.map((column, index) => {
    const isString = cells.parsing?.schemas[index]?.isString;
    if (!isString && column.twoDigitYearStart === undefined) return column;
    return inferColumn(readRawColumns(cells, [index])[0], {
      name: column.name,
      kind: isString ? kinds.get(index) : 'date',
      settings: { ...settings, dateOrder: column.dateOrder ?? settings.dateOrder },
      rawTable: { decimal: 'point', isDecimalDetected: true },
      defaults: { twoDigitYearStart: POSIX_YEAR_START },
      rowNumbers: cells.rowNumbers,
      addNote: () => {},
    }) as Column;
  });
}

/** The columns that affect no run of `problem`. */
function listUnusedColumns(table: Table, problem: StudyProblem): Set<string> {
  const { leftOut, inferredGroupColumn } = prepareTaskDataset(table, problem);
  const { group, orderBy } = problem.settings ?? {};
  return new Set(leftOut.map(({ name }) => name)).difference(new Set([group, orderBy, inferredGroupColumn]));
}

/** `stored` and `requested` have the same table file, and the same `read` except for `kind`. */
export async function probeTable(
  stored: StudyProblem,
  requested: StudyProblem,
  host: JobHost,
): Promise<ProbedBehavior> {
  const readTable = async (read: ReadSettings = {}): Promise<Table> =>
    (await host.openTable(requested.table as string, read)).table;
  const storedTable = await readTable(stored.read);
  const formerColumns = parseFormerColumns(storedTable, stored.read ?? {});
  const formerUnused = listUnusedColumns({ ...storedTable, columns: formerColumns }, stored);
  const listChangedColumns = (table: Table): Column[] => {
    const unused = listUnusedColumns(table, requested).intersection(formerUnused);
    return formerColumns.filter(({ name, kind, values }, index) => {
      const column = table.columns[index];
      return !unused.has(name) && !(column.kind === kind && isDeepStrictEqual(column.values, values));
    });
  };
  const changed = listChangedColumns(await readTable(requested.read));
  if (changed.length === 0) return { hasEquivalentKinds: true };
  const formerKinds = Object.fromEntries(changed.map(({ name, kind }) => [name, kind]));
  const restoredRead = { ...requested.read, kind: { ...(requested.read?.kind as object), ...formerKinds } };
  const isRestorable = changed.every(isNumeric) && listChangedColumns(await readTable(restoredRead)).length === 0;
  return { changedColumn: changed[0].name, formerKinds: isRestorable ? formerKinds : undefined };
}
