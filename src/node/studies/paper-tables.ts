// Finds the papers' tables in the `data` directory, or else among the bundled ones.

import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { createNote } from '../../core/diagnostics.ts';
import { describeValue, InputError } from '../../core/errors.ts';
import { formatCount } from '../../core/format.ts';
import { message, param } from '../../core/message.ts';
import type { ProblemEntry } from '../../studies/description.ts';
import { DATA_SETS, type DataSet, type DataSetName } from '../../studies/papers/data-sets.ts';
import type { Experiment, Reproduction, UsedTable } from '../../studies/papers/paper.ts';
import { readTableFile } from '../read-table.ts';

export interface FoundTables extends Pick<Reproduction, 'tables' | 'missing' | 'diagnostics'> {
  readonly problems: ProblemEntry[];
}

function locateTable(
  name: DataSetName,
  dataDirectory: string | undefined,
): { path: string; origin: string } | undefined {
  const userPath = dataDirectory === undefined ? undefined : resolve(dataDirectory, `${name}.csv`);
  if (userPath && existsSync(userPath)) return { path: userPath, origin: 'from the data directory' };
  const { bundledOrigin }: DataSet = DATA_SETS[name];
  if (!bundledOrigin) return undefined;
  const root = dirname(createRequire(import.meta.url).resolve('yayla/package.json'));
  return { path: join(root, 'examples', 'data', `${name}.csv`), origin: bundledOrigin };
}

export function checkDataDirectory(dataDirectory: string | undefined): void {
  if (dataDirectory === undefined || statSync(dataDirectory, { throwIfNoEntry: false })?.isDirectory()) return;
  throw new InputError(
    'file-access',
    message`${param('data')} must be a directory of CSV files; received ${describeValue(dataDirectory)}.`,
    { received: dataDirectory },
  );
}

export async function findTables(
  { tables: requested }: Experiment,
  dataDirectory: string | undefined,
): Promise<FoundTables> {
  const { names = [], fallback } = requested ?? {};
  const missingNames = names.filter((name) => !locateTable(name, dataDirectory));
  const needsFallback = fallback !== undefined && missingNames.length === names.length;
  const diagnostics = needsFallback
    ? [createNote('method-detail', `None of ${names.join(', ')} was found, so ${fallback} is used instead.`)]
    : [];
  const [problems, tables] = [[] as ProblemEntry[], [] as UsedTable[]];
  for (const name of needsFallback ? [fallback] : names) {
    const location = locateTable(name, dataDirectory);
    if (!location) continue;
    const { rows, columns, targets = 1, creators }: DataSet = DATA_SETS[name];
    const table = await readTableFile(location.path);
    // An extra column changes the experiment: it may be an identifier, or a leak such as bodyfat's density.
    if (table.columns.length !== columns) {
      throw new InputError(
        'column-mismatch',
        `${location.path} has ${table.columns.length} columns, and ${name} should have ${columns}, its target last. Its source: ${DATA_SETS[name].source}.`,
        { received: table.columns.length, expected: columns },
      );
    }
    if (table.rowCount !== rows) {
      diagnostics.push(
        createNote(
          'method-detail',
          `${name}.csv has ${formatCount(table.rowCount)} rows, where the standard copy has ${formatCount(rows)}.`,
          { received: table.rowCount, expected: rows },
        ),
      );
    }
    const targetNames = table.columns.slice(-targets).map((column) => column.name);
    problems.push({ label: name, table: location.path, ...requested?.createProblem(name, targetNames) });
    tables.push({ name, origin: location.origin, creators });
  }
  return {
    problems,
    tables,
    diagnostics,
    missing: missingNames.map((name) => ({ file: `${name}.csv`, ...DATA_SETS[name] })),
  };
}
