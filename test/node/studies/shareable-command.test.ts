import { execSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { toShareableCommand } from '../../../src/node/studies/shareable-command.ts';
import { createDirectoryWithFiles } from './study-files.ts';

const FILES = { 'data.csv': '', 'print.sh': 'printf "[%s]" "$LEVEL" "$@"' };

test.each([
  'python3 fit.py data.csv --passes 12 --rate=1e-3 depth=4 -v 2>&1',
  'OMP_NUM_THREADS=1 uv run fit.py --token "$API_TOKEN"',
  'cd . && python3 -m package.fit',
  'java -jar fit.jar',
])('%s is kept', (command) => {
  expect(toShareableCommand(command, createDirectoryWithFiles(FILES), new Map())).toBe(command);
});

test.each([
  ["sh print.sh -H 'Authorization: Bearer abc123'", { YAYLA_ARG_H: 'Authorization: Bearer abc123' }],
  ["sh print.sh --dsn='host=x password=abc123'", { YAYLA_ARG_DSN: 'host=x password=abc123' }],
  ['sh print.sh -u bob:abc123 -u eve:abc123', { YAYLA_ARG_U: 'bob:abc123', YAYLA_ARG_U_2: 'eve:abc123' }],
  ['sh print.sh --pwd abc123 --pin 123', { YAYLA_ARG_PWD: 'abc123', YAYLA_ARG_PIN: '123' }],
  ['LEVEL=abc123 sh print.sh data.csv', { YAYLA_ARG_LEVEL: 'abc123' }],
  ['sh print.sh abc123== -pabc123', { YAYLA_ARG_2: 'abc123==', YAYLA_ARG_3: '-pabc123' }],
  ['sh print.sh *.csv $(echo abc123)', { YAYLA_COMMAND: 'sh print.sh *.csv $(echo abc123)' }],
])('%s runs with the same arguments from the environment', (command, values) => {
  const cwd = createDirectoryWithFiles(FILES);
  const variables = new Map();
  const shareable = toShareableCommand(command, cwd, variables);
  expect(shareable).not.toContain('123');
  expect([...variables.values()]).toEqual(Object.keys(values));
  const options = { cwd, encoding: 'utf8', env: { ...process.env, ...values } };
  expect(execSync(shareable, options)).toBe(execSync(command, options));
  expect(toShareableCommand(shareable, cwd, new Map())).toBe(shareable);
});
