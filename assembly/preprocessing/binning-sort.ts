// An LSD radix sort of one column. An entry is a u64: 32 bits of the sort key in the high half, and the row in the low
// half.
import { getRowAddress } from '../wasm/vector/rows';

const BUCKET_OFFSETS = memory.data(4 * 256, 16);

/** A key whose unsigned order is the order of the values, with -0 equal to 0. */
function getSortKey(values: usize, row: i32): u64 {
  const bits = load<i64>(getRowAddress(values, row, 8));
  // Negation, unlike inversion, preserves the zero low bytes of an integer value, so their passes are skipped.
  return u64(select<i64>(-bits, bits | i64.MIN_VALUE, bits < 0));
}

/** A stable sort by one byte of the entries. */
function sortByByte(source: usize, target: usize, count: i32, byte: usize): void {
  const end = getRowAddress(source, count, 8);
  for (let bucket: usize = 0; bucket < 1024; bucket += 16) v128.store(BUCKET_OFFSETS + bucket, i32x4.splat(0));
  for (let entry = source; entry < end; entry += 8) {
    const bucket = usize(load<u8>(entry + byte)) << 2;
    store<usize>(bucket, load<usize>(bucket, BUCKET_OFFSETS) + 8, BUCKET_OFFSETS);
  }
  for (let bucket: usize = 0, start = target; bucket < 1024; bucket += 4) {
    const bytes = load<usize>(bucket, BUCKET_OFFSETS);
    store<usize>(bucket, start, BUCKET_OFFSETS);
    start += bytes;
  }
  for (let entry = source; entry < end; entry += 8) {
    const bucket = usize(load<u8>(entry + byte)) << 2;
    const address = load<usize>(bucket, BUCKET_OFFSETS);
    store<u64>(address, load<u64>(entry));
    store<usize>(bucket, address + 8, BUCKET_OFFSETS);
  }
}

/**
 * Sorts the non-NaN rows by value, stably, and returns their count.
 * @param values IN f64[count]
 * @param rows OUT i32[count]: row indices in ascending order of value
 * @param ranks OUT i32[count]: for each of `rows`, the index of its value in `distinct`
 * @param distinct OUT f64[count]: the distinct values, ascending
 * @param scratch SCRATCH u64[2][count]
 */
export function sortValues(values: usize, count: i32, rows: usize, ranks: usize, distinct: usize, scratch: usize): i32 {
  let entries = scratch;
  let buffer = getRowAddress(scratch, count, 8);
  let presentCount = 0;
  for (let row = 0; row < count; row++) {
    const value = load<f64>(getRowAddress(values, row, 8));
    store<i32>(getRowAddress(entries, presentCount, 8), row);
    presentCount += i32(value <= Infinity);
  }
  for (let shift: u64 = 0; shift < 64; shift += 32) {
    let varyingBits: u32 = 0;
    for (let index = 0; index < presentCount; index++) {
      const entry = getRowAddress(entries, index, 8);
      const key = getSortKey(values, load<i32>(entry));
      store<u32>(entry, u32(key >> shift), 4);
      varyingBits |= u32(key >> shift) ^ load<u32>(entries, 4);
    }
    for (let byte: usize = 4; varyingBits != 0; byte++, varyingBits >>= 8) {
      if ((varyingBits & 255) == 0) continue;
      sortByByte(entries, buffer, presentCount, byte);
      const sorted = buffer;
      buffer = entries;
      entries = sorted;
    }
  }
  let rank = -1;
  let previous = NaN;
  for (let index = 0; index < presentCount; index++) {
    const row = load<i32>(getRowAddress(entries, index, 8));
    const value = load<f64>(getRowAddress(values, row, 8));
    rank += i32(value != previous);
    previous = value;
    store<i32>(getRowAddress(rows, index, 4), row);
    store<i32>(getRowAddress(ranks, index, 4), rank);
    store<f64>(getRowAddress(distinct, rank, 8), value);
  }
  return presentCount;
}
