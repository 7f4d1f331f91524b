// Each core kernel and its scalar reference, on the same input. Tests compare their outputs; benchmarks time them.
import coreBinary from '#wasm/core';
import elementwiseBinary from '#wasm/elementwise';
import searchBinary from '#wasm/search';
import { listClassicFunctions } from '../functions/classic.ts';
import { newPopulation } from '../search/contract.ts';
import { createRealSpace } from '../search/spaces/real.ts';
import { Random } from '../wasm/random.ts';
import { type Block, Workspace } from '../wasm/workspace.ts';
import { CLASSIC_FORMULAS } from './classic.ts';
import * as moves from './operator-moves.ts';
import { fillWords, wordsToNormals, wordsToUniforms } from './random.ts';

/** Both functions do the same work and return their output. */
export interface KernelPair {
  readonly name: string;
  kernel(): ArrayLike<number>;
  reference(): ArrayLike<number>;
}

function drawUniformBlock(
  workspace: Workspace,
  random: Random,
  length: number,
  lower: number,
  upper: number,
): Block<Float64Array> {
  return workspace.float64(Array.from({ length }, () => lower + (upper - lower) * random.uniform()));
}

/** Runs `work` for its effect and returns what `output` then holds. */
export function captureOutput(
  output: Float64Array | Float32Array | { readonly values: ArrayLike<number> },
  work: () => void,
): () => ArrayLike<number> {
  return () => {
    work();
    return ArrayBuffer.isView(output) ? output : output.values;
  };
}

export function createRandomPairs(length: number): KernelPair[] {
  const transforms = { fillUniform: wordsToUniforms, fillNormal: wordsToNormals };
  return (['fillUniform', 'fillNormal'] as const).map((name) => {
    const workspace = new Workspace();
    const fill = workspace.load(coreBinary)[name];
    const seed = Array.from({ length: 16 }, (_, index) => Math.imul(index + 1, 0x9e3779b9) >>> 0);
    const states = [0, 1].map((lane) => Uint32Array.from(seed.filter((_, index) => ((index >> 1) & 1) === lane)));
    const [state, output] = [workspace.int32(seed), workspace.float64(length)];
    const wordsPerValue = name === 'fillNormal' ? 1 : 2;
    const [words, expected] = [new Uint32Array(wordsPerValue * 8 * Math.ceil(length / 8)), new Float64Array(length)];
    return {
      name,
      kernel: captureOutput(output, () => fill(state.pointer, output.pointer, length)),
      reference: captureOutput(expected, () => {
        fillWords(states, words);
        transforms[name](words, expected);
      }),
    };
  });
}

type ArrayFunction = (x: Float64Array, y: Float64Array) => void;

// One loop for each function, so that the engine inlines the call as it would in hand-written code.
const SCALAR_MATH = {
  sin(x, y) {
    for (let i = 0; i < x.length; i++) y[i] = Math.sin(x[i]);
  },
  cos(x, y) {
    for (let i = 0; i < x.length; i++) y[i] = Math.cos(x[i]);
  },
  exp(x, y) {
    for (let i = 0; i < x.length; i++) y[i] = Math.exp(x[i]);
  },
  log(x, y) {
    for (let i = 0; i < x.length; i++) y[i] = Math.log(x[i]);
  },
  tanh(x, y) {
    for (let i = 0; i < x.length; i++) y[i] = Math.tanh(x[i]);
  },
  pow(x, y) {
    for (let i = 0; i < x.length; i++) y[i] = x[i] ** x[i];
  },
} satisfies Record<string, ArrayFunction>;

export function createMathPairs(length: number): KernelPair[] {
  const workspace = new Workspace();
  const kernels = workspace.load(elementwiseBinary);
  const input = drawUniformBlock(workspace, new Random(workspace, 'pairs'), length, 0.01, 6);
  const [output, expected] = [workspace.float64(length), new Float64Array(length)];
  return (Object.keys(SCALAR_MATH) as (keyof typeof SCALAR_MATH)[]).map((name) => ({
    name,
    kernel: captureOutput(output, () =>
      name === 'pow'
        ? kernels.powEach(input.pointer, input.pointer, output.pointer, length)
        : kernels[`${name}Each`](input.pointer, output.pointer, length),
    ),
    reference: captureOutput(expected, () => SCALAR_MATH[name](input.values, expected)),
  }));
}

/** `dimensions` is clamped to each function's supported range. */
export function createClassicPairs(count: number, dimensions: number): KernelPair[] {
  const workspace = new Workspace();
  const random = new Random(workspace, 'pairs');
  return listClassicFunctions().map(({ name, minDimensions, maxDimensions, instantiate }) => {
    const { bounds, bind } = instantiate(Math.min(Math.max(dimensions, minDimensions), maxDimensions), 0);
    const space = createRealSpace(workspace, bounds);
    const points = newPopulation(space, count);
    space.sample(points, random);
    const rows = Array.from({ length: count }, (_, index) => space.coordinates(points, index).slice());
    const [score, formula] = [bind(workspace), CLASSIC_FORMULAS[name]];
    const [costs, expected] = [new Float64Array(count), new Float64Array(count)];
    return {
      name,
      kernel: captureOutput(costs, () => {
        score(points);
        for (let index = 0; index < count; index++) costs[index] = points.cost(index);
      }),
      reference: captureOutput(expected, () => {
        for (let index = 0; index < count; index++) expected[index] = formula(rows[index]);
      }),
    };
  });
}

export function createMovePairs(count: number, dimensions: number): KernelPair[] {
  const workspace = new Workspace();
  const kernels = workspace.load(searchBinary);
  const random = new Random(workspace, 'pairs');
  const space = createRealSpace(
    workspace,
    Array.from({ length: dimensions }, (_, j) => [-2 - j, 3] as const),
  );
  const { rowBytes } = space;
  const [lower, upper] = [space.lower.pointer, space.upper.pointer];
  const stride = rowBytes / 8;
  const padBound = (bound: Block<Float64Array>): Float64Array =>
    Float64Array.from({ length: stride }, (_, j) => bound.values[j] ?? 0);
  const layout = { count, stride, lower: padBound(space.lower), upper: padBound(space.upper) };
  const words = workspace.int32(count * (2 * stride + 3));
  random.fillBytes(words.pointer, words.byteLength);
  const wordValues = words.values.slice();
  const halfWords = new Uint16Array(wordValues.buffer);
  const indices = workspace.int32(Array.from({ length: 2 * count }, () => random.drawIndex(count)));
  const youths = drawUniformBlock(workspace, random, count, 0, 1);

  /** The kernel and the reference each get a copy of three row matrices. The first matrix is the output. */
  function createPair(
    name: string,
    kernel: (pointers: number[]) => void,
    reference: (rows: Float64Array[]) => void,
  ): KernelPair {
    const blocks = [0, 1, 2].map(() => drawUniformBlock(workspace, random, count * stride, -4, 4));
    const [pointers, rows] = [blocks.map((block) => block.pointer), blocks.map((block) => block.values.slice())];
    return {
      name,
      kernel: captureOutput(blocks[0], () => kernel(pointers)),
      reference: captureOutput(rows[0], () => reference(rows)),
    };
  }

  return [
    createPair(
      'clampToBounds',
      ([a]) => kernels.clampToBounds(a, count, rowBytes, lower, upper),
      ([a]) => moves.clampToBounds(layout, a),
    ),
    createPair(
      'moveParticles',
      ([a, b, c]) =>
        kernels.moveParticles(a, b, c, indices.pointer, count, rowBytes, lower, upper, words.pointer, 0.7, 1.2, 1.7),
      (rows) => moves.moveParticles(layout, rows, indices.values, halfWords, [0.7, 1.2, 1.7]),
    ),
    createPair(
      'blendCrossover',
      ([a, b]) => kernels.blendCrossover(a, b, indices.pointer, count, rowBytes, words.pointer, 0.3),
      (rows) => moves.blendCrossover(layout, rows, indices.values, wordValues, 0.3),
    ),
    createPair(
      'mutateCoordinates',
      ([a]) => kernels.mutateCoordinates(a, count, rowBytes, dimensions, lower, upper, words.pointer, count, 0.3),
      ([a]) => moves.mutateCoordinates(layout, a, dimensions, wordValues, count, 0.3),
    ),
    createPair(
      'migrateTribe',
      ([a, b, c]) => kernels.migrateTribe(a, b, youths.pointer, count, rowBytes, c, count, b, c, words.pointer, 0.5, 3),
      ([a, b, c]) => moves.migrateTribe(layout, [a, b, c, b, c], youths.values, wordValues, [0.5, 3]),
    ),
    createPair(
      'sampleNeighborhood',
      ([a, b]) => kernels.sampleNeighborhood(a, b, rowBytes, lower, upper, words.pointer, 0.2),
      (rows) => moves.sampleNeighborhood(layout, rows, wordValues, 0.2),
    ),
  ];
}
