import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTable, typedRows } from '../../src/tables/index.ts';
import { formatCsvCell, generateCsvChunks } from '../../src/tables/write-csv.ts';
import { getContents } from './contents.ts';

const createRunOptions = (numRuns) => ({ seed: 3, numRuns });
const writeCsv = (table, settings) => [...generateCsvChunks(table, settings)].join('');

test('any table round-trips in any dialect', async () => {
  const word = fc.string({ unit: fc.constantFrom(...'abé漢 ,;\t"\n|#'), maxLength: 6 }).map((text) => `w${text}x`);
  const number = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.integer()).map((value) => value + 0);
  const day = fc
    .integer({ min: -20_000, max: 40_000 })
    .map((days) => new Date(days * 864e5).toISOString().slice(0, 10));
  const rows = fc.array(fc.tuple(word, fc.option(number), day), { minLength: 1, maxLength: 8 });
  const dialect = fc.tuple(fc.constantFrom(',', ';', '\t', '|'), fc.constantFrom('\n', '\r\n', '\r'), fc.boolean());
  const property = fc.property(rows, dialect, async (values, [separator, lineEnd, quoteAll]) => {
    const cells = values.map((row) => row.map((value) => String(value ?? '')));
    const quote = (cell) =>
      quoteAll || /["\n]/.test(cell) || cell.includes(separator) ? `"${cell.replaceAll('"', '""')}"` : cell;
    const table = await readTable(
      [['w', 'x', 'd'], ...cells].map((row) => row.map(quote).join(separator)).join(lineEnd),
    );
    expect([...typedRows(table)]).toEqual(cells);
    expect(Object.values(getContents(table))).toEqual([
      values.map(([text]) => text.replace(/\s+/g, ' ')),
      values.map((row) => row[1]),
      values.map((row) => row[2]),
    ]);
    expect([...typedRows(await readTable(writeCsv(table)))]).toEqual(cells);
  });
  await fc.assert(property, createRunOptions(300));
});

test('rows that span blocks are intact, for any chunking of the input', async () => {
  const cells = Array.from({ length: 90_000 }, (_, row) => [
    `${row}`,
    row > 60_000 ? 'é\n\n\n\n\n\n\n\n"é"' : '漢字😀',
    `${row / 8}`,
  ]);
  const bytes = Buffer.from(`n,w,x\r\n${cells.map((row) => `${row.map(formatCsvCell).join()}\r\n`).join('')}`);
  async function* generateChunks() {
    for (let offset = 0; offset < bytes.length; offset += 70_001) yield bytes.subarray(offset, offset + 70_001);
  }
  const table = structuredClone(await readTable(generateChunks()));
  expect(bytes.length).toBeGreaterThan(2 * 2 ** 20);
  expect(table.columns[2].values.every((value, row) => value === row / 8)).toBe(true);
  expect(JSON.stringify([...typedRows(table)]) === JSON.stringify(cells)).toBe(true);
});

test('a byte-order mark, semicolons, decimal commas and zero-padded codes', async () => {
  const table = await readTable(Buffer.from('\ufeffzip;price\n00123;1,5\n00456;2,5\n'));
  expect(getContents(table)).toEqual({ 'zip: category': ['00123', '00456'], 'price: number': [1.5, 2.5] });
  expect(writeCsv(table)).toBe('zip,price\n00123,"1,5"\n00456,"2,5"\n');
});

test('selected columns are written with added ones, whose names stay distinct', async () => {
  const table = await readTable('Title\n\nA ,b,c\n1.50,x,7\n\n2,y,8\n');
  expect(writeCsv(table, { columns: ['c', 'a'], added: [{ name: 'c', values: [-1, Number.NaN] }] })).toBe(
    'c,A ,c_2\n7,1.50,-1\n\n8,2,\n',
  );
});

test('formulas stay text, and signed numbers stay numbers', () => {
  for (const cell of ['=1+1', '+A1', '-2+3', '@SUM(A1)', ' =1', "-1|cmd'"])
    expect(formatCsvCell(cell)).toBe(`'${cell}`);
  for (const cell of ['-5', '-1.5e-3', '+2', '-.5', '-3%', '-$4', '-', 'a=b']) expect(formatCsvCell(cell)).toBe(cell);
  expect(formatCsvCell('x;=1+1')).toBe('"x;=1+1"');
});
