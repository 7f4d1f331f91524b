import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { prepareDataset, takeRows } from '../../src/preprocessing/dataset.ts';
import { decodeValue, encodeColumns, encodingSchema, fitEncoding } from '../../src/preprocessing/encoding.ts';
import { selectMedian } from '../../src/statistics/moments.ts';
import { readTable } from '../../src/tables/read-table.ts';
import { UNSEEN_CATEGORY } from '../../src/tables/table.ts';
import { holdOut, makeFolds } from '../../src/validation/folds.ts';

const createRows = (count, row) => Array.from({ length: count }, (_, index) => row(index));
const prepareSource = async (source, settings) => prepareDataset(await readTable(source), settings);
const getNames = (columns) => columns.map((column) => column.name);

describe('features', () => {
  const rows = createRows(60, (index) => ({
    patientID: 1000 + (index >> 1),
    x: index + 1,
    store_id: index % 3,
    humid: index * 7,
    index: index / 7,
    ticket: `T-${index}`,
    remark: `this is remark number ${index}`,
    same: 5,
    blank: null,
    y: index % 2,
  }));

  test('identifiers, free text and constants are left out, and the notes say so', async () => {
    const dataset = await prepareSource(rows);
    expect(getNames(dataset.features)).toEqual(['x', 'store_id', 'humid', 'index']);
    expect(dataset.leftOut.map(Object.values)).toEqual([
      ['patientID', 'identifier'],
      ['ticket', 'identifier'],
      ['remark', 'free text'],
      ['same', 'constant'],
      ['blank', 'empty'],
    ]);
    expect(dataset.notes).toContain('Left out "patientID", "ticket" (identifier). keep overrides this.');
  });

  test('keep and ignore override that', async () => {
    const dataset = await prepareSource(rows, { keep: ['patient id', 'Remark'], ignore: 'humid,index' });
    expect(getNames(dataset.features)).toEqual(['patientID', 'x', 'store_id', 'remark']);
  });

  test('the only feature is never dropped', async () => {
    expect(getNames((await prepareSource(createRows(30, (index) => ({ id: index, y: index % 2 })))).features)).toEqual([
      'id',
    ]);
  });

  test("a headerless file's long serial numbers and a nameless index are identifiers, but measurements aren't", async () => {
    const countExcluded = async (header, value) =>
      (await prepareSource(header + createRows(30, (index) => `${value(index)},${index % 7},${index % 2}\n`).join('')))
        .leftOut.length;
    expect(await countExcluded('', (index) => 1_000_000 + 37 * index)).toBe(1);
    expect(await countExcluded(',a,y\n', (index) => index)).toBe(1);
    expect(await countExcluded('', (index) => 150 + 3 * index)).toBe(0);
  });

  test('an ambiguous column stops only a task that uses it', async () => {
    const text = 'a,b,y\n1,1,p\noops,2,q\n3,4,p\n';
    await expect(prepareSource(text)).rejects.toThrow(/"a".*"oops" in row 3/);
    expect(getNames((await prepareSource(text, { ignore: 'a' })).features)).toEqual(['b']);
  });
});

describe('targets', () => {
  test.each([
    ['y', (index) => 2 + 2 * (index % 2), undefined, 'classification', ['2', '4']],
    ['y', (index) => 2 + 2 * (index % 2), 'regression', 'regression', []],
    ['y', (index) => index % 15, undefined, 'regression', []],
    ['class', (index) => index % 12, undefined, 'classification', createRows(12, String)],
    ['y', (index) => (index % 2) / 2, undefined, 'regression', []],
    ['y', (index) => (index % 2) / 2, 'classification', 'classification', ['0', '0.5']],
  ])('case %#', async (name, value, requestedTask, task, classes) => {
    expect(
      await prepareSource(
        createRows(60, (index) => ({ x: index, [name]: value(index) })),
        { task: requestedTask },
      ),
    ).toMatchObject({ task, classes });
  });

  test('rows with no target are counted and left out, and so are incomplete ones on request', async () => {
    const text = 'x,y\n1,a\n2,\nNA,c\n4,b\n';
    const filled = await prepareSource(text);
    expect([[...filled.sourceRows], filled.notes[1]]).toEqual([[0, 2, 3], 'Left out 1 row with no target ("y").']);
    const dropped = await prepareSource(text, { missing: 'drop' });
    expect([[...dropped.sourceRows], dropped.classes]).toEqual([
      [0, 3],
      ['a', 'b'],
    ]);
    expect([...takeRows(dropped, [1]).sourceRows]).toEqual([3]);
  });

  test('an exact name takes precedence', async () => {
    expect(getNames((await prepareSource('Ab,ab,c\n1,2,3\n4,5,6\n', { target: ['ab', 'C'] })).targets)).toEqual([
      'ab',
      'c',
    ]);
  });

  test('clustering excludes its label from the features', async () => {
    const dataset = await prepareSource('a,b,c\n1,2,3\n4,5,6\n', { task: 'clustering', label: 'b' });
    expect([getNames(dataset.features), dataset.targets, dataset.label.categories]).toEqual([
      ['a', 'c'],
      [],
      ['2', '5'],
    ]);
  });

  test.each([
    [{ target: 'AB' }, /several columns: "Ab", "ab"/],
    [{ target: 'z' }, /no column "z" for target/],
    [{ target: 'k' }, /"7" in every row/],
    [{ target: ['ab', 'w'] }, /must all be numbers.*"w"/],
    [{ target: 'w', ignore: 'w' }, /both target and ignore/],
    [{ target: 'ab', orderBy: 'w' }, /orderBy needs numbers or dates/],
    [{ missing: 'zero' }, /fill, drop/],
  ])('%j is rejected', (settings, message) =>
    expect(prepareSource('Ab,ab,k,w\n1,2,7,p\n4,5,7,q\n', settings)).rejects.toThrow(message),
  );
});

describe('encoding', () => {
  const createNumericColumns = (values) => [
    { name: 'x', kind: 'number', values: Float64Array.from(values), categories: [] },
  ];
  const encodeToArray = (encoding, columns, layout) => [
    ...encodeColumns(encoding, columns, new Float64Array(encoding.width * columns[0].values.length), layout),
  ];

  test('is fitted on the training rows alone', async () => {
    const { columns } = await readTable('age,city\n20,A\n,B\nNA,A\n40,C\n');
    const training = columns.map((column) => ({ ...column, values: column.values.subarray(0, 3) }));
    const encoding = fitEncoding(training, { scale: 'none' });
    expect(encodeToArray(encoding, columns)).toEqual([20, 1, 0, 20, 0, 1, 20, 1, 0, 40, 0, 0]);
    expect(encodeToArray(encoding, columns, { order: 'column-major' })).toEqual([
      20, 20, 20, 40, 1, 0, 1, 0, 0, 1, 0, 0,
    ]);
    expect(encodeColumns(encoding, training, new Float32Array(12), { stride: 4 }).join()).toBe(
      '20,1,0,0,20,0,1,0,20,1,0,0',
    );
    expect(fitEncoding(columns).columns[0]).toMatchObject({ fill: 30, center: 30, spread: Math.sqrt(50) });
    expect(encodingSchema.parse(JSON.parse(JSON.stringify(encoding)))).toEqual(encoding);
    expect(encodingSchema.safeParse({ ...encoding, width: 9 }).success).toBe(false);
  });

  test.each([
    [-1.7e308, 1.7e308],
    [1e308, 1.5e308],
    [1e-300, 3e-300],
    [1e15, 1e15 + 2],
  ])('standardises %d and %d', (low, high) => {
    const encoding = fitEncoding(createNumericColumns([low, high]));
    for (const [index, value] of encodeToArray(encoding, createNumericColumns([low, high])).entries())
      expect(value).toBeCloseTo(2 * index - 1, 12);
    expect(decodeValue(encoding.columns[0], 1) / high).toBeCloseTo(1, 14);
  });

  test('an extreme new value stays finite in f32, and an unseen category is midway between two known ones', () => {
    expect(
      encodeColumns(fitEncoding(createNumericColumns([0, 1])), createNumericColumns([1e300]), new Float32Array(1))[0],
    ).toBe(Math.fround(1e15));
    const sex = { name: 'sex', kind: 'category', values: Float64Array.of(0, 1), categories: ['f', 'm'] };
    expect(encodeToArray(fitEncoding([sex]), [{ ...sex, values: Float64Array.of(0, UNSEEN_CATEGORY, 1) }])).toEqual([
      -1, 0, 1,
    ]);
  });

  test('the median is that of the sorted values', async () => {
    const property = fc.property(
      fc.array(fc.integer({ min: 0, max: 20 }), { minLength: 1, maxLength: 40 }),
      (values) => {
        const sorted = values.toSorted((a, b) => a - b);
        return (
          selectMedian(Float64Array.from(values)) ===
          (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('folds', () => {
  const rows = createRows(100, (index) => ({
    x: index / 2,
    who: `p${index % 20}`,
    when: (index * 37) % 50,
    y: index % 20 < 5 ? 'rare' : 'usual',
  }));
  const getValues = (indexes, key) => Array.from(indexes, (row) => rows[row][key]);
  const countRareRows = ({ test }) => getValues(test, 'y').filter((y) => y === 'rare').length;

  test('are stratified, test each row once, and follow the seed', async () => {
    const dataset = await prepareSource(rows);
    const folds = makeFolds(dataset);
    expect(folds.map((fold) => [fold.train.length, fold.test.length, countRareRows(fold)])).toEqual(
      Array(5).fill([80, 20, 5]),
    );
    expect(new Set(folds.flatMap(({ test }) => [...test])).size).toBe(100);
    expect(makeFolds(dataset)).toEqual(folds);
    expect(makeFolds(dataset, { seed: 2 })).not.toEqual(folds);
    const split = holdOut(dataset, { share: 0.2 });
    expect([split.test.length, countRareRows(split)]).toEqual([20, 5]);
  });

  test('keep a group together', async () => {
    const dataset = await prepareSource(rows, { group: 'who' });
    expect(getNames(dataset.features)).not.toContain('who');
    expect(makeFolds(dataset).map(countRareRows)).toEqual([5, 5, 5, 5, 5]);
    expect(makeFolds(dataset, { count: 50 })).toHaveLength(20);
    expect(holdOut(dataset).test).toHaveLength(25);
    for (const { train, test } of [...makeFolds(dataset), holdOut(dataset)]) {
      expect(getValues(train, 'who').filter((who) => getValues(test, 'who').includes(who))).toEqual([]);
    }
  });

  test('in time order train only on the past', async () => {
    const dataset = await prepareSource(rows, { orderBy: 'when' });
    expect(makeFolds(dataset, { count: 4 }).map(({ train }) => train.length)).toEqual([20, 40, 60, 80]);
    for (const { train, test } of [...makeFolds(dataset), holdOut(dataset)]) {
      expect(Math.max(...getValues(train, 'when'))).toBeLessThan(Math.min(...getValues(test, 'when')));
    }
  });
});

test('the target cannot also be a required feature', async () => {
  const table = await readTable('x,y\n1,a\n2,b\n');
  expect(() => prepareDataset(table, { keep: 'y' })).toThrow(/keep names "y", which is the target/);
});

test.each([
  ['hihg', true],
  ['hig', true],
  ['**high**', true],
  ['<b>high</b>', true],
  ['higher', false],
  ['lot', false],
])('a rare class %j is named if it may be a misspelling', async (rareClass, isNamed) => {
  const rows = [...Array(10).fill('high'), ...Array(10).fill('low'), rareClass].map((y, x) => ({ x, y }));
  const { notes } = prepareDataset(await readTable(rows));
  expect(/\(1 row\) is a separate class. If it means "high"/.test(notes.join())).toBe(isNamed);
});

test('one row is rejected with a message that says so', async () => {
  const table = await readTable('a,b,y\n1,2,x\n');
  expect(() => prepareDataset(table)).toThrow(/only one row/);
});
