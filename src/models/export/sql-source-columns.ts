// Maps a model's columns to the columns of the database table.
import { describeValue, InputError } from '../../core/errors.ts';
import { message, param } from '../../core/message.ts';
import type { ModelColumn } from '../../learners/saved-model.ts';
import { findColumns, normalizeText } from '../../tables/names.ts';

/** PostgreSQL truncates a longer identifier, both in CREATE TABLE and in a query. */
const MAX_IDENTIFIER_BYTES = 63;
const SOURCE_COLUMN_EXAMPLE = param('sourceColumns', { NAME: 'COLUMN' });

/** Identifiers with the same key are one column in SQLite, which ignores ASCII case, or in PostgreSQL. */
function listIdentifierKeys(name: string): string[] {
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(MAX_IDENTIFIER_BYTES));
  return [`sqlite:${name.replace(/[A-Z]/g, (letter) => letter.toLowerCase())}`, `postgresql:${name.slice(0, read)}`];
}

/** Each importer has its own names for empty and repeated headings, so those have no default. */
function getHeading({ name, heading = name }: ModelColumn): string {
  if (heading === name || normalizeText(heading) === name) return heading;
  throw new InputError(
    'missing-setting',
    message`The column ${describeValue(name)} had an empty or repeated heading in the training file. Set the table's name for it with ${SOURCE_COLUMN_EXAMPLE}.`,
    { column: name },
  );
}

/** The table's name for each of `columns`. `overrides` maps the model's names to the table's. */
export function resolveSourceColumns(
  columns: readonly ModelColumn[],
  overrides: Readonly<Record<string, string>>,
): string[] {
  const names = columns.map(({ name }) => name);
  const overrideByIndex = new Map(
    Object.entries(overrides).flatMap(([name, sourceName]) =>
      findColumns(names, name, 'sourceColumns').map((index) => [index, sourceName] as const),
    ),
  );
  const sourceNames = columns.map((column, index) => overrideByIndex.get(index) ?? getHeading(column));
  const indexByKey = new Map<string, number>();
  for (const [index, sourceName] of sourceNames.entries()) {
    for (const key of listIdentifierKeys(sourceName)) {
      const previous = indexByKey.get(key);
      if (previous !== undefined && !overrideByIndex.has(index) && !overrideByIndex.has(previous)) {
        const cause = key.startsWith('sqlite')
          ? 'SQLite ignores letter case in names'
          : `PostgreSQL truncates names to ${MAX_IDENTIFIER_BYTES} bytes`;
        throw new InputError(
          'ambiguous-input',
          message`The SQL would read ${describeValue(names[previous])} and ${describeValue(names[index])} from one column, because ${cause}. Set the table's name for one of them with ${SOURCE_COLUMN_EXAMPLE}.`,
          { columns: [names[previous], names[index]] },
        );
      }
      indexByKey.set(key, index);
    }
  }
  return sourceNames;
}
