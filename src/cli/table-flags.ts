// The flags and the input handling that all commands on a table have in common.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { formatDiagnostics } from '../core/diagnostics.ts';
import { InputError } from '../core/errors.ts';
import { readTableFile } from '../node/read-table.ts';
import type { DatasetSettings } from '../preprocessing/dataset.ts';
import { READ_SETTINGS, type ReadSettings } from '../tables/read-settings.ts';
import { EMPTY_FILE_MESSAGE } from '../tables/read-table.ts';
import type { ColumnKind, Table } from '../tables/table.ts';
import { collectValue, parseNumber } from './flags.ts';
import { printNote } from './output.ts';
import { formatFlag } from './parameter-names.ts';

export type ReadFlags = ReadSettings;
export type TableFlags = ReadFlags & DatasetSettings;

function collectKind(text: string, previous: ReadFlags['kind'] = {}): ReadFlags['kind'] {
  const equalsIndex = text.lastIndexOf('=');
  if (equalsIndex < 1) throw new InvalidArgumentError('Expected column=kind, such as zip=category.');
  return { ...previous, [text.slice(0, equalsIndex)]: text.slice(equalsIndex + 1).trim() as ColumnKind };
}

/** Adds a flag for each of READ_SETTINGS. They form a separate help group, since most files need none. */
export function addReadFlags(command: Command): Command {
  const addFlag = (flags: string, description: string, parse?: (text: string, previous: never) => unknown): void => {
    const option = new Option(flags, description).helpGroup('Reading the file (default: inferred from the file):');
    command.addOption(parse ? option.argParser(parse as (text: string, previous: unknown) => unknown) : option);
  };
  addFlag('--encoding <name>', 'such as windows-1252 (default: utf-8)');
  addFlag('--sheet <name>', "a workbook's sheet, by name or number");
  addFlag('--separator <char>', 'such as ";", tab or space');
  addFlag('--quote <char>', 'the character that encloses cells, or none');
  addFlag('--decimal <mark>', 'point or comma');
  addFlag('--date-order <order>', 'day-first or month-first');
  addFlag('--header <row>', "the header's row number", parseNumber);
  addFlag('--no-header', 'the file has no header');
  addFlag('--footer <rows>', 'the count of trailing rows to skip', parseNumber);
  addFlag('--pad-rows', 'pad short rows with missing values');
  addFlag('--na <text>', 'another token for a missing value (repeatable)', collectValue);
  addFlag('--not-na <text>', 'a token such as NA that is not a missing value (repeatable)', collectValue);
  addFlag('--match-case', 'distinguish categories that differ only in letter case or a final full stop');
  addFlag('--kind <column=kind>', 'number, category, boolean, date or text (repeatable)', collectKind);
  return command;
}

/** Adds the `[file]` argument, the columns' roles and the reading flags. Clustering passes `{ target: false }`. */
export function addTableFlags(command: Command, { target = true }: { target?: boolean } = {}): Command {
  command.argument('[file]', 'CSV, TSV, ARFF, xlsx or Parquet (default, or -: standard input)');
  if (target) {
    command
      .option(
        '-t, --target <column>',
        'the column to predict (repeatable for numbers; default: the last)',
        collectValue,
      )
      .option('--task <task>', 'classification or regression (default: inferred from the target)')
      .option(
        '--group <column>',
        'validate with the rows of each group kept together (default: an identifier that repeats)',
      )
      .option('--no-group', 'do not group the rows by an identifier that repeats')
      .option('--order-by <column>', 'validate on later rows than were trained on');
  }
  command
    .option('--ignore <column>', 'exclude a column (repeatable)', collectValue)
    .option('--keep <column>', 'use a column that looks like an id, free text or a constant (repeatable)', collectValue)
    .option('--missing <how>', 'fill missing values, or drop their rows (default: fill)');
  return addReadFlags(command);
}

/** The dataset settings that `flags` define, to spread into a task's settings. */
export function toDatasetSettings({
  target,
  task,
  group,
  orderBy,
  ignore,
  keep,
  missing,
}: TableFlags): Omit<DatasetSettings, 'label'> {
  const settings = { target, task, group, orderBy, ignore, keep, missing };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

/** Reads the file or standard input, and prints the reader's notes. */
export async function openTable(file: string | undefined, flags: ReadFlags): Promise<Table> {
  const advice = 'Pass a file path, or pipe a table to standard input.';
  if (file === undefined && process.stdin.isTTY)
    throw new InputError('missing-setting', `No file was named. ${advice}`);
  const settings = Object.fromEntries(READ_SETTINGS.map((name) => [name, flags[name]]));
  const table = await readTableFile(file ?? '-', settings).catch((error: Error) => {
    if (file !== undefined || error.message !== EMPTY_FILE_MESSAGE) throw error;
    throw new InputError('missing-setting', `No file was named, and standard input is empty. ${advice}`);
  });
  printNote(...formatDiagnostics(table.diagnostics, 'note', formatFlag));
  return table;
}
