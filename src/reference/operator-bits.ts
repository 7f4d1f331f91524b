// Scalar versions of the bit-string kernels in assembly/search/operators/. Rows are contiguous, of `stride` 32-bit words.
import { toIndex } from './operator-moves.ts';

export function computeHammingDistances(
  distances: Int32Array,
  rows: Int32Array,
  stride: number,
  pairs: Int32Array,
): void {
  for (let pair = 0; pair < distances.length; pair++) {
    let distance = 0;
    for (let j = 0; j < stride; j++) {
      let differingBits = rows[pairs[2 * pair] * stride + j] ^ rows[pairs[2 * pair + 1] * stride + j];
      for (; differingBits !== 0; differingBits &= differingBits - 1) distance++;
    }
    distances[pair] = distance;
  }
}

export function crossAtPoints(
  children: Int32Array,
  rows: Int32Array,
  stride: number,
  pairs: Int32Array,
  cuts: Int32Array,
): void {
  for (let child = 0; child < cuts.length; child++) {
    for (let j = 0; j < stride; j++) {
      const bitsBeforeCut = cuts[child] - 32 * j;
      const mask = bitsBeforeCut >= 32 ? -1 : bitsBeforeCut <= 0 ? 0 : ~(-1 << bitsBeforeCut);
      const [first, second] = [pairs[2 * child] * stride + j, pairs[2 * child + 1] * stride + j];
      children[child * stride + j] = (rows[first] & mask) | (rows[second] & ~mask);
    }
  }
}

export function flipByCount(
  rows: Int32Array,
  stride: number,
  length: number,
  flipCounts: Int32Array,
  words: Int32Array,
): void {
  let wordIndex = 0;
  for (let row = 0; row < flipCounts.length; row++) {
    for (let flip = 0; flip < flipCounts[row]; flip++) {
      const bit = toIndex(words[wordIndex++], length);
      rows[row * stride + (bit >> 5)] ^= 1 << bit;
    }
  }
}

export function flipByProbability(
  rows: Int32Array,
  stride: number,
  probabilities: Int32Array,
  words: Int32Array,
): void {
  for (let index = 0; index < rows.length; index++) {
    const probability = probabilities[Math.floor(index / stride)];
    let mask = 0;
    for (let digit = 0; digit < 8; digit++) {
      const word = words[32 * (index >> 2) + 4 * digit + (index & 3)];
      mask = (probability >> digit) & 1 ? mask | word : mask & ~word;
    }
    rows[index] ^= mask;
  }
}

export function samplePheromones(rows: Int32Array, pheromones: Float32Array, words: Int32Array): void {
  for (let index = 0; index < rows.length; index++) {
    const first = (32 * index) % pheromones.length;
    let word = 0;
    for (let bit = 0; bit < 32; bit++)
      word |= Number((words[32 * index + bit] >>> 8) / 2 ** 24 < pheromones[first + bit]) << bit;
    rows[index] = word;
  }
}

export function depositPheromones(
  pheromones: Float32Array,
  row: Int32Array,
  evaporation: number,
  margin: number,
): void {
  for (let bit = 0; bit < pheromones.length; bit++) {
    const pheromone = pheromones[bit] + evaporation * (((row[bit >> 5] >> bit) & 1) - pheromones[bit]);
    pheromones[bit] = Math.min(Math.max(pheromone, margin), 1 - margin);
  }
}
