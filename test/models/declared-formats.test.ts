import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { exportModel, predict } from '../../src/models/index.ts';
import { readTable } from '../../src/tables/index.ts';
import { learnRules } from '../../src/tasks/rules/index.ts';

const createLines = (a, b) => `${a.map((x) => `"${x}",a\n`).join('')}${b.map((x) => `"${x}",b\n`).join('')}`.repeat(20);
const createArff = (type, a, b) => `@relation r\n@attribute x ${type}\n@attribute y {a,b}\n@data\n${createLines(a, b)}`;
const predictCell = async (model, x) => (await predict(model, [{ x }])).predictions[0];

/** The model and its rule text. */
async function trainModels(source) {
  const { model } = await learnRules(await readTable(source), { validate: false, target: 'y', keep: ['x'] });
  return [model, exportModel(model)];
}

test.each(['string', '{1.20,1.2,1.3,1.4}'])('rule text keeps 1.20 and 1.2 apart in the ARFF type %s', async (type) => {
  for (const model of await trainModels(createArff(type, ['1.20'], ['1.2', '1.3', '1.4']))) {
    expect([await predictCell(model, '1.20'), await predictCell(model, '1.2')]).toEqual(['a', 'b']);
  }
});

test.each([
  ['#kg', '5000 g'],
  ['$#k', '$7000'],
  ['#%', '7'],
])('rule text for cells like %s rejects %s', async (format, cell) => {
  const [small, large] = ['5', '60'].map((digits) => format.replace('#', digits));
  for (const model of await trainModels(`x,y\n${createLines([small], [large])}`)) {
    expect([await predictCell(model, small), await predictCell(model, large)]).toEqual(['a', 'b']);
    await expect(predictCell(model, cell)).rejects.toMatchObject({ code: 'column-mismatch' });
  }
});

test('rule text keeps the date order', async () => {
  for (const model of await trainModels(`x,y\n${createLines(['02.13.2020'], ['08.13.2020'])}`))
    expect(await predictCell(model, '09.01.2020')).toBe('b');
});

test('rule text keeps a decimal comma', async () => {
  for (const model of await trainModels(`x,y\n${createLines(['1,5', '2,25'], ['900,5'])}`))
    expect(await predictCell(model, '1.250')).toBe('b');
});

test.each([
  ['yy/MM/dd', '20/02/10', '21/08/01', '2021-08-01'],
  ['yyyy-dd-MM', '2020-09-02', '2020-01-08', '1 Aug 2020'],
])('cells that the pattern %s makes ambiguous are rejected', async (pattern, early, late, unambiguous) => {
  const source = createArff(`date "${pattern}"`, [early], [late]);
  for (const model of await trainModels(source)) {
    expect((await predict(model, await readTable(source))).predictions.slice(0, 2)).toEqual(['a', 'b']);
    await expect(predict(model, await readTable(`x,y\n${late},b\n`))).rejects.toThrow('ambiguous');
    expect(await predictCell(model, unambiguous)).toBe('b');
    const exported = await import(`data:text/javascript,${encodeURIComponent(exportModel(model, { format: 'js' }))}`);
    expect(() => exported.predict({ x: late })).toThrow('must be a date');
    expect(exported.predict({ x: unambiguous })).toBe('b');
    using database = new DatabaseSync(':memory:');
    database.exec(`CREATE TABLE data(x); INSERT INTO data VALUES ('${late}'), ('${unambiguous}')`);
    const rows = database.prepare(exportModel(model, { format: 'sql' })).all();
    expect(rows.map((row) => row.prediction)).toEqual([null, 'b']);
  }
});

test('advice for an array of objects names readTable, and works when followed', async () => {
  const rows = Array.from({ length: 40 }, (_, index) => ({ x: index ? index : 'oops', y: index < 20 ? 'a' : 'b' }));
  const rules = 'IF x is missing THEN a\nIF x < 20 THEN a\nELSE b';
  const advice = /na: "oops"[^`]*`await readTable\(rows, settings\)`[^`]*$/;
  await expect(predict(rules, rows)).rejects.toThrow(advice);
  await expect(learnRules(rows, { validate: false })).rejects.toThrow(advice);
  const { predictions } = await predict(rules, await readTable(rows, { na: 'oops' }));
  expect(predictions).toEqual(rows.map(({ y }) => y));
});
