import { describe, expect, test } from 'vitest';
import { readTable } from '../../src/tables/index.ts';
import { getContents } from './contents.ts';

/** Reads `cells` as the column x of a semicolon-separated file. */
async function readCells(cells, settings) {
  const table = await readTable(`x;tag\n${cells.map((cell) => `${cell};t\n`).join('')}`, { header: 1, ...settings });
  const [{ kind, problem }] = table.columns;
  return { kind, problem, values: Object.values(getContents(table))[0], notes: table.notes.join('\n') };
}

describe('numbers', () => {
  test.each([
    [
      ['1,234.5', '12,345,678', '7'],
      [1234.5, 12345678, 7],
    ],
    [
      ['1.234,5', '1.000', '0,5'],
      [1234.5, 1000, 0.5],
    ],
    [
      ['1 234,5', '2\u202f000', '3\u00a0000'],
      [1234.5, 2000, 3000],
    ],
    [
      ["1'234.5", '1’000', '12,34,567'],
      [1234.5, 1000, 1234567],
    ],
    [
      ['+1', '.5', '5.', '1E3', '−2', '１２'],
      [1, 0.5, 5, 1000, -2, 12],
    ],
    [
      ['(1.5)', '2-', '07'],
      [-1.5, -2, 7],
    ],
    [
      ['$1,200.50', '-$3', '$-4', '($5)', '6', '$ -'],
      [1200.5, -3, -4, -5, 6, null],
    ],
    [
      ['1,5 €', '2 €'],
      [1.5, 2],
    ],
    [
      ['12%', '0.7 %', '0', '1e1%'],
      [0.12, 0.007, 0, 0.1],
    ],
    [
      ['70 kg', '81.5kg'],
      [70, 81.5],
    ],
    [
      ['1 year', '3 years'],
      [1, 3],
    ],
    [
      ['1e308', '5e-324', '12345678901234567890'],
      [1e308, 5e-324, 12345678901234567000],
    ],
  ])('%j', async (cells, values) =>
    expect(await readCells(cells)).toMatchObject({ kind: 'number', values, problem: undefined }),
  );

  test.each(['', ' ', 'NA', 'n/a', 'N/A', '?', 'NaN', 'null', '#N/A', '#DIV/0!', '#VALUE!', '-', '.', 'None', '\\N'])(
    '%j is missing among them',
    async (cell) =>
      expect(await readCells(['1', cell, '2'])).toMatchObject({ values: [1, null, 2], problem: undefined }),
  );

  test("use the decimal mark of the file's other columns if they are ambiguous", async () => {
    expect(getContents(await readTable('a;b\n1.234;0,5\n2.500;1,25\n'))['a: number']).toEqual([1234, 2500]);
    expect(getContents(await readTable('a;b\n1.234;0.5\n2.500;1.25\n'))['a: number']).toEqual([1.234, 2.5]);
  });

  test("prefer their column's decimal mark to the file's", async () => {
    const table = await readTable('a;b;c\n0.5;0.5;1.000\n1.5;2.5;2,5\n');
    expect(getContents(table)['c: number']).toEqual([1000, 2.5]);
  });
});

describe('dates', () => {
  test.each([
    [['2024-03-01', '2024/12/31']],
    [['01/03/2024', '31/12/2024']],
    [['3/1/24', '12/31/24']],
    [['01.03.2024', '31.12.2024']],
    [['1 Mar 2024', '31-DEC-24']],
    [['March 1st, 2024', 'Tue, 31 December 2024']],
    [['2024-03-01T02:00:00+02:00', '2024-12-31 12:00 AM']],
  ])('%j', async (cells) => {
    expect(await readCells(cells)).toMatchObject({
      kind: 'date',
      values: ['2024-03-01', '2024-12-31'],
      problem: undefined,
    });
  });

  test('keep their time', async () => {
    expect((await readCells(['2024-03-01 1:05:09.25 pm'])).values).toEqual(['2024-03-01T13:05:09.250']);
  });
});

describe('strings', () => {
  test.each([
    [['Red', ' red', 'RED ', 'red', 'Blue'], 'category', ['red', 'red', 'red', 'red', 'Blue']],
    [
      ['high', 'high.', 'ｈｉｇｈ', 'High ,', 'high', 'low'],
      'category',
      ['high', 'high', 'high', 'high', 'high', 'low'],
    ],
    [["can't", 'can’t', 'A-B', 'A–B', 'ガス', 'ｶﾞｽ。'], 'category', ["can't", "can't", 'A-B', 'A-B', 'ガス', 'ガス']],
    [['A+', 'A-', 'A', 'A?', '.', '..', 'm2', 'm²'], 'category', ['A+', 'A-', 'A', 'A?', '.', '..', 'm2', 'm²']],
    [['yes', 'yes.', 'no', 'ｎｏ', 'N/A.', 'ＮＡ'], 'boolean', ['yes', 'yes', 'no', 'no', null, null]],
    [['\x1b[31mred\x1b[0m', 'red\0'], 'category', ['red', 'red']],
    [['None', 'Brick', '-', 'NA', 'Na'], 'category', ['None', 'Brick', '-', null, 'Na']],
    [['1st', '2nd', '3rd'], 'category', ['1st', '2nd', '3rd']],
    [['3G', '4G', '5G'], 'category', ['3G', '4G', '5G']],
    [['0', '1', '2', '3+'], 'category', ['0', '1', '2', '3+']],
    [['1.10', '1.1', 'V5', 'E8', 'a', 'b', 'c', 'd'], 'category', ['1.10', '1.1', 'V5', 'E8', 'a', 'b', 'c', 'd']],
    [['00123', '10001'], 'category', ['00123', '10001']],
    [['9007199254740992', '9007199254740993'], 'category', ['9007199254740992', '9007199254740993']],
    [['F', 'F'], 'category', ['F', 'F']],
    [['Yes', 'no', 'yes', 'Yes'], 'boolean', ['Yes', 'no', 'Yes', 'Yes']],
    [['TRUE', 'FALSE', '?'], 'boolean', ['TRUE', 'FALSE', null]],
  ])('%j', async (cells, kind, values) =>
    expect(await readCells(cells)).toMatchObject({ kind, values, problem: undefined }),
  );

  test('get codes that are independent of the row order', async () => {
    const table = await readTable([{ x: 'b' }, { x: '10' }, { x: 'C' }, { x: '9' }, { x: 'a' }]);
    expect(table.columns[0].categories).toEqual(['9', '10', 'a', 'b', 'C']);
  });

  test('in sentences are free text', async () => {
    expect((await readCells(['it came a day late', 'all fine as far as I know', 'would not buy it again'])).kind).toBe(
      'text',
    );
  });
});

describe('a column error names its cause, and the suggested setting resolves it', () => {
  const decimals = Array.from({ length: 20 }, (_, index) => `${index}.5`);
  test.each([
    [['1', 'oops', '3'], /"oops" in row 3.*na: "oops"/, { na: 'oops' }, [1, null, 3]],
    [
      ['1', 'about 2', '3'],
      /"about 2" in row 3.*kind: \{"x":"category"\}/,
      { kind: { X: 'category' } },
      ['1', 'about 2', '3'],
    ],
    [['1.5', 'inf', '1e999'], /"inf" in row 3/, { na: ['inf', '1e999'] }, [1.5, null, null]],
    [
      [...decimals, ...decimals.map(() => '<LOD')],
      /"<LOD" in row 22, and 19 more/,
      { na: '<lod' },
      [...decimals.map(Number), ...decimals.map(() => null)],
    ],
    [['1,234', '2,500'], /"1,234" in row 2.*decimal: "comma"/, { decimal: 'comma' }, [1.234, 2.5]],
    [['1.234', '2.500'], /"1.234" in row 2.*decimal: "comma"/, { decimal: 'comma' }, [1234, 2500]],
    [
      ['01/02/2024', '03/04/2024'],
      /row 2.*dateOrder: "month-first"/,
      { dateOrder: 'month-first' },
      ['2024-01-02', '2024-03-04'],
    ],
    [
      ['2024-02-28', '2024-02-30', '2024-03-01'],
      /"2024-02-30" in row 3/,
      { na: '2024-02-30' },
      ['2024-02-28', null, '2024-03-01'],
    ],
  ])('%j', async (cells, problem, settings, values) => {
    expect((await readCells(cells)).problem).toMatch(problem);
    expect(await readCells(cells, settings)).toMatchObject({ values, problem: undefined });
  });

  test.each([
    [['1.5', '2,5'], /"1.5" in row 2 and "2,5" in row 3/],
    [['13/01/2024', '01/13/2024'], /row 2 and .* row 3/],
    [['5 kg', '300 g'], /"5 kg" in row 2, and also "300 g" in row 3/],
    [['$5', '€5'], /one unit/],
    [['0.5', '50%'], /one unit/],
    [['1', '2 boxes', '3'], /"2 boxes" in row 3/],
  ])('%j mixes conventions', async (cells, problem) => expect((await readCells(cells)).problem).toMatch(problem));
});

test.each([
  [['1', '-999', '-999.0', '$-999'], { na: '-999' }, [1, null, null, null]],
  [['NA', 'US', 'FR'], { notNa: 'NA' }, ['NA', 'US', 'FR']],
  [['Aa', 'AA', 'aa'], { matchCase: true }, ['Aa', 'AA', 'aa']],
  [['45352', '20241231'], { kind: { x: 'date' } }, ['2024-03-01', '2024-12-31']],
  [['00123', '00007'], { kind: { x: 'number' } }, [123, 7]],
])('%j with %j', async (cells, settings, values) => expect((await readCells(cells, settings)).values).toEqual(values));

test.each([
  [['Aa', 'AA'], /matchCase: true/],
  [['NA', 'US', 'FR'], /notNa: "NA"/],
  [['5%', '6%'], /12% is 0.12/],
  [['01.02.2024'], /dateOrder: "month-first"/],
  [['24-01-31'], /read as its year/],
  [['1', '2', '3', 'a', 'b'], /read as categories/],
])('the assumption for %j has a note', async (cells, note) => expect((await readCells(cells)).notes).toMatch(note));

describe('a long column in one format', () => {
  const cents = Array.from({ length: 600 }, (_, index) => (index % 5 ? 1 : -1) * (index ** 4 + 7));
  const formatAmounts = (locale, style) => cents.map((amount) => (amount / 100).toLocaleString(locale, style));
  const minutes = cents.map((_, index) => Date.UTC(2024, 0, 1, 0, 37 * index));
  const times = cents.map((amount) => 1.7e12 + 9 * amount);

  test.each([
    [formatAmounts('en-US', { style: 'currency', currency: 'USD' }), cents.map((amount) => amount / 100)],
    [formatAmounts('de-DE', { style: 'currency', currency: 'EUR' }), cents.map((amount) => amount / 100)],
    [cents.map((amount) => `${(amount / 10).toFixed(1)}%`), cents.map((amount) => amount / 1000)],
    [times.map((time) => new Date(time).toISOString()), times],
    [
      times.map((time) => new Date(time).toISOString().slice(0, 19).replace('T', ' ')),
      times.map((time) => time - (time % 1000)),
    ],
    [times.map((time) => new Date(time).toISOString().slice(0, 10)), times.map((time) => time - (time % 864e5))],
    ...['en-GB', 'en-US', 'de-DE'].map((locale) => [
      minutes.map((time) => new Date(time).toLocaleString(locale, { timeZone: 'UTC' })),
      minutes,
    ]),
  ])('is read exactly %#', async (cells, values) => {
    const { columns } = await readTable(`x;y\n${[...cells, 'NA'].map((cell) => `${cell};t\n`).join('')}`);
    expect([columns[0].problem, ...columns[0].values]).toEqual([undefined, ...values, Number.NaN]);
  });

  test.each([
    [cents.map((amount) => `$${Math.abs(amount)}.50`), '€3.50', /"€3.50" in row 602.*one unit/],
    [times.map((time) => new Date(time).toISOString()), '2023-02-30', /"2023-02-30" in row 602/],
  ])('reports a cell in another format %#', async (cells, invalidCell, problem) =>
    expect((await readCells([...cells, invalidCell])).problem).toMatch(problem),
  );
});

describe('a high-cardinality column of strings', () => {
  const ids = Array.from({ length: 3000 }, (_, index) => `Case ${index}x`);

  test.each([
    ['text', async (cells) => (await readCells(cells)).values],
    ['objects', async (cells) => getContents(await readTable(cells.map((x) => ({ x }))))['x: category']],
  ])('in %s has its variants merged, and its numbers preserved as text', async (source, readValues) => {
    const variants = {
      'case 7X': 'Case 7x',
      ' Case  8x ': 'Case 8x',
      'Case 9x.': 'Case 9x',
      'Ｃａｓｅ\u00a010x': 'Case 10x',
      Émile: 'Émile',
      'E\u0301MILE': 'Émile',
      'n/a': null,
      '1.50': '1.50',
      ...(source === 'objects' && { 'Case\r11x': 'Case 11x' }),
    };
    const values = await readValues([...ids, ...Object.keys(variants), 'CASE 0X', 'CASE 0X']);
    expect(values).toEqual(['CASE 0X', ...ids.slice(1), ...Object.values(variants), 'CASE 0X', 'CASE 0X']);
  });

  test('applies na and matchCase', async () => {
    const { values } = await readCells([...ids, 'case 7X', 'Unknown'], { na: 'unknown', matchCase: true });
    expect(values).toEqual([...ids, 'case 7X', null]);
  });

  test('may be zero-padded codes', async () => {
    const codes = ids.map((_, index) => String(4 * index).padStart(5, '0'));
    expect(await readCells(codes)).toMatchObject({
      values: codes,
      notes: expect.stringMatching(/digit strings are codes/),
    });
  });

  test('is free text if they are sentences', async () =>
    expect((await readCells(ids.map((id) => `${id} came in late`))).kind).toBe('text'));
});

test('numbers that may be dates are noted', async () => {
  const { notes } = await readTable('start_date,day,visits\n45352,3,45352\n,4,45360\n45400,5,45370\n');
  expect(notes).toEqual([expect.stringMatching(/^In "start_date", .*kind: \{"start_date":"date"\}/)]);
});

test.each([
  ['2024年1月5日', '2024-01-05'],
  ['2024. 01. 05.', '2024-01-05'],
  ['2024-Jan-05', '2024-01-05'],
  ['Jan 5, 24', '2024-01-05'],
  ['20240105T101500Z', '2024-01-05T10:15:00'],
  ['Fri Jan  5 10:15:00 2024', '2024-01-05T10:15:00'],
  ['1/15/2024 3 PM', '2024-01-15T15:00:00'],
])('%s is a date', async (cell, date) => expect((await readCells([cell])).values).toEqual([date]));

test.each(['10³', '1/15/2024 13:00 AM'])('%s is neither a number nor a date', async (cell) =>
  expect((await readCells([cell])).values).toEqual([cell]),
);

test('full-width letters do not change the order of categories', async () => {
  const { columns } = await readTable([{ x: 'low' }, { x: 'ｈｉｇｈ' }]);
  expect([...columns[0].values]).toEqual([1, 0]);
});
