import { open, stat } from 'node:fs/promises';
import type { CreateGunzip } from '../tables/formats/gzip.ts';
import { CHUNK_BYTES } from '../tables/formats/streams.ts';
import { type ReadSettings, readTableWith, type TableSource } from '../tables/read-table.ts';
import type { Table } from '../tables/table.ts';
import { createFileError } from './files.ts';

/** Unlike DecompressionStream, zlib reads a file of several members, as bgzip and `cat a.gz b.gz` write. */
function createGunzip(): ReturnType<CreateGunzip> {
  const gunzip = process.getBuiltinModule('node:zlib').createGunzip({ chunkSize: CHUNK_BYTES / 4 });
  return process.getBuiltinModule('node:stream').Duplex.toWeb(gunzip) as ReturnType<CreateGunzip>;
}

/** Each chunk is valid until the next is requested, because the buffer is reused. */
async function* readFileChunks(path: string | URL): AsyncGenerator<Uint8Array> {
  await using file = await open(path);
  for (const buffer = new Uint8Array(CHUNK_BYTES); ;) {
    const { bytesRead } = await file.read(buffer, 0, CHUNK_BYTES);
    if (bytesRead === 0) return;
    yield buffer.subarray(0, bytesRead);
  }
}

/** A `path` of `-` is standard input. */
export async function readTableFile(path: string | URL, settings?: ReadSettings): Promise<Table> {
  try {
    const source =
      path === '-' ? process.stdin : Object.assign(readFileChunks(path), { size: (await stat(path)).size });
    return await readTableWith(createGunzip, source, settings);
  } catch (error) {
    throw createFileError('read', String(path), error);
  }
}

/** Reads a table from a file, text, bytes, a stream or an array of objects. A string with no line break is a path. */
export function readTable(source: TableSource | URL, settings?: ReadSettings): Promise<Table> {
  const isPath = source instanceof URL || (typeof source === 'string' && /^[^\r\n]+$/.test(source));
  return isPath ? readTableFile(source, settings) : readTableWith(createGunzip, source, settings);
}
