// Text is UTF-8. Each text buffer has 64 bytes of padding at its end, since vector loads and stores overrun a cell.

export const TAB: u32 = 9;
export const LINE_FEED: u32 = 10;
/** Terminates each string that is passed to JavaScript. `splitRows` guarantees that no cell contains it. */
export const CARRIAGE_RETURN: u32 = 13;
export const SPACE: u32 = 32;
export const MINUS: u32 = 45;
export const ZERO: u32 = 48;

export function loadByte(address: usize): u32 {
  return u32(load<u8>(address));
}

export function loadWord(array: usize, index: u32): u32 {
  return load<u32>(array + (usize(index) << 2));
}

export function matchByte(bytes: v128, byte: u32): v128 {
  return i8x16.eq(bytes, i8x16.splat(i8(byte)));
}

/** A bitmask of the lanes of the vector at `address` that precede `end`. */
export function getLaneMask(address: usize, end: usize): i32 {
  return (1 << min(i32(end - address), 16)) - 1;
}

/** Copies the bytes from `start` to `end` and a CARRIAGE_RETURN to `output`. Returns the next output address. */
export function copyText(start: usize, end: usize, output: usize): usize {
  const length = end - start;
  for (let offset: usize = 0; offset < length; offset += 16) v128.store(output + offset, v128.load(start + offset));
  store<u8>(output + length, CARRIAGE_RETURN);
  return output + length + 1;
}

/** Mixes eight `bytes` into `hash`. The upper 32 bits of the result are the best distributed. */
export function mixHash(hash: u64, bytes: u64): u64 {
  const product = (hash ^ bytes) * 0x9e3779b97f4a7c15;
  return product ^ (product >> 29);
}

/** Loads eight bytes, with zeros from `end` on. Requires `address` < `end`. */
export function loadEightBytes(address: usize, end: usize): u64 {
  return load<u64>(address) & (u64.MAX_VALUE >> u64(8 * max(8 - i32(end - address), 0)));
}
