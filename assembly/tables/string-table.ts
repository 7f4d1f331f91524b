// An open-addressing hash table of a table's distinct texts. A slot is three u32: a hash, the text's address, and its code.
import { CARRIAGE_RETURN, copyText, getLaneMask, loadByte, loadEightBytes, loadWord, mixHash } from './bytes';

const SLOT_BYTES: usize = 12;

/** Allocated by src/tables/formats/column-reader.ts. */
@unmanaged
export class StringTable {
  /** INOUT u32[mask + 1][3], set by `rehashStringTable`. */
  slots: usize = 0;
  /** The slot count, a power of two, minus 1. */
  mask: u32 = 0;
  /** OUT u8[]: where the next new text is copied. */
  nextAddress: usize = 0;
  /** Prevents the loads of `prefetchSlots` from being optimized away. */
  prefetchSink: u32 = 0;
}

function equalsStoredText(start: usize, end: usize, storedText: usize): bool {
  for (let address = start; address < end; address += 16) {
    const mismatchMask = i8x16.bitmask(i8x16.ne(v128.load(address), v128.load(storedText + (address - start))));
    if (mismatchMask & inline.always(getLaneMask(address, end))) return false;
  }
  return loadByte(storedText + (end - start)) == CARRIAGE_RETURN;
}

/** Never 0. Equal texts have different hashes in different columns, so a slot needn't store its column. */
export function hashText(column: u32, start: usize, end: usize): u32 {
  let hash: u64 = 0;
  for (let address = start; address < end; address += 8)
    hash = inline.always(mixHash(hash, inline.always(loadEightBytes(address, end))));
  return (u32(inline.always(mixHash(hash, 0)) >> 32) + column * 0x9e3779b1) | 0x80000000;
}

/** Loads slots into the CPU cache. These loads overlap, whereas those of `internText` would be serialized. */
export function prefetchSlots(table: StringTable, hashes: usize, count: u32): void {
  let sink: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    sink |= load<u32>(table.slots + SLOT_BYTES * usize(loadWord(hashes, index) & table.mask));
  }
  table.prefetchSink = sink;
}

/** Returns the text's code in its column. A new text is copied to `nextAddress`, and gets `nextCode`. */
export function internText(table: StringTable, hash: u32, start: usize, end: usize, nextCode: u32): u32 {
  let slotIndex = hash;
  while (true) {
    const slot = table.slots + SLOT_BYTES * usize(slotIndex++ & table.mask);
    const storedText = load<usize>(slot, 4);
    if (storedText == 0) {
      const copy = table.nextAddress;
      store<u32>(slot, hash);
      store<usize>(slot, copy, 4);
      store<u32>(slot, nextCode, 8);
      table.nextAddress = inline.always(copyText(start, end, copy));
      return nextCode;
    }
    if (load<u32>(slot) == hash && inline.always(equalsStoredText(start, end, storedText))) return load<u32>(slot, 8);
  }
}

/**
 * Moves the entries to a larger array of slots.
 * @param stringTable INOUT StringTable
 * @param slots OUT u32[slotCount][3], zeroed by the caller. `slotCount` is a power of two.
 */
export function rehashStringTable(stringTable: usize, slots: usize, slotCount: u32): void {
  const table = changetype<StringTable>(stringTable);
  const end: usize = table.slots == 0 ? 0 : table.slots + SLOT_BYTES * usize(table.mask + 1);
  for (let oldSlot = table.slots; oldSlot < end; oldSlot += SLOT_BYTES) {
    if (load<u32>(oldSlot, 4) == 0) continue;
    let slotIndex = load<u32>(oldSlot) & (slotCount - 1);
    while (load<u32>(slots + SLOT_BYTES * usize(slotIndex), 4) != 0) slotIndex = (slotIndex + 1) & (slotCount - 1);
    store<u64>(slots + SLOT_BYTES * usize(slotIndex), load<u64>(oldSlot));
    store<u32>(slots + SLOT_BYTES * usize(slotIndex), load<u32>(oldSlot, 8), 8);
  }
  table.slots = slots;
  table.mask = slotCount - 1;
}
