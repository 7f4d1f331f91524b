// One pass over a worksheet's XML (SpreadsheetML, ECMA-376 part 1).
import { isMissingNumeric } from '../../parsers/tokens.ts';
import { CellList, NO_TEXT } from './cell-list.ts';
import { formatIsoCell, formatSerial, type NumberFormat } from './number-formats.ts';
import { TextCollector, unescapeText } from './strings.ts';
import type { Attributes, XmlHandler } from './xml.ts';

/** Zero-based row and column indexes. */
interface CellAddress {
  readonly row: number;
  readonly column: number;
}

/** The data that is common to all sheets of a workbook. */
export interface WorkbookContext {
  readonly sharedStrings: readonly string[];
  readonly numberFormats: readonly NumberFormat[];
  readonly isDate1904: boolean;
}

const LETTER_A = 65;
/** The exclusive limit on a row or column index. It exceeds any real sheet's size, and fits in an int32. */
const MAX_INDEX = 2 ** 30;

function parseAddress(address: string): CellAddress {
  let column = 0;
  let offset = 0;
  // The mask maps both letter cases to 1..26.
  for (; address.charCodeAt(offset) >= LETTER_A; offset++) column = 26 * column + (address.charCodeAt(offset) & 31);
  return { row: Number(address.slice(offset)) - 1, column: column - 1 };
}

function isIndex(value: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < MAX_INDEX;
}

/** Filled by the events of a worksheet part. */
export class Worksheet implements XmlHandler {
  private readonly context: WorkbookContext;
  readonly cells = new CellList();
  /** The indexes of the rows and columns that have values. */
  readonly usedRows = new Set<number>();
  readonly usedColumns = new Set<number>();
  /** For each column, the count of numbers formatted with each unit. */
  readonly unitCounts = new Map<number, Map<string, number>>();
  /** Columns in Text format whose different strings, such as 3.1 and 3.10, would be read as one number. */
  readonly stringColumns = new Set<number>();
  private readonly textsByNumber = new Map<number, Map<number, string>>();
  /** The first cell of each merged range, and its last row. */
  readonly mergedRanges: (CellAddress & { readonly lastRow: number })[] = [];
  /** Formulas saved with no result, as programs other than spreadsheets write them. */
  uncomputedCount = 0;
  /** Text indexes continue from the shared strings into these. */
  private readonly inlineTexts: string[] = [];
  private readonly collector = new TextCollector();
  private row = -1;
  private column = -1;
  private cellAttributes: Attributes = {};
  private hasFormula = false;
  private isInSheetData = false;

  constructor(context: WorkbookContext) {
    this.context = context;
  }

  getText(textIndex: number): string {
    const { sharedStrings } = this.context;
    return textIndex < sharedStrings.length
      ? sharedStrings[textIndex]
      : this.inlineTexts[textIndex - sharedStrings.length];
  }

  openElement(name: string, getAttributes: () => Attributes): void {
    if (!this.isInSheetData) {
      if (name === 'sheetData') this.isInSheetData = true;
      else if (name === 'mergeCell') this.addMergedRange(getAttributes().ref ?? '');
    } else if (name === 'c') {
      this.openCell(getAttributes());
    } else if (name === 'row') {
      // A row or cell with no `r` attribute follows the previous one.
      const { r: rowNumber } = getAttributes();
      this.row = rowNumber ? Number(rowNumber) - 1 : this.row + 1;
      this.column = -1;
    } else if (name === 'f') {
      this.hasFormula = true;
    } else {
      this.collector.openElement(name);
    }
  }

  addText(text: string): void {
    this.collector.addText(text);
  }

  closeElement(name: string): void {
    if (!this.isInSheetData) return;
    if (name === 'c') this.closeCell(this.collector.takeText());
    else if (name === 'sheetData') this.isInSheetData = false;
    else this.collector.closeElement(name);
  }

  private addMergedRange(reference: string): void {
    const [first, last = first] = reference.split(':').map(parseAddress);
    if (last.row > first.row) this.mergedRanges.push({ ...first, lastRow: last.row });
  }

  private openCell(attributes: Attributes): void {
    this.cellAttributes = attributes;
    this.hasFormula = false;
    if (attributes.r) ({ row: this.row, column: this.column } = parseAddress(attributes.r));
    else this.column++;
  }

  private closeCell(value: string): void {
    const type = this.cellAttributes.t ?? 'n';
    if (value === '') {
      if (this.hasFormula && type === 'n') this.uncomputedCount++;
    } else if (type === 'n') this.addNumber(value);
    else if (type === 's') this.addSharedString(Number(value));
    else if (type === 'b') this.addInlineText(String(/1|true/i.test(value)));
    else if (type === 'd') this.addInlineText(formatIsoCell(value.trim()));
    // Every error is a missing value, including those that Excel adds later.
    else if (type === 'e') this.addInlineText(isMissingNumeric(value) ? value : '#N/A');
    else this.addInlineText(unescapeText(value));
  }

  private getNumberFormat(): NumberFormat | undefined {
    return this.context.numberFormats[Number(this.cellAttributes.s ?? 0)];
  }

  private recordFormattedText(text: string): void {
    const number = text === '' ? Number.NaN : Number(text);
    if (Number.isNaN(number) || this.stringColumns.has(this.column)) return;
    const texts = this.textsByNumber.getOrInsertComputed(this.column, () => new Map());
    if (texts.getOrInsert(number, text) !== text) this.stringColumns.add(this.column);
  }

  private addNumber(value: string): void {
    const number = Number(value);
    if (!Number.isFinite(number) || (number === 0 && value.trim() === '')) {
      this.addInlineText(value.trim());
      return;
    }
    const format = this.getNumberFormat();
    const text = format && formatSerial(number, format.kind, this.context.isDate1904);
    if (text) this.addInlineText(text);
    else this.addCell(number, NO_TEXT);
    if (!format?.unit) return;
    const counts = this.unitCounts.getOrInsertComputed(this.column, () => new Map());
    counts.set(format.unit, (counts.get(format.unit) ?? 0) + 1);
  }

  private addSharedString(index: number): void {
    const text: string | undefined = this.context.sharedStrings[index];
    if (text === undefined) throw new Error(`Shared string ${index} does not exist.`);
    if (text !== '') this.addCell(Number.NaN, index);
  }

  private addInlineText(text: string): void {
    if (text !== '') this.addCell(Number.NaN, this.context.sharedStrings.length + this.inlineTexts.push(text) - 1);
  }

  private addCell(number: number, textIndex: number): void {
    const { row, column } = this;
    if (!isIndex(row) || !isIndex(column)) throw new Error(`Invalid cell address: row ${row}, column ${column}.`);
    if (textIndex !== NO_TEXT && this.getNumberFormat()?.isText)
      this.recordFormattedText(this.getText(textIndex).trim());
    this.usedRows.add(row);
    this.usedColumns.add(column);
    this.cells.addCell(row, column, number, textIndex);
  }
}
