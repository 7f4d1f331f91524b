// Scalar versions of the real-vector kernels in assembly/search/operators/. They read the same random words.
import { type Layout, toIndex } from './operator-moves.ts';

export function moveTowardTargets(
  { count, stride }: Layout,
  [rows, targets]: readonly Float64Array[],
  targetIndices: Int32Array,
  halfWords: Uint16Array,
  maxFraction: number,
): void {
  for (let row = 0; row < count; row++) {
    for (let j = 0; j < stride; j++) {
      const index = row * stride + j;
      rows[index] +=
        ((maxFraction * halfWords[index]) / 65536) * (targets[targetIndices[row] * stride + j] - rows[index]);
    }
  }
}

/** The `draw`th nonnegative integer that isn't in `usedIndices`. */
function selectUnusedIndex(draw: number, usedIndices: readonly number[]): number {
  return usedIndices.toSorted((a, b) => a - b).reduce((value, other) => (value >= other ? value + 1 : value), draw);
}

export function buildDifferentialTrials(
  { count, stride }: Layout,
  [trials, rows]: readonly Float64Array[],
  dimensions: number,
  words: Int32Array,
  crossoverRate: number,
): void {
  const halfWords = new Uint16Array(words.buffer);
  for (let row = 0; row < count; row++) {
    const firstWord = (count * stride) / 2 + 5 * row;
    const rowOffsets: number[] = [];
    for (let draw = 0; draw < 3; draw++)
      rowOffsets.push(selectUnusedIndex(toIndex(words[firstWord + draw], count - 1 - draw), rowOffsets));
    const [a, b, c] = rowOffsets.map((rowOffset) => ((row + 1 + rowOffset) % count) * stride);
    const r = toIndex(words[firstWord + 3], 65536) / 65536;
    const forcedIndex = toIndex(words[firstWord + 4], dimensions);
    for (let j = 0; j < stride; j++) {
      const index = row * stride + j;
      trials[index] =
        j === forcedIndex || halfWords[index] / 65536 < crossoverRate
          ? rows[a + j] + r * (rows[b + j] - rows[c + j])
          : rows[index];
    }
  }
}

export function moveCoordinates(
  { count, stride, lower, upper }: Layout,
  [trials, rows]: readonly Float64Array[],
  coordinates: Int32Array,
  steps: Float64Array,
): void {
  trials.set(rows);
  for (let row = 0; row < count; row++) {
    const j = coordinates[row];
    trials[row * stride + j] += steps[row] * (upper[j] - lower[j]);
  }
}

/** The archive has as many rows as there are ants. */
export function sampleAnts(
  { count, stride }: Layout,
  [ants, archive]: readonly Float64Array[],
  guides: Int32Array,
  width: number,
): void {
  const distances = new Float64Array(stride);
  for (let ant = 0; ant < count; ant++) {
    const guide = guides[ant] * stride;
    if (ant === 0 || guides[ant] !== guides[ant - 1]) {
      distances.fill(0);
      for (let row = 0; row < count; row++) {
        for (let j = 0; j < stride; j++) distances[j] += Math.abs(archive[row * stride + j] - archive[guide + j]);
      }
    }
    for (let j = 0; j < stride; j++) {
      ants[ant * stride + j] = archive[guide + j] + (ants[ant * stride + j] * width * distances[j]) / (count - 1);
    }
  }
}

const L9 = ['0000', '0111', '0222', '1012', '1120', '1201', '2021', '2102', '2210'].map((arrayRow) =>
  [...arrayRow].map(Number),
);

/** Fills floor(count / 9) complete designs. */
export function buildOrthogonalTrials(
  { count, stride }: Layout,
  [trials, rows]: readonly Float64Array[],
  pairs: Int32Array,
  cuts: Int32Array,
): void {
  for (let trial = 0; trial < count - (count % 9); trial++) {
    const pair = Math.floor(trial / 9);
    let factor = 0;
    for (let j = 0; j < stride; j++) {
      while (factor < 3 && j >= cuts[3 * pair + factor]) factor++;
      const a = rows[pairs[2 * pair] * stride + j];
      const b = rows[pairs[2 * pair + 1] * stride + j];
      const level = L9[trial % 9][factor];
      trials[trial * stride + j] = level === 0 ? Math.min(a, b) : level === 1 ? (a + b) / 2 : Math.max(a, b);
    }
  }
}

export function reverseSegments({ count, stride, lower, upper }: Layout, rows: Float64Array, ends: Int32Array): void {
  const getFraction = (row: number, j: number): number =>
    Math.min(1, Math.max(0, (rows[row * stride + j] - lower[j]) / (upper[j] - lower[j]) || 0));
  for (let row = 0; row < count; row++) {
    for (let left = ends[2 * row], right = ends[2 * row + 1]; left < right; left++, right--) {
      const leftFraction = getFraction(row, left);
      rows[row * stride + left] = lower[left] + getFraction(row, right) * (upper[left] - lower[left]);
      rows[row * stride + right] = lower[right] + leftFraction * (upper[right] - lower[right]);
    }
  }
}

export function spinRoulette(indices: Int32Array, cumulativeWeights: Float64Array, words: Int32Array): void {
  for (let draw = 0; draw < indices.length; draw++) {
    const threshold = ((words[draw] >>> 0) / 2 ** 32) * cumulativeWeights[cumulativeWeights.length - 1];
    let index = 0;
    while (cumulativeWeights[index] <= threshold) index++;
    indices[draw] = index;
  }
}
