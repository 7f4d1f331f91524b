import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { generateRows, toYesNo } from '../tasks/selection/synthetic-rows.ts';
import { createTemporaryDirectory, expectInputError, getExamplePath, runCli, runCliJson } from './run-cli.ts';

/** 80 patients with 5 near-identical visits each, and labels that are unrelated to the features. */
function writeVisits(directory) {
  const lines = generateRows(80, 4, () => ({})).flatMap((row, patient) =>
    [0, 1, 2, 3, 4].map((visit) => [patient, ...Object.values(row).map((x) => x + visit / 1000), toYesNo(patient % 2)]),
  );
  const path = join(directory, 'visits.csv');
  writeFileSync(path, ['patient_id,a,b,c,d,y', ...lines].join('\n'));
  return path;
}

describe.each([
  ['select', /Nothing useful was found/],
  ['rules', /chance|guess|commonest/],
])('%s', (command, expectedWarning) => {
  test('groups by a repeated identifier unless --no-group is given, and warns on stderr under --json', () => {
    const path = writeVisits(createTemporaryDirectory());
    const { stdout, stderr } = runCli([command, path, '--json']);
    expect(JSON.parse(stdout).validation.score).toBeLessThan(0.65);
    expect(stderr).toMatch(/"patient_id" is an identifier that repeats/);
    expect(stderr).toMatch(expectedWarning);
    expect(runCliJson([command, path, '--no-group']).validation.score).toBeGreaterThan(0.75);
  });

  test('does not overwrite its table, and writes no absolute path', () => {
    const directory = createTemporaryDirectory();
    const path = writeVisits(directory);
    const [model, report] = ['model.json', 'report.html'].map((name) => join(directory, name));
    for (const flag of ['--out', '--report']) expectInputError([command, path, flag, path], /which is an input/);
    runCliJson([command, path, '--no-validate', '--out', model, '--report', report]);
    for (const output of [model, report]) expect(readFileSync(output, 'utf8')).not.toContain(directory);
  });
});

test.each(['--out', '--report', '--out-table'])('select %s does not overwrite an import of --algorithm', (flag) => {
  const directory = createTemporaryDirectory();
  const [module, imported] = ['search.mjs', 'step.mjs'].map((name) => join(directory, name));
  writeFileSync(module, "import './step.mjs';\nexport default function* () {}\n");
  writeFileSync(imported, 'export {};\n');
  expectInputError(['select', writeVisits(directory), '--algorithm', module, flag, imported], /which is an input/);
  expect(readFileSync(imported, 'utf8')).toBe('export {};\n');
});

test.each([
  ['rules', '--out', 'rules.sql', 'json'],
  ['select', '--report', 'page.tex', 'html'],
  ['cluster', '--rows', 'rows.csv.gz', 'csv'],
])('%s %s rejects %s, whose extension names another format', (command, flag, path, format) => {
  const args = [command, getExamplePath('iris.csv'), flag, path];
  expectInputError(args, new RegExp(`must end with .${format}`), { cwd: createTemporaryDirectory() });
});
