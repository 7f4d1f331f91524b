import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError, runStudy } from '../../src/index.ts';
import { createStudyJsonSchema, studySchema } from '../../src/studies/description.ts';
import { portableHost } from '../../src/studies/host.ts';
import { planStudy } from '../../src/studies/plan.ts';
import { FUZZ_RUNS } from '../fuzz.ts';

const valid = { algorithms: ['qa'], functions: ['sphere'] };

test.each([
  [{ algorithms: undefined }, /algorithms is missing/],
  [{ algorithms: [] }, /algorithms must not be empty/],
  [{ algorithms: 'qa,ga' }, /algorithms must be an array; received "qa,ga"/],
  [{ algorithms: ['qa', 'gaa'] }, /Unknown algorithm "gaa".*pso/],
  [{ algorithms: ['qa', 'qa'] }, /Two algorithms have the label "qa"/],
  [{ algorithms: [{ name: 'qa' }] }, /algorithms\[0\].*"name".*label, algorithm, module/],
  [{ algorithms: [{ label: 'a' }] }, /exactly one of: algorithm, module, command/],
  [{ algorithms: [{ algorithm: 'qa', label: 'a\nb' }] }, /label must not contain line breaks/],
  [{ algorithms: [{ algorithm: 'pso', options: { inertia: 7 } }] }, /inertia must be a number from 0 to 1/],
  [{ algorithms: [{ algorithm: 'pso', settings: { inertia: 1 } }] }, /go in "options"/],
  [{ algorithms: ['./mine.js'] }, /requires `compare`, in Node/],
  [{ options: { inertia: 0.5 } }, /No algorithm of the study has the option "inertia"/],
  [{ functions: undefined }, /has no problem/],
  [{ functions: ['classic', 'sphere'] }, /Two problems have the label "sphere"/],
  [{ problems: [{ function: 'shubert', dimensions: 3 }] }, /dimensions must be 2 for shubert/],
  [{ problems: [{ function: 'levy', runs: 0 }] }, /problems\[0\].runs must be at least 1; received 0/],
  [{ problems: [{ function: 'levy', task: 'select' }] }, /"task" does not apply to a test function/],
  [{ problems: [{ function: 'levy', options: { ga: {} } }] }, /Unknown algorithm label "ga"/],
  [{ problems: [{ table: 'a.csv' }] }, /needs a "task"/],
  [{ functions: ['bbob-f1'], instances: '0-2' }, /For bbob-f1, instance must be/],
  [{ instances: '5-1' }, /such as 1-5,8/],
  [{ instances: '1-999999999' }, /more than 10,000/],
  [{ evals: 100 }, /"evals".*evaluations/],
  [{ evaluations: 1.5 }, /must be an integer; received 1.5/],
  [{ evaluations: 10, evaluationsPerDimension: 10 }, /not both/],
  [{ functions: ['bbob'], runs: 1e6 }, /24,000,000 runs, and the limit is 10,000,000/],
])('rejects %j', async (change, message) => {
  const promise = runStudy({ ...valid, ...change });
  await expect(promise).rejects.toThrow(message);
  await expect(promise).rejects.toBeInstanceOf(InputError);
});

test('any JSON at any path gives a manifest or an InputError', async () => {
  const names = fc.constantFrom('qa', 'levy', 'shubert', '1-3', '', '__proto__', 'constructor', 'qa.c1', 'select');
  const value = fc.oneof(names, fc.integer({ min: -2, max: 9 }), fc.array(names), fc.jsonValue({ maxDepth: 2 }));
  const keys = fc.constantFrom(...Object.keys(studySchema.shape), 'label', 'function', 'offset', 'settings', 'task');
  const changes = fc.dictionary(keys, fc.oneof(value, fc.dictionary(names, value)), { maxKeys: 1 });
  const outcomes = new Set();
  const property = fc.property(changes, changes, changes, async (study, algorithm, problem) => {
    const description = {
      algorithms: [{ algorithm: 'qa', ...algorithm }],
      problems: [{ function: 'sphere', ...problem }],
    };
    const outcome = await planStudy({ ...description, ...study }, portableHost).catch((error) => error);
    outcomes.add(outcome.constructor);
    expect(outcome.message ?? '').not.toMatch(/undefined|Invalid input|\[object/);
  });
  await fc.assert(property, { seed: 8, numRuns: 5 * FUZZ_RUNS });
  expect(outcomes).toEqual(new Set([Object, InputError]));
});

test('study.schema.json is the schema that checks studies (`npm run schema` writes it)', () => {
  expect(JSON.parse(readFileSync(new URL('../../study.schema.json', import.meta.url), 'utf8'))).toEqual(
    createStudyJsonSchema(),
  );
});
