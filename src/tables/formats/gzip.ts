// Streaming gzip decompression with a limit on the compression ratio.
import { InputError } from '../../core/errors.ts';
import { checkCompressionRatio } from '../limits.ts';

/** A decompressor may inflate all of its input at once, and deflate expands up to 1,032 times. */
const MAX_WRITE_BYTES = 16_384;

export type CreateGunzip = () => ReadableWritablePair<Uint8Array, Uint8Array<ArrayBuffer>>;

export async function* decompressGzip(
  chunks: AsyncIterable<Uint8Array>,
  createGunzip: CreateGunzip,
): AsyncGenerator<Uint8Array> {
  const { readable, writable } = createGunzip();
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  let [compressedBytes, inflatedBytes] = [0, 0];
  let sourceError: unknown;
  const writeInput = async (): Promise<void> => {
    try {
      for await (const chunk of chunks) {
        compressedBytes += chunk.length;
        for (let offset = 0; offset < chunk.length; offset += MAX_WRITE_BYTES) {
          // A write error is ignored here, because `reader.read` rejects with the same error.
          const input = new Uint8Array(chunk.subarray(offset, offset + MAX_WRITE_BYTES));
          if (await writer.write(input).catch(() => true)) return;
        }
      }
    } catch (error) {
      sourceError = error;
      return writer.abort(error);
    }
    await writer.close();
  };
  writeInput().catch(() => undefined);
  try {
    for (;;) {
      const { done, value } = await reader.read().catch((cause: unknown) => {
        const text =
          'The gzip data is truncated, corrupt, or followed by other data. Decompress it first, or copy the file again.';
        throw sourceError ?? new InputError('malformed-input', text, {}, { cause });
      });
      if (done) return;
      inflatedBytes += value.length;
      checkCompressionRatio(inflatedBytes, compressedBytes);
      yield value;
    }
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}
