import { expect, test } from 'vitest';
import { expectInputError, getExamplePath, runCli, runCliJson } from './run-cli.ts';

const input =
  'id;day;size;city;y\n1;31.01.2024;1,5;Oslo;a\n2;01.02.2024;n/a;oslo;b\n3;02.02.2024;big;Bern;a\n4;;4;Oslo;b\n';

test('prints each column, its role or exclusion reason, and the problems', () => {
  const { status, stdout, stderr } = runCli(['inspect'], { input });
  expect(status).toBe(0);
  expect(stdout).toMatch(/^4 rows, 5 columns, for classification/);
  expect(stdout).toMatch(/id +number +0 +1 to 4 +left out: identifier/);
  expect(stdout).toMatch(/day +date +1 +2024-01-31 to 2024-02-02 +feature/);
  expect(stdout).toMatch(/city +category +0 +Oslo \(3\), Bern +feature/);
  expect(stdout).toMatch(/"size" holds numbers, but has "big" in row 4/);
  expect(stderr).toMatch(/The target is the last column, "y"/);
});

test('forwards the read and dataset flags', () => {
  const { columns, problems, task } = runCliJson(
    ['inspect', '-', '--na', 'big', '--keep', 'ID', '--target', 'size', '--kind', 'day=category'],
    { input },
  );
  expect([task, problems]).toEqual(['regression', []]);
  expect(columns.slice(0, 3)).toMatchObject([
    { role: 'feature' },
    { kind: 'category' },
    { role: 'target', missing: 2, min: 1.5, max: 4 },
  ]);
  expect(runCliJson(['inspect', getExamplePath('iris.csv'), '--no-header']).rows).toBe(151);
});

test('rejects an unknown column name and invalid UTF-8', () => {
  expectInputError(['inspect', getExamplePath('iris.csv'), '--target', 'kind'], /no column "kind" for --target/);
  expectInputError(['inspect'], /--encoding/, { input: Buffer.from('é,b\n1,2\n', 'latin1') });
});

test('names settings as flags, in text and in JSON', () => {
  const csv = 'post code,size,y\n00123,1.5,a\n00456,too big,b\n00123,4,a\n';
  const { stdout, stderr } = runCli(['inspect'], { input: csv });
  expect(stderr).toContain("--kind 'post code=number'");
  expect(stdout).toContain("--na 'too big'");
  const { notes, problems, columns } = runCliJson(['inspect'], { input: csv });
  expect(notes[0]).toContain("--kind 'post code=number'");
  expect([problems[0], columns[1].problem]).toEqual(Array(2).fill(expect.stringContaining("--na 'too big'")));
});
