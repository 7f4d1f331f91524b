// Selects and reads one sheet of an xlsx workbook.

import { createNote, type Diagnostic } from '../../core/diagnostics.ts';
import { createUnknownNameError, describeValue, InputError } from '../../core/errors.ts';
import { formatQuantity } from '../../core/format.ts';
import { message, param } from '../../core/message.ts';
import { createNameLookup, formatNameList } from '../names.ts';
import type { ReadSettings } from '../read-settings.ts';
import type { RawTable } from './raw-table.ts';
import { Archive } from './xlsx/archive.ts';
import { readNumberFormats } from './xlsx/number-formats.ts';
import { convertSheet } from './xlsx/sheet-grid.ts';
import { readSharedStrings, unescapeText } from './xlsx/strings.ts';
import { type WorkbookContext, Worksheet } from './xlsx/worksheet.ts';
import { decodeEntities, stripPrefix } from './xlsx/xml.ts';

interface SheetEntry {
  readonly name: string;
  /** Absent for a chart sheet. */
  readonly path?: string;
  readonly isHidden: boolean;
}

interface Workbook extends WorkbookContext {
  readonly archive: Archive;
  /** In the order of the tabs. */
  readonly entries: readonly SheetEntry[];
}

interface ParsedSheet extends SheetEntry {
  readonly sheet: Worksheet;
}

function openWorkbook(bytes: Uint8Array): Workbook {
  const archive = new Archive(bytes);
  const path = archive.readRelationships('').find(({ type }) => type === 'officeDocument')?.path ?? 'xl/workbook.xml';
  const relationships = archive.readRelationships(path);
  const sheetPaths = new Map(
    relationships.filter(({ type }) => type === 'worksheet').map(({ id, path }) => [id, path]),
  );
  const entries: SheetEntry[] = [];
  let isDate1904 = false;
  archive.parsePart(path, {
    openElement(element, getAttributes): void {
      if (element === 'workbookPr') isDate1904 ||= /^(1|true)$/.test(getAttributes().date1904 ?? '');
      if (element !== 'sheet') return;
      const attributes = getAttributes();
      const id = Object.entries(attributes).find(([key]) => stripPrefix(key) === 'id')?.[1] ?? '';
      const name = unescapeText(decodeEntities(attributes.name));
      entries.push({ name, path: sheetPaths.get(id), isHidden: /hidden/i.test(attributes.state ?? '') });
    },
  });
  if (entries.length === 0) throw new Error(`${path} lists no sheet.`);
  const [stringsPath, stylesPath] = ['sharedStrings', 'styles'].map(
    (expectedType) => relationships.find(({ type }) => type === expectedType)?.path,
  );
  const sharedStrings = stringsPath ? readSharedStrings(archive, stringsPath) : [];
  const numberFormats = stylesPath ? readNumberFormats(archive, stylesPath) : [];
  return { archive, entries, sharedStrings, numberFormats, isDate1904 };
}

function parseSheet(workbook: Workbook, entry: SheetEntry): ParsedSheet {
  const sheet = new Worksheet(workbook);
  if (entry.path) workbook.archive.parsePart(entry.path, sheet);
  return { ...entry, sheet };
}

function parseRequestedSheet(workbook: Workbook, requested: string | number): ParsedSheet {
  const names = workbook.entries.map(({ name }) => name);
  const index =
    (typeof requested === 'string' ? createNameLookup(names)(requested) : undefined) ?? Number(requested) - 1;
  if (!workbook.entries[index]) throw createUnknownNameError([param('sheet')], requested, names);
  const parsed = parseSheet(workbook, workbook.entries[index]);
  if (parsed.sheet.cells.count === 0)
    throw new InputError('insufficient-data', `The sheet ${describeValue(parsed.name)} is empty.`, {
      sheet: parsed.name,
    });
  return parsed;
}

/** The first visible sheet with a table, else the first visible one with a value, else the first hidden one. */
function parseDefaultSheet(workbook: Workbook, notes: Diagnostic[]): ParsedSheet {
  const { archive, entries } = workbook;
  const emptyEntries = new Set<SheetEntry>();
  let selected: ParsedSheet | undefined;
  let hasTable = false;
  for (const entry of entries.toSorted((a, b) => Number(a.isHidden) - Number(b.isHidden))) {
    const isCandidate = !hasTable && !(selected && entry.isHidden);
    // A large sheet is assumed to be non-empty, to avoid parsing it only for the note.
    if (!isCandidate && entry.path && !archive.isSmallPart(entry.path)) continue;
    const parsed = parseSheet(workbook, entry);
    const { cells, usedRows, usedColumns } = parsed.sheet;
    if (cells.count === 0) emptyEntries.add(entry);
    if (cells.count === 0 || !isCandidate) continue;
    // A title sheet has only one column, so it is not a table.
    hasTable = usedRows.size > 1 && usedColumns.size > 1;
    if (hasTable || !selected) selected = parsed;
  }
  if (!selected) throw new InputError('insufficient-data', 'The workbook is empty.');
  const others = entries
    .filter((entry) => !emptyEntries.has(entry) && entry.name !== selected.name)
    .map(({ name }) => name);
  if (others.length > 0) {
    const text = message`Read the sheet ${describeValue(selected.name)}. Set ${param('sheet')} to read another: ${formatNameList(others)}.`;
    notes.push(createNote('input-interpreted', text, { sheet: selected.name, choices: others }));
  }
  return selected;
}

function loadSheet(bytes: Uint8Array, requested: ReadSettings['sheet'], notes: Diagnostic[]): ParsedSheet {
  try {
    const workbook = openWorkbook(bytes);
    return requested === undefined ? parseDefaultSheet(workbook, notes) : parseRequestedSheet(workbook, requested);
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(
      'unsupported-format',
      'The file is a zip archive, but not a readable xlsx workbook. Extract it, or save it again as xlsx or CSV.',
      {},
      { cause },
    );
  }
}

export function readSheet(buffer: ArrayBuffer, settings: ReadSettings, notes: Diagnostic[]): RawTable {
  const parsed = loadSheet(new Uint8Array(buffer), settings.sheet, notes);
  const { uncomputedCount } = parsed.sheet;
  if (uncomputedCount > 0) {
    const text = `Read ${formatQuantity(uncomputedCount, 'formula')} with no saved result as missing. To compute them, open the workbook in a spreadsheet and save it.`;
    notes.push(createNote('missing-values', text, { cellCount: uncomputedCount }));
  }
  return convertSheet(parsed, buffer.byteLength, settings, notes);
}
