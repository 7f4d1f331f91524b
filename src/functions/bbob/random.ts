// The generator that defines COCO's instances. Every port must reproduce it, so yayla's `Random` is not used.
import { cos, log } from '../../wasm/math.ts';

const MODULUS = 2_147_483_647;
const TABLE_SIZE = 32;
const SLOT_WIDTH = 67_108_865;

/** Park and Miller's generator with a Bays-Durham shuffle, after 8 discarded steps. Never 0 or 1. */
export function generateUniforms(count: number, seed: number): Float64Array {
  let state = seed;
  const advanceState = (): number => {
    // The product is exact in a double, and a division is faster than `%`.
    const product = 16_807 * state;
    state = product - Math.floor(product / MODULUS) * MODULUS;
    return state;
  };
  for (let step = 0; step < 8; step++) advanceState();
  const table = new Int32Array(TABLE_SIZE);
  for (let slot = TABLE_SIZE - 1; slot >= 0; slot--) table[slot] = advanceState();
  const values = new Float64Array(count);
  let output = table[0];
  for (let index = 0; index < count; index++) {
    const slot = Math.floor(output / SLOT_WIDTH);
    output = table[slot];
    table[slot] = advanceState();
    values[index] = output / MODULUS;
  }
  return values;
}

/** Box-Muller, with radii from the first half of the stream and angles from the second. */
export function generateNormals(count: number, seed: number): Float64Array {
  const values = generateUniforms(2 * count, seed);
  return values
    .slice(0, count)
    .map((radius, index) => Math.sqrt(-2 * log(radius)) * cos(2 * Math.PI * values[count + index]));
}

/** The indices that sort `count` uniform numbers. */
export function generatePermutation(count: number, seed: number): number[] {
  const keys = generateUniforms(count, seed);
  return Array.from(keys, (_, index) => index).sort((a, b) => keys[a] - keys[b]);
}

/** A point on a fine grid in [-4, 4], with no coordinate at 0. */
export function generateOptimalPoint(dimensions: number, seed: number): Float64Array {
  return generateUniforms(dimensions, seed).map((value) => (8 * Math.floor(1e4 * value)) / 1e4 - 4 || -1e-5);
}

/** Cauchy-distributed, in hundredths, from -1000 to 1000. */
export function generateOptimalCost(seed: number): number {
  const cost = Math.round((1e4 * generateNormals(1, seed)[0]) / generateNormals(1, seed + 1)[0]) / 100;
  return Math.min(1000, Math.max(-1000, cost));
}
