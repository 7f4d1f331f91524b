// The CRC-32 checksums of a zip archive, which fflate neither verifies nor exposes.

/** The reflected CRC-32 polynomial. */
const POLYNOMIAL = 0xedb88320;
const END_RECORD_SIGNATURE = 0x06054b50;
const ZIP64_LOCATOR_SIGNATURE = 0x07064b50;

/** Entry `256 * k + byte` is the remainder of `byte` followed by `k` zero bytes. */
const REMAINDERS = new Int32Array(8 * 256);
for (let index = 0; index < REMAINDERS.length; index++) {
  let remainder = index < 256 ? index : REMAINDERS[index - 256];
  for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? POLYNOMIAL : 0);
  REMAINDERS[index] = remainder;
}

function createView(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Uses slicing-by-8, which consumes eight bytes in each iteration. */
export function computeCrc32(bytes: Uint8Array): number {
  const view = createView(bytes);
  let crc = -1;
  let offset = 0;
  for (; offset + 8 <= bytes.length; offset += 8) {
    const low = crc ^ view.getInt32(offset, true);
    const high = view.getInt32(offset + 4, true);
    crc =
      REMAINDERS[0x700 + (low & 255)] ^
      REMAINDERS[0x600 + ((low >>> 8) & 255)] ^
      REMAINDERS[0x500 + ((low >>> 16) & 255)] ^
      REMAINDERS[0x400 + (low >>> 24)] ^
      REMAINDERS[0x300 + (high & 255)] ^
      REMAINDERS[0x200 + ((high >>> 8) & 255)] ^
      REMAINDERS[0x100 + ((high >>> 16) & 255)] ^
      REMAINDERS[high >>> 24];
  }
  for (; offset < bytes.length; offset++) crc = (crc >>> 8) ^ REMAINDERS[(crc ^ bytes[offset]) & 255];
  return ~crc >>> 0;
}

/** Yields each entry's stored CRC-32 in the order of the central directory. The caller stops at the last entry. */
export function* generateStoredChecksums(archive: Uint8Array): Generator<number, never> {
  const view = createView(archive);
  const readUint16 = (offset: number): number => view.getUint16(offset, true);
  const readUint32 = (offset: number): number => view.getUint32(offset, true);
  let endOffset = archive.length - 22;
  while (readUint32(endOffset) !== END_RECORD_SIGNATURE) endOffset--;
  const isZip64 = readUint32(endOffset - 20) === ZIP64_LOCATOR_SIGNATURE;
  let offset = readUint32(isZip64 ? readUint32(endOffset - 12) + 48 : endOffset + 16);
  for (;;) {
    yield readUint32(offset + 16);
    // The fixed header is followed by the name, the extra field and the comment.
    offset += 46 + readUint16(offset + 28) + readUint16(offset + 30) + readUint16(offset + 32);
  }
}
