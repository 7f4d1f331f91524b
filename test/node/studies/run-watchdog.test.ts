import { expect, test } from 'vitest';
import { compare } from '../../../src/node/studies/index.ts';
import { createDirectoryWithFiles } from './study-files.ts';

const createObjective = (body) => `import { execSync } from 'node:child_process';
  export const bounds = [[0, 1]]; export default () => { ${body} };`;

test('runs that hang past their time limit are recorded as failed, and later runs still execute', async () => {
  const directory = createDirectoryWithFiles({
    'blocked.mjs': createObjective('Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);'),
    'pending.mjs': createObjective('return new Promise(() => {});'),
    'child.mjs': createObjective(`execSync('"${process.execPath}" silent.cjs', { cwd: import.meta.dirname });`),
    'stuck.mjs': 'export default function* () { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); }',
    'silent.cjs': 'setTimeout(() => {}, 600_000);',
  });
  const command = `"${process.execPath}" silent.cjs`;
  const modules = ['blocked.mjs', 'pending.mjs', ...(process.platform === 'linux' ? ['child.mjs'] : [])];
  const objectives = [...modules.map((module) => ({ module })), { command, bounds: [[0, 1]] }];
  const settings = { runs: 1, evaluations: 5, time: 0.2, directory };
  const studies = await Promise.all([
    compare({ ...settings, algorithms: ['de'], problems: objectives.map((objective) => ({ objective })), workers: 3 }),
    compare({ ...settings, algorithms: ['stuck.mjs', { command }, 'de'], functions: ['sphere'], workers: 1 }),
  ]);
  const records = studies.flatMap((study) => study.records);
  expect(records.pop()).toMatchObject({ algorithm: 'de', status: 'ok' });
  expect(records.map(({ message }) => message)).toEqual(
    Array(objectives.length + 2).fill(expect.stringContaining('stopped 2 s after its time limit of 0.2 s')),
  );
});
