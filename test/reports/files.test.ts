import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFileChunks } from '../../src/node/report-files.ts';
import { generateIohprofilerFiles } from '../../src/reports/comparison/iohprofiler.ts';
import { createTemporaryDirectory } from '../cli/run-cli.ts';
import { createRecord } from './runs.ts';

test('interleaved chunks form complete files, and an error preserves the existing files', async () => {
  const directory = createTemporaryDirectory();
  const longText = 'é'.repeat(9e6);
  async function* generateChunks(failure) {
    yield { path: 'a', text: failure ? 'new' : '1' };
    yield { path: 'b', text: longText };
    if (failure) throw failure;
    yield { path: 'a', text: '2' };
  }
  await writeFileChunks(directory, generateChunks());
  await expect(writeFileChunks(directory, generateChunks(new Error('read failed')))).rejects.toThrow('read failed');
  expect(readdirSync(directory)).toEqual(['a', 'b']);
  expect(readFileSync(join(directory, 'a'), 'utf8')).toBe('12');
  expect(readFileSync(join(directory, 'b'), 'utf8') === longText).toBe(true);
});

test('an IOHprofiler run starts at evaluation 1, even if its first points violated a constraint', async () => {
  const chunks = generateIohprofilerFiles([createRecord('a', 1, [[7, 2.5]])], { algorithms: [], problems: [] });
  expect((await chunks.next()).value.text).toBe('evaluations raw_y\n1 inf\n7 2.5\n1000 2.5\n');
});

async function exportFunctionIds(...problems) {
  const records = problems.map(({ label }) => createRecord('a', 1, [[1, 1]], { problem: label }));
  const manifest = { algorithms: [], problems: problems.map((problem) => ({ ...problem, dimensions: 2 })) };
  const chunks = await Array.fromAsync(generateIohprofilerFiles(records, manifest));
  return chunks.filter(({ path }) => path.endsWith('.json')).map(({ text }) => JSON.parse(text).function_id);
}

test('a built-in function has one IOHprofiler number, whatever its study or label', async () => {
  const [sphere, ackley, shubert] = ['sphere', 'ackley', 'shubert'].map((name) => ({ label: name, function: name }));
  expect(await exportFunctionIds(shubert, ackley, sphere)).toEqual([111, 105, 101]);
  expect(await exportFunctionIds({ ...ackley, label: 'f' }, { label: 'g', function: 'bbob-f7' })).toEqual([105, 7]);
});

test("a user's problem has its own IOHprofiler number in every study", async () => {
  const [square, cube] = ['x^2', 'x^3'].map((expr) => ({ label: 'sphere', objective: { expr } }));
  const [[squareId], [cubeId]] = [await exportFunctionIds(square), await exportFunctionIds(cube)];
  expect(await exportFunctionIds({ label: 'levy', function: 'levy' }, square)).toEqual([109, squareId]);
  expect(squareId).toBeGreaterThanOrEqual(1e6);
  expect(cubeId).not.toBe(squareId);
});
