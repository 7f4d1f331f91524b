import { spawnSync } from 'node:child_process';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { exportModel } from '../../src/models/export/export-model.ts';
import { predict } from '../../src/models/predict.ts';
import { readTable } from '../../src/tables/read-table.ts';
import { cluster } from '../../src/tasks/clustering/cluster.ts';
import { learnRules } from '../../src/tasks/rules/learn-rules.ts';
import { createEdgeCaseRows } from '../tasks/rules/samples.ts';
import { querySqlite } from './databases.ts';

const TABLE = 'new "rows"';

const training = await readTable(Papa.unparse(createEdgeCaseRows(600)), { na: '-999' });
const [SIZE, CITY, DAY, PAID] = training.columns.map((column) => column.name);
const ROWS = [
  ...createEdgeCaseRows(150, 'new'),
  ...[
    { [SIZE]: -999 },
    { [SIZE]: 'NA', [CITY]: 'n/a' },
    { [CITY]: 'unseen', [PAID]: 'maybe' },
    { [CITY]: " o'hare " },
    { [DAY]: '2024-03-01', [PAID]: 'TRUE' },
    { [DAY]: '2024-02-29 23:59:59', [PAID]: 'yes' },
    { [DAY]: '2024-03-01T01:00:00+02:00', [PAID]: 'yes' },
  ].map((cells) => ({ [SIZE]: 5, [CITY]: 'Zürich', [DAY]: '2023-05-01', [PAID]: 'no', outcome: '', ...cells })),
];
const CSV = Papa.unparse(ROWS);

const MODELS = {
  'learned rules': (await learnRules(training, { validate: false })).model,
  'rules by hand': `IF "city's; name" is missing THEN a
    IF "city's; name" != Zürich AND "size \\"cm\\"" != 5 AND "size \\"cm\\"" >= -20.5 THEN b
    IF select <= 2024-03-01 AND constructor is not missing THEN c
    IF select is missing THEN d
    ELSE e`,
  'scaled clusters': (await cluster(training, { k: 5, label: 'outcome' })).model,
  'unscaled clusters': (await cluster(training, { k: 3, label: 'outcome', ignore: DAY, scale: 'none' })).model,
};

function runProgram(program, args, input) {
  const { status, stdout, stderr } = spawnSync(program, args, { input, encoding: 'utf8' });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return JSON.parse(stdout);
}

/** A CSV import makes every cell text. With `types`, the columns have those types and blanks become NULL. */
function runSql(model, types?, rows: object[] = ROWS) {
  const columns = Object.keys(rows[0]).map((name, index) => [name, types?.[index] ?? 'TEXT']);
  const cells = rows.map((row) => Object.values(row).map((value) => String(value ?? '') || (types ? null : '')));
  const query = exportModel(model, { format: 'sql', table: TABLE });
  return querySqlite({ name: TABLE, columns, rows: cells }, query).map((row) => row.prediction);
}

function runJavaScript(model, rows) {
  const source = exportModel(model, { format: 'js' });
  expect(source).not.toMatch(/<\/script/i);
  const script = `${source}\nconsole.log(JSON.stringify(${JSON.stringify(rows)}.map(predict)));`;
  return runProgram(process.execPath, ['--input-type=module'], script);
}

describe.each(Object.entries(MODELS))('%s', async (_, model) => {
  const { predictions } = await predict(model, await readTable(CSV));

  test('the rows reach several outcomes', () => {
    expect(new Set(predictions).size).toBeGreaterThanOrEqual(3);
  });

  test('SQLite agrees, on a table of text and on a typed one', () => {
    expect(runSql(model)).toEqual(predictions);
    expect(runSql(model, ['REAL', 'TEXT', 'DATE', 'BOOLEAN'])).toEqual(predictions);
  });

  test('Node agrees, on values and on text', () => {
    const rows = [...ROWS, ...Papa.parse(CSV, { header: true }).data];
    expect(runJavaScript(model, rows)).toEqual([...predictions, ...predictions]);
  });
});

describe.each([
  [
    'letter case beyond ASCII',
    { p: ['Çorum', 'ÇORUM', 'çorum'], q: ['Нижний Новгород', 'нижний новгород'], r: ['a', 'b', 'c'] },
  ],
  ['spaces and accents', { p: ['a b', 'a  b', 'a\u00a0b'], q: ['é', 'e\u0301'], r: ['ab', 'e', 'f'] }],
  ['trailing periods and curly quotes', { p: ['high', 'High.'], q: ["don't", 'don’t'], r: ['a.', 'a', 'b', 'c'] }],
  ['percentages', { p: ['7%', '28.9 %'], q: ['29%', '57%'], r: ['58%', '100%'] }],
  ['mixed boolean tokens', { p: ['TRUE', 'Yes'], q: ['false', 'no'] }],
  ['categories that differ only in case', { p: ['a'], q: ['B'], r: ['A', 'b', 'c'] }, { matchCase: true }],
])('%s', async (_, cells, settings = {}) => {
  const rows = Object.entries(cells).flatMap(([y, values]) => values.map((v) => ({ v, y })));
  const expected = rows.map(({ y }) => y);
  const table = await readTable(Papa.unparse(Array(10).fill(rows).flat()), settings);
  const { model, text } = await learnRules(table, { validate: false });

  test.each([
    ['saved model', model],
    ['printed list', text],
  ])('the %s and its JavaScript give the classes', async (_, source) => {
    expect((await predict(source, table)).predictions.slice(0, rows.length)).toEqual(expected);
    expect(runJavaScript(source, rows)).toEqual(expected);
  });

  test('the SQL of both gives the classes', () => {
    for (const source of [model, text]) expect(runSql(source, undefined, rows)).toEqual(expected);
  });
});

test('SQL predicts NULL for a number or a date that it would misread', async () => {
  const rows = [
    ['5', '2024-03-01'],
    ['NA', ''],
    ['1,200', '2024-03-01'],
    ['$5', '2024-03-01'],
    ['5', '12/03/2024'],
    ['5', '45000'],
    ...['5-', '1-2', '1.2.3', 'e', '2024-01-05'].map((x) => [x, '2024-03-01']),
  ].map(([x, day]) => ({ x, day }));
  expect(runSql('IF x > 2 AND day > 2020-01-01 THEN a\nELSE b', undefined, rows)).toEqual([
    'a',
    'b',
    ...Array(9).fill(null),
  ]);
  const { model } = await cluster([{ x: 4 }, { x: 5 }, { x: 900 }], { k: 2 });
  expect(runSql(model, undefined, rows)).toEqual([0, 0, null, null, 0, 0, ...Array(5).fill(null)]);
});

test('SQL never adds a column under a name that the table has', () => {
  const table = {
    columns: [
      ['x', 'INTEGER'],
      ['Prediction', 'INTEGER'],
    ],
    rows: [[9, 7]],
  };
  const run = (rules, settings?) => querySqlite(table, exportModel(rules, { format: 'sql', ...settings }))[0];
  expect(run('IF Prediction > 5 THEN a\nELSE b')).toEqual({ x: 9, Prediction: 7, prediction_2: 'a' });
  expect(() => run('IF x > 5 THEN a\nELSE b')).toThrow(/ambiguous column name: prediction/);
  expect(run('IF x > 5 THEN a\nELSE b', { column: 'new "one"' })).toEqual({ x: 9, Prediction: 7, 'new "one"': 'a' });
});

test('the table setting selects SQL, and may have a schema', () => {
  expect(exportModel('ELSE a', { table: 'main.data' })).toContain('FROM "main"."data" AS source');
  expect(() => exportModel('ELSE a', { format: 'js', table: 'data' })).toThrow(/only for format: "sql"/);
});

test('a list with only its ELSE runs in Node', () => {
  expect(runJavaScript('ELSE same', [{}])).toEqual(['same']);
});

test('in SQLite an ELSE alone runs', () => {
  expect(new Set(runSql('ELSE same'))).toEqual(new Set(['same']));
});

test('a cluster model as text gives its centres in the units of the table', async () => {
  const rows = [1, 3, 101, 103].map((price) => ({ price, kind: price < 50 ? 'small' : 'large' }));
  const text = exportModel((await cluster(rows, { k: 2 })).model);
  expect(text).toContain('"price" = 2\n  "kind" = "small"');
  expect(text).toContain('"price" = 102\n  "kind" = "large"');
});

test('a control character is rejected in SQL, where it has no quoting', () => {
  expect(() => exportModel('IF x = "a\\u0000b" THEN c\nELSE d', { format: 'sql' })).toThrow(/control character/);
});
