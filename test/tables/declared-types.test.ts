import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { predict } from '../../src/models/index.ts';
import { inspectTable } from '../../src/preprocessing/inspect.ts';
import { readTable } from '../../src/tables/index.ts';
import { getContents, getProblems } from './contents.ts';

const createArff = (type, cells) => `@relation r\n@attribute a ${type}\n@data\n${cells.join('\n')}\n`;
const createParquet = (data, type) => parquetWriteBuffer({ columnData: [{ name: 'a', data, type }] });

describe.each([
  ['Parquet', (cells) => createParquet(cells, 'STRING')],
  [
    'ARFF',
    (cells) =>
      createArff(
        'string',
        cells.map((cell) => (cell === null ? '?' : `'${cell}'`)),
      ),
  ],
])('strings in %s', (_, createFile) => {
  test.each([
    [['2.1', '2.10', '7', null]],
    [['Null', 'NA', '?', 'null', null]],
    [['Yes', 'yes', 'no']],
    [['2024-01-01']],
  ])('%j are read verbatim', async (cells) =>
    expect(getContents(await readTable(createFile(cells)))).toEqual({ 'a: category': cells }),
  );

  test('kind and na override the declaration', async () => {
    const file = createFile(['2.1', '2.10', 'Null']);
    expect(getContents(await readTable(file, { kind: { a: 'number' } }))).toEqual({ 'a: number': [2.1, 2.1, null] });
    expect(getContents(await readTable(file, { na: 'Null' }))).toEqual({ 'a: category': ['2.1', '2.10', null] });
  });

  test('thousands of digit strings stay strings', async () => {
    const cells = Array.from({ length: 3000 }, (_, index) => `${index}.10`).concat('Null');
    expect(getContents(await readTable(createFile(cells)))).toEqual({ 'a: category': cells });
  });
});

describe('Parquet', () => {
  test('a constant boolean is a boolean, and long integers stay distinct', async () => {
    expect(getContents(await readTable(createParquet([true, null], 'BOOLEAN')))).toEqual({
      'a: boolean': ['true', null],
    });
    const ids = [2n ** 60n, 2n ** 60n + 1n, -(2n ** 60n)];
    expect(getContents(await readTable(createParquet(ids, 'INT64')))).toEqual({ 'a: category': ids.map(String) });
  });

  test('an unsupported type affects only its column', async () => {
    const schema = [
      { name: 'root', num_children: 3 },
      { name: 'x', type: 'DOUBLE', repetition_type: 'REQUIRED' },
      {
        name: 'wait',
        type: 'FIXED_LEN_BYTE_ARRAY',
        type_length: 12,
        converted_type: 'INTERVAL',
        repetition_type: 'REQUIRED',
      },
      { name: 'y', type: 'DOUBLE', repetition_type: 'REQUIRED' },
    ];
    const columnData = [
      { name: 'x', data: [1, 2] },
      { name: 'wait', data: [new Uint8Array(12), new Uint8Array(12)] },
      { name: 'y', data: [0.5, 1.5] },
    ];
    const table = await readTable(parquetWriteBuffer({ schema, columnData, statistics: false }));
    expect(getContents(table)).toEqual({ 'x: number': [1, 2], 'wait: number': [null, null], 'y: number': [0.5, 1.5] });
    expect((await inspectTable(table, { ignore: 'wait' })).problems).toEqual([]);
    await expect(predict('IF wait = long THEN a\nELSE b', table)).rejects.toThrow(/"wait" can't be decoded/);
  });

  test('run-length encoding that exceeds the expansion limit is rejected', async () => {
    const data = new Array(1_300_000).fill('x');
    const columnData = ['a', 'b', 'c', 'd'].map((name) => ({ name, data, type: 'STRING' }));
    const file = parquetWriteBuffer({ columnData, rowGroupSize: data.length, statistics: false });
    await expect(readTable(file)).rejects.toThrow(/5,200,000 cells/);
  }, 30_000);

  test('long dictionary strings are assigned to the correct rows', async () => {
    const cells = Array.from({ length: 30 }, (_, row) => 'abc'[row % 3].repeat(200));
    expect(getContents(await readTable(createParquet(cells, 'STRING')))).toEqual({ 'a: category': cells });
  });
});

describe('ARFF', () => {
  test('only an unquoted question mark is missing, in dense and sparse rows', async () => {
    const table = await readTable(createArff("{'?',b}", ["'?'", '?', 'b', '{}', '{0 ?}', '{0 "?"}']));
    expect(getContents(table)).toEqual({ 'a: category': ['?', null, 'b', '?', null, '?'] });
  });

  test.each([
    ['MM.dd.yyyy HH:mm:ss.SSS', '03.04.2021 15:00:01.250', '2021-03-04T15:00:01.250Z'],
    ['dd/MM/yyyy hh:mm a', '03/04/2021 12:30 AM', '2021-04-03T00:30Z'],
    ["yyyy-dd-MM'T'kk:mmXXX", '2021-03-04T24:00+02:00', '2021-04-02T22:00Z'],
    ['EEE MMM d HH:mm:ss z yyyy', 'Thu Mar 4 10:00:00 GMT-01:00 2021', '2021-03-04T11:00Z'],
    ['yyyyDDD', '2020060', '2020-02-29T00:00Z'],
    ["MMMM yyyy, K 'o''clock' a", "March 2021, 3 o'clock PM", '2021-03-01T15:00Z'],
    ['yyMMdd', '550304', '1955-03-04T00:00Z'],
    ['mm:ss.S', '01:02.5', '1970-01-01T00:01:02.005Z'],
  ])('the date pattern %s is applied', async (pattern, cell, expected) => {
    const table = await readTable(createArff(`date "${pattern}"`, [`"${cell}"`, '?']));
    expect([getProblems(table), ...table.columns[0].values]).toEqual([[], Date.parse(expected), Number.NaN]);
  });

  test.each([
    ['YYYY-ww', '2021-05', /date pattern "YYYY-ww"/],
    ['MM.dd.yyyy', '13.01.2021', /"13.01.2021" in row 4.*declared date pattern/],
    ['MM.dd.yyyy', '02.30.2021', /row 4/],
  ])('the date pattern %s rejects %s', async (pattern, cell, message) => {
    expect(getProblems(await readTable(createArff(`date "${pattern}"`, [cell])))[0]).toMatch(message);
  });

  test('a sparse file that exceeds the expansion limit is rejected', async () => {
    const attributes = Array.from({ length: 3000 }, (_, index) => `@attribute a${index} numeric\n`).join('');
    await expect(readTable(`@relation r\n${attributes}@data\n${'{}\n'.repeat(9000)}`)).rejects.toThrow(
      /27,000,000 cells/,
    );
    await expect(readTable(createArff('numeric', ['{4000000000 1}']))).rejects.toThrow(/Line 4 .*sparse/);
  });
});
