import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { encodeRecord } from '../../src/studies/record.ts';
import { createRecord, range } from '../reports/runs.ts';
import { createTemporaryDirectory, expectInputError, runCli, runCliJson } from './run-cli.ts';

const HEADER = 'algorithm,problem,run,cost';
const createStdin = (...lines) => ({ input: `${lines.join('\n')}\n` });

function writeStudy() {
  const directory = join(createTemporaryDirectory(), 'study');
  const failure = { status: 'failed', message: 'out of memory', cost: Number.NaN, error: undefined, trace: [] };
  const records = [
    ...range(4, 1).map((run) =>
      createRecord('fast/../one', run, [
        [1, 8],
        [100 * run, 0.5],
      ]),
    ),
    ...range(3, 1).map((run) => createRecord('slow', run, [[1, 9 + run]])),
    createRecord('slow', 4, [[1, 0]], failure),
  ];
  const manifest = {
    format: 'yayla-study',
    formatVersion: 1,
    versions: [{ yayla: '0.1.0' }],
    seed: 1,
    algorithms: ['fast/../one', 'slow'].map((label) => ({ label, algorithm: 'ga', options: {} })),
    problems: [
      { label: 'bbob-f3', task: 'optimize', dimensions: 2, instances: [1], runs: 5, limits: { evaluations: 1000 } },
    ],
  };
  mkdirSync(directory);
  writeFileSync(join(directory, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(join(directory, 'records.jsonl'), records.map((each) => `${encodeRecord(each)}\n`).join(''));
  return directory;
}

test("another tool's table gives SciPy's p, and its names are preserved verbatim", () => {
  const rows = ['007', '7', '7.0'].flatMap((name, index) =>
    range(5).map((run) => `${name},01,${run},${run + 10 * index}`),
  );
  const { pairwise, friedman, notes } = runCliJson(['report', '-'], createStdin(HEADER, ...rows));
  expect(notes).toEqual([]);
  expect(pairwise.map(({ a, b }) => `${a} ${b}`)).toEqual(['007 7', '007 7.0', '7 7.0']);
  expect(pairwise[0]).toMatchObject({ problem: '01', p: 2 / 252, pAdjusted: expect.closeTo(6 / 252, 12), a12: 0 });
  expect(friedman).toMatchObject({ statistic: 2, p: expect.closeTo(Math.exp(-1), 12), verdict: 'too few' });
});

test('names that mix digits and words need no note, and nearly identical names get one', () => {
  const rows = ['007,f', 'cma,f', 'de,f', '007,F'].flatMap((names) => range(5).map((run) => `${names},${run},1.5`));
  const { notes } = runCliJson(['report', '-'], createStdin(HEADER, ...rows));
  expect(notes).toEqual([
    expect.stringContaining('treated as distinct: "f", "F"'),
    expect.stringContaining('no runs: "F"'),
  ]);
});

test('names that differ in a full stop or in character width stay distinct, and a run may repeat under another seed', () => {
  const rows = ['de', 'de.', 'ｄｅ'].flatMap((name) => range(3).map((seed) => `${name},f,1,${seed},${seed}`));
  const header = `${HEADER},seed`;
  expect(runCliJson(['report', '-'], createStdin(header, ...rows)).algorithms).toEqual(['de', 'de.', 'ｄｅ']);
  expectInputError(['report', '-'], /Rows 4 and 11 are both run 1/, createStdin(header, ...rows, 'de,f,1,9,2'));
});

test('blanks, NaN and infinities in a table are counted and reported', () => {
  const rows = ['1', '', 'NaN', 'NA', 'inf', '-Infinity', '3'].map((cost, run) => `a,f,${run},${cost}`);
  const { problems, notes } = runCliJson(['report', '-'], createStdin(HEADER, ...rows));
  expect(problems[0].algorithms[0]).toMatchObject({ runs: 7, failed: 3, best: '-Infinity', worst: 'Infinity' });
  expect(notes.join(' ')).toMatch(/3 runs failed.*2 runs gave an infinite/);
});

test('columns are found in any case, dim separates samples, and --value selects another column', () => {
  const input = createStdin('Problem,DIM,Algorithm,Run,Score', 'f,2,a,1,0.5', 'f,2,b,1,0.9', 'f,5,a,1,0.1');
  const { problems } = runCliJson(['report', '-', '--value', 'score', '--better', 'higher'], input);
  expect(problems.map(({ label, algorithms }) => `${label} ${algorithms[0].best}`)).toEqual(['f 2-D 0.9', 'f 5-D 0.1']);
});

test('decimal commas are read beside infinities and failures', () => {
  const rows = ['1,5', 'inf', 'failed', '2,5e-1', '0,5'].map((cost, run) => `none;f;${run};${cost}`);
  const { problems } = runCliJson(['report', '-'], createStdin(HEADER.replaceAll(',', ';'), ...rows));
  expect(problems[0].algorithms).toMatchObject([{ algorithm: 'none', best: 0.25, median: 1.5, failed: 1 }]);
});

test.each([
  [['algorithm,problem,run,best', 'a,f,1,1'], /no column "cost".*--value/],
  [[HEADER, 'a,f,1,1', 'a,f,1,2'], /Rows 2 and 3 are both run 1 of "a" on "f"/],
  [[HEADER, 'a,f,1,1', 'a,f,2,twelve'], /"twelve"/],
  [[HEADER, 'a,f,1,1', ',f,2,1'], /Row 3 has no algorithm/],
])('an invalid table is rejected: %j', (lines, message) =>
  expectInputError(['report', '-'], message, createStdin(...lines)),
);

test('a study is summarised, with its missing and failed runs', () => {
  const { stdout, status } = runCli(['report', writeStudy()]);
  expect(status).toBe(0);
  expect(stdout).toContain('On bbob-f3, fast/../one is better than slow.');
  expect(stdout).toContain('8 of 10 runs');
  expect(stdout.replace(/\s+/g, ' ')).toContain('slow on bbob-f3: out of memory');
});

test('--out writes every format, and the same again on a second run', () => {
  const [study, out] = [writeStudy(), join(createTemporaryDirectory(), 'new', 'report')];
  for (const _ of range(2)) expect(runCli(['report', study, '--out', out]).status).toBe(0);
  const readOutput = (...path) => readFileSync(join(out, ...path), 'utf8');
  expect(readdirSync(out)).toEqual(['charts', 'iohprofiler', 'report.html', 'report.md', 'report.tex']);
  const linked = [...readOutput('report.md').matchAll(/\]\(charts\/(.+)\)/g)].map(([, name]) => name);
  expect(linked.sort()).toEqual(['boxes-bbob-f3.svg', 'convergence-bbob-f3.svg', 'ecdf-2-d.svg']);
  expect(readdirSync(join(out, 'charts'))).toEqual(linked);
  const index = JSON.parse(readOutput('iohprofiler/1_fast-one/IOHprofiler_f3_bbob-f3.json'));
  expect(index).toMatchObject({ function_id: 3, maximization: false, algorithm: { name: 'fast/../one' } });
  expect(index.scenarios[0].runs[1]).toEqual({ instance: 1, evals: 1000, best: { evals: 200, y: 0.5, x: [] } });
  expect(readOutput('iohprofiler/1_fast-one', index.scenarios[0].path)).toBe(
    range(4, 1)
      .map((run) => `evaluations raw_y\n1 8\n${100 * run} 0.5\n1000 0.5\n`)
      .join(''),
  );
});

test('records.jsonl appended to itself gives the same report and the same IOHprofiler runs', () => {
  const [study, out] = [writeStudy(), createTemporaryDirectory()];
  const { notes, diagnostics: _, ...expected } = runCliJson(['report', study]);
  appendFileSync(join(study, 'records.jsonl'), readFileSync(join(study, 'records.jsonl')));
  const doubled = runCliJson(['report', study, '--out', out, '--format', 'iohprofiler']);
  expect(doubled).toMatchObject({ ...expected, runs: 8, failed: 1 });
  expect(doubled.notes.toSorted()).toEqual([...notes, 'Ignored 8 duplicate records: each run counts once.'].sort());
  const index = JSON.parse(readFileSync(join(out, 'iohprofiler/1_fast-one/IOHprofiler_f3_bbob-f3.json'), 'utf8'));
  expect(index.scenarios[0].runs).toHaveLength(4);
});

test('a row that repeats a run counts once', () => {
  const rows = ['a,f,1,0.5', 'a,f,2,0.5', 'a,f,3,', 'b,f,1,0.5'];
  expect(runCliJson(['report', '-'], createStdin(HEADER, ...rows, ...rows))).toMatchObject({ runs: 4, failed: 1 });
});

test('--error-floor decides which errors count as 0', () => {
  const rows = range(5, 1).flatMap((run) => [`a,f,${run},${run}e-12,${run}e-12`, `b,f,${run},${run}e-10,${run}e-10`]);
  const getVerdict = (...flags) =>
    runCliJson(['report', '-', ...flags], createStdin(`${HEADER},error`, ...rows)).pairwise[0].verdict;
  expect([getVerdict(), getVerdict('--error-floor', '1e-11')]).toEqual(['no difference', 'better']);
});

test('--value Error has the floor of error', () => {
  const input = createStdin('Algorithm,Problem,Error', 'a,f,1e-12', 'b,f,1e-10');
  expect(runCliJson(['report', '-', '--value', 'Error'], input)).toMatchObject({
    value: 'error',
    pairwise: [{ a12: 0.5 }],
  });
});

test.each([
  ['', /only some runs have an error/],
  ['about 1', /"about 1".*"error" is ignored/],
])('an error cell of %j produces a note, since costs are compared instead', (cell, expected) => {
  const rows = range(30, 1).map((run) => `a,f,${run},${run + 5},${run === 1 ? cell : run}`);
  const { value, notes } = runCliJson(['report', '-'], createStdin(`${HEADER},error`, ...rows));
  expect([value, notes.join()]).toEqual(['cost', expect.stringMatching(expected)]);
});

test("a table's stop reasons rank runs by evaluations", () => {
  const rows = range(5, 1).flatMap((run) => [
    `a,f,${run},0.0009,${run},target`,
    `b,f,${run},0.0001,${10 * run},target`,
  ]);
  const { pairwise } = runCliJson(['report', '-'], createStdin(`${HEADER},evaluations,stop_reason`, ...rows));
  expect(pairwise).toMatchObject([{ a: 'a', a12: 0, verdict: 'better' }]);
});

test('invalid outputs, and outputs that would overwrite an input, are rejected', () => {
  const study = writeStudy();
  const [records, out] = [join(study, 'records.jsonl'), join(study, 'out')];
  expectInputError(['report', study, '--report', records], /which is an input/);
  expectInputError(['report', study, '--out', records], /it is a file/);
  expectInputError(['report', study, '--out', out, '--format', 'pdf'], /--format must be one of html/);
  expectInputError(['report', '-', '--out', out, '--format', 'iohprofiler'], /trace/, createStdin(HEADER));
  expectInputError(['report', createTemporaryDirectory()], /neither manifest.json nor runs.csv/);
  expect(existsSync(out)).toBe(false);
});
