import { describe, expect, test } from 'vitest';
import { inspectTable } from '../../src/preprocessing/inspect.ts';
import { readTable } from '../../src/tables/index.ts';
import { getContents } from './contents.ts';

/** The settings that a diagnostic suggests. The first suggestion for a setting has priority. */
function getSuggestedSettings({ parts }) {
  const suggestions = parts.filter((part) => part.value !== undefined).toReversed();
  return Object.fromEntries(suggestions.map(({ parameter, value }) => [parameter, value]));
}

describe('the settings that a diagnostic suggests resolve it', () => {
  test.each([
    ['zip,fips\n00123,007\n00456,012\n', 'input-interpreted', { 'zip: number': [123, 456], 'fips: number': [7, 12] }],
    ['due_date\n45352\n45353\n', 'input-interpreted', { 'due_date: date': ['2024-03-01', '2024-03-02'] }],
    ['x\n01.02.2024\n', 'input-interpreted', { 'x: date': ['2024-01-02'] }],
    ['x,n\nNA,1\nUS,5\nFR,2\n', 'input-interpreted', { 'x: category': ['NA', 'US', 'FR'] }],
    ['x,n\na,1\nb,2\nc,4\nTotal,7\n', 'rows-skipped', { 'n: number': [1, 2, 4, 7] }],
    ['x;n\n1,234;1\n2,500;2\n', 'ambiguous-input', { 'x: number': [1234, 2500] }],
    ['x;n\n5 kg;1\n300 g;2\n', 'malformed-input', { 'x: category': ['5 kg', '300 g'] }],
    ['a,b\n1,2\n3\n4,5\n', 'malformed-input', { 'b: number': [2, null, 5] }],
  ])('%j', async (text, code, expected) => {
    const diagnostic = await readTable(text).then(
      (table) => table.columns[0].diagnostic ?? table.diagnostics[0],
      (error) => error,
    );
    expect(diagnostic.code).toBe(code);
    const table = await readTable(text, getSuggestedSettings(diagnostic));
    expect(getContents(table)).toMatchObject(expected);
    expect([table.diagnostics, table.columns[0].diagnostic]).toEqual([[], undefined]);
  });
});

test("a column's diagnostic locates the cell, and inspectTable lists it", async () => {
  const table = await readTable('x,y\n1.5,a\noops,b\n3,a\n');
  const { diagnostic, problem } = table.columns[0];
  expect(diagnostic).toMatchObject({
    severity: 'error',
    parameter: 'na',
    values: { column: 'x', row: 3, received: 'oops' },
  });
  const { diagnostics, problems } = await inspectTable(table);
  expect([diagnostics.at(-1), problems]).toEqual([diagnostic, [problem]]);
});

test.each([
  [{ separator: 'ab' }, 'separator'],
  [{ quote: '|', separator: '|' }, 'quote'],
  [{ header: 0 }, 'header'],
  [{ dateOrder: 'year-first' }, 'dateOrder'],
  [{ kind: { a: 'integer' } }, 'kind'],
  [{ kind: { c: 'number' } }, 'kind'],
  [{ sheet: 1 }, 'sheet'],
])('the invalid settings %j are attributed to %s', (settings, parameter) =>
  expect(readTable('a,b\n1,2\n', settings)).rejects.toMatchObject({ name: 'InputError', parameter }),
);
