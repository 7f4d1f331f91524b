// Scalar versions of the position updates in assembly/search/. They read the same random words in the same order.

/** Contiguous rows of `stride` elements: the dimensions rounded up to an even number. */
export interface Layout {
  readonly count: number;
  readonly stride: number;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
}

/** Maps a random word to an integer in [0, limit). */
export const toIndex = (word: number, limit: number): number => Math.floor(((word >>> 0) * limit) / 2 ** 32);
/** U(-1/2, 1/2). */
const toCenteredUniform = (word: number): number => word / 2 ** 32;

export function clampToBounds({ count, stride, lower, upper }: Layout, rows: Float64Array): void {
  for (let row = 0; row < count; row++) {
    for (let j = 0; j < stride; j++) {
      const value = rows[row * stride + j];
      rows[row * stride + j] = Math.min(Math.max(value, lower[j]), upper[j]);
    }
  }
}

export function moveParticles(
  { count, stride, lower, upper }: Layout,
  [positions, velocities, personalBests]: readonly Float64Array[],
  leaders: Int32Array,
  halfWords: Uint16Array,
  [inertia, cognitive, social]: readonly number[],
): void {
  for (let row = 0; row < count; row++) {
    for (let j = 0; j < stride; j++) {
      const index = row * stride + j;
      const wordIndex = 2 * index - (j & 1);
      const x = positions[index];
      const cognitiveTerm = ((cognitive * halfWords[wordIndex]) / 65536) * (personalBests[index] - x);
      const socialTerm = ((social * halfWords[wordIndex + 2]) / 65536) * (personalBests[leaders[row] * stride + j] - x);
      const velocity = inertia * velocities[index] + cognitiveTerm + socialTerm;
      positions[index] = Math.min(Math.max(x + velocity, lower[j]), upper[j]);
      velocities[index] = positions[index] === x + velocity ? velocity : 0;
    }
  }
}

export function blendCrossover(
  { count, stride }: Layout,
  [children, rows]: readonly Float64Array[],
  parents: Int32Array,
  words: Int32Array,
  alpha: number,
): void {
  for (let child = 0; child < count; child++) {
    for (let j = 0; j < stride; j++) {
      const a = rows[parents[2 * child] * stride + j];
      const b = rows[parents[2 * child + 1] * stride + j];
      children[child * stride + j] =
        a + (0.5 + (1 + 2 * alpha) * toCenteredUniform(words[child * stride + j])) * (b - a);
    }
  }
}

export function mutateCoordinates(
  { count, stride, lower, upper }: Layout,
  rows: Float64Array,
  dimensions: number,
  words: Int32Array,
  mutationCount: number,
  scale: number,
): void {
  for (let index = 0; index < 3 * mutationCount; index += 3) {
    const j = toIndex(words[index + 1], dimensions);
    const step = 2 * toCenteredUniform(words[index + 2] >> (words[index + 2] & 15));
    rows[toIndex(words[index], count) * stride + j] += step * scale * (upper[j] - lower[j]);
  }
}

export function migrateTribe(
  { count, stride }: Layout,
  [trials, members, route, best, worst]: readonly Float64Array[],
  youths: Float64Array,
  words: Int32Array,
  [c1, c2]: readonly number[],
): void {
  for (let row = 0; row < count; row++) {
    const routeIndex = toIndex(words[2 * count * stride + row], route.length / stride);
    for (let j = 0; j < stride; j++) {
      const index = row * stride + j;
      const wordIndex = 2 * index - (j & 1);
      const base = youths[row] * members[index] + (1 - youths[row]) * route[routeIndex * stride + j];
      const r = toCenteredUniform(words[wordIndex]) + 0.5;
      const u = 2 * toCenteredUniform(words[wordIndex + 2]);
      trials[index] = base + c2 * r * (best[j] - base) + c1 * u * (best[j] - worst[j]);
    }
  }
}

export function sampleNeighborhood(
  { stride, lower, upper }: Layout,
  [trial, center]: readonly Float64Array[],
  words: Int32Array,
  radius: number,
): void {
  for (let j = 0; j < stride; j++)
    trial[j] = center[j] + 2 * toCenteredUniform(words[j]) * radius * (upper[j] - lower[j]);
}
