// Moves of real vectors. Only differences of points appear, so none favours the origin or the centre of the bounds.
import { mul, mulAdd, splat, sub } from '../../wasm/vector/f64x2';
import { copyRow, getRowAddress, loadIndex } from '../../wasm/vector/rows';
import { drawIndex, HALF_WORD_SCALE, loadHalfWords } from '../../wasm/vector/words';

/**
 * x += U(0, maxFraction) (target - x) in each coordinate.
 * @param rows INOUT f64[count][rowBytes / 8]
 * @param targets IN f64[][rowBytes / 8]
 * @param targetIndices IN i32[count]
 * @param words IN u16[count][rowBytes / 8], random
 */
export function moveTowardTargets(
  rows: usize,
  targets: usize,
  targetIndices: usize,
  count: i32,
  rowBytes: usize,
  words: usize,
  maxFraction: f64,
): void {
  const scale = splat(maxFraction * HALF_WORD_SCALE);
  let totalOffset: usize = 0;
  for (let index = 0; index < count; index++) {
    const target = getRowAddress(targets, loadIndex(targetIndices, index), rowBytes);
    for (let offset: usize = 0; offset < rowBytes; offset += 16) {
      const x = v128.load(rows + totalOffset);
      v128.store(
        rows + totalOffset,
        mulAdd(mul(loadHalfWords(words + (totalOffset >> 2)), scale), sub(v128.load(target + offset), x), x),
      );
      totalOffset += 16;
    }
  }
}

/**
 * A trial is a + r (b - c) in one forced coordinate, and in each other with probability `crossoverRate`; elsewhere it
 * equals its row. a, b and c are three other rows, so `count` is at least 4, and r is U(0, 1).
 * @param trials OUT f64[count][rowBytes / 8]
 * @param rows IN f64[count][rowBytes / 8]
 * @param words IN u16[count][rowBytes / 8] then u32[count][5] (a, b, c, r, forced coordinate), random
 */
export function buildDifferentialTrials(
  trials: usize,
  rows: usize,
  count: i32,
  rowBytes: usize,
  dimensions: i32,
  words: usize,
  crossoverRate: f64,
): void {
  const rowWords = getRowAddress(words, count, rowBytes >> 2);
  const threshold = splat(crossoverRate / HALF_WORD_SCALE);
  let totalOffset: usize = 0;
  for (let index = 0; index < count; index++) {
    // Three distinct index offsets, drawn without replacement.
    const first = drawIndex(rowWords, 5 * index, count - 1);
    let second = drawIndex(rowWords, 5 * index + 1, count - 2);
    second += i32(second >= first);
    let third = drawIndex(rowWords, 5 * index + 2, count - 3);
    third += i32(third >= min(first, second));
    third += i32(third >= max(first, second));
    const a = getRowAddress(rows, wrapIndex(index + 1 + first, count), rowBytes);
    const b = getRowAddress(rows, wrapIndex(index + 1 + second, count), rowBytes);
    const c = getRowAddress(rows, wrapIndex(index + 1 + third, count), rowBytes);
    const r = f64(drawIndex(rowWords, 5 * index + 3, 65536)) * HALF_WORD_SCALE;
    const weight = splat(r);
    for (let offset: usize = 0; offset < rowBytes; offset += 16) {
      const mutant = mulAdd(weight, sub(v128.load(b + offset), v128.load(c + offset)), v128.load(a + offset));
      const usesMutant = f64x2.lt(loadHalfWords(words + (totalOffset >> 2)), threshold);
      v128.store(trials + totalOffset, v128.bitselect(mutant, v128.load(rows + totalOffset), usesMutant));
      totalOffset += 16;
    }
    const forcedOffset = usize(drawIndex(rowWords, 5 * index + 4, dimensions)) << 3;
    const value = r * (load<f64>(b + forcedOffset) - load<f64>(c + forcedOffset)) + load<f64>(a + forcedOffset);
    store<f64>(getRowAddress(trials, index, rowBytes) + forcedOffset, value);
  }
}

function wrapIndex(index: i32, count: i32): i32 {
  return select<i32>(index - count, index, index >= count);
}

/**
 * Copies each row to its trial, and moves one coordinate by its step times its range.
 * @param trials OUT f64[count][rowBytes / 8], may equal `rows`
 * @param rows IN f64[count][rowBytes / 8]
 * @param lower IN f64[rowBytes / 8]
 * @param upper IN f64[rowBytes / 8]
 * @param coordinates IN i32[count]
 * @param steps IN f64[count]
 */
export function moveCoordinates(
  trials: usize,
  rows: usize,
  count: i32,
  rowBytes: usize,
  lower: usize,
  upper: usize,
  coordinates: usize,
  steps: usize,
): void {
  if (trials != rows) copyRow(trials, rows, usize(count) * rowBytes);
  for (let index = 0; index < count; index++) {
    const trial = getRowAddress(trials, index, rowBytes);
    const offset = usize(loadIndex(coordinates, index)) << 3;
    const step = load<f64>(steps + (usize(index) << 3)) * (load<f64>(upper + offset) - load<f64>(lower + offset));
    store<f64>(trial + offset, load<f64>(trial + offset) + step);
  }
}
