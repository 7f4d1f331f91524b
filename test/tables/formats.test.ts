import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test, vi } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { InputError } from '../../src/core/errors.ts';
import { readTable, typedRows } from '../../src/tables/index.ts';
import { generateCsvChunks } from '../../src/tables/write-csv.ts';
import { FUZZ_RUNS } from '../fuzz.ts';
import { getContents } from './contents.ts';

const DAYS = ['2024-01-15', '2024-02-29', '2023-12-31'];
const OBJECTS = [
  { size: 1.234, city: 'New York', day: new Date(DAYS[0]), member: true },
  { size: null, city: "L'Aquila, IT", day: new Date(DAYS[1]), member: false },
  { size: -7, city: 'New York', day: new Date(DAYS[2]), member: true },
];
const NAMES = Object.keys(OBJECTS[0]);
const EXPECTED = {
  'size: number': [1.234, null, -7],
  'city: category': ['New York', "L'Aquila, IT", 'New York'],
  'day: date': DAYS,
  'member: boolean': ['true', 'false', 'true'],
};

describe('objects', () => {
  test('have their kinds inferred from their values', async () =>
    expect(getContents(await readTable(OBJECTS))).toEqual(EXPECTED));

  test('are one row each, regardless of their keys', async () => {
    const table = await readTable([{ a: '1.50' }, {}, { constructor: 2n, a: Number.NaN }]);
    expect(getContents(table)).toEqual({ 'a: number': [1.5, null, null], 'constructor: number': [null, null, 2] });
    expect([...typedRows(table)][0]).toEqual(['1.50', '']);
  });

  test('must be objects', () => expect(readTable([{ a: 1 }, [2]])).rejects.toThrow(/Row 2 must be an object/));
});

describe('ARFF', () => {
  const HEADER = `% a comment
@RELATION 'a test'
@attribute size REAL % in metres
@attribute 'city' {'New York', 'L\\'Aquila, IT'}
@Attribute\tday date "yyyy-MM-dd"
@attribute member{false,true}
@data
`;

  test('dense and sparse rows', async () => {
    const rows = `1.234, 'New York', ${DAYS[0]}, true\n\n% more\n?,"L'Aquila, IT",${DAYS[1]},false\n{0 -7, 2 ${DAYS[2]}, 3 true}\n`;
    expect(getContents(await readTable(HEADER + rows))).toEqual(EXPECTED);
  });

  test('a list of digits is a category', async () => {
    const table = await readTable('@relation r\n@attribute a {1,2}\n@attribute b numeric\n@data\n2,2\n{}\n');
    expect(getContents(table)).toEqual({ 'a: category': ['2', '1'], 'b: number': [2, 0] });
  });

  test('declared categories are distinct and never missing', async () => {
    const table = await readTable('@relation r\n@attribute a {NA,null,b,B}\n@data\nNA\nnull\n?\nb\nB\n');
    expect(getContents(table)).toEqual({ 'a: category': ['NA', 'null', null, 'b', 'B'] });
  });

  test.each([
    ['yy-MM-dd', '24-01-15', '2024-01-15'],
    ['MM.dd.yyyy', '01.02.2024', '2024-01-02'],
    ['yyyyMMddHHmm', '202401151030', '2024-01-15T10:30:00'],
    ['yyyy', '1999', '1999-01-01'],
    ['dd MMM yyyy', '02 Jan 2024', '2024-01-02'],
  ])('the date pattern %s', async (pattern, cell, date) => {
    const table = await readTable(`@relation r\n@attribute d date "${pattern}"\n@data\n"${cell}"\n`);
    expect(getContents(table)).toEqual({ 'd: date': [date] });
  });

  test.each([
    [`${HEADER}1,2\n`, /Line 8 .* 2 values.* 4 attributes/],
    [`${HEADER}{9 1}\n`, /Line 8 .*sparse/],
    [`${HEADER}{0\n`, /Line 8 .*never closes/],
    ['@relation r\n@data\n{}\n', /before any @attribute/],
    [`${HEADER}1,'x,?,true\n`, /Line 8 .*quote/],
    ['@relation r\n@attribute bag relational\n', /Line 2 .*"relational"/],
    ['@relation r\n@attribute a real\n', /no @data/],
  ])('malformed input %#', (text, message) => expect(readTable(text)).rejects.toThrow(message));

  test('any mutation yields a complete table or an InputError', async () => {
    const valid = `${HEADER}1,'New York',${DAYS[0]},true\n{0 -7, 3 true}\n`;
    const fragment = fc.constantFrom(...`{},'"%\\?\n\r -9`, '', '@data', '@attribute', '1e999', 'date', '__proto__');
    const edits = fc.array(fc.tuple(fc.nat(valid.length), fc.nat(12), fragment), { minLength: 1, maxLength: 4 });
    const property = fc.property(edits, async (list) => {
      const text = list.reduce(
        (result, [offset, deleteCount, insertion]) =>
          result.slice(0, offset) + insertion + result.slice(offset + deleteCount),
        valid,
      );
      const outcome = await readTable(text).catch((error) => error);
      if (outcome instanceof InputError) expect(outcome.message).not.toMatch(/undefined|\[object/);
      else expect(new Set(outcome.columns.map(({ values }) => values.length))).toEqual(new Set([outcome.rowCount]));
    });
    await fc.assert(property, { seed: 3, numRuns: FUZZ_RUNS });
  });
});

describe('xlsx', () => {
  const data = [['Members'], [], NAMES, ...OBJECTS.map(Object.values), ['Total', null, null, null]];
  const sheets = [
    { sheet: 'About', data: [['Read me'], ['first']] },
    { sheet: 'Data', data, dateFormat: 'dd/mm/yyyy' },
    { sheet: 'More', data: [['x'], [5]] },
  ];
  const createWorkbook = () => writeWorkbook(sheets).toBuffer();

  test('the first sheet with a table is read, and the others are named', async () => {
    const table = await readTable(await createWorkbook());
    expect(getContents(table)).toEqual(EXPECTED);
    expect(table.notes[0]).toMatch(/"Data".*Set sheet .*"About", "More"/);
  });

  test.each(['more', 3, '3'])('the sheet %j', async (sheet) => {
    expect(getContents(await readTable(await createWorkbook(), { sheet }))).toEqual({ 'x: number': [5] });
  });

  /** Replaces `pattern` in the XML of sheet number `sheet`, or in workbook.xml if `sheet` is 0. */
  async function createEditedWorkbook(sheet, pattern, replacement) {
    const parts = unzipSync(await createWorkbook());
    const path = sheet ? `xl/worksheets/sheet${sheet}.xml` : 'xl/workbook.xml';
    parts[path] = strToU8(strFromU8(parts[path]).replace(pattern, replacement));
    return zipSync(parts);
  }
  const readRows = async (rows) =>
    readTable(await writeWorkbook(rows, { dateFormat: 'dd/mm/yyyy hh:mm:ss' }).toBuffer());

  test('a cell at the maximum address is rejected before allocation, and affects no other sheet', async () => {
    const distantCellEdit = ['</sheetData>', '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'];
    await expect(readTable(await createEditedWorkbook(2, ...distantCellEdit))).rejects.toThrow(
      /"Data" .* row 1,048,576 and column 16,384/,
    );
    expect(getContents(await readTable(await createEditedWorkbook(3, ...distantCellEdit)))).toEqual(EXPECTED);
    expect(
      getContents(
        await readTable(
          await createEditedWorkbook(2, distantCellEdit[0], distantCellEdit[1].replace('><v>1</v></c>', '/>')),
        ),
      ),
    ).toEqual(EXPECTED);
  });

  test('a formula with no saved result is noted', async () => {
    const table = await readTable(await createEditedWorkbook(2, '<v>-7</v>', '<f>A4*2</f><v></v>'));
    expect(table.notes.join()).toMatch(/1 formula with no saved result/);
  });

  test('times are exact to the second', async () => {
    const times = Array.from({ length: 20 }, (_, index) => Date.UTC(2024, 0, 1 + index, 10, 17, 7 * index));
    const { columns } = await readRows([['when'], ...times.map((time) => [new Date(time)])]);
    expect([...columns[0].values]).toEqual(times);
  });

  test('times of day and durations are read and written back in CSV format', async () => {
    const formats = ['h:mm', 'h:mm:ss AM/PM', '[$-F400]h:mm:ss', 'mm:ss.0', '[h]:mm', 'hh:mm'];
    const days = [0.4375, 0.75, 0, 1.5 / 86_400, 1.5, 45_000.5];
    const table = await readRows([[...'abcdef'], days.map((value, index) => ({ value, format: formats[index] }))]);
    expect([...generateCsvChunks(table)].join('')).toBe(
      'a,b,c,d,e,f\n10:30:00,18:00:00,00:00:00,00:00:01.500,36:00:00,2023-03-15T12:00:00\n',
    );
  });

  test('dates may use the 1904 epoch, or be stored as text with no zone', async () => {
    const from1904 = await createEditedWorkbook(0, '<workbookPr', '<workbookPr date1904="true"');
    expect(getContents(await readTable(from1904))['day: date'][0]).toBe('2028-01-16');
    const asText = await createEditedWorkbook(2, /<c r="C4".*?<\/c>/, '<c r="C4" t="d"><v>2024-01-15T10:30:00</v></c>');
    vi.stubEnv('TZ', 'America/New_York');
    const table = await readTable(asText).finally(vi.unstubAllEnvs);
    expect(getContents(table)['day: date'][0]).toBe('2024-01-15T10:30:00');
  });

  test('a hidden sheet is skipped', async () => {
    const table = await readTable(await createEditedWorkbook(0, 'name="Data"', 'name="Data" state="veryHidden"'));
    expect(table.notes[0]).toMatch(/Read the sheet "About"/);
  });

  test("a merged cell's value fills each of its rows", async () => {
    const table = await readRows([
      ['city', 'n'],
      [{ value: 'Oslo', rowSpan: 2 }, 1],
      [null, 2],
      [null, 3],
    ]);
    expect(getContents(table)['city: category']).toEqual(['Oslo', 'Oslo', null]);
  });

  test('an empty row is preserved when a column is added', async () => {
    const table = await readRows([['a', 'b'], [1, 2], [], [3, 4]]);
    expect([...generateCsvChunks(table, { added: [{ name: 'c', values: [5, 6] }] })].join('')).toBe(
      'a,b,c\n1,2,5\n,,\n3,4,6\n',
    );
  });

  test('units are read from number formats', async () => {
    const formats = ['0%', '0.0%', '#,##0.00 [$€-407]', '"$"0', '0"%"', '[$-409]0.0', '0.00\\ _€'];
    const row = formats.map((format) => ({ value: 0.5, format }));
    const { columns } = await readRows([[...'abcdefg'], row, row]);
    expect(columns.map(({ unit }) => unit)).toEqual(['%', '%', '€', '$', undefined, undefined, undefined]);
  });

  test('an unknown sheet, a truncated archive and an oversized part are rejected', async () => {
    const bytes = await createWorkbook();
    await expect(readTable(bytes, { sheet: 'Nope' })).rejects.toThrow(/About, Data, More/);
    await expect(readTable(bytes.subarray(0, 300))).rejects.toThrow(/not a readable xlsx/);
    // The sheet's directory entry, whose name is at offset 46, is patched to declare 2 GB of uncompressed data.
    const entry = bytes.lastIndexOf('xl/worksheets/sheet2.xml') - 46;
    bytes.writeUInt16LE(0, entry + 10);
    bytes.writeUInt32LE(2e9, entry + 24);
    await expect(readTable(bytes)).rejects.toThrow(/limit of 400,000,000 bytes/);
  });
});

describe('Parquet', () => {
  const columnData = NAMES.map((name) => ({ name, data: OBJECTS.map((row) => row[name]) }));

  test.each([{}, { rowGroupSize: 2 }, { codec: 'GZIP', compressors: { GZIP: gzipSync } }])('%j', async (options) => {
    expect(getContents(await readTable(parquetWriteBuffer({ columnData, ...options })))).toEqual(EXPECTED);
  });

  test("pandas's index is the first column", async () => {
    const kvMetadata = [{ key: 'pandas', value: '{"index_columns": ["member"]}' }];
    const table = await readTable(parquetWriteBuffer({ columnData, kvMetadata }));
    expect([table.columns[0].name, getContents(table)]).toEqual(['member', EXPECTED]);
  });

  test('a float32 is read as its shortest round-trip decimal', async () => {
    const data = [5.1, -0.3, 1234567, 1e-30, 3.3e20, 0, 0.12345679];
    const table = await readTable(parquetWriteBuffer({ columnData: [{ name: 'x', type: 'FLOAT', data }] }));
    expect([...table.columns[0].values]).toEqual(data);
  });

  test('a truncated file is rejected', () =>
    expect(readTable(parquetWriteBuffer({ columnData }).slice(0, 90))).rejects.toThrow(/Parquet file can't be read/));
});
