// Weka's ARFF, dense or sparse.
import { sumBy } from '../../core/arrays.ts';
import { describeValue, InputError } from '../../core/errors.ts';
import { formatCount, formatQuantity } from '../../core/format.ts';
import type { ColumnKind } from '../column-kind.ts';
import { GridBuilder } from '../grid.ts';
import { checkShape } from '../limits.ts';
import { normalizeText } from '../names.ts';
import { compileDatePattern, type DatePattern } from '../parsers/date-pattern.ts';
import { checkExpansion } from './expansion-limit.ts';
import { decodeLines } from './lines.ts';
import type { ColumnSchema, RawTable } from './raw-table.ts';

interface Attribute {
  readonly name: string;
  readonly kind?: ColumnKind;
  /** The value of a cell that a sparse row omits. */
  readonly sparseDefault: string;
  /** The values of a nominal attribute's {list}. */
  readonly categories?: readonly string[];
  readonly datePattern?: DatePattern;
  readonly schema?: ColumnSchema;
}

/** The column indexes and the values of the cells that a row lists. A dense row has no `indexes`. */
interface Row {
  readonly indexes?: readonly number[];
  readonly values: readonly string[];
}

const MAX_CELLS_PER_BYTE = 64;

/** A quoted string, a brace, a comma, a comment, an unquoted value, or an unmatched quote. */
const TOKEN = /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|[{},]|%.*|[^\s{},%'"][^\s{},%]*|['"]/g;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

function tokenizeLine(line: string): string[] {
  const tokens: string[] = line.match(TOKEN) ?? [];
  if (tokens.at(-1)?.startsWith('%')) tokens.pop();
  if (tokens.includes("'") || tokens.includes('"')) throw new SyntaxError('has a quote that never closes');
  return tokens;
}

function unquote(token: string): string {
  if (token[0] !== "'" && token[0] !== '"') return token;
  return token.slice(1, -1).replace(/\\(.)/g, (_, letter) => ESCAPES[letter] ?? letter);
}

/** Only an unquoted ? is missing. */
function parseValue(token: string): string {
  return token === '?' ? '' : unquote(token);
}

function parseDateAttribute(name: string, pattern: string): Attribute {
  const attribute = { name, kind: 'date', sparseDefault: '' } as const;
  if (pattern === '') return attribute;
  const datePattern = compileDatePattern(pattern);
  if (datePattern) {
    const { dateOrder, dateFieldOrder } = datePattern;
    return { ...attribute, datePattern, schema: { dateOrder, dateFieldOrder } };
  }
  const error = `declares the date pattern ${describeValue(pattern)}, which is not supported. Use each of the letters y M d D E a H k K h m s S z Z X for at most one field.`;
  return { ...attribute, schema: { error } };
}

function parseAttribute([, name, type = '', ...rest]: readonly string[]): Attribute {
  const firstValue = unquote(rest[0] ?? '');
  if (type === '{') {
    const categories = rest.filter((token) => token !== ',' && token !== '}').map(unquote);
    const isString = new Set(categories.map((value) => value.toLowerCase())).size < categories.length;
    return { name: unquote(name), kind: 'category', sparseDefault: firstValue, categories, schema: { isString } };
  }
  if (/^(numeric|real|integer)/i.test(type)) return { name: unquote(name), kind: 'number', sparseDefault: '0' };
  if (/^string$/i.test(type)) return { name: unquote(name), sparseDefault: '', schema: { isString: true } };
  if (/^date$/i.test(type)) return parseDateAttribute(unquote(name), firstValue);
  throw new SyntaxError(`declares the type ${describeValue(type)}. The types are numeric, string, date and a {list}`);
}

/** Values are split at commas if there are any, and otherwise at spaces. */
function splitValues(tokens: readonly string[], columnCount: number): string[] {
  if (columnCount > 1 && !tokens.includes(',')) return tokens.map(parseValue);
  const values = [''];
  for (const [index, token] of tokens.entries()) {
    if (token === ',') values.push('');
    else if (values.at(-1)) values[values.length - 1] += ` ${unquote(token)}`;
    else values[values.length - 1] = (tokens[index + 1] ?? ',') === ',' ? parseValue(token) : unquote(token);
  }
  if (values.length === columnCount + 1 && tokens.at(-1) === ',') values.pop();
  return values;
}

function parseRow(tokens: readonly string[], attributes: readonly Attribute[]): Row {
  if (tokens.lastIndexOf('{') > 0)
    throw new SyntaxError('has a row weight, which is not supported. Remove the weights');
  if (tokens[0] !== '{') {
    const values = splitValues(tokens, attributes.length);
    if (values.length === attributes.length) return { values };
    throw new SyntaxError(
      `has ${formatQuantity(values.length, 'value')}, and the file declares ${formatQuantity(attributes.length, 'attribute')}`,
    );
  }
  const [indexes, values]: [number[], string[]] = [[], []];
  const pairs = tokens.slice(1, -1).filter((token) => token !== ',');
  if (tokens.at(-1) !== '}') throw new SyntaxError('is a sparse row that never closes');
  for (let index = 0; index < pairs.length; index += 2) {
    const isValid = /^\d+$/.test(pairs[index]) && Number(pairs[index]) < attributes.length && index + 1 < pairs.length;
    if (!isValid) throw new SyntaxError('is a sparse row, but not of the form {index value, ...} with indexes from 0');
    indexes.push(Number(pairs[index]));
    values.push(parseValue(pairs[index + 1]));
  }
  return { indexes, values };
}

/** Calls `visit` with each line that is neither blank nor a comment, and names the line in a syntax error. */
function visitLines(blocks: readonly Uint8Array[], visit: (line: string, lineNumber: number) => void): void {
  let lineNumber = 0;
  try {
    for (const block of blocks) {
      for (const line of decodeLines(block).slice(0, -1).split('\n')) {
        lineNumber++;
        if (/^\s*[^\s%]/.test(line)) visit(line, lineNumber);
      }
    }
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new InputError('malformed-input', `Line ${formatCount(lineNumber)} of the ARFF file ${error.message}.`, {
      line: lineNumber,
    });
  }
}

/** Parses the declarations and counts the rows, so that the size is checked before any cell is allocated. */
function readHeader(blocks: readonly Uint8Array[]): { attributes: Attribute[]; dataLine: number; rowCount: number } {
  const attributes: Attribute[] = [];
  let [dataLine, rowCount] = [0, 0];
  visitLines(blocks, (line, lineNumber) => {
    if (dataLine > 0) {
      rowCount++;
      return;
    }
    const tokens = tokenizeLine(line);
    const keyword = tokens[0].toLowerCase();
    if (keyword === '@attribute') checkShape(0, attributes.push(parseAttribute(tokens)));
    else if (keyword === '@data') {
      if (attributes.length === 0) throw new SyntaxError('starts the data before any @attribute');
      dataLine = lineNumber;
    } else if (!keyword.startsWith('@')) throw new SyntaxError('precedes the @data line, and is not a declaration');
  });
  if (dataLine === 0) throw new InputError('malformed-input', 'The ARFF file has no @data line.');
  return { attributes, dataLine, rowCount };
}

export async function readArff(source: AsyncIterable<Uint8Array>): Promise<RawTable> {
  const blocks = await Array.fromAsync(source);
  const { attributes, dataLine, rowCount } = readHeader(blocks);
  checkShape(rowCount, attributes.length);
  checkExpansion(
    rowCount * attributes.length,
    'cells',
    sumBy(blocks, ({ length }) => length),
    MAX_CELLS_PER_BYTE,
  );
  const builder = new GridBuilder(attributes.length);
  builder.reserveRows(rowCount);
  const invalidDates = attributes.map(({ datePattern }) => datePattern && new Set<string>());
  const setCell = (column: number, row: number, text: string): void => {
    const { kind, datePattern } = attributes[column];
    const { numbers, codes } = builder.columns[column];
    if (codes) codes[row] = 0;
    const value = kind === 'number' && /^[-+.\d]/.test(text) ? Number(text) : Number.NaN;
    const date = datePattern?.normalize(text);
    if (!date && text) invalidDates[column]?.add(normalizeText(text));
    if (Number.isFinite(value) && String(value) === text) numbers[row] = value;
    else builder.setText(column, row, date ?? text);
  };
  // A number that a sparse row omits is 0, which a new array already holds.
  const nonNumeric = [...attributes.keys()].filter((column) => attributes[column].kind !== 'number');
  visitLines(blocks, (line, lineNumber) => {
    if (lineNumber <= dataLine) return;
    const { indexes, values } = parseRow(tokenizeLine(line), attributes);
    const row = builder.addRows(1, lineNumber);
    if (indexes) for (const column of nonNumeric) setCell(column, row, attributes[column].sparseDefault);
    for (let index = 0; index < values.length; index++) setCell(indexes?.[index] ?? index, row, values[index]);
  });
  return {
    grid: builder.finish(),
    headings: attributes.map(({ name }) => name),
    kinds: attributes.map(({ kind }) => kind),
    declaredCategories: attributes.map(({ categories }) => categories),
    schemas: attributes.map(({ schema }, column) => ({ ...schema, invalidDates: invalidDates[column] })),
    isFreeForm: false,
    decimal: 'point',
    isDecimalDetected: true,
  };
}
