// Converts any byte source to fixed-size chunks.
import { checkLimit, MAX_FILE_BYTES } from '../limits.ts';

export type Bytes = Uint8Array | ArrayBuffer | Blob | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

export const CHUNK_BYTES = 1 << 20;

/** Undefined if unknown. Any stream may have a `size` property, as a Blob does. */
export function getByteLength(source: Bytes): number | undefined {
  return 'byteLength' in source ? source.byteLength : (source as { size?: number }).size;
}

async function* iterateSource(source: Bytes): AsyncGenerator<Uint8Array> {
  if (ArrayBuffer.isView(source)) {
    yield new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  } else if ('stream' in source) {
    yield* iterateSource(source.stream());
  } else if ('getReader' in source) {
    // Safari's streams can't be iterated.
    const reader = source.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } else if (Symbol.asyncIterator in source) {
    for await (const segment of source) yield typeof segment === 'string' ? new TextEncoder().encode(segment) : segment;
  } else {
    yield new Uint8Array(source);
  }
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/**
 * Yields chunks of CHUNK_BYTES for any segmentation of `source`, so that a pipe gives the same result as a file.
 * A chunk is valid until the next is requested, and `source` may reuse its buffer in the same way.
 */
export async function* generateChunks(source: Bytes): AsyncGenerator<Uint8Array> {
  checkLimit(getByteLength(source) ?? 0, MAX_FILE_BYTES, 'bytes');
  let buffer: Uint8Array | undefined;
  let totalBytes = 0;
  for await (const segment of iterateSource(source)) {
    checkLimit(totalBytes + segment.length, MAX_FILE_BYTES, 'bytes');
    for (let offset = 0; offset < segment.length;) {
      const bufferedBytes = totalBytes % CHUNK_BYTES;
      const part = segment.subarray(offset, offset + CHUNK_BYTES - bufferedBytes);
      offset += part.length;
      totalBytes += part.length;
      if (part.length === CHUNK_BYTES) {
        yield part;
        continue;
      }
      buffer ??= new Uint8Array(CHUNK_BYTES);
      buffer.set(part, bufferedBytes);
      if (totalBytes % CHUNK_BYTES === 0) yield buffer;
    }
  }
  if (buffer && totalBytes % CHUNK_BYTES > 0) yield buffer.subarray(0, totalBytes % CHUNK_BYTES);
}

export async function* prependItem<Item>(first: Item, rest: AsyncIterable<Item>): AsyncGenerator<Item> {
  yield first;
  yield* rest;
}
