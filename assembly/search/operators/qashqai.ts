import { add, mul, mulAdd, mulScalar, splat, sub } from '../../wasm/vector/f64x2';
import { getRowAddress } from '../../wasm/vector/rows';
import { drawIndex, loadSignedWords, WORD_SCALE } from '../../wasm/vector/words';

/**
 * base = y x + (1 - y) m, then trial = base + c2 r (best - base) + c1 u (best - worst), where y is the member's youth,
 * m a random row of `route`, r is U(0, 1) and u is U(-1, 1). Only differences of points appear.
 * @param trials OUT f64[count][rowBytes / 8]
 * @param members IN f64[count][rowBytes / 8]
 * @param youths IN f64[count]
 * @param route IN f64[routeLength][rowBytes / 8]
 * @param best IN f64[rowBytes / 8]
 * @param worst IN f64[rowBytes / 8]
 * @param words IN u32[count][rowBytes / 16][4] (r, r, u, u) then u32[count] (m), random
 */
export function migrateTribe(
  trials: usize,
  members: usize,
  youths: usize,
  count: i32,
  rowBytes: usize,
  route: usize,
  routeLength: i32,
  best: usize,
  worst: usize,
  words: usize,
  c1: f64,
  c2: f64,
): void {
  const routeWords = getRowAddress(words, count, rowBytes);
  const half = splat(0.5 / WORD_SCALE);
  let totalOffset: usize = 0;
  for (let index = 0; index < count; index++) {
    const youth = v128.load64_splat(youths + (usize(index) << 3));
    const routeRow = getRowAddress(route, drawIndex(routeWords, index, routeLength), rowBytes);
    for (let offset: usize = 0; offset < rowBytes; offset += 16) {
      const m = v128.load(routeRow + offset);
      const base = mulAdd(youth, sub(v128.load(members + totalOffset), m), m);
      const bestValue = v128.load(best + offset);
      const attraction = mul(
        mulScalar(add(loadSignedWords(words + totalOffset), half), c2 * WORD_SCALE),
        sub(bestValue, base),
      );
      const perturbation = mul(
        mulScalar(loadSignedWords(words + totalOffset + 8), 2 * c1 * WORD_SCALE),
        sub(bestValue, v128.load(worst + offset)),
      );
      v128.store(trials + totalOffset, add(add(base, attraction), perturbation));
      totalOffset += 16;
    }
  }
}

/**
 * trial = center + U(-1, 1) radius (upper - lower).
 * @param trial OUT f64[rowBytes / 8]
 * @param center IN f64[rowBytes / 8]
 * @param lower IN f64[rowBytes / 8]
 * @param upper IN f64[rowBytes / 8]
 * @param words IN u32[rowBytes / 8], random
 */
export function sampleNeighborhood(
  trial: usize,
  center: usize,
  rowBytes: usize,
  lower: usize,
  upper: usize,
  words: usize,
  radius: f64,
): void {
  for (let offset: usize = 0; offset < rowBytes; offset += 16) {
    const step = mulScalar(loadSignedWords(words + (offset >> 1)), 2 * radius * WORD_SCALE);
    const width = sub(v128.load(upper + offset), v128.load(lower + offset));
    v128.store(trial + offset, mulAdd(step, width, v128.load(center + offset)));
  }
}
