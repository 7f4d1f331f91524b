import operatorsBinary from '#wasm/operators';
import { sum } from '../../core/arrays.ts';
import type { Random } from '../../wasm/random.ts';
import type { Block } from '../../wasm/workspace.ts';
import type { Context } from '../contract.ts';

/** Draws one index in proportion to its weight. At least one weight is positive. */
export function drawByWeight(weights: readonly number[], random: Random): number {
  let remainingWeight = random.uniform() * sum(weights);
  let drawnIndex = 0;
  for (let index = 0; index < weights.length && remainingWeight >= 0; index++) {
    if (weights[index] > 0) drawnIndex = index;
    remainingWeight -= weights[index];
  }
  return drawnIndex;
}

/** Roulette-wheel selection: draws a batch of indices in proportion to their weights. */
export class Roulette {
  private readonly context: Context;
  private readonly cumulativeWeights: Block<Float64Array>;

  constructor(context: Context, size: number) {
    this.context = context;
    this.cumulativeWeights = context.workspace.float64(size);
  }

  /** If every weight is 0, the probabilities are equal. */
  setWeights(getWeight: (index: number) => number): void {
    const cumulativeWeights = this.cumulativeWeights.values;
    let total = 0;
    for (let index = 0; index < cumulativeWeights.length; index++) {
      total += getWeight(index);
      cumulativeWeights[index] = total;
    }
    if (total === 0) this.setWeights(() => 1);
  }

  drawIndices(indices: Block<Int32Array>): void {
    const { workspace, random } = this.context;
    const { pointer, length } = this.cumulativeWeights;
    workspace
      .load(operatorsBinary)
      .drawRouletteIndices(indices.pointer, indices.length, pointer, length, random.drawWords(indices.length));
  }
}
