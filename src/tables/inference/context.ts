// The state and the diagnostics that the steps of column inference share.
import { sumBy } from '../../core/arrays.ts';
import { createDiagnostic, createNote, type Diagnostic, type ErrorCode } from '../../core/diagnostics.ts';
import { describeValue } from '../../core/errors.ts';
import { formatCount } from '../../core/format.ts';
import type { ParameterReference } from '../../core/message.ts';
import { formatMessage, type Message, message, param } from '../../core/message.ts';
import type { ColumnSchema, RawTable } from '../formats/raw-table.ts';
import type { RawColumn } from '../grid.ts';
import { formatNameList, normalizeText } from '../names.ts';
import { countTexts } from '../passes.ts';
import type { ReadSettings } from '../read-settings.ts';
import type { Column, ColumnKind } from '../table.ts';

const MAX_COLUMN_NOTES = 20;
const MAX_NAMES_PER_NOTE = 5;
const MAX_SUGGESTED_TOKEN_LENGTH = 80;

export interface ColumnContext {
  readonly name: string;
  /** The kind that the settings or the file's schema declare. */
  readonly kind?: ColumnKind;
  /** The unit in a workbook's number format. */
  readonly unit?: string;
  readonly settings: ReadSettings;
  readonly rawTable: Pick<RawTable, 'decimal' | 'isDecimalDetected' | 'text'>;
  readonly schema?: ColumnSchema;
  /** A model's conventions. `decimal` and `dateOrder` apply unless `settings` or the cells require others. */
  readonly defaults?: Pick<Column, 'decimal' | 'dateOrder' | 'twoDigitYearStart'>;
  /** Whether numbers such as 20240131 are dates. */
  readonly numericDates?: boolean;
  readonly rowNumbers: Int32Array;
  /** Reports an assumption. `text` follows "In COLUMN, ". `alternativeKind` is the kind that would override it. */
  readonly addNote: (text: Message, alternativeKind?: ColumnKind) => void;
}

/** Merges identical notes about several columns into one diagnostic. */
export class ColumnNotes {
  private readonly groups = new Map<string, { text: Message; alternativeKind?: ColumnKind; columns: string[] }>();

  addNote(columnName: string, text: Message, alternativeKind?: ColumnKind): void {
    const key = JSON.stringify([text, alternativeKind]);
    this.groups.getOrInsertComputed(key, () => ({ text, alternativeKind, columns: [] })).columns.push(columnName);
  }

  toDiagnostics(): Diagnostic[] {
    const notes = [...this.groups.values().take(MAX_COLUMN_NOTES)].map(({ text, alternativeKind, columns }) => {
      const kinds = Object.fromEntries(columns.slice(0, MAX_NAMES_PER_NOTE).map((name) => [name, alternativeKind]));
      const advice = alternativeKind ? message` To read them as ${alternativeKind}s, set ${param('kind', kinds)}.` : '';
      const names = formatNameList(columns, MAX_NAMES_PER_NOTE);
      return createNote('input-interpreted', message`In ${names}, ${text}${advice}`, { columns });
    });
    const omittedCount = this.groups.size - notes.length;
    if (omittedCount > 0)
      notes.push(
        createNote('input-interpreted', `There are ${formatCount(omittedCount)} more such notes.`, { omittedCount }),
      );
    return notes;
  }
}

/** One of a column's distinct texts. */
export interface Token {
  readonly code: number;
  /** A result of `normalizeText`. */
  readonly text: string;
  /** The count of cells with this code. */
  readonly count: number;
}

export function listTokens(raw: RawColumn): Token[] {
  const { texts } = raw;
  const counts = countTexts(raw);
  const tokens: Token[] = [];
  for (let code = 1; code < texts.length; code++) {
    if (counts[code] > 0) tokens.push({ code, text: normalizeText(texts[code]), count: counts[code] });
  }
  return tokens;
}

export function countCells(tokens: readonly Token[]): number {
  return sumBy(tokens, ({ count }) => count);
}

/** An array with NaN for each code of the column, to fill and pass to `decodeValues`. */
export function createMissingValues({ texts }: RawColumn): Float64Array {
  return new Float64Array(texts.length).fill(Number.NaN);
}

function findRowNumber({ codes }: RawColumn, { code }: Token, { rowNumbers }: ColumnContext): number {
  return rowNumbers[codes?.indexOf(code) ?? 0];
}

/** The first occurrence of `token`, such as `"abc" in row 7`. */
export function describeCell(raw: RawColumn, token: Token, context: ColumnContext): string {
  return `${formatNameList([token.text])} in row ${formatCount(findRowNumber(raw, token, context))}`;
}

/** `The column "NAME" PREDICATE "TOKEN" in row N`, followed by `suffix`. */
export function createCellError(
  code: ErrorCode,
  raw: RawColumn,
  token: Token,
  context: ColumnContext,
  suffix: string | Message,
  predicate = 'has',
): Diagnostic<ErrorCode> {
  const { name: column } = context;
  const text = message`The column ${describeValue(column)} ${predicate} ${describeCell(raw, token, context)}${suffix}`;
  return createDiagnostic('error', code, text, {
    column,
    row: findRowNumber(raw, token, context),
    received: token.text,
  });
}

/** The fields of a `Column` that report `diagnostic`. Empty if it is undefined. */
export function toErrorFields(diagnostic: Diagnostic<ErrorCode> | undefined): Pick<Column, 'problem' | 'diagnostic'> {
  return diagnostic ? { problem: formatMessage(diagnostic.parts), diagnostic } : {};
}

/** The `na` setting that reads `text` as missing. A long value is omitted, because a truncated one would not match. */
export function suggestNa({ text }: Token): ParameterReference {
  return param('na', text.length <= MAX_SUGGESTED_TOKEN_LENGTH ? text : undefined);
}

/** The `kind` setting that reads the column as categories. */
export function suggestCategoryKind({ name }: ColumnContext): ParameterReference {
  return param('kind', { [name]: 'category' });
}
