import { closeSync, createReadStream, fstatSync, openSync, readSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { CheckpointStore } from '../tasks/minimize/checkpoint-store.ts';
import { createFileError } from './files.ts';

function endsMidLine(descriptor: number): boolean {
  const { size } = fstatSync(descriptor);
  const lastByte = Buffer.alloc(1);
  return size > 0 && readSync(descriptor, lastByte, 0, 1, size - 1) === 1 && lastByte.toString() !== '\n';
}

/** An append-only checkpoint file. Each line is written synchronously, so it persists if the process is killed. */
export function checkpointFile(path: string): CheckpointStore {
  let descriptor: number | undefined;
  function append(text: string): void {
    try {
      const isFirstWrite = descriptor === undefined;
      descriptor ??= openSync(path, 'a+');
      writeFileSync(descriptor, `${isFirstWrite && endsMidLine(descriptor) ? '\n' : ''}${text}\n`);
    } catch (error) {
      throw createFileError('write', path, error);
    }
  }
  return {
    name: path,
    async *read(): AsyncIterable<string> {
      const input = createReadStream(path);
      try {
        yield* createInterface({ input, crlfDelay: Infinity });
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw createFileError('read', path, error);
      } finally {
        input.destroy();
      }
    },
    append,
    appendAll: (lines) => append(lines.join('\n')),
    close(): void {
      if (descriptor !== undefined) closeSync(descriptor);
      descriptor = undefined;
    },
  };
}
