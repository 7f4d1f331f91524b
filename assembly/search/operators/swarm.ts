import { add, clamp, mul, mulAdd, splat, sub } from '../../wasm/vector/f64x2';
import { getRowAddress, getScoreAddress, isBetter, loadIndex } from '../../wasm/vector/rows';
import { HALF_WORD_SCALE } from '../../wasm/vector/words';

/**
 * v = inertia v + cognitive r1 (personalBest - x) + social r2 (leader - x), then x += v. A coordinate that leaves the
 * bounds is clamped, and its velocity becomes 0.
 * @param positions INOUT f64[count][rowBytes / 8]
 * @param velocities INOUT f64[count][rowBytes / 8]
 * @param personalBests IN f64[count][rowBytes / 8]
 * @param leaders IN i32[count], indices into `personalBests`
 * @param lower IN f64[rowBytes / 8]
 * @param upper IN f64[rowBytes / 8]
 * @param words IN u16[count][rowBytes / 16][4] (r1, r1, r2, r2), random
 */
export function moveParticles(
  positions: usize,
  velocities: usize,
  personalBests: usize,
  leaders: usize,
  count: i32,
  rowBytes: usize,
  lower: usize,
  upper: usize,
  words: usize,
  inertia: f64,
  cognitive: f64,
  social: f64,
): void {
  const cognitiveScale = splat(cognitive * HALF_WORD_SCALE);
  const socialScale = splat(social * HALF_WORD_SCALE);
  const inertiaWeight = splat(inertia);
  for (let index = 0; index < count; index++) {
    const position = getRowAddress(positions, index, rowBytes);
    const velocity = getRowAddress(velocities, index, rowBytes);
    const personalBest = getRowAddress(personalBests, index, rowBytes);
    const leader = getRowAddress(personalBests, loadIndex(leaders, index), rowBytes);
    const particleWords = getRowAddress(words, index, rowBytes >> 1);
    // Two short loops pipeline better than one long dependency chain.
    let offset: usize = 0;
    do {
      const x = v128.load(position + offset);
      const draws = v128.load16x4_u(particleWords + (offset >> 1));
      const cognitiveTerm = mul(sub(v128.load(personalBest + offset), x), cognitiveScale);
      const socialTerm = mul(sub(v128.load(leader + offset), x), socialScale);
      const partialVelocity = mulAdd(
        f64x2.convert_low_i32x4_s(draws),
        cognitiveTerm,
        mul(v128.load(velocity + offset), inertiaWeight),
      );
      v128.store(
        velocity + offset,
        mulAdd(f64x2.convert_low_i32x4_s(v128.shuffle<i32>(draws, draws, 2, 3, 2, 3)), socialTerm, partialVelocity),
      );
      offset += 16;
    } while (offset < rowBytes);
    offset = 0;
    do {
      const step = v128.load(velocity + offset);
      const unclamped = add(v128.load(position + offset), step);
      const clamped = clamp(unclamped, v128.load(lower + offset), v128.load(upper + offset));
      v128.store(position + offset, clamped);
      v128.store(velocity + offset, v128.and(step, f64x2.eq(unclamped, clamped)));
      offset += 16;
    } while (offset < rowBytes);
  }
}

/**
 * Each member's leader is the best within `radius` indices of it on a ring. `radius` is less than `count`.
 * @param scores IN f64[count][2]
 * @param leaders OUT i32[count]
 */
export function findRingBests(scores: usize, count: i32, radius: i32, leaders: usize): void {
  for (let index = 0; index < count; index++) {
    let leader = index;
    let other = index < radius ? index - radius + count : index - radius;
    for (let step = 0; step <= radius << 1; step++) {
      leader = select<i32>(
        other,
        leader,
        inline.always(isBetter(getScoreAddress(scores, other), getScoreAddress(scores, leader))),
      );
      other = other + 1 == count ? 0 : other + 1;
    }
    store<i32>(leaders + (usize(index) << 2), leader);
  }
}
