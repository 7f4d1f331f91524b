import { appendFileSync, cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { report } from '../../../src/node/report.ts';
import { compare, readStudy } from '../../../src/node/studies/index.ts';
import { comparisonReport } from '../../../src/reports/comparison/report.ts';
import { createTemporaryDirectory, expectInputError, ROOT, runCli, runCliJson } from '../../cli/run-cli.ts';
import { FUZZ_RUNS, generateCorruptedCopies } from '../../fuzz.ts';
import {
  readLines,
  readRunsWithoutTimes,
  readStoredLines,
  STALL_OPTIONS,
  startCli,
  waitUntil,
  writeFileIn,
  writeStallingStudy,
} from './study-files.ts';

const smallStudy = {
  algorithms: ['qa', 'pso'],
  functions: ['sphere'],
  dimensions: 2,
  runs: 3,
  evaluations: 60,
  workers: 1,
};

async function storeStudy(study = smallStudy) {
  const out = createTemporaryDirectory();
  await compare({ ...study, out });
  return out;
}

test('one worker, two, and a study that is killed and resumed give the same records', async () => {
  const directory = createTemporaryDirectory();
  const study = writeStallingStudy(directory);
  const [one, two, killed] = ['one', 'two', 'killed'].map((name) => join(directory, name));
  runCliJson(['compare', study, '--workers', 1, '--out', one]);
  runCliJson(['compare', study, '--workers', 2, '--out', two]);

  const { child, ended } = startCli(['compare', study, '--workers', 1, '--out', killed], STALL_OPTIONS);
  await waitUntil(() => existsSync(join(directory, 'stuck')));
  expectInputError(['compare', study, '--out', killed], /Another compare is writing/);
  child.kill('SIGKILL');
  await ended;
  // All 32 runs on the test function and three on the objective are on disk, in both files.
  expect([readStoredLines(killed).length, readLines(join(killed, 'runs.csv')).length]).toEqual([35, 36]);
  appendFileSync(join(killed, 'records.jsonl'), '{"algorithm":"qa","prob');
  const { counts } = runCliJson(['compare', study, '--workers', 2, '--out', killed]);

  expect(counts).toEqual({ total: 48, kept: 35, ran: 13, failed: 0 });
  expect(readRunsWithoutTimes(two)).toEqual(readRunsWithoutTimes(one));
  expect(readRunsWithoutTimes(killed)).toEqual(readRunsWithoutTimes(one));
});

test('Ctrl-C reports the finished runs, even if one is stuck', async () => {
  const directory = createTemporaryDirectory();
  const started = startCli(['compare', writeStallingStudy(directory), '--workers', 1], STALL_OPTIONS);
  await waitUntil(() => existsSync(join(directory, 'stuck')));
  started.child.kill('SIGINT');
  expect(await started.ended).toBe(0);
  expect(started.log).toMatch(/Stopped with 13 remaining/);
  expect(readStoredLines(join(directory, 'study-results'))).toHaveLength(35);
});

test('runs.csv has the documented columns, and labels stay text', async () => {
  const out = await storeStudy({ ...smallStudy, algorithms: [{ label: '=SUM(A1), "é"', algorithm: 'qa' }] });
  const [{ seed, cost, seconds }] = await Array.fromAsync((await readStudy(out)).records);
  expect(readLines(join(out, 'runs.csv')).slice(0, 2)).toEqual([
    'algorithm,problem,dimensions,instance,run,seed,cost,error,evaluations,seconds,stopReason',
    `"'=SUM(A1), ""é""",sphere,2,0,1,${seed},${cost},${cost},60,${seconds},evaluations`,
  ]);
});

test('an extended study runs only the missing runs, and equals one that ran at once', async () => {
  const out = await storeStudy();
  const before = readStoredLines(out);
  const extended = { ...smallStudy, algorithms: ['qa', 'pso', 'de'], instances: [0, 1], runs: 4 };
  expect((await compare({ ...extended, out })).counts).toMatchObject({ kept: 6, ran: 18 });
  expect(readStoredLines(out).slice(0, 6)).toEqual(before);
  // Requesting a subset discards no run.
  expect((await compare({ ...smallStudy, algorithms: ['de'], out })).counts).toMatchObject({ kept: 3, ran: 0 });
  expect(readRunsWithoutTimes(out)).toEqual(readRunsWithoutTimes(await storeStudy(extended)));
});

describe('changed settings', () => {
  const problemOptions = {
    functions: undefined,
    problems: [{ function: 'sphere', options: { pso: { inertia: 0.5 } } }],
  };
  test.each([
    [{ evaluations: 70 }, /6 runs.*on sphere, evaluations was 60 and is now 70/, 0],
    [{ seed: 2 }, /the seed was 1 and is now 2/, 0],
    [{ restart: false }, /restart was not set and is now false/, 0],
    [{ options: { inertia: 0.5 } }, /3 runs.*for pso, inertia was 0.7298 and is now 0.5/, 3],
    [{ algorithms: ['qa', { label: 'pso', algorithm: 'de' }] }, /for pso, /, 3],
    [problemOptions, /for pso on sphere, inertia/, 3],
  ])('%j is rejected, or replaces only the affected runs', async (change, message, kept) => {
    const out = await storeStudy();
    const readFiles = () => ['manifest.json', 'records.jsonl', 'runs.csv'].map((name) => readLines(join(out, name)));
    const before = readFiles();
    await expect(compare({ ...smallStudy, ...change, out })).rejects.toThrow(message);
    expect(readFiles()).toEqual(before);
    expect((await compare({ ...smallStudy, ...change, out, replace: true })).counts).toMatchObject({
      kept,
      ran: 6 - kept,
    });
    expect(readRunsWithoutTimes(out)).toEqual(readRunsWithoutTimes(await storeStudy({ ...smallStudy, ...change })));
  });

  test('an edited module is a change, and a moved module is not', async () => {
    const directory = createTemporaryDirectory();
    const source = readFileSync(join(ROOT, 'examples/ask-tell.js'), 'utf8');
    const createModuleStudy = (name, text) => {
      writeFileIn(directory, name, text);
      return { ...smallStudy, algorithms: [{ label: 'mine', module: name }], directory };
    };
    const out = await storeStudy(createModuleStudy('a.mjs', source));
    expect((await compare({ ...createModuleStudy('b.mjs', source), out })).counts.ran).toBe(0);
    await expect(compare({ ...createModuleStudy('b.mjs', `${source};`), out })).rejects.toThrow(
      /one of its files has changed/,
    );
  });
});

test('a corrupt line is named, and nothing is written over another tool’s runs.csv', async () => {
  const out = await storeStudy();
  writeFileIn(out, 'records.jsonl', `${readStoredLines(out).with(2, '{"alg').join('\n')}\n`);
  await expect(compare({ ...smallStudy, out })).rejects.toThrow(/Line 3 of .* is corrupt/);
  expect(readLines(join(out, 'runs.csv'))).toHaveLength(7);
  rmSync(join(out, 'manifest.json'));
  await expect(compare({ ...smallStudy, out })).rejects.toThrow(/contains a runs.csv but no manifest.json/);
});

test('a study stored in format 1 opens completely, and resumes', async () => {
  const out = createTemporaryDirectory();
  cpSync(join(ROOT, 'test/node/studies/stored-study-1'), out, { recursive: true });
  const { manifest, records } = await readStudy(out);
  const [first, ...others] = await Array.fromAsync(records);
  expect(manifest).toMatchObject({ formatVersion: 1, seed: 1, algorithms: [{ label: 'pso' }, { label: 'broken' }] });
  expect(first).toMatchObject({ algorithm: 'pso', problem: 'sphere', dimensions: 2, run: 1, evaluations: 50 });
  expect(first.trace.at(-1).cost).toBe(first.cost);
  expect(others.map(({ status }) => status)).toEqual(['ok', 'failed', 'failed']);

  const flags = '--algorithms pso --functions sphere --dimensions 2 --evaluations 50 --runs 3'.split(' ');
  expect(runCliJson(['compare', ...flags, '--out', out]).counts).toMatchObject({ kept: 2, ran: 1 });
  expect(readStoredLines(out)).toHaveLength(5);
  writeFileIn(out, 'manifest.json', { ...manifest, formatVersion: 2 });
  expect(runCli(['compare', ...flags, '--out', out]).stderr).toMatch(/written by a later yayla/);
});

test('a stored study that is corrupt anywhere gives a report or an InputError', async () => {
  const out = await storeStudy();
  const [manifest, [first, ...others]] = [readFileSync(join(out, 'manifest.json'), 'utf8'), readStoredLines(out)];
  const corruptions = fc.oneof(
    generateCorruptedCopies(JSON.parse(manifest)).map(({ text }) => [text, first]),
    generateCorruptedCopies(JSON.parse(first)).map(({ text }) => [manifest, text]),
  );
  const outcomeKinds = new Set();
  const property = fc.property(corruptions, async ([manifestText, line]) => {
    writeFileIn(out, 'manifest.json', manifestText);
    writeFileIn(out, 'records.jsonl', `${[line, ...others].join('\n')}\n`);
    const outcome = await report(out).catch((error) => error);
    outcomeKinds.add(outcome instanceof Error ? 'error' : 'report');
    if (outcome instanceof Error) return void expect(outcome).toBeInstanceOf(InputError);
    // Only the first line is altered, so the other five runs must be counted.
    expect(outcome.comparison.runs).toBeOneOf([5, 6]);
    expect(outcome.comparison.algorithms).toEqual(expect.arrayContaining(['qa', 'pso']));
    expect(comparisonReport(outcome).sections.length).toBeGreaterThan(0);
  });
  await fc.assert(property, { seed: 8, numRuns: FUZZ_RUNS });
  expect(outcomeKinds).toEqual(new Set(['report', 'error']));
  writeFileIn(out, 'manifest.json', manifest);
  writeFileIn(out, 'records.jsonl', `${JSON.stringify({ ...JSON.parse(first), cost: null })}\n`);
  await expect(report(out)).rejects.toThrow(/Line 1 of .* is corrupt/);
});
