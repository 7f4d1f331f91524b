// Runs from a table with one row per run, such as runs.csv or another tool's results.
import { createNote, type Diagnostic } from '../../core/diagnostics.ts';
import { describeValue, InputError } from '../../core/errors.ts';
import { message, param } from '../../core/message.ts';
import { typedRows } from '../../tables/cells.ts';
import { createNameLookup, findColumns, formatNameList, normalizeText } from '../../tables/names.ts';
import type { ReadSettings } from '../../tables/read-table.ts';
import { type Column, countMissing, type Table } from '../../tables/table.ts';
import { type ComparedRun, isResourceMetric } from './run.ts';
import { isCostOrError } from './settings.ts';

/** Other tools' names for the columns that distinguish samples. An unrecognised one would pool distinct samples. */
const COLUMN_ALIASES: Readonly<Record<string, readonly string[]>> = {
  dimensions: ['dimension', 'dim', 'dims'],
  instance: ['iid', 'instance id'],
};
const INFINITY_TOKENS = ['inf', '+inf', 'infinity', '+infinity', '∞', '+∞', '-inf', '-infinity', '-∞'];
const FAILURE_TOKENS = ['nan', '-nan', 'na', 'n/a', 'null', 'none', 'failed', 'fail', 'error', 'timeout'];
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** Adds the infinity and failure tokens to `na`, so that the reader still infers the column's number format. */
export function getRunReadSettings(input: ReadSettings = {}): ReadSettings {
  return { matchCase: true, ...input, na: [input.na ?? [], INFINITY_TOKENS, FAILURE_TOKENS].flat() };
}

/** A column's cells, as strings, or as numbers if the conversion is lossless. */
type Cells = ArrayLike<string | number>;

function isNumeric({ kind, problem }: Column): boolean {
  return kind === 'number' && problem === undefined;
}

function readNumber(column: Column, row: number, cell: string | number): number {
  if (isNumeric(column) && !Number.isNaN(column.values[row])) return column.values[row];
  const text = String(cell);
  const token = text.toLowerCase().replace('−', '-');
  if (INFINITY_TOKENS.includes(token)) return token[0] === '-' ? -Infinity : Infinity;
  if (isNumeric(column) || token === '' || FAILURE_TOKENS.includes(token)) return Number.NaN;
  if (DECIMAL.test(text)) return Number(text);
  if (column.diagnostic) throw InputError.fromDiagnostic(column.diagnostic);
  const received = text.slice(0, 60);
  throw new InputError(
    'malformed-input',
    `The column ${describeValue(column.name)} has ${describeValue(received)}, which is not a number. Leave the cell empty if the run failed.`,
    { column: column.name, received },
  );
}

interface ColumnIndexes {
  readonly algorithm: number;
  readonly problem: number;
  readonly compared: number;
  readonly dimensions?: number;
  readonly instance?: number;
  readonly run?: number;
  readonly seed?: number;
  readonly error?: number;
  readonly evaluations?: number;
  readonly stopReason?: number;
}

function locateColumns({ columns }: Table, value: string | undefined): ColumnIndexes {
  const names = columns.map(({ name }) => name);
  const findColumn = createNameLookup(names);
  const findOptionalColumn = (name: string): number | undefined =>
    [name, ...(COLUMN_ALIASES[name] ?? [])].map(findColumn).find((index) => index !== undefined);
  const findRequiredColumn = (name: string): number => {
    const index = findColumn(name);
    if (index !== undefined) return index;
    const advice = name === 'cost' ? message` To compare by another column, set ${param('value')} to its name.` : '';
    throw new InputError(
      'column-mismatch',
      message`There is no column "${name}". A table of runs requires algorithm, problem and cost, and this one has ${formatNameList(names)}.${advice}`,
      { column: name, columns: names },
    );
  };
  const labels = { algorithm: findRequiredColumn('algorithm'), problem: findRequiredColumn('problem') };
  const compared = value === undefined ? findRequiredColumn('cost') : findColumns(names, value, 'value')[0];
  const [dimensions, instance, run, seed, error, evaluations, stopReason] = [
    'dimensions',
    'instance',
    'run',
    'seed',
    'error',
    'evaluations',
    'stopReason',
  ].map(findOptionalColumn);
  return { ...labels, compared, dimensions, instance, run, seed, error, evaluations, stopReason };
}

/** Undefined if parsing may have altered a cell: a missing-value token, or a name that parses as a number. */
function getLosslessCells(column: Column, index: number, columnIndexes: ColumnIndexes): Cells | undefined {
  const { kind, values, categories } = column;
  if (countMissing(column) > 0) return undefined;
  if (kind === 'category' || kind === 'text') {
    const names = new Array<string>(values.length);
    for (let row = 0; row < values.length; row++) names[row] = categories[values[row]];
    return names;
  }
  if (!isNumeric(column) || index === columnIndexes.algorithm || index === columnIndexes.problem) return undefined;
  return index === columnIndexes.compared || (!column.unit && values.every(Number.isSafeInteger)) ? values : undefined;
}

/** Indexed by column. The input is parsed again only for the columns that require raw text. */
function readCells(table: Table, columnIndexes: ColumnIndexes): Cells[] {
  const { error: _error, evaluations: _evaluations, ...requiredIndexes } = columnIndexes;
  const cells: Cells[] = [];
  const rawColumns = new Map<number, string[]>();
  for (const index of Object.values(requiredIndexes)) {
    if (index !== undefined)
      cells[index] =
        getLosslessCells(table.columns[index], index, columnIndexes) ?? rawColumns.getOrInsertComputed(index, () => []);
  }
  const rawValues = [...rawColumns.values()];
  for (const row of rawColumns.size > 0 ? typedRows(table, [...rawColumns.keys()]) : []) {
    for (let position = 0; position < row.length; position++) rawValues[position].push(normalizeText(row[position]));
  }
  return cells;
}

function parseIdentifier(cell: string | number = ''): number | string | undefined {
  if (typeof cell === 'number') return cell;
  return String(Number(cell)) === cell ? Number(cell) : cell || undefined;
}

function assignValue(run: ComparedRun, name: string | undefined): ComparedRun {
  if (name === undefined || name === 'cost') return run;
  return name === 'error' || isResourceMetric(name)
    ? { ...run, [name]: run.cost }
    : { ...run, measures: { [name]: run.cost } };
}

/** `value` names the column to compare, if it isn't `cost`. Names are preserved verbatim. */
export function* tableRuns(table: Table, value?: string): Generator<ComparedRun> {
  const columnIndexes = locateColumns(table, value);
  const { columns } = table;
  // These columns are optional, so non-numeric content, such as error messages, is ignored.
  const [errors, evaluations] = [columnIndexes.error, columnIndexes.evaluations].map((index) => {
    const column = index === undefined ? undefined : columns[index];
    return column && isNumeric(column) ? column.values : undefined;
  });
  const cells = readCells(table, columnIndexes);
  const [algorithms, problems, compared] = [
    cells[columnIndexes.algorithm],
    cells[columnIndexes.problem],
    cells[columnIndexes.compared],
  ];
  const [dimensionCells, instances, runIds, seeds, stopReasons] = [
    columnIndexes.dimensions,
    columnIndexes.instance,
    columnIndexes.run,
    columnIndexes.seed,
    columnIndexes.stopReason,
  ].map((index) => (index === undefined ? undefined : cells[index]));
  const { rowNumbers } = table.cells;
  for (let row = 0; row < table.rowCount; row++) {
    const run: ComparedRun = {
      algorithm: algorithms[row] as string,
      problem: problems[row] as string,
      dimensions:
        (dimensionCells && readNumber(columns[columnIndexes.dimensions as number], row, dimensionCells[row])) ||
        undefined,
      instance: instances && parseIdentifier(instances[row]),
      run: runIds && parseIdentifier(runIds[row]),
      seed: seeds && parseIdentifier(seeds[row]),
      rowNumber: rowNumbers[row],
      stopReason: stopReasons && String(stopReasons[row]).toLowerCase() === 'target' ? 'target' : undefined,
      cost: readNumber(columns[columnIndexes.compared], row, compared[row]),
      error: errors?.[row],
      evaluations: evaluations?.[row],
    };
    if (!run.algorithm || !run.problem) {
      const column = run.algorithm ? 'problem' : 'algorithm';
      throw new InputError(
        'malformed-input',
        `Row ${rowNumbers[row]} has no ${column}. Fill in the cell, or delete the row.`,
        { row: rowNumbers[row], column },
      );
    }
    yield assignValue(run, value);
  }
}

/** The table's diagnostics, except those about type inference for columns that are read as raw text or are unused. */
export function collectTableDiagnostics(table: Table, value?: string): Diagnostic[] {
  const indexes = locateColumns(table, value);
  const compared = table.columns[indexes.compared].name;
  const ignored = [indexes.error, indexes.evaluations].flatMap((index) => {
    const column = index === undefined ? undefined : table.columns[index];
    if (!column?.problem) return [];
    const text = message`${column.diagnostic?.parts ?? column.problem} The column ${describeValue(column.name)} is ignored.`;
    return createNote('column-ignored', text, { column: column.name });
  });
  const relevant = table.diagnostics.filter(
    ({ values: { columns } }) => !Array.isArray(columns) || columns.includes(compared),
  );
  return [...relevant, ...ignored];
}

/** Lowercases a built-in value name such as `Error`, unless the table has a column under each spelling. */
export function normalizeValueName({ columns }: Table, value: string | undefined): string | undefined {
  if (typeof value !== 'string') return value;
  const lowerCase = value.toLowerCase();
  if (!isCostOrError(lowerCase) && !isResourceMetric(lowerCase)) return value;
  const isOtherColumn = [value, lowerCase].every((variant) => columns.some(({ name }) => name === variant));
  return isOtherColumn ? value : lowerCase;
}
