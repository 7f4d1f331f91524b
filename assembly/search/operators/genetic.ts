// Crossover and mutation.
import { mulAdd, splat, sub } from '../../wasm/vector/f64x2';
import { getRowAddress, loadIndex } from '../../wasm/vector/rows';
import { drawIndex, loadSignedWords, WORD_SCALE } from '../../wasm/vector/words';

/**
 * BLX-alpha (Eshelman and Schaffer): child = a + U(-alpha, 1 + alpha) (b - a).
 * @param children OUT f64[count][rowBytes / 8]
 * @param rows IN f64[][rowBytes / 8]
 * @param parents IN i32[count][2], indices into `rows`
 * @param words IN u32[count][rowBytes / 8], random
 */
export function blendCrossover(
  children: usize,
  rows: usize,
  parents: usize,
  count: i32,
  rowBytes: usize,
  words: usize,
  alpha: f64,
): void {
  const weightScale = splat((1 + 2 * alpha) * WORD_SCALE);
  const half = splat(0.5);
  for (let index = 0; index < count; index++) {
    let firstParent = getRowAddress(rows, loadIndex(parents, 2 * index), rowBytes);
    let secondParent = getRowAddress(rows, loadIndex(parents, 2 * index + 1), rowBytes);
    const end = children + rowBytes;
    do {
      const a = v128.load(firstParent);
      const weight = mulAdd(loadSignedWords(words), weightScale, half);
      v128.store(children, mulAdd(weight, sub(v128.load(secondParent), a), a));
      firstParent += 16;
      secondParent += 16;
      children += 16;
      words += 8;
    } while (children < end);
  }
}

/**
 * Each bit comes from either parent with equal probability.
 * @param children OUT u8[count][rowBytes]
 * @param rows IN u8[][rowBytes]
 * @param parents IN i32[count][2], indices into `rows`
 * @param words IN u32[count][rowBytes / 4], random
 */
export function uniformCrossover(
  children: usize,
  rows: usize,
  parents: usize,
  count: i32,
  rowBytes: usize,
  words: usize,
): void {
  let totalOffset: usize = 0;
  for (let index = 0; index < count; index++) {
    const firstParent = getRowAddress(rows, loadIndex(parents, 2 * index), rowBytes);
    const secondParent = getRowAddress(rows, loadIndex(parents, 2 * index + 1), rowBytes);
    for (let offset: usize = 0; offset < rowBytes; offset += 16) {
      const mixed = v128.bitselect(
        v128.load(firstParent + offset),
        v128.load(secondParent + offset),
        v128.load(words + totalOffset),
      );
      v128.store(children + totalOffset, mixed);
      totalOffset += 16;
    }
  }
}

/**
 * Moves `mutationCount` random coordinates by U(-1, 1) 2^-k scale (upper - lower). k is uniform from 0 to 15, which
 * mixes large and small steps as in the breeder GA.
 * @param rows INOUT f64[count][rowBytes / 8]
 * @param lower IN f64[dimensions]
 * @param upper IN f64[dimensions]
 * @param words IN u32[mutationCount][3], random: row, coordinate, step
 */
export function mutateCoordinates(
  rows: usize,
  count: i32,
  rowBytes: usize,
  dimensions: i32,
  lower: usize,
  upper: usize,
  words: usize,
  mutationCount: i32,
  scale: f64,
): void {
  for (let mutation = 0; mutation < mutationCount; mutation++) {
    const offset = usize(drawIndex(words, 3 * mutation + 1, dimensions)) << 3;
    const address = getRowAddress(rows, drawIndex(words, 3 * mutation, count), rowBytes) + offset;
    const word = loadIndex(words, 3 * mutation + 2);
    const step = f64(word >> (word & 15)) * (2 * WORD_SCALE * scale);
    store<f64>(address, load<f64>(address) + step * (load<f64>(upper + offset) - load<f64>(lower + offset)));
  }
}

/**
 * Flips `mutationCount` random bits.
 * @param rows INOUT u8[count][rowBytes]
 * @param words IN u32[mutationCount][2], random: row, bit
 */
export function flipBits(
  rows: usize,
  count: i32,
  rowBytes: usize,
  length: i32,
  words: usize,
  mutationCount: i32,
): void {
  for (let mutation = 0; mutation < mutationCount; mutation++) {
    const bit = drawIndex(words, 2 * mutation + 1, length);
    const byte = getRowAddress(rows, drawIndex(words, 2 * mutation, count), rowBytes) + usize(bit >> 3);
    store<u8>(byte, i32(load<u8>(byte)) ^ (1 << (bit & 7)));
  }
}
