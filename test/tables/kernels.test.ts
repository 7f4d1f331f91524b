import * as fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { parseNumberColumns } from '../../src/reference/tables.ts';
import { readDelimited } from '../../src/tables/formats/delimited.ts';
import { splitRecords } from '../../src/tables/formats/splitter.ts';
import { readTable } from '../../src/tables/index.ts';
import { parseTimestamp } from '../../src/tables/parsers/dates.ts';
import { parseNumberLiteral } from '../../src/tables/parsers/numbers.ts';
import { formatCsvCell, generateCsvChunks } from '../../src/tables/write-csv.ts';

const createRunOptions = (numRuns) => ({ seed: 3, numRuns });
const createTextArbitrary = (letters, maxLength) =>
  fc.string({ unit: fc.constantFrom(...letters), maxLength, size: 'max' });

describe('splitting', () => {
  test('agrees with papaparse, on valid and malformed text', async () => {
    const letters = [...'aaaaaaé,,,,\n', 'b'.repeat(30), '""', ',"x",', ',"y,\n",', ',"z""" ,', '"'];
    const property = fc.property(
      createTextArbitrary(letters, 60),
      fc.constantFrom(',', '\t', '¦', '、'),
      (body, separator) => {
        const text = `${body.replaceAll(',', separator)}\n`;
        const parser = new Papa.Parser({ delimiter: separator, newline: '\n' });
        const { data, errors, meta } = parser.parse(text, 0, true);
        const unclosedQuote = meta.cursor < text.length ? 'open quote' : undefined;
        expect(splitRecords(text, { separator, quote: '"' })).toEqual({
          records: data.slice(0, errors[0]?.row),
          quoteError: errors.length > 0 ? 'bad quote' : unclosedQuote,
        });
      },
    );
    await fc.assert(property, createRunOptions(1500));
  });

  test.each([
    ['a\r\nb\rc\n\r\n"d\r\ne\rf"\r', ',', [['a'], ['b'], ['c'], [''], ['d\ne\nf']]],
    [' a,  "b,c" , d"e \n', ',', [[' a', 'b,c', ' d"e ']]],
    ['  a \t b  "c  d" "" \n \t\ne\n', ' ', [['a', 'b', 'c  d', ''], [''], ['e']]],
    ['a¦§¦\n', '¦', [['a', '§', '']]],
  ])('%j', (text, separator, records) => expect(splitRecords(text, { separator, quote: '"' })).toEqual({ records }));

  test('rows that exceed the initial capacity of the bounds buffer', () => {
    const row = Array.from({ length: 30_000 }, (_, index) => (index % 3 ? '' : `"${index}`));
    const { records } = splitRecords(`${row.map(formatCsvCell).join()}\n`.repeat(6), { separator: ',', quote: '"' });
    expect(records.map(String)).toEqual(Array(6).fill(String(row)));
  });
});

async function readColumn(cells, decimal = 'point', parseMode = 'numbers') {
  const plan = {
    dialect: { separator: ';' },
    columnCount: 1,
    fields: [{ fieldIndex: 0, parseMode }],
    leadingRowCount: 0,
    decimal,
  };
  return (await readDelimited([Buffer.from(`${cells.join('\n')}\n`)], undefined, plan, [])).grid.columns[0];
}

test('the date kernel agrees with Date.parse, and on mutated input agrees with parseTimestamp or rejects it', async () => {
  const times = await fc.sample(fc.integer({ min: -30e12, max: 32e12 }), { seed: 3, numRuns: 3000, unbiased: true });
  const cells = times.map((time, index) => new Date(time).toISOString().slice(0, [10, 16, 19, 21, 23, 24][index % 6]));
  const expected = cells.map((cell) => Date.parse(cell.replace(/(T.*\d)$/, '$1Z')));
  expect([...(await readColumn(cells, 'point', 'dates')).numbers]).toEqual(expected);
  const zoned = ['.1235', '.9996Z', '.123456+02:00', '-0330', '+14'].map((end) => `2024-03-01 10:30:59${end}`);
  const timestamps = (await readColumn(zoned, 'point', 'dates')).numbers;
  expect([...timestamps].map((time) => time - Date.UTC(2024, 2, 1, 10, 30, 59))).toEqual([
    124,
    1000,
    123 - 72e5,
    126e5,
    -504e5,
  ]);
  const mutateCell = (cell, index) =>
    cell.slice(0, index % 23) + '0239 :x+-.Z'[index % 11] + cell.slice((index % 23) + 1);
  const mutatedCells = [...cells.map(mutateCell), '1900-02-29', '2000-02-29', '2023-02-29', '2024-02-29', '2024-04-31'];
  const { numbers } = await readColumn(mutatedCells, 'point', 'dates');
  expect(
    mutatedCells.filter((cell, row) => numbers[row] && numbers[row] !== parseTimestamp(cell)?.['day-first']),
  ).toEqual([]);
});

describe('numbers', () => {
  test('agree with parseNumberLiteral, and any other cell is stored as text', async () => {
    const numeral = fc.stringMatching(/^-?(0|[1-9]\d{0,16})(\.0{0,6}\d{1,20})?(e[+-]?[012]?\d?\d)?$/, {
      size: 'medium',
    });
    const cell = fc.oneof(numeral, createTextArbitrary('0011159.-', 17), createTextArbitrary('0123456789.,-+e é😀', 6));
    const cells = fc.array(cell, { minLength: 1, maxLength: 60, size: 'max' });
    const property = fc.property(cells, fc.constantFrom('point', 'comma'), async (generatedCells, mark) => {
      const rawCells = generatedCells.map((text) => (mark === 'comma' ? text.replace('.', ',') : text));
      const { numbers, codes, texts } = await readColumn(rawCells, mark);
      const actual = Array.from(numbers, (value, row) => (Number.isNaN(value) ? texts[codes?.[row] ?? 0] : value));
      const expected = rawCells.map((text) =>
        Number.isNaN(parseNumberLiteral(text, mark)) ? text : parseNumberLiteral(text, mark),
      );
      expect(actual).toEqual(expected);
      expect(new Set(texts).size).toBe(texts.length);
    });
    await fc.assert(property, createRunOptions(500));
  });

  test('are correctly rounded at any magnitude, and at a tie between two doubles', async () => {
    const values = Array.from({ length: 20_000 }, (_, index) => Math.tan(index + 1) * 10 ** ((index % 600) - 310));
    const ties = ['450359962737049.65e1', '900719925474099.3e1', '1e23', '-0', '0e-100', '4.9e-324'];
    const cells = [...values.flatMap((value) => [value.toExponential(), value.toExponential(18)]), ...ties];
    const [{ numbers }, [expected]] = [await readColumn(cells), parseNumberColumns(`${cells.join('\n')}\n`, ';')];
    expect(cells.filter((_, row) => !Object.is(numbers[row], expected[row]))).toEqual([]);
  });
});

test('the CSV kernel agrees with formatCsvCell', async () => {
  const cell = createTextArbitrary([...'--11.,; \u00a0\u2003\u3000\ufeff\t"\n=+@eé漢', 'a'.repeat(15)], 4);
  const rows = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 40, size: 'max' });
  const property = fc.property(rows, async (cells) => {
    const lines = [['n', 'a', 'b'], ...cells.map((row, index) => [`${index}`, ...row])];
    const table = await readTable(Papa.unparse(lines, { quotes: true }), { separator: ',', header: 1, footer: 0 });
    expect([...generateCsvChunks(table)].join('')).toBe(
      lines.map((line) => `${line.map(formatCsvCell).join()}\n`).join(''),
    );
  });
  await fc.assert(property, createRunOptions(150));
});
