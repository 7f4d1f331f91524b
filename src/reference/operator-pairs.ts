// Each kernel of assembly/search/operators/ paired with its scalar reference on the same input.
import operatorsBinary, { type Kernels } from '#wasm/operators';
import { Random } from '../wasm/random.ts';
import { alignToVector, type Block, Workspace } from '../wasm/workspace.ts';
import * as bits from './operator-bits.ts';
import * as reals from './operator-reals.ts';
import { captureOutput, type KernelPair } from './pairs.ts';

type NumberArray = Float64Array | Float32Array | Int32Array;

/** A block in WASM memory for the kernel, and a copy of it for the reference. */
interface MirroredArray<View extends NumberArray> {
  readonly block: Block<View>;
  readonly pointer: number;
  readonly copy: View;
}

function mirrorBlock<View extends NumberArray>(block: Block<View>): MirroredArray<View> {
  return { block, pointer: block.pointer, copy: block.values.slice() as View };
}

function createPair(
  name: string,
  output: MirroredArray<NumberArray>,
  kernel: () => void,
  reference: () => void,
): KernelPair {
  return {
    name,
    kernel: captureOutput(output.block, kernel),
    reference: captureOutput({ values: output.copy }, reference),
  };
}

class InputGenerator {
  readonly workspace: Workspace = new Workspace();
  readonly kernels: Kernels = this.workspace.load(operatorsBinary);
  private readonly random: Random = new Random(this.workspace, 'pairs');

  drawReals(length: number, lower: number, upper: number): MirroredArray<Float64Array> {
    return mirrorBlock(
      this.workspace.float64(Array.from({ length }, () => lower + (upper - lower) * this.random.uniform())),
    );
  }

  /** Integers below `limit`, ascending within each run of `sortedRunLength`. */
  drawIndices(length: number, limit: number, sortedRunLength = 1): MirroredArray<Int32Array> {
    const values = Int32Array.from({ length }, () => this.random.drawIndex(limit));
    for (let start = 0; start < length; start += sortedRunLength)
      values.subarray(start, start + sortedRunLength).sort();
    return mirrorBlock(this.workspace.int32(values));
  }

  drawWords(length: number): MirroredArray<Int32Array> {
    return this.drawIndices(length, 2 ** 32);
  }
}

function createRealPairs(count: number, dimensions: number): KernelPair[] {
  const inputs = new InputGenerator();
  const { kernels, workspace } = inputs;
  const rowBytes = alignToVector(8 * dimensions);
  const stride = rowBytes / 8;
  const [lower, upper] = [inputs.drawReals(stride, -6, -4), inputs.drawReals(stride, 4, 6)];
  const layout = { count, stride, lower: lower.copy, upper: upper.copy };
  const rows = inputs.drawReals(count * stride, -4, 4);
  const words = inputs.drawWords(count * (stride + 5));
  const halfWords = new Uint16Array(words.copy.buffer);
  const [rowIndices, guides] = [
    inputs.drawIndices(2 * count, count),
    inputs.drawIndices(count, Math.min(count, 10), count),
  ];
  const [coordinates, steps] = [inputs.drawIndices(count, dimensions), inputs.drawReals(count, -1, 1)];
  const [cuts, ends] = [inputs.drawIndices(3 * count, dimensions + 1, 3), inputs.drawIndices(2 * count, dimensions, 2)];
  const scratch = workspace.allocate(rowBytes);
  // Cumulative sums in which every third weight is 0.
  const cumulativeWeights = mirrorBlock(
    workspace.float64(Array.from({ length: count }, (_, index) => (index + 1 - Math.floor((index + 1) / 3)) ** 2)),
  );
  const selectedIndices = inputs.drawIndices(2 * count, 1);

  function createRowPair(
    name: string,
    kernel: (output: number) => void,
    reference: (rows: Float64Array[]) => void,
  ): KernelPair {
    const output = inputs.drawReals(count * stride, -4, 4);
    const arrays = [output.copy, rows.copy];
    return createPair(
      name,
      output,
      () => kernel(output.pointer),
      () => reference(arrays),
    );
  }

  return [
    createRowPair(
      'moveTowardTargets',
      (output) =>
        kernels.moveTowardTargets(output, rows.pointer, rowIndices.pointer, count, rowBytes, words.pointer, 1.7),
      (arrays) => reals.moveTowardTargets(layout, arrays, rowIndices.copy, halfWords, 1.7),
    ),
    createRowPair(
      'buildDifferentialTrials',
      (output) =>
        kernels.buildDifferentialTrials(output, rows.pointer, count, rowBytes, dimensions, words.pointer, 0.4),
      (arrays) => reals.buildDifferentialTrials(layout, arrays, dimensions, words.copy, 0.4),
    ),
    createRowPair(
      'moveCoordinates',
      (output) =>
        kernels.moveCoordinates(
          output,
          rows.pointer,
          count,
          rowBytes,
          lower.pointer,
          upper.pointer,
          coordinates.pointer,
          steps.pointer,
        ),
      (arrays) => reals.moveCoordinates(layout, arrays, coordinates.copy, steps.copy),
    ),
    createRowPair(
      'sampleAnts',
      (output) => kernels.sampleAnts(output, count, rowBytes, rows.pointer, count, guides.pointer, 0.1, scratch),
      (arrays) => reals.sampleAnts(layout, arrays, guides.copy, 0.1),
    ),
    createRowPair(
      'buildOrthogonalTrials',
      (output) =>
        kernels.buildOrthogonalTrials(
          output,
          rows.pointer,
          rowIndices.pointer,
          cuts.pointer,
          Math.floor(count / 9),
          rowBytes,
        ),
      (arrays) => reals.buildOrthogonalTrials(layout, arrays, rowIndices.copy, cuts.copy),
    ),
    createRowPair(
      'reverseSegments',
      (output) => kernels.reverseSegments(output, ends.pointer, count, rowBytes, lower.pointer, upper.pointer),
      ([output]) => reals.reverseSegments(layout, output, ends.copy),
    ),
    createPair(
      'spinRoulette',
      selectedIndices,
      () =>
        kernels.drawRouletteIndices(
          selectedIndices.pointer,
          2 * count,
          cumulativeWeights.pointer,
          count,
          words.pointer,
        ),
      () => reals.spinRoulette(selectedIndices.copy, cumulativeWeights.copy, words.copy),
    ),
  ];
}

function createBitPairs(count: number, length: number): KernelPair[] {
  const inputs = new InputGenerator();
  const { kernels, workspace } = inputs;
  const rowBytes = alignToVector(length / 8);
  const stride = rowBytes / 4;
  const rows = inputs.drawWords(count * stride);
  const words = inputs.drawWords(32 * count * stride);
  const [parentIndices, cuts] = [inputs.drawIndices(2 * count, count), inputs.drawIndices(count, length + 1)];
  const [flipCounts, probabilities, distances] = [
    inputs.drawIndices(count, 4),
    inputs.drawIndices(count, 256),
    inputs.drawIndices(count, 1),
  ];
  const [pheromones, updatedPheromones] = [0, 1].map(() =>
    mirrorBlock(workspace.float32(inputs.drawReals(8 * rowBytes, 0, 1).copy)),
  );

  function createRowPair(
    name: string,
    kernel: (output: number) => void,
    reference: (output: Int32Array) => void,
  ): KernelPair {
    const output = inputs.drawWords(count * stride);
    return createPair(
      name,
      output,
      () => kernel(output.pointer),
      () => reference(output.copy),
    );
  }

  return [
    createPair(
      'computeHammingDistances',
      distances,
      () => kernels.computeHammingDistances(distances.pointer, rows.pointer, parentIndices.pointer, count, rowBytes),
      () => bits.computeHammingDistances(distances.copy, rows.copy, stride, parentIndices.copy),
    ),
    createRowPair(
      'crossAtPoints',
      (output) => kernels.crossAtPoints(output, rows.pointer, parentIndices.pointer, cuts.pointer, count, rowBytes),
      (output) => bits.crossAtPoints(output, rows.copy, stride, parentIndices.copy, cuts.copy),
    ),
    createRowPair(
      'flipByCount',
      (output) => kernels.flipByCount(output, count, rowBytes, length, flipCounts.pointer, words.pointer),
      (output) => bits.flipByCount(output, stride, length, flipCounts.copy, words.copy),
    ),
    createRowPair(
      'flipByProbability',
      (output) => kernels.flipByProbability(output, count, rowBytes, probabilities.pointer, words.pointer),
      (output) => bits.flipByProbability(output, stride, probabilities.copy, words.copy),
    ),
    createRowPair(
      'samplePheromones',
      (output) => kernels.samplePheromones(output, count, rowBytes, pheromones.pointer, words.pointer),
      (output) => bits.samplePheromones(output, pheromones.copy, words.copy),
    ),
    createPair(
      'depositPheromones',
      updatedPheromones,
      () => kernels.depositPheromones(updatedPheromones.pointer, rows.pointer, rowBytes, 0.3, 0.1),
      () => bits.depositPheromones(updatedPheromones.copy, rows.copy, 0.3, 0.1),
    ),
  ];
}

/** `count` rows, at least 4, of `dimensions` reals or `length` bits. */
export function createOperatorPairs(count: number, dimensions: number, length: number): KernelPair[] {
  return [...createRealPairs(count, dimensions), ...createBitPairs(count, length)];
}
