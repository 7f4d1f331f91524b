// Scalar versions of assembly/wasm/random.ts.

/** One SFC64 generator on 32-bit halves. `state` is a, b, c and the counter, each as (low, high). */
function runSfc64(state: Uint32Array, output: Uint32Array, start: number, stride: number): void {
  let [aLow, aHigh, bLow, bHigh, cLow, cHigh, countLow, countHigh] = state;
  const getCarry = (sum: number): number => Math.floor(sum / 2 ** 32);
  for (let index = start; index < output.length; index += stride) {
    const sum = aLow + bLow + countLow;
    const low = sum >>> 0;
    const high = (aHigh + bHigh + countHigh + getCarry(sum)) >>> 0;
    countHigh = (countHigh + getCarry(countLow + 1)) >>> 0;
    countLow = (countLow + 1) >>> 0;
    aLow = (bLow ^ ((bLow >>> 11) | (bHigh << 21))) >>> 0;
    aHigh = (bHigh ^ (bHigh >>> 11)) >>> 0;
    bLow = (9 * cLow) >>> 0;
    bHigh = (9 * cHigh + getCarry(9 * cLow)) >>> 0;
    const rotatedLow = ((cLow << 24) | (cHigh >>> 8)) >>> 0;
    cHigh = ((((cHigh << 24) | (cLow >>> 8)) >>> 0) + high + getCarry(rotatedLow + low)) >>> 0;
    cLow = (rotatedLow + low) >>> 0;
    output[index] = low;
    output[index + 1] = high;
  }
  state.set([aLow, aHigh, bLow, bHigh, cLow, cHigh, countLow, countHigh]);
}

/** Two generators whose 64-bit outputs alternate. */
export function fillWords(states: readonly Uint32Array[], output: Uint32Array): void {
  for (const [lane, state] of states.entries()) runSfc64(state, output, 2 * lane, 4);
}

function toUnitInterval(words: Uint32Array, index: number): number {
  return (words[2 * index + 1] * 2 ** 20 + (words[2 * index] >>> 12)) / 2 ** 52;
}

export function wordsToUniforms(words: Uint32Array, output: Float64Array): void {
  for (let index = 0; index < output.length; index++) output[index] = toUnitInterval(words, index);
}

/** The Box-Muller transform. Each eight words give four radii, then four angles with their quadrants. */
export function wordsToNormals(words: Uint32Array, output: Float64Array): void {
  for (let start = 0; start < output.length; start += 8) {
    for (let index = start; index < start + 4; index++) {
      const radius = Math.sqrt(-2 * Math.log(Math.fround((words[index] >>> 1) + 0.5) / 2 ** 31));
      const bits = words[index + 4] | 0;
      const angle = (Math.PI / 4) * (1 + bits / 2 ** 31);
      output[index] = radius * Math.cos(angle) * (bits & 1 ? -1 : 1);
      output[index + 4] = radius * Math.sin(angle) * (bits & 2 ? -1 : 1);
    }
  }
}
