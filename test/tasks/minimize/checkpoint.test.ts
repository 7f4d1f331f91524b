import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expression, minimize, testFunction } from '../../../src/index.ts';
import { checkpointFile } from '../../../src/node/checkpoint-file.ts';
import { createTemporaryDirectory } from '../../cli/run-cli.ts';
import { BOUNDS, createMemoryStore, getDeterministicFields, shiftedSphere } from './fixtures.ts';

const BASE_SETTINGS = { objective: shiftedSphere, bounds: BOUNDS, name: 'bowl', algorithm: 'pso', evaluations: 100 };

test('format 1 still opens', async () => {
  const lines = readFileSync(new URL('checkpoint-v1.jsonl', import.meta.url), 'utf8').split('\n');
  const result = await minimize({
    name: 'fixture',
    objective: () => expect.unreachable(),
    variables: {
      x: [0, 1],
      rate: { type: 'log', min: 0.001, max: 1 },
      n: { type: 'integer', min: 1, max: 9 },
      kind: { type: 'choice', values: ['a', 'b'] },
      on: { type: 'boolean' },
    },
    start: [1, 2, 3].map((n) => ({ x: 0.5, rate: 0.01, n, kind: 'a', on: true })),
    evaluations: 3,
    checkpoint: createMemoryStore(lines),
  });
  expect(result).toMatchObject({ x: { n: 3 }, cost: 7.5, nanCount: 1, checkpoint: { replayed: 3 } });
});

test('a file truncated at any offset resumes, repeats only the lost evaluations, and is then complete', async () => {
  const path = join(createTemporaryDirectory(), 'run.jsonl');
  const expected = getDeterministicFields(await minimize({ ...BASE_SETTINGS, checkpoint: checkpointFile(path) }));
  const text = readFileSync(path, 'utf8');
  const headerLength = text.indexOf('\n');
  for (const length of [
    0,
    1,
    30,
    headerLength,
    headerLength + 1,
    headerLength + 9,
    2000,
    text.length - 3,
    text.length - 1,
  ]) {
    writeFileSync(path, text.slice(0, length));
    const completeRecordCount = text.slice(headerLength, length).match(/\d\]$(?=\n)|\],[\d.e-]+\]$/gm)?.length ?? 0;
    let callCount = 0;
    const settings = {
      ...BASE_SETTINGS,
      objective: (x) => ++callCount && shiftedSphere(x),
      checkpoint: checkpointFile(path),
    };
    expect(getDeterministicFields(await minimize(settings))).toEqual(expected);
    await minimize(settings);
    // Each resumed run verifies up to two records.
    expect(callCount).toBe(100 - completeRecordCount + Math.min(completeRecordCount, 2) + 2);
  }
});

test('a noisy objective that evaluates a point repeatedly is replayed in order', async () => {
  let callCount = 0;
  const settings = {
    variables: { on: { type: 'boolean' } },
    objective: () => Math.sin(++callCount),
    evaluations: 50,
    checkpoint: createMemoryStore(),
  };
  const first = await minimize(settings);
  expect(getDeterministicFields(await minimize(settings))).toEqual(getDeterministicFields(first));
  expect(callCount).toBe(50);
});

test('a batch objective receives only two recorded points and the unrecorded ones', async () => {
  const checkpoint = createMemoryStore();
  const sizes = [];
  await minimize({ ...BASE_SETTINGS, evaluations: 50, checkpoint });
  const result = await minimize({
    ...BASE_SETTINGS,
    objective: (points) => sizes.push(points.length) && points.map(shiftedSphere),
    batch: true,
    checkpoint,
  });
  expect(sizes).toEqual([1, 1, 30, 20]);
  expect(getDeterministicFields(result)).toEqual(getDeterministicFields(await minimize(BASE_SETTINGS)));
});

test('recorded costs stay valid under another seed, a new formula constraint, or maximising', async () => {
  const checkpoint = createMemoryStore();
  await minimize({ ...BASE_SETTINGS, checkpoint });
  for (const change of [{ seed: 2 }, { maximize: true }, { constraints: [expression('x[0] <= 0')] }]) {
    expect(getDeterministicFields(await minimize({ ...BASE_SETTINGS, ...change, checkpoint }))).toEqual(
      getDeterministicFields(await minimize({ ...BASE_SETTINGS, ...change })),
    );
  }
});

test("another problem's checkpoint is rejected, and left unchanged", async () => {
  const createSphere = (instance) => testFunction('sphere', { dimensions: 2, instance });
  for (const [before, after, part] of [
    [{}, { bounds: [BOUNDS[0], [-5, 6]] }, 'variables'],
    [{}, { tolerance: 0.1 }, 'constraints'],
    [{}, { objective: (x) => x[0] }, 'objective'],
    [
      { constraints: [{ value: shiftedSphere, max: 1 }] },
      { constraints: [{ value: shiftedSphere, max: 2 }] },
      'objective',
    ],
    [{ name: 'one' }, { name: 'two' }, 'objective'],
    [{ objective: expression('x[0]') }, { objective: expression('x[1]') }, 'objective'],
    [{ objective: await createSphere(1) }, { objective: await createSphere(2) }, 'objective'],
  ]) {
    const checkpoint = createMemoryStore();
    await minimize({ ...BASE_SETTINGS, name: undefined, ...before, checkpoint });
    await expect(minimize({ ...BASE_SETTINGS, name: undefined, ...after, checkpoint })).rejects.toThrow(
      `another problem: it differs in its ${part}`,
    );
    expect(checkpoint.lines).toHaveLength(101);
  }
});

test.each([
  ['a,b\n1,2', /is not a yayla checkpoint/],
  ['{\n  "name": "my data"\n}', /is not a yayla checkpoint/],
  ['{"format":"yayla-checkpoint","version":3}\n', /format 3.*Upgrade/],
  ['{"format":"yayla-checkpoint","version":1}\n', /belongs to another problem/],
])('the file %j is rejected, and left unchanged', async (text, message) => {
  const path = join(createTemporaryDirectory(), 'other');
  writeFileSync(path, text);
  await expect(minimize({ ...BASE_SETTINGS, checkpoint: checkpointFile(path) })).rejects.toThrow(message);
  expect(readFileSync(path, 'utf8')).toBe(text);
});
