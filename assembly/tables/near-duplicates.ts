// Finds the texts that may have equal category keys, so that JavaScript computes the keys of only those.
import { CARRIAGE_RETURN, loadByte, loadEightBytes, loadWord, matchByte, mixHash, SPACE } from './bytes';

function isTrailingPunctuation(byte: u32): bool {
  return byte == SPACE || byte == 0x2e || byte == 0x2c || byte == 0x3b;
}

/** Equal for ASCII texts with equal `getCategoryKey` (src/tables/names.ts), and for that key itself. */
function hashKey(start: usize, end: usize): u32 {
  while (end > start && isTrailingPunctuation(loadByte(end - 1))) end--;
  let hash: u64 = 0;
  for (let address = start; address < end; address += 8) {
    hash = inline.always(mixHash(hash, inline.always(loadEightBytes(address, end)) | 0x2020202020202020));
  }
  return u32(inline.always(mixHash(hash, 0)) >> 32);
}

/**
 * Hashes `count` texts. Unless `areKeys` is set, a text gets 0 if it has leading, trailing or repeated spaces, or any
 * byte that is not printable ASCII.
 * @param text IN u8[], each text followed by a CARRIAGE_RETURN, with padding
 * @param hashes OUT u32[count]
 */
export function hashCategoryKeys(text: usize, count: u32, areKeys: bool, hashes: usize): void {
  let address = text;
  for (let index: u32 = 0; index < count; index++, address++) {
    const start = address;
    let irregularMask = 0;
    for (let length = 16; length == 16; address += usize(length)) {
      const bytes = v128.load(address);
      length = ctz(i8x16.bitmask(matchByte(bytes, CARRIAGE_RETURN)) | 0x10000);
      const unprintable = i8x16.gt_u(i8x16.sub(bytes, i8x16.splat(i8(SPACE))), i8x16.splat(0x5e));
      const extraSpaces = v128.and(matchByte(bytes, SPACE), i8x16.le_u(v128.load(address, 1), i8x16.splat(i8(SPACE))));
      irregularMask |= i8x16.bitmask(v128.or(unprintable, extraSpaces)) & ((1 << length) - 1);
    }
    const isNormalized = areKeys || (irregularMask == 0 && loadByte(start) != SPACE);
    store<u32>(hashes + (usize(index) << 2), isNormalized ? inline.always(hashKey(start, address)) | 1 : 0);
  }
}

/**
 * Flags each hash that equals another. Requires `count` < 2^24.
 * @param hashes IN u32[count]
 * @param slots SCRATCH u32[mask + 1], zeroed
 * @param flags OUT u8[count], zeroed by the caller, and set to 1 for a duplicate
 */
export function flagDuplicateHashes(hashes: usize, count: u32, slots: usize, mask: u32, flags: usize): void {
  // A slot's top byte is the hash's, which avoids most loads from `hashes`. The other bytes are 1 + an index.
  for (let index: u32 = 0; index < count; index++) {
    const hash = loadWord(hashes, index);
    let slotIndex = hash >> 1;
    let entry = loadWord(slots, slotIndex & mask);
    while (entry != 0 && ((entry ^ hash) >> 24 != 0 || loadWord(hashes, (entry & 0xffffff) - 1) != hash)) {
      entry = loadWord(slots, ++slotIndex & mask);
    }
    if (entry == 0) store<u32>(slots + (usize(slotIndex & mask) << 2), (hash & 0xff000000) | (index + 1));
    else {
      store<u8>(flags + usize((entry & 0xffffff) - 1), 1);
      store<u8>(flags + usize(index), 1);
    }
  }
}
