import { WORD_SCALE } from '../../wasm/vector/words';

/**
 * Draws `count` indices with replacement, in proportion to their weights.
 * @param indices OUT i32[count]
 * @param cumulativeWeights IN f64[size], whose last entry is positive
 * @param words IN u32[count], random
 */
export function drawRouletteIndices(
  indices: usize,
  count: i32,
  cumulativeWeights: usize,
  size: i32,
  words: usize,
): void {
  const scale = load<f64>(cumulativeWeights + (usize(size - 1) << 3)) * WORD_SCALE;
  for (let offset: usize = 0; offset < usize(count) << 2; offset += 4) {
    const threshold = f64(load<u32>(words + offset)) * scale;
    // Bisection with no branch on the outcome, which is random.
    let first = 0;
    for (let remaining = size; remaining > 1; remaining -= remaining >> 1) {
      const middle = first + (remaining >> 1);
      first = select<i32>(middle, first, load<f64>(cumulativeWeights + (usize(middle - 1) << 3)) <= threshold);
    }
    store<i32>(indices + offset, first);
  }
}
