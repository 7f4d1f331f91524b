// Scalar reference implementations of assembly/learners. Rows are arrays of numbers.
import type { NetworkShape } from '../learners/mlp/network.ts';

export type Rows = readonly ArrayLike<number>[];

/** Writes a layer's weighted sums, and returns the index after its weights. */
function computeLayerSums(
  weights: ArrayLike<number>,
  start: number,
  inputs: ArrayLike<number>,
  sums: Float64Array,
): number {
  let index = start;
  for (let unit = 0; unit < sums.length; unit++) {
    let sum = 0;
    for (let input = 0; input < inputs.length; input++) sum += weights[index++] * inputs[input];
    sums[unit] = sum + weights[index++];
  }
  return index;
}

function addOuterProduct(gradient: Float64Array, start: number, deltas: Float64Array, inputs: ArrayLike<number>): void {
  let index = start;
  for (const delta of deltas) {
    for (let input = 0; input < inputs.length; input++) gradient[index++] += delta * inputs[input];
    gradient[index++] += delta;
  }
}

/** Turns sums into outputs in place, and returns the row's loss. */
function computeRowLoss(outputs: Float64Array, target: ArrayLike<number>, softmax: boolean): number {
  if (!softmax) return outputs.reduce((sum, output, index) => sum + (output - target[index]) ** 2 / 2, 0);
  const maxLogit = Math.max(...outputs);
  let total = 0;
  for (let index = 0; index < outputs.length; index++) {
    outputs[index] = Math.exp(outputs[index] - maxLogit);
    total += outputs[index];
  }
  for (let index = 0; index < outputs.length; index++) outputs[index] /= total;
  return -Math.log(outputs.reduce((sum, output, index) => sum + output * target[index], 0));
}

/** The loss summed over the rows, and its gradient by back-propagation. */
export function computeNetworkGradient(
  shape: NetworkShape,
  weights: ArrayLike<number>,
  rows: Rows,
  targets: Rows,
): { loss: number; gradient: Float64Array } {
  const { hiddenCount, outputCount, softmax } = shape;
  const gradient = new Float64Array(weights.length);
  const [hidden, hiddenDeltas, deltas] = [hiddenCount, hiddenCount, outputCount].map(
    (count) => new Float64Array(count),
  );
  let loss = 0;
  for (const [index, row] of rows.entries()) {
    const outputLayerStart = computeLayerSums(weights, 0, row, hidden);
    for (let unit = 0; unit < hiddenCount; unit++) hidden[unit] = Math.tanh(hidden[unit]);
    const layerInputs = hiddenCount > 0 ? hidden : row;
    computeLayerSums(weights, outputLayerStart, layerInputs, deltas);
    loss += computeRowLoss(deltas, targets[index], softmax);
    for (let output = 0; output < outputCount; output++) deltas[output] -= targets[index][output];
    addOuterProduct(gradient, outputLayerStart, deltas, layerInputs);
    for (let unit = 0; unit < hiddenCount; unit++) {
      let sum = 0;
      for (let output = 0; output < outputCount; output++)
        sum += deltas[output] * weights[outputLayerStart + output * (hiddenCount + 1) + unit];
      hiddenDeltas[unit] = sum * (1 - hidden[unit] * hidden[unit]);
    }
    addOuterProduct(gradient, 0, hiddenDeltas, row);
  }
  return { loss, gradient };
}

/** The mean target of the k nearest allowed rows. Rows that tie with the k-th divide the remaining votes equally. */
export function computeNeighborVote(
  rows: Rows,
  targets: Rows,
  query: ArrayLike<number>,
  k: number,
  isAllowed: (row: number) => boolean = () => true,
): number[] {
  const distances = new Float64Array(rows.length).fill(Infinity);
  const smallest: number[] = [];
  for (let row = 0; row < rows.length; row++) {
    if (!isAllowed(row)) continue;
    const sum = computeSquaredDistance(query, rows[row]);
    distances[row] = sum;
    if (smallest.length === k && sum >= smallest[k - 1]) continue;
    smallest.splice(smallest.findLastIndex((each) => each <= sum) + 1, 0, sum);
    smallest.length = Math.min(smallest.length, k);
  }
  const limit = smallest[smallest.length - 1];
  const nearerCount = smallest.indexOf(limit);
  const neighbors: number[] = [];
  for (let row = 0; row < rows.length; row++) if (distances[row] <= limit) neighbors.push(row);
  const getVoteWeight = (row: number): number =>
    (distances[row] < limit ? 1 : (smallest.length - nearerCount) / (neighbors.length - nearerCount)) / smallest.length;
  return Array.from(targets[0], (_, output) =>
    neighbors.reduce((sum, row) => sum + getVoteWeight(row) * targets[row][output], 0),
  );
}

function computeSquaredDistance(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let column = 0; column < a.length; column++) sum += (a[column] - b[column]) ** 2;
  return sum;
}

/** Up to k of the candidates: those nearer than the k-th and then those that tie with it, repeated to fill the list. */
function findNearestRows(rows: Rows, anchor: number, candidates: readonly number[], k: number): number[] {
  if (candidates.length === 0) return new Array<number>(k).fill(anchor);
  const distances = candidates.map((row) => computeSquaredDistance(rows[row], rows[anchor]));
  const limit = distances.toSorted((a, b) => a - b)[k - 1] ?? Infinity;
  const nearest = [
    ...candidates.filter((_, index) => distances[index] < limit),
    ...candidates.filter((_, index) => distances[index] === limit),
  ];
  return Array.from({ length: k }, (_, index) => nearest[index % nearest.length]);
}

/** ReliefF: for each column, the mean of its difference from a near miss less its difference from a near hit. */
export function computeReliefWeights(rows: Rows, labels: readonly number[], k: number): number[] {
  const weights = Array.from(rows[0], () => 0);
  for (const [anchor, anchorRow] of rows.entries()) {
    for (const isHit of [true, false]) {
      const candidates = [...rows.keys()].filter((row) => row !== anchor && (labels[row] === labels[anchor]) === isHit);
      for (const row of findNearestRows(rows, anchor, candidates, k)) {
        for (const column of weights.keys()) {
          weights[column] += ((isHit ? -1 : 1) * Math.abs(rows[row][column] - anchorRow[column])) / (rows.length * k);
        }
      }
    }
  }
  return weights;
}

/** In nats. */
export function computeJointEntropy(a: Uint8Array, b: Uint8Array, levels: number): number {
  const counts = new Array<number>(levels * levels).fill(0);
  for (let row = 0; row < a.length; row++) counts[a[row] * levels + b[row]]++;
  return counts.reduce((sum, count) => (count > 0 ? sum - (count / a.length) * Math.log(count / a.length) : sum), 0);
}
