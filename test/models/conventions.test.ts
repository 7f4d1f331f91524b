import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createModel } from '../../src/learners/saved-model.ts';
import { loadModel, predict } from '../../src/models/index.ts';
import { matchColumns } from '../../src/models/match-columns.ts';
import { readTable } from '../../src/tables/index.ts';
import { UNSEEN_CATEGORY } from '../../src/tables/table.ts';

const createCsv = (cells, other = '1') => `x,other\n${cells.map((cell) => `"${cell}",${other}\n`).join('')}`;
const createRows = (cells) => cells.map((x) => ({ x }));
const parseDays = (...days) => days.map((day) => Date.parse(day));

/** A model of the first column, after a round trip through JSON and `loadModel`. */
async function trainModel(source, settings) {
  const features = (await readTable(source, settings)).columns.slice(0, 1);
  const { columns } = createModel('any', { task: 'clustering', features, targets: [], classes: [] }, {});
  const rules = loadModel('IF unused > 1 THEN a\nELSE b');
  const stored = loadModel(JSON.stringify({ ...rules, columns: [...rules.columns, ...columns] }));
  return { ...stored, columns: stored.columns.slice(1) };
}

async function parseWithModel(model, source, settings) {
  return [...matchColumns(model, await readTable(source, settings), [])[0].values];
}

describe('the decimal mark', () => {
  test.each([
    [createCsv(['1,500', '2,750']), { decimal: 'comma' }],
    [createCsv(['1,5', '2,75']), {}],
    ['x;other\n1;0,5\n2;1,5\n', {}],
    [createRows(['1,5', '2,75']), {}],
  ])('is stored in the model when trained on %j', async (source, settings) => {
    const model = await trainModel(source, settings);
    expect(await parseWithModel(model, createCsv(['1,250']))).toEqual([1.25]);
    expect(await parseWithModel(model, 'x,other\n1.250,1\n')).toEqual([1250]);
    expect(await parseWithModel(model, createRows(['1,250', 1.234, '2.5', '1,000.5']))).toEqual([
      1.25, 1.234, 2.5, 1000.5,
    ]);
  });

  test('is overridden by a setting, or by the mark inferred from a new file', async () => {
    const model = await trainModel(createCsv(['1,5', '2,75']));
    expect(await parseWithModel(model, createCsv(['1,250']), { decimal: 'point' })).toEqual([1250]);
    expect(await parseWithModel(model, createCsv(['1,250', '2.5']))).toEqual([1250, 2.5]);
    expect(await parseWithModel(model, createCsv(['1,250'], '0.5'))).toEqual([1250]);
  });

  test("ignores another column's mark if it differed in training too", async () => {
    const model = await trainModel(createCsv(['1,500', '2,750'], '0.5'), { decimal: 'comma' });
    expect(await parseWithModel(model, createCsv(['1,250'], '0.5'))).toEqual([1.25]);
  });

  test('is inferred from the new rows if the model stores none', async () => {
    expect(await parseWithModel(await trainModel(createRows([1, 2])), createCsv(['1,250']))).toEqual([1250]);
  });
});

describe('dates', () => {
  test('the order is stored in the model, and is overridden by a setting or by unambiguous dates', async () => {
    const model = await trainModel(createCsv(['01/13/2020', '01/14/2020']));
    expect(await parseWithModel(model, createCsv(['03.04.2020']))).toEqual(parseDays('2020-03-04'));
    expect(await parseWithModel(model, createCsv(['03/04/2020']), { dateOrder: 'day-first' })).toEqual(
      parseDays('2020-04-03'),
    );
    expect(await parseWithModel(model, createCsv(['03/04/2020', '13/04/2020']))).toEqual(
      parseDays('2020-04-03', '2020-04-13'),
    );
  });

  test("a cell that doesn't fit an ARFF date pattern is rejected", async () => {
    const model = await trainModel(createCsv(['01/13/2020', '01/14/2020']));
    const file = '@relation r\n@attribute x date "MM.dd.yyyy"\n@data\n13.01.2020\n';
    await expect(parseWithModel(model, file)).rejects.toThrow(/declared date pattern/);
  });

  test('numbers that were dates in training are dates', async () => {
    const model = await trainModel(createCsv(['20200113', '20200114']), { kind: { x: 'date' } });
    expect(await parseWithModel(model, createRows([20200304]))).toEqual(parseDays('2020-03-04'));
  });

  test.each([
    [
      ['45', '60', '75', '90'],
      [1945, 1960, 1975, 1990],
    ],
    [
      ['98', '00', '24'],
      [1998, 2000, 2024],
    ],
    [
      ['45', '50', '62'],
      [1945, 1950, 1962],
    ],
    [
      ['24', '35', '50'],
      [2024, 2035, 2050],
    ],
    [
      ['1912', '15', '20'],
      [1912, 1915, 1920],
    ],
  ])('the years %j are contiguous', async (years, expected) => {
    const { columns, notes } = await readTable(createCsv(years.map((year) => `1/20/${year}`)));
    expect([...columns[0].values]).toEqual(expected.map((year) => Date.UTC(year, 0, 20)));
    expect(notes.join()).toMatch(/two-digit years are read as/);
  });

  test('two-digit years that span the century are ambiguous', async () => {
    const { columns } = await readTable(createCsv(['10', '35', '60', '85'].map((year) => `1/20/${year}`)));
    expect(columns[0].problem).toMatch(/century is ambiguous/);
  });

  test.each([[['1/20/30', '1/20/45', '1/20/60']], [['1930-01-20', '1960-01-20']]])(
    'the century of %j is stored in the model',
    async (cells) => {
      expect(await parseWithModel(await trainModel(createCsv(cells)), createCsv(['1/20/28']))).toEqual(
        parseDays('1928-01-20'),
      );
    },
  );

  test('a model that stores no century uses the POSIX one', async () => {
    const model = { columns: [{ name: 'x', kind: 'date', categories: [] }] };
    expect(await parseWithModel(model, createCsv(['1/20/60', '1/20/75']))).toEqual(
      parseDays('2060-01-20', '1975-01-20'),
    );
  });
});

test('declared strings are matched exactly in a CSV', async () => {
  const model = await trainModel('@relation r\n@attribute x string\n@data\n2.1\n2.10\n2.2\n7\nNull\n');
  const values = await parseWithModel(model, createCsv(['2.10', '2.1', '2.20', '7.0', 'Null', 'NA']));
  expect(values).toEqual([1, 0, UNSEEN_CATEGORY, 3, 4, Number.NaN]);
});

describe('rows as objects', () => {
  const RULES = 'IF x > 5 THEN high\nELSE low';

  test('a missing key is an error in any batch, and an empty value is not', async () => {
    await expect(predict(RULES, [{ y: 1 }])).rejects.toThrow(/"x".*row 1/);
    await expect(predict(RULES, [{ x: 9 }, { y: 1 }])).rejects.toThrow(/"x".*row 2/);
    const { predictions } = await predict(RULES, [{ x: null }, { x: undefined }, { x: '' }, { X: 9 }]);
    expect(predictions).toEqual(['low', 'low', 'low', 'high']);
  });

  test('without a stored convention, other rows supply one only to an older model', async () => {
    const numbers = createRows(['1.250', '2,5']);
    const dates = createRows(['03/04/2020', '13/04/2020']);
    expect(await parseWithModel(await trainModel(createRows([1, 2])), numbers)).toEqual([1.25, 2.5]);
    const model = await trainModel(createRows(['2020-01-01', '2020-02-01']));
    await expect(parseWithModel(model, dates)).rejects.toThrow(/row 1, which is ambiguous/);
    const expected = parseDays('2020-04-03', '2020-04-13');
    expect(await parseWithModel(model, dates, { dateOrder: 'day-first' })).toEqual(expected);
    expect(await parseWithModel({ columns: [{ name: 'x', kind: 'date', categories: [] }] }, dates)).toEqual(expected);
    expect(await parseWithModel({ columns: [{ name: 'x', kind: 'number', categories: [] }] }, numbers)).toEqual([
      1250, 2.5,
    ]);
  });

  test.each([
    [
      ['1,5 kg', '2,5 kg'],
      ['1,250', '1.250', '2.5', '3,5 kg', '1,000.5', 1.234, true, false, null, '-'],
    ],
    [
      ['1/20/50', '1/20/80'],
      ['03/04/60', '13/04/20', '04/13/99', '2020-01-01', new Date(0), ''],
    ],
    [
      ['a', 'b'],
      ['a', 'none', '-', 5, '6', 'NA', null, true],
    ],
  ])('no row affects another after training on %j', async (training, pool) => {
    const model = await trainModel(createRows(training));
    const property = fc.property(fc.array(fc.constantFrom(...pool), { minLength: 2, maxLength: 5 }), async (cells) => {
      const singles = await Promise.all(cells.map((cell) => parseWithModel(model, createRows([cell]))));
      expect(await parseWithModel(model, createRows(cells))).toEqual(singles.flat());
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});
