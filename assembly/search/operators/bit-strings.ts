// Operators of the binary genetic algorithms.
import { getRowAddress, loadIndex } from '../../wasm/vector/rows';
import { drawIndex } from '../../wasm/vector/words';

/**
 * @param distances OUT i32[count]
 * @param rows IN u8[][rowBytes]
 * @param pairs IN i32[count][2], indices into `rows`
 */
export function computeHammingDistances(
  distances: usize,
  rows: usize,
  pairs: usize,
  count: i32,
  rowBytes: usize,
): void {
  for (let index = 0; index < count; index++) {
    const first = getRowAddress(rows, loadIndex(pairs, 2 * index), rowBytes);
    const second = getRowAddress(rows, loadIndex(pairs, 2 * index + 1), rowBytes);
    let sums = i32x4.splat(0);
    for (let offset: usize = 0; offset < rowBytes; offset += 16) {
      const ones = i8x16.popcnt(v128.xor(v128.load(first + offset), v128.load(second + offset)));
      sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(ones)));
    }
    sums = i32x4.add(sums, v128.shuffle<i32>(sums, sums, 2, 3, 0, 1));
    store<i32>(distances + (usize(index) << 2), i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1));
  }
}

/**
 * One-point crossover: the bits before a child's cut come from its first parent, and the others from its second.
 * @param children OUT u8[count][rowBytes]
 * @param rows IN u8[][rowBytes]
 * @param pairs IN i32[count][2], indices into `rows`
 * @param cuts IN i32[count], bit indices
 */
export function crossAtPoints(
  children: usize,
  rows: usize,
  pairs: usize,
  cuts: usize,
  count: i32,
  rowBytes: usize,
): void {
  const byteIndices = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  for (let index = 0; index < count; index++) {
    const child = getRowAddress(children, index, rowBytes);
    const first = getRowAddress(rows, loadIndex(pairs, 2 * index), rowBytes);
    const second = getRowAddress(rows, loadIndex(pairs, 2 * index + 1), rowBytes);
    const cut = loadIndex(cuts, index);
    const cutOffset = usize(cut >> 7) << 4;
    for (let offset: usize = 0; offset < rowBytes; offset += 16) {
      v128.store(child + offset, v128.load(select<usize>(first, second, offset < cutOffset) + offset));
    }
    if (cutOffset >= rowBytes) continue;
    const byte = i8x16.splat(i8((cut >> 3) & 15));
    const lowBits: i32 = (1 << (cut & 7)) - 1;
    const partial = v128.and(i8x16.eq(byteIndices, byte), i8x16.splat(i8(lowBits)));
    const isBefore = v128.or(i8x16.lt_s(byteIndices, byte), partial);
    v128.store(
      child + cutOffset,
      v128.bitselect(v128.load(first + cutOffset), v128.load(second + cutOffset), isBefore),
    );
  }
}

/**
 * Mutation for low rates: flips flipCounts[i] bits of row i, drawn with replacement from the first `length`.
 * @param rows INOUT u8[count][rowBytes]
 * @param flipCounts IN i32[count]
 * @param words IN u32[sum of flipCounts], random
 */
export function flipByCount(
  rows: usize,
  count: i32,
  rowBytes: usize,
  length: i32,
  flipCounts: usize,
  words: usize,
): void {
  let wordIndex = 0;
  for (let index = 0; index < count; index++) {
    for (let remaining = loadIndex(flipCounts, index); remaining > 0; remaining--) {
      const bit = drawIndex(words, wordIndex++, length);
      const byte = getRowAddress(rows, index, rowBytes) + usize(bit >> 3);
      store<u8>(byte, i32(load<u8>(byte)) ^ (1 << (bit & 7)));
    }
  }
}

/**
 * Mutation for high rates: flips each bit, including the padding, with its row's probability. Each of 8 random vectors
 * halves the probability so far, and adds 1/2 if the corresponding binary digit is set.
 * @param rows INOUT u8[count][rowBytes]
 * @param probabilities IN i32[count], in units of 1/256, below 256
 * @param words IN u32[count][2 * rowBytes], random
 */
export function flipByProbability(rows: usize, count: i32, rowBytes: usize, probabilities: usize, words: usize): void {
  let totalOffset: usize = 0;
  for (let index = 0; index < count; index++) {
    const probability = loadIndex(probabilities, index);
    for (let offset: usize = 0; offset < rowBytes; offset += 16) {
      let mask = i32x4.splat(0);
      for (let digit = 0; digit < 8; digit++) {
        const randomBits = v128.load(words + (totalOffset << 3) + (usize(digit) << 4));
        mask = v128.bitselect(i32x4.splat(-((probability >> digit) & 1)), mask, randomBits);
      }
      v128.store(rows + totalOffset, v128.xor(v128.load(rows + totalOffset), mask));
      totalOffset += 16;
    }
  }
}
