import type { Command } from 'commander';
import { formatCount, formatQuantity } from '../../core/format.ts';
import { inspectTable, reformatInspection } from '../../preprocessing/inspect.ts';
import { describeRole, describeValues } from '../../reports/column-summary.ts';
import { formatTextTable } from '../../reports/text.ts';
import { print, printJson, printNote } from '../output.ts';
import { formatFlag } from '../parameter-names.ts';
import { addTableFlags, openTable, type TableFlags, toDatasetSettings } from '../table-flags.ts';

/** Every line is padded to the longest name, so names are truncated. --json prints them in full. */
const MAX_NAME_LENGTH = 200;

async function runInspect(file: string | undefined, flags: TableFlags & { json?: boolean }): Promise<void> {
  const table = await openTable(file, flags);
  const inspection = reformatInspection(await inspectTable(table, toDatasetSettings(flags)), formatFlag);
  const { rows, columns, task, notes, problems } = inspection;
  // openTable has printed the table's notes.
  printNote(...notes.slice(table.notes.length));
  if (flags.json) return printJson(inspection);
  const tableRows = columns.map((column) => [
    column.name.length > MAX_NAME_LENGTH ? `${column.name.slice(0, MAX_NAME_LENGTH - 3)}...` : column.name,
    column.kind,
    formatCount(column.missing),
    describeValues(column),
    describeRole(column),
  ]);
  print(
    `${formatQuantity(rows, 'row')}, ${formatQuantity(columns.length, 'column')}${task ? `, for ${task}` : ''}`,
    '',
    formatTextTable(['Column', 'Kind', 'Missing', 'Values', 'Use'], tableRows, 'llrll'),
    ...(problems.length > 0
      ? ['', 'Problems to resolve before training:', ...problems.map((problem) => `- ${problem}`)]
      : []),
  );
}

export function define(command: Command): void {
  addTableFlags(command).option('--json', 'print one JSON document').action(runInspect);
}
