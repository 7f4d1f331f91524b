import { Command } from 'commander';
import { expect, test } from 'vitest';
import { addStudyFlags, createStudyFormatter } from '../../src/cli/study-flags.ts';
import { RULE_SETTINGS } from '../../src/tasks/rules/settings.ts';
import { SELECTION_SCHEMA } from '../../src/tasks/selection/settings.ts';

const createFormatter = (args, file) =>
  createStudyFormatter(addStudyFlags(new Command()).parse(args, { from: 'user' }), file);

test('a task setting is named as --setting, unless its table comes from a study file', () => {
  const reference = { parameter: 'bins', value: 3 };
  expect(createFormatter(['--rules', 'a.csv'])(reference)).toBe('--setting bins=3');
  expect(createFormatter([], 'study.json')(reference)).toBe('bins: 3');
});

test.each([
  ['--rules', RULE_SETTINGS],
  ['--select', SELECTION_SCHEMA],
])('every setting of %s is named by a flag', (flag, schema) => {
  const format = createFormatter([flag, 'a.csv']);
  const libraryOnly = ['algorithm', 'executor', 'signal', 'onProgress', 'score'];
  const names = Object.keys(schema).filter((name) => !libraryOnly.includes(name));
  expect(names.filter((parameter) => !format({ parameter }).startsWith('-'))).toEqual([]);
});
