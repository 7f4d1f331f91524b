// A network with one tanh layer, or with none, which is a linear model. It processes the rows one tile at a time.
// A tile's columns are the levels (i32) of each high-cardinality category, the inputs, a column of ones, and the targets.
// Weights are [hidden][inputs + 1], then [outputs][hidden + 1], then the categories' as [levels][units of the first layer].
import { Lanes } from '../../wasm/vector/math';
import { loadIndex } from '../../wasm/vector/rows';
import { addProduct, F32Lanes, getElementAddress, loadColumnPointer, sumLanes } from '../f32x4';
import { accumulateDotProducts, computeWeightedSums } from './products';
import { getTileColumn, getUsedBytes, TILE_COLUMN_BYTES, TILE_ROWS } from './tiles';

/** Allocated by src/learners/mlp/network.ts. Each tile has 3 further columns of padding. */
@unmanaged
class Network {
  /** Dense inputs, including the column of ones. */
  inputCount: i32;
  hiddenCount: i32;
  outputCount: i32;
  /** 1 for softmax outputs with cross-entropy, 0 for linear outputs with half the squared error. */
  softmax: i32;
  /** SCRATCH f32[hiddenCount + 1][TILE_COLUMN_BYTES / 4]. The last column is ones. */
  activations: usize;
  /** SCRATCH f32[outputCount][TILE_COLUMN_BYTES / 4]: the outputs, and then their errors. */
  outputs: usize;
  /** SCRATCH f32[hiddenCount][TILE_COLUMN_BYTES / 4]. */
  hiddenErrors: usize;
  /** IN i32[categoryCount]: the index of each category's first weight. */
  categoryOffsets: usize;
  categoryCount: i32;
}

/**
 * The products with a category's one-hot columns, by looking up each row's level. Adds the levels' weights to the first
 * layer's sums in `cells` or, with `isBackward`, adds that layer's errors in `cells` to the levels' gradient.
 */
function accumulateLevels(
  network: Network,
  weights: usize,
  cells: usize,
  tile: usize,
  bytes: usize,
  isBackward: bool,
): void {
  const unitCount = network.hiddenCount > 0 ? network.hiddenCount : network.outputCount;
  for (let category = 0; category < network.categoryCount; category++) {
    const levels = getTileColumn(tile, category);
    const table = getElementAddress(weights, loadIndex(network.categoryOffsets, category));
    for (let offset: usize = 0; offset < bytes; offset += 4) {
      const level = load<i32>(levels + offset);
      if (level < 0) continue;
      const end = getElementAddress(table, (level + 1) * unitCount);
      let cell = cells + offset;
      for (let weight = getElementAddress(table, level * unitCount); weight < end; weight += 4) {
        store<f32>(isBackward ? weight : cell, load<f32>(cell) + load<f32>(weight));
        cell += TILE_COLUMN_BYTES;
      }
    }
  }
}

function applyTanh(column: usize, bytes: usize): void {
  for (let cell = column; cell < column + bytes; cell += 32) {
    const a = v128.load(cell);
    const b = v128.load(cell, 16);
    v128.store(cell, F32Lanes.tanh(a));
    v128.store(cell, F32Lanes.tanh(b), 16);
  }
}

/** Writes the last layer's sums to `outputs`. */
function forwardTile(network: Network, weights: usize, tile: usize, bytes: usize): void {
  const hiddenCount = network.hiddenCount;
  const inputCount = network.inputCount;
  const sums = hiddenCount > 0 ? network.activations : network.outputs;
  const inputs = getTileColumn(tile, network.categoryCount);
  computeWeightedSums(
    sums,
    hiddenCount > 0 ? hiddenCount : network.outputCount,
    inputs,
    inputCount,
    weights,
    inputCount,
    1,
    bytes,
  );
  accumulateLevels(network, weights, sums, tile, bytes, false);
  if (hiddenCount == 0) return;
  for (let unit = 0; unit < hiddenCount; unit++) applyTanh(getTileColumn(sums, unit), bytes);
  memory.copy(getTileColumn(sums, hiddenCount), getTileColumn(inputs, inputCount - 1), bytes);
  const outputLayerStart = getElementAddress(weights, hiddenCount * inputCount);
  computeWeightedSums(
    network.outputs,
    network.outputCount,
    sums,
    hiddenCount + 1,
    outputLayerStart,
    hiddenCount + 1,
    1,
    bytes,
  );
}

/** Each row's maximum logit, and the sum of its exponentials. */
const MAX_LOGITS = memory.data(4 * TILE_ROWS, 16);
const SOFTMAX_SUMS = memory.data(4 * TILE_ROWS, 16);

function findMaxLogits(outputs: usize, outputCount: i32, bytes: usize): void {
  memory.copy(MAX_LOGITS, outputs, bytes);
  for (let output = 1; output < outputCount; output++) {
    const sums = getTileColumn(outputs, output);
    for (let offset: usize = 0; offset < bytes; offset += 16) {
      v128.store(MAX_LOGITS + offset, f32x4.pmax(v128.load(MAX_LOGITS + offset), v128.load(sums + offset)));
    }
  }
}

/** The numerators of softmax. SOFTMAX_SUMS receives the denominators. */
function exponentiateLogits(outputs: usize, outputCount: i32, bytes: usize): void {
  memory.fill(SOFTMAX_SUMS, 0, bytes);
  for (let output = 0; output < outputCount; output++) {
    const sums = getTileColumn(outputs, output);
    for (let offset: usize = 0; offset < bytes; offset += 16) {
      const shiftedLogit = f32x4.sub(v128.load(sums + offset), v128.load(MAX_LOGITS + offset));
      const exponential = F32Lanes.exp(shiftedLogit);
      v128.store(sums + offset, exponential);
      v128.store(SOFTMAX_SUMS + offset, f32x4.add(v128.load(SOFTMAX_SUMS + offset), exponential));
    }
  }
}

/** Replaces logits with errors, and returns the summed cross-entropy. `ones` and the targets are 0 in padding rows. */
function computeCrossEntropy(outputs: usize, outputCount: i32, ones: usize, bytes: usize): f64 {
  findMaxLogits(outputs, outputCount, bytes);
  let logitLoss = f32x4.splat(0);
  for (let output = 0; output < outputCount; output++) {
    const sums = getTileColumn(outputs, output);
    const targets = getTileColumn(ones, 1 + output);
    for (let offset: usize = 0; offset < bytes; offset += 16) {
      const gap = f32x4.sub(v128.load(MAX_LOGITS + offset), v128.load(sums + offset));
      logitLoss = addProduct(logitLoss, gap, v128.load(targets + offset));
    }
  }
  exponentiateLogits(outputs, outputCount, bytes);
  // A total is from 1 to the number of classes, so 64 of them can be multiplied before taking one logarithm.
  let low = f64x2.splat(1);
  let high = low;
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    const one = v128.load(ones + offset);
    const total = f32x4.pmax(f32x4.mul(v128.load(SOFTMAX_SUMS + offset), one), f32x4.splat(1));
    v128.store(SOFTMAX_SUMS + offset, f32x4.div(one, total));
    low = f64x2.mul(low, f64x2.promote_low_f32x4(total));
    high = f64x2.mul(high, f64x2.promote_low_f32x4(v128.shuffle<f64>(total, total, 1, 1)));
  }
  for (let output = 0; output < outputCount; output++) {
    const exponentials = getTileColumn(outputs, output);
    const targets = getTileColumn(ones, 1 + output);
    for (let offset: usize = 0; offset < bytes; offset += 16) {
      const probability = f32x4.mul(v128.load(exponentials + offset), v128.load(SOFTMAX_SUMS + offset));
      v128.store(exponentials + offset, f32x4.sub(probability, v128.load(targets + offset)));
    }
  }
  const logs = f64x2.add(Lanes.logPositive(low), Lanes.logPositive(high));
  return f64x2.extract_lane(logs, 0) + f64x2.extract_lane(logs, 1) + f64(sumLanes(logitLoss));
}

/** Replaces outputs with errors, and returns half the sum of their squares. */
function computeSquaredLoss(outputs: usize, outputCount: i32, ones: usize, bytes: usize): f64 {
  let loss: f64 = 0;
  for (let output = 0; output < outputCount; output++) {
    const cells = getTileColumn(outputs, output);
    const targets = getTileColumn(ones, 1 + output);
    let squares = f32x4.splat(0);
    for (let offset: usize = 0; offset < bytes; offset += 16) {
      const error = f32x4.mul(
        f32x4.sub(v128.load(cells + offset), v128.load(targets + offset)),
        v128.load(ones + offset),
      );
      v128.store(cells + offset, error);
      squares = addProduct(squares, error, error);
    }
    loss += f64(sumLanes(squares)) / 2;
  }
  return loss;
}

function backwardTile(network: Network, weights: usize, gradient: usize, tile: usize, bytes: usize): void {
  const hiddenCount = network.hiddenCount;
  const outputCount = network.outputCount;
  const errors = hiddenCount > 0 ? network.hiddenErrors : network.outputs;
  if (hiddenCount > 0) {
    const outputLayerStart = hiddenCount * network.inputCount;
    accumulateDotProducts(
      getElementAddress(gradient, outputLayerStart),
      network.outputs,
      outputCount,
      network.activations,
      hiddenCount + 1,
      bytes,
    );
    computeWeightedSums(
      errors,
      hiddenCount,
      network.outputs,
      outputCount,
      getElementAddress(weights, outputLayerStart),
      1,
      hiddenCount + 1,
      bytes,
    );
    const one = f32x4.splat(1);
    for (let unit = 0; unit < hiddenCount; unit++) {
      let activation = getTileColumn(network.activations, unit);
      const start = getTileColumn(errors, unit);
      for (let cell = start; cell < start + bytes; cell += 16) {
        const value = v128.load(activation);
        v128.store(cell, f32x4.mul(v128.load(cell), f32x4.sub(one, f32x4.mul(value, value))));
        activation += 16;
      }
    }
  }
  const inputs = getTileColumn(tile, network.categoryCount);
  accumulateDotProducts(
    gradient,
    errors,
    hiddenCount > 0 ? hiddenCount : outputCount,
    inputs,
    network.inputCount,
    bytes,
  );
  accumulateLevels(network, gradient, errors, tile, bytes, true);
}

/**
 * Writes the outputs of one tile's rows.
 * @param networkPointer INOUT Network
 * @param weights IN f32[weightCount]
 * @param tile IN f32[categoryCount + inputCount][TILE_COLUMN_BYTES / 4]
 * @param rows IN i32[rowCount]: the destination row of each of the tile's rows
 * @param columns IN usize[outputCount]: pointers to the f32 columns that are written
 */
export function computeNetworkOutputs(
  networkPointer: usize,
  weights: usize,
  tile: usize,
  rows: usize,
  rowCount: i32,
  columns: usize,
): void {
  const network = changetype<Network>(networkPointer);
  const bytes = getUsedBytes(rowCount);
  forwardTile(network, weights, tile, bytes);
  if (network.softmax) {
    findMaxLogits(network.outputs, network.outputCount, bytes);
    exponentiateLogits(network.outputs, network.outputCount, bytes);
  }
  for (let output = 0; output < network.outputCount; output++) {
    const cells = getTileColumn(network.outputs, output);
    for (let row = 0; row < rowCount; row++) {
      const total: f32 = network.softmax ? load<f32>(getElementAddress(SOFTMAX_SUMS, row)) : 1;
      store<f32>(
        getElementAddress(loadColumnPointer(columns, output), loadIndex(rows, row)),
        load<f32>(getElementAddress(cells, row)) / total,
      );
    }
  }
}

/**
 * Returns the loss summed over one tile's rows.
 * @param networkPointer INOUT Network
 * @param weights IN f32[weightCount]
 * @param tile IN f32[categoryCount + inputCount + outputCount][TILE_COLUMN_BYTES / 4]
 * @param gradient INOUT f32[weightCount], to which the gradient is added. 0 skips the backward pass.
 */
export function computeNetworkLoss(
  networkPointer: usize,
  weights: usize,
  tile: usize,
  rowCount: i32,
  gradient: usize,
): f64 {
  const network = changetype<Network>(networkPointer);
  const bytes = getUsedBytes(rowCount);
  forwardTile(network, weights, tile, bytes);
  const ones = getTileColumn(tile, network.categoryCount + network.inputCount - 1);
  const loss = network.softmax
    ? computeCrossEntropy(network.outputs, network.outputCount, ones, bytes)
    : computeSquaredLoss(network.outputs, network.outputCount, ones, bytes);
  if (gradient != 0) backwardTile(network, weights, gradient, tile, bytes);
  return loss;
}
