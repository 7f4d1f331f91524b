import operatorsBinary, { type Kernels } from '#wasm/operators';
import { sum } from '../../core/arrays.ts';
import type { Context } from '../../search/contract.ts';
import type { Population } from '../../search/population.ts';
import type { BitSpace } from '../../search/spaces/bits.ts';
import type { Block } from '../../wasm/workspace.ts';

/** Two parents for each child of a binary genetic algorithm. */
export class ParentPairs {
  private readonly context: Context<BitSpace>;
  private readonly count: number;
  /** Child i's parents are at 2 i and 2 i + 1. */
  readonly parents: Block<Int32Array>;
  private readonly kernels: Kernels;
  private readonly distances: Block<Int32Array>;
  private readonly cutPoints: Block<Int32Array>;

  constructor(context: Context<BitSpace>, count: number) {
    this.context = context;
    this.count = count;
    const { workspace } = context;
    this.kernels = workspace.load(operatorsBinary);
    this.parents = workspace.int32(2 * count);
    this.distances = workspace.int32(count);
    this.cutPoints = workspace.int32(count);
  }

  /** The Hamming distance of each pair, as a view that is valid until the next allocation. */
  computeDistances({ rows, rowBytes }: Population): Int32Array {
    this.kernels.computeHammingDistances(this.distances.pointer, rows, this.parents.pointer, this.count, rowBytes);
    return this.distances.values;
  }

  /** Single-point crossover, with a probability per child. Without crossover, a child copies its first parent. */
  crossParents(children: Population, { rows, rowBytes }: Population, getProbability: (child: number) => number): void {
    const { random, space } = this.context;
    const cutPoints = this.cutPoints.values;
    for (let child = 0; child < this.count; child++) {
      cutPoints[child] =
        random.uniform() < getProbability(child) ? 1 + random.drawIndex(space.length - 1) : space.length;
    }
    this.kernels.crossAtPoints(children.rows, rows, this.parents.pointer, this.cutPoints.pointer, this.count, rowBytes);
  }
}

/** Writes each member's min(1, (fmax - f) / (fmax - favg)), where f is its fitness. */
export function computeRelativeCosts(members: Population, output: Block<Float64Array>): void {
  members.computeNormalizedCosts(output);
  const normalizedCosts = output.values;
  const mean = sum(normalizedCosts) / members.size;
  for (let index = 0; index < members.size; index++) {
    normalizedCosts[index] = normalizedCosts[index] < mean ? normalizedCosts[index] / mean : 1;
  }
}
