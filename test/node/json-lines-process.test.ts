import { expect, test } from 'vitest';
import { JsonLinesProcess, parseJsonLine } from '../../src/node/json-lines-process.ts';

test.each([
  ['1.5', 1.5],
  ['.5', 0.5],
  ['+1.0E+02', 100],
  ['inf', Infinity],
  ['-Infinity', -Infinity],
  ['-Inf', -Infinity],
  ['nan', null],
  ['-nan', null],
  ['NA', null],
  ['{"cost": NaN, "note": "inf", "constraints": [Infinity]}', { cost: null, note: 'inf', constraints: [Infinity] }],
])('%s is read as %o', (line, value) => {
  expect(parseJsonLine(line)).toEqual(value);
});

test.each(['information', '1,5', '1 2'])('%s is not read', (line) => {
  expect(() => parseJsonLine(line)).toThrow(SyntaxError);
});

test('responses arrive in order, for any chunking and line ending', async () => {
  const program = new JsonLinesProcess(
    String.raw`printf '[1,'; sleep 0.05; printf '2]\r\n\n3\n4\n'; read line; printf "$line"`,
  );
  expect([await program.receive(), await program.receive(), await program.receive()]).toEqual([[1, 2], 3, 4]);
  expect(await program.request({ é: 5 })).toEqual({ é: 5 });
  await expect(program.receive()).rejects.toThrow(/ended without answering/);
  await program.close();
});

test('close kills a program that does not exit', async () => {
  const program = new JsonLinesProcess('echo $$; exec sleep 60');
  const pid = await program.receive();
  await program.close(true);
  expect(() => process.kill(pid, 0)).toThrow(/ESRCH/);
});
