// The two matrix products of a layer, on tile columns. Lanes are rows, and each product holds eight sums in registers.
import { addProduct, getElementAddress, storeFourVectors, sumLanes } from '../f32x4';
import { getTileColumn, TILE_COLUMN_BYTES } from './tiles';

/**
 * output[o] = the sum over i of weights[o outputStep + i inputStep] input[i], for `bytes` of each column.
 * If `outputCount` is odd, the next column is overwritten too.
 * @param outputs OUT f32[outputCount][TILE_COLUMN_BYTES / 4]
 * @param inputs IN f32[inputCount][TILE_COLUMN_BYTES / 4]
 * @param weights IN f32[], indexed as above
 */
export function computeWeightedSums(
  outputs: usize,
  outputCount: i32,
  inputs: usize,
  inputCount: i32,
  weights: usize,
  outputStep: i32,
  inputStep: i32,
  bytes: usize,
): void {
  const step = usize(inputStep) << 2;
  const span = usize(inputCount) * TILE_COLUMN_BYTES;
  for (let output = 0; output < outputCount; output += 2) {
    const firstWeights = getElementAddress(weights, output * outputStep);
    const secondWeights = getElementAddress(weights, min(output + 1, outputCount - 1) * outputStep);
    let target = getTileColumn(outputs, output);
    for (let block = inputs; block < inputs + bytes; block += 64) {
      let a = v128.load32_splat(firstWeights);
      let b = v128.load32_splat(secondWeights);
      let a0 = f32x4.mul(a, v128.load(block));
      let b0 = f32x4.mul(b, v128.load(block));
      let a1 = f32x4.mul(a, v128.load(block, 16));
      let b1 = f32x4.mul(b, v128.load(block, 16));
      let a2 = f32x4.mul(a, v128.load(block, 32));
      let b2 = f32x4.mul(b, v128.load(block, 32));
      let a3 = f32x4.mul(a, v128.load(block, 48));
      let b3 = f32x4.mul(b, v128.load(block, 48));
      let first = firstWeights;
      let second = secondWeights;
      const end = block + span;
      for (let x = block + TILE_COLUMN_BYTES; x < end; x += TILE_COLUMN_BYTES) {
        first += step;
        second += step;
        a = v128.load32_splat(first);
        b = v128.load32_splat(second);
        let value = v128.load(x);
        a0 = addProduct(a0, a, value);
        b0 = addProduct(b0, b, value);
        value = v128.load(x, 16);
        a1 = addProduct(a1, a, value);
        b1 = addProduct(b1, b, value);
        value = v128.load(x, 32);
        a2 = addProduct(a2, a, value);
        b2 = addProduct(b2, b, value);
        value = v128.load(x, 48);
        a3 = addProduct(a3, a, value);
        b3 = addProduct(b3, b, value);
      }
      inline.always(storeFourVectors(target, a0, a1, a2, a3));
      inline.always(storeFourVectors(target + TILE_COLUMN_BYTES, b0, b1, b2, b3));
      target += 64;
    }
  }
}

function addLaneSum(sums: usize, index: i32, lanes: v128): void {
  store<f32>(getElementAddress(sums, index), load<f32>(getElementAddress(sums, index)) + sumLanes(lanes));
}

function addFourLaneSums(sums: usize, remainingCount: i32, a: v128, b: v128, c: v128, d: v128): void {
  inline.always(addLaneSum(sums, 0, a));
  if (remainingCount > 1) inline.always(addLaneSum(sums, 1, b));
  if (remainingCount > 2) inline.always(addLaneSum(sums, 2, c));
  if (remainingCount > 3) inline.always(addLaneSum(sums, 3, d));
}

/**
 * sums[o inputCount + i] += the dot product of delta[o] and input[i], over `bytes` of each column.
 * It reads up to three columns past the last.
 * @param sums INOUT f32[outputCount][inputCount]
 * @param deltas IN f32[outputCount][TILE_COLUMN_BYTES / 4]
 * @param inputs IN f32[inputCount][TILE_COLUMN_BYTES / 4]
 */
export function accumulateDotProducts(
  sums: usize,
  deltas: usize,
  outputCount: i32,
  inputs: usize,
  inputCount: i32,
  bytes: usize,
): void {
  for (let output = 0; output < outputCount; output += 2) {
    const start = getTileColumn(deltas, output);
    for (let input = 0; input < inputCount; input += 4) {
      let a0 = f32x4.splat(0),
        a1 = a0,
        a2 = a0,
        a3 = a0;
      let b0 = a0,
        b1 = a0,
        b2 = a0,
        b3 = a0;
      let x = getTileColumn(inputs, input);
      let delta = start;
      do {
        const a = v128.load(delta);
        const b = v128.load(delta, TILE_COLUMN_BYTES);
        let value = v128.load(x);
        a0 = addProduct(a0, a, value);
        b0 = addProduct(b0, b, value);
        value = v128.load(x, TILE_COLUMN_BYTES);
        a1 = addProduct(a1, a, value);
        b1 = addProduct(b1, b, value);
        value = v128.load(x, 2 * TILE_COLUMN_BYTES);
        a2 = addProduct(a2, a, value);
        b2 = addProduct(b2, b, value);
        value = v128.load(x, 3 * TILE_COLUMN_BYTES);
        a3 = addProduct(a3, a, value);
        b3 = addProduct(b3, b, value);
        x += 16;
        delta += 16;
      } while (delta < start + bytes);
      const row = getElementAddress(sums, output * inputCount + input);
      inline.always(addFourLaneSums(row, inputCount - input, a0, a1, a2, a3));
      if (output + 1 < outputCount)
        inline.always(addFourLaneSums(getElementAddress(row, inputCount), inputCount - input, b0, b1, b2, b3));
    }
  }
}
