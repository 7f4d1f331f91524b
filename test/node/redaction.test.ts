import { homedir } from 'node:os';
import { afterEach, expect, test, vi } from 'vitest';
import { redactCommand, redactMessage } from '../../src/node/redaction.ts';
import { getProgramName } from '../../src/studies/names.ts';

test.each([
  ['TOKEN=abc prog --password xyz', 'bad login abc, --password xyz', 'bad login ***, --password ***'],
  ['prog --key=s3cret -phunter22', 'keys s3cret and hunter22', 'keys *** and ***'],
  ['prog -H "Authorization: Bearer t0ken"', 'rejected t0ken', 'rejected ***'],
  ['prog db://ann:pa55@host/x', 'password pa55 failed', 'password *** failed'],
  ['sh -c "prog --password xyz"', 'xyz', '***'],
  ['python3 /srv/app/fit.py', 'File "/srv/app/fit.py", line 3: 1/2', 'File "fit.py", line 3: 1/2'],
  ['prog', `no ${homedir()}/data/a.csv in ${homedir()}`, 'no a.csv in ~'],
])('the output of `%s` is redacted', (command, text, expected) => {
  expect(redactCommand(text, command)).toBe(expected);
});

test.each([
  ['TOKEN="two words" /opt/bin/prog --password xyz', 'prog'],
  ['export TOKEN=abc; prog', 'prog'],
  ['TOKEN="a b" ./bin/sim --fast', 'sim'],
  ['KEY=$(cat /etc/key) python3 -u /home/ann/fit.py', 'fit.py'],
  ['sim --key=secret.py https://ann:pw@example.pl', 'sim'],

  ['prog --password hunter.py', 'prog'],
  ['python3 -u "my dir/fit.py" data.csv', 'fit.py'],
])('`%s` is named %s', (command, expected) => {
  expect(getProgramName(command)).toBe(expected);
});

test.each([
  ["ENOENT: open '/home/Ann Lee/work/data.csv'", "ENOENT: open 'data.csv'"],
  ['Error: no\n    at cost (file:///home/ann/cost.mjs:1:2)\n    at run', 'Error: no'],
  ["Can't load file:///srv/code/cost.mjs or C:\\Users\\ann\\cost.mjs", "Can't load cost.mjs or cost.mjs"],
  ['cannot write to /home/ann', 'cannot write to ~'],
  ['login with hunter2 failed', 'login with *** failed'],
  [
    '1/2 of x / y in data/a.csv, see https://example.org/a/b',
    '1/2 of x / y in data/a.csv, see https://example.org/a/b',
  ],
])('the message %j is stored as %j', (message, expected) => {
  expect(redactMessage(message, ['sim --password hunter2'])).toBe(expected);
});

test('a failure message loses expanded credentials, and keeps words that are other arguments', () => {
  const commands = ['uv run fit.py --token-id abc123 --password $HOME'];
  expect(redactMessage(`The run of abc123 got ${process.env.HOME}`, commands)).toBe('The run of *** got ***');
});

afterEach(() => vi.unstubAllEnvs());

test('inherited credentials are masked, and switches and other variables are not', () => {
  const env = { SVC_TOKEN: 'made-up-1', DB_URL: 'pg://bob:made-up-2@db', USE_AUTH: 'true', GIT_AUTHOR_NAME: 'Robin' };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const text = 'made-up-1 made-up-2 true Robin';
  expect(redactMessage(text)).toBe('*** *** true Robin');
  expect(redactCommand(text, 'sim')).toBe('*** *** true Robin');
});

test('arguments that a study file reads from the environment are masked', () => {
  vi.stubEnv('YAYLA_ARG_U', 'bob:made-up-1');
  vi.stubEnv('YAYLA_COMMAND', 'sim *.csv made-up-2');
  expect(redactCommand('denied made-up-1', `sim -u "\${YAYLA_ARG_U:?}"`)).toBe('denied ***');
  expect(redactCommand('denied made-up-2', `eval "\${YAYLA_COMMAND:?}"`)).toBe('denied ***');
});
