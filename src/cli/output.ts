// Results go to standard output, and notes to standard error.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { escapeControlCharacters } from '../core/format.ts';

export { formatTextTable } from '../reports/text.ts';

let hasWriteFailed = false;

/** Returns false if the caller should wait for 'drain'. A failure is emitted as the stream's 'error' event. */
export function writeOutput(text: string): boolean {
  const stream: NodeJS.WritableStream = process.stdout;
  // A pipe or a terminal is a socket. Testing its class would load node:net at every start.
  if ('connecting' in stream) return stream.write(text);
  // Node's stream for a file ignores a short write; writeFileSync retries the remainder and gets the error.
  try {
    if (!hasWriteFailed) writeFileSync(process.stdout.fd, text);
  } catch (error) {
    hasWriteFailed = true;
    stream.emit('error', error);
  }
  return true;
}

export function print(...lines: readonly string[]): void {
  writeOutput(`${escapeControlCharacters(lines.join('\n'))}\n`);
}

export function printNote(...lines: readonly string[]): void {
  for (const line of lines) process.stderr.write(`${escapeControlCharacters(line)}\n`);
}

/** JSON has no Infinity, so it is written as a string, where null would hide it. */
export function formatJson(document: unknown): string {
  const replaceInfinity = (_: string, value: unknown): unknown =>
    value === Infinity || value === -Infinity ? String(value) : value;
  return `${JSON.stringify(document, replaceInfinity, 2)}\n`;
}

export function printJson(document: unknown): void {
  writeOutput(formatJson(document));
}

/** Writes to standard output with backpressure. */
export async function printChunks(chunks: Iterable<string>): Promise<void> {
  for (const chunk of chunks) if (!writeOutput(chunk)) await once(process.stdout, 'drain');
}
