// Scalar reference versions of the kernels in assembly/optimizers/. A matrix row has `size` values, padded to `stride`.

export interface RowLayout {
  readonly size: number;
  readonly stride: number;
}

/** output = A B, for `count` rows of A and a square B. */
export function multiplyMatrices(
  output: Float64Array,
  a: Float64Array,
  b: Float64Array,
  count: number,
  { size, stride }: RowLayout,
): void {
  for (let row = 0; row < count; row++) {
    for (let column = 0; column < size; column++) {
      let sum = 0;
      for (let inner = 0; inner < size; inner++) sum += a[row * stride + inner] * b[inner * stride + column];
      output[row * stride + column] = sum;
    }
  }
}

/** Reflects `x` at `marginFraction` of the range outside each bound, and maps it quadratically within that distance. */
export function transformIntoBounds(x: number, lower: number, upper: number, marginFraction: number): number {
  const marginWidth = marginFraction * (upper - lower);
  let reflected = x;
  while (reflected < lower - marginWidth || reflected > upper + marginWidth)
    reflected = 2 * (reflected < lower ? lower - marginWidth : upper + marginWidth) - reflected;
  if (reflected < lower + marginWidth) return lower + (reflected - lower + marginWidth) ** 2 / (4 * marginWidth);
  return reflected > upper - marginWidth
    ? upper - (upper + marginWidth - reflected) ** 2 / (4 * marginWidth)
    : reflected;
}

export interface TrialInputs {
  readonly members: Float64Array;
  readonly archive: Float64Array;
  readonly pBestIndices: readonly number[];
  readonly parameters: Float64Array;
  readonly lower: number;
  readonly upper: number;
  readonly words: Uint32Array;
}

export function createTrials(trials: Float64Array, inputs: TrialInputs, { size, stride }: RowLayout): void {
  const { members, archive, pBestIndices, parameters, lower, upper, words } = inputs;
  const halfWords = new Uint16Array(words.buffer);
  const count = members.length / stride;
  for (let index = 0; index < count; index++) {
    const wordOffset = index * (4 + stride / 2);
    const drawIndex = (word: number, limit: number): number => Math.floor((words[wordOffset + word] / 2 ** 32) * limit);
    const drawDistinctIndex = (word: number, limit: number, excluded: number[]): number =>
      excluded
        .sort((p, q) => p - q)
        .reduce((drawn, skipped) => drawn + Number(drawn >= skipped), drawIndex(word, limit - excluded.length));
    const r1 = drawDistinctIndex(0, count, [index]);
    const r2 = drawDistinctIndex(1, count + archive.length / stride, [index, r1]);
    const base = pBestIndices.length > 0 ? index : drawDistinctIndex(2, count, [index, r1, r2]);
    const pBest = pBestIndices.length > 0 ? pBestIndices[drawIndex(2, pBestIndices.length)] : base;
    const [f, crThreshold, jRand] = [parameters[2 * index], 65535 * parameters[2 * index + 1], drawIndex(3, size)];
    for (let axis = 0; axis < size; axis++) {
      const [x, baseValue] = [members[index * stride + axis], members[base * stride + axis]];
      const subtrahend = r2 < count ? members[r2 * stride + axis] : archive[(r2 - count) * stride + axis];
      const unrepaired =
        baseValue + f * (members[pBest * stride + axis] - baseValue + members[r1 * stride + axis] - subtrahend);
      const mutant = unrepaired < lower ? (lower + x) / 2 : unrepaired > upper ? (upper + x) / 2 : unrepaired;
      trials[index * stride + axis] =
        axis === jRand || halfWords[2 * (wordOffset + 4) + axis] <= crThreshold ? mutant : x;
    }
  }
}
