import { add, mulAdd, mulScalar, splat, sub } from '../../wasm/vector/f64x2';
import { getRowAddress, loadIndex } from '../../wasm/vector/rows';

/**
 * ant = guide + N(0, 1) * width * the guide's mean distance from the archive's other rows, in each coordinate.
 * @param ants INOUT f64[count][rowBytes / 8], N(0, 1) on entry
 * @param archive IN f64[archiveSize][rowBytes / 8]
 * @param guides IN i32[count], indices into `archive`
 * @param scratch SCRATCH f64[rowBytes / 8], caches the distances for consecutive ants with the same guide
 */
export function sampleAnts(
  ants: usize,
  count: i32,
  rowBytes: usize,
  archive: usize,
  archiveSize: i32,
  guides: usize,
  width: f64,
  scratch: usize,
): void {
  let cachedGuide: usize = 0;
  for (let index = 0; index < count; index++) {
    const guide = getRowAddress(archive, loadIndex(guides, index), rowBytes);
    if (guide != cachedGuide)
      sumDistances(scratch, guide, archive, archiveSize, rowBytes, width / f64(archiveSize - 1));
    cachedGuide = guide;
    const ant = getRowAddress(ants, index, rowBytes);
    for (let offset: usize = 0; offset < rowBytes; offset += 16) {
      v128.store(ant + offset, mulAdd(v128.load(ant + offset), v128.load(scratch + offset), v128.load(guide + offset)));
    }
  }
}

function sumDistances(sums: usize, center: usize, rows: usize, count: i32, rowBytes: usize, factor: f64): void {
  const lastPair = getRowAddress(rows, count & ~1, rowBytes);
  for (let offset: usize = 0; offset < rowBytes; offset += 16) {
    const x = v128.load(center + offset);
    // Two sums, to shorten the dependency chain of the additions.
    let even = count & 1 ? f64x2.abs(sub(v128.load(lastPair + offset), x)) : splat(0);
    let odd = splat(0);
    for (let address = rows + offset; address < lastPair; address += rowBytes << 1) {
      even = add(even, f64x2.abs(sub(v128.load(address), x)));
      odd = add(odd, f64x2.abs(sub(v128.load(address + rowBytes), x)));
    }
    v128.store(sums + offset, mulScalar(add(even, odd), factor));
  }
}

/**
 * Sets each bit with the probability in `pheromones`.
 * @param rows OUT u8[count][rowBytes]
 * @param pheromones IN f32[8 * rowBytes]
 * @param words IN u32[count][8 * rowBytes], random
 */
export function samplePheromones(rows: usize, count: i32, rowBytes: usize, pheromones: usize, words: usize): void {
  let byteIndex: usize = 0;
  for (let index = 0; index < count; index++) {
    for (let byte: usize = 0; byte < rowBytes; byte++) {
      const low = sampleNibble(pheromones + (byte << 5), words + (byteIndex << 5));
      store<u8>(
        rows + byteIndex,
        low | (sampleNibble(pheromones + (byte << 5) + 16, words + (byteIndex << 5) + 16) << 4),
      );
      byteIndex++;
    }
  }
}

function sampleNibble(pheromones: usize, words: usize): i32 {
  const uniforms = f32x4.mul(f32x4.convert_i32x4_s(i32x4.shr_u(v128.load(words), 8)), f32x4.splat(1 / 16777216.0));
  return i32x4.bitmask(f32x4.lt(uniforms, v128.load(pheromones)));
}

/**
 * pheromone += evaporation * (bit - pheromone), clamped to [margin, 1 - margin].
 * @param pheromones INOUT f32[8 * rowBytes]
 * @param row IN u8[rowBytes]
 */
export function depositPheromones(pheromones: usize, row: usize, rowBytes: usize, evaporation: f32, margin: f32): void {
  const laneBits = i32x4(1, 2, 4, 8);
  for (let nibble: usize = 0; nibble < rowBytes << 1; nibble++) {
    const bits = i32x4.splat(i32(load<u8>(row + (nibble >> 1))) >> (i32(nibble & 1) << 2));
    const deposit = v128.and(i32x4.eq(v128.and(bits, laneBits), laneBits), f32x4.splat(evaporation));
    const pheromone = f32x4.add(
      f32x4.mul(v128.load(pheromones + (nibble << 4)), f32x4.splat(1 - evaporation)),
      deposit,
    );
    v128.store(
      pheromones + (nibble << 4),
      f32x4.pmin(f32x4.pmax(pheromone, f32x4.splat(margin)), f32x4.splat(1 - margin)),
    );
  }
}
