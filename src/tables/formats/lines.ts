// Converts chunks of bytes in any encoding to UTF-8 blocks of complete lines.
import { describeValue, InputError } from '../../core/errors.ts';
import { formatCount } from '../../core/format.ts';
import { message, param } from '../../core/message.ts';
import { MAX_ROW_BYTES } from '../limits.ts';
import { CHUNK_BYTES, concatBytes } from './streams.ts';

const [LINE_FEED, CARRIAGE_RETURN, CONTROL_Z] = [10, 13, 26];
/** Layout detection uses the first block, so input is buffered until it has this many lines. */
const MIN_FIRST_BLOCK_LINES = 12;
const SAMPLE_LIMITS = { minLines: 10, maxLines: 300, maxBytes: 30_000 };

function createDecodingError(encoding: string): InputError {
  return new InputError(
    'malformed-input',
    message`The file is not valid ${encoding} text. Set ${param('encoding')} to its encoding, such as windows-1252 for a CSV from Excel, or utf-16le for Excel's Unicode text.`,
    { encoding },
  );
}

let utf8Decoder: InstanceType<typeof TextDecoder> | undefined;

/** Throws for invalid UTF-8. Blocks are not validated separately, because every non-ASCII cell is decoded here. */
export function decodeUtf8(bytes: Uint8Array): string {
  utf8Decoder ??= new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  try {
    return utf8Decoder.decode(bytes);
  } catch {
    throw createDecodingError('utf-8');
  }
}

/** Decodes complete `lines`, and normalizes line endings to \n. */
export function decodeLines(lines: Uint8Array): string {
  return decodeUtf8(lines).replace(/\r\n?/g, '\n');
}

/** Returns a function that transcodes a chunk to UTF-8, and flushes the decoder when called with no argument. */
async function createTranscoder(encoding: string): Promise<(chunk?: Uint8Array) => Uint8Array> {
  if (/^utf-?8$/i.test(encoding)) return (chunk = new Uint8Array()) => chunk;
  const { TextDecoder } = await import('@exodus/bytes/encoding-browser.js');
  let decoder: InstanceType<typeof TextDecoder>;
  try {
    decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  } catch {
    throw new InputError(
      'unknown-name',
      message`Unknown ${param('encoding')} ${describeValue(encoding)}. Examples: utf-8, windows-1252, utf-16le, shift_jis, gbk.`,
      { received: encoding },
    );
  }
  return (chunk) => {
    try {
      return new TextEncoder().encode(decoder.decode(chunk, { stream: chunk !== undefined }));
    } catch {
      throw createDecodingError(decoder.encoding);
    }
  };
}

function detectLineTerminator(bytes: Uint8Array): number {
  return bytes.subarray(0, -1).includes(LINE_FEED) ? LINE_FEED : CARRIAGE_RETURN;
}

function hasMinLineCount(bytes: Uint8Array): boolean {
  const terminator = detectLineTerminator(bytes);
  let end = bytes.indexOf(terminator);
  for (let lineCount = 1; lineCount < MIN_FIRST_BLOCK_LINES && end >= 0; lineCount++)
    end = bytes.indexOf(terminator, end + 1);
  return end >= 0;
}

/** Decodes the first lines of `block`. Comments and the first `skippedLineCount` lines don't count toward the limits. */
export function decodeSample(block: Uint8Array, skippedLineCount: number): string {
  const terminator = detectLineTerminator(block);
  let end = 0;
  for (let lineCount = -skippedLineCount, byteCount = 0; end < block.length && lineCount < SAMPLE_LIMITS.maxLines;) {
    if (lineCount >= SAMPLE_LIMITS.minLines && byteCount >= SAMPLE_LIMITS.maxBytes) break;
    const lineEnd = block.indexOf(terminator, end) + 1 || block.length;
    if (!(lineCount > 0 ? '\r\n' : '\r\n#%').includes(String.fromCharCode(block[end]))) {
      lineCount++;
      byteCount += lineEnd - end;
    }
    end = lineEnd;
  }
  return decodeLines(block.subarray(0, end));
}

/** Each block is a copy, and ends with a line break. A byte-order mark is removed. */
export async function* generateLineBlocks(
  chunks: AsyncIterable<Uint8Array>,
  encoding = 'utf-8',
): AsyncGenerator<Uint8Array> {
  const transcode = await createTranscoder(encoding);
  let buffered = new Uint8Array();
  let hasYielded = false;
  const takeBlock = (end: number): Uint8Array => {
    const hasByteOrderMark = !hasYielded && buffered[0] === 0xef && buffered[1] === 0xbb && buffered[2] === 0xbf;
    const block = buffered.subarray(hasByteOrderMark ? 3 : 0, end);
    buffered = buffered.subarray(end);
    hasYielded = true;
    return block;
  };
  for await (const chunk of chunks) {
    buffered = concatBytes([buffered, transcode(chunk)]);
    if (!hasYielded && buffered.length < MAX_ROW_BYTES && (chunk.length < CHUNK_BYTES || !hasMinLineCount(buffered)))
      continue;
    // A final \r may be the first byte of \r\n.
    const end = buffered.lastIndexOf(LINE_FEED) + 1 || buffered.lastIndexOf(CARRIAGE_RETURN, -2) + 1;
    if (buffered.length - end > MAX_ROW_BYTES) {
      const text = `A line exceeds the limit of ${formatCount(MAX_ROW_BYTES)} bytes. Check that the file is a table.`;
      throw new InputError('limit-exceeded', text, { max: MAX_ROW_BYTES });
    }
    if (end > 0) yield takeBlock(end);
  }
  // DOS programs end a file with Ctrl-Z.
  if (buffered.at(-1) === CONTROL_Z) buffered = buffered.subarray(0, -1);
  const flushed = transcode();
  if (buffered.length + flushed.length === 0) return;
  if (buffered.at(-1) !== LINE_FEED || flushed.length > 0)
    buffered = concatBytes([buffered, flushed, Uint8Array.of(LINE_FEED)]);
  yield takeBlock(buffered.length);
}
