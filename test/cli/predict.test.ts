import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTemporaryDirectory, expectInputError, runCli, runCliJson } from './run-cli.ts';

/** A model that needs size and city, and not noise. */
function trainModel() {
  const cwd = createTemporaryDirectory();
  const rows = Array.from({ length: 90 }, (_, index) => {
    const [size, city] = [index % 10, ['Oslo', 'Bern', 'Rome'][index % 3]];
    return `${(index * 7) % 13},${size},${city},${size >= 5 && city === 'Oslo' ? 'yes' : 'no'}\n`;
  });
  writeFileSync(join(cwd, 'train.csv'), `noise,size,city,buys\n${rows.join('')}`);
  expect(runCli(['rules', 'train.csv', '--no-validate', '--workers', 1, '--out', 'model.json'], { cwd }).status).toBe(
    0,
  );
  return cwd;
}

test('columns are matched by name, cells are copied verbatim, and an unseen category is reported', () => {
  const cwd = trainModel();
  const input = 'City;zip;note;SIZE\nOslo;00123;=1+1;8,50\nBern;00456;-5;9\nLima;7;;1\n';
  const { stdout, stderr } = runCli(['predict', 'model.json', '--no-explain'], { cwd, input });
  expect(stdout).toBe(`City,zip,note,SIZE,prediction\nOslo,00123,'=1+1,"8,50",yes\nBern,00456,-5,9,no\nLima,7,,1,no\n`);
  expect(stderr).toMatch(/"city" has an unseen category in 1 row: "Lima"/);
  expectInputError(['predict', 'model.json'], /needs the column "size"/, { cwd, input: 'city,noise\nOslo,1\n' });
});

test('--probabilities adds columns, and no input file is overwritten', () => {
  const cwd = trainModel();
  const { classes, probabilities } = runCliJson(
    ['predict', 'model.json', 'train.csv', '--probabilities', '--out', 'out.csv'],
    { cwd },
  );
  expect(classes).toEqual(['no', 'yes']);
  expect(probabilities[6][1]).toBeGreaterThan(0.8);
  expect(readFileSync(join(cwd, 'out.csv'), 'utf8')).toMatch(
    /^noise,size,city,buys,prediction,probability_no,probability_yes,rule\n0,0,Oslo,no,no,/,
  );
  for (const out of ['train.csv', 'model.json'])
    expectInputError(['predict', 'model.json', 'train.csv', '--out', out], /is an input/, { cwd });
});

test('empty and skipped rows among the data keep their row positions', () => {
  const cwd = createTemporaryDirectory();
  writeFileSync(join(cwd, 'rules.txt'), 'IF x > 5 THEN y = high\nELSE y = low\n');
  const input = 'x,n\n\n9,a\n,\n1,b\nx,n\n7,c\n\n';
  const { stdout } = runCli(['predict', 'rules.txt', '--no-explain'], { cwd, input });
  expect(stdout).toBe('x,n,prediction\n\n9,a,high\n,,\n1,b,low\nx,n,\n7,c,high\n');
  const { predictions, rowNumbers, notes } = runCliJson(['predict', 'rules.txt'], { cwd, input });
  expect([predictions, rowNumbers]).toEqual([
    ['high', 'low', 'high'],
    [3, 5, 7],
  ]);
  expect(notes.join()).toMatch(/3 empty or skipped rows/);
});

test('a model file that is not UTF-8 is rejected, where its categories would match nothing', () => {
  const cwd = createTemporaryDirectory();
  writeFileSync(join(cwd, 'rules.txt'), 'IF city = Zürich THEN y = a\nELSE y = b\n', 'latin1');
  expectInputError(['predict', 'rules.txt'], /not UTF-8/, { cwd, input: 'city,n\nZürich,1\n' });
});

test('swapped or invalid file arguments are rejected, and export infers its format from --out', () => {
  const cwd = createTemporaryDirectory();
  writeFileSync(join(cwd, 'rules.txt'), 'IF x > 5 THEN y = high\nELSE y = low\n');
  expectInputError(['predict', 'new.csv', 'model.json'], /model argument must precede/, { cwd });
  expectInputError(['predict', 'rules.txt', '--out', 'out.xlsx'], /is written as CSV/, { cwd, input: 'x\n1\n' });
  expectInputError(['predict', 'rules.txt'], /No file was named/, { cwd, input: '' });
  runCli(['export', 'rules.txt', '--out', 'query.sql'], { cwd });
  expect(readFileSync(join(cwd, 'query.sql'), 'utf8')).toMatch(/^SELECT/);
});
