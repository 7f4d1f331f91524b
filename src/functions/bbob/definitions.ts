import bbobBinary, { BbobInstanceLayout } from '#wasm/bbob';
import type { Population } from '../../search/population.ts';
import { allocateStruct } from '../../wasm/struct.ts';
import type { Workspace } from '../../wasm/workspace.ts';
import type { FunctionDefinition, FunctionInstance } from '../definition.ts';
import { createInstanceParameters, getInstanceSeed, type InstanceParameters } from './parameters.ts';
import { generateOptimalCost } from './random.ts';

/** Generating a rotation matrix takes O(dimensions^3) operations. */
const MAX_DIMENSIONS = 1000;
/** Keeps every seed below the generator's modulus. */
const MAX_INSTANCE = 200_000;

const DESCRIPTIONS = [
  'Sphere',
  'Separable ellipsoid, condition 1e6',
  'Separable Rastrigin',
  'Bueche-Rastrigin: asymmetric, separable and multimodal',
  'Linear slope, lowest at a corner',
  'Attractive sector: steep on one side',
  'Step ellipsoid: many plateaus',
  'Rosenbrock',
  'Rotated Rosenbrock',
  'Rotated ellipsoid, condition 1e6',
  'Discus: one sensitive direction',
  'Bent cigar: one narrow, bent ridge',
  'Sharp ridge',
  'Sum of different powers',
  'Rotated Rastrigin',
  'Weierstrass: rugged and repetitive',
  'Schaffer F7',
  'Schaffer F7, condition 1,000',
  'Griewank of Rosenbrock',
  'Schwefel: the best local minima lie near corners',
  'Gallagher: 101 random peaks',
  'Gallagher: 21 narrow random peaks',
  'Katsuura: rugged at every scale',
  'Lunacek bi-Rastrigin: two funnels, the wider one deceptive',
];

function instantiate(id: number, dimensions: number, instance: number): FunctionInstance {
  const seed = getInstanceSeed(id, instance);
  const optimum = generateOptimalCost(seed);
  let parameters: InstanceParameters | undefined;

  function bind(workspace: Workspace): (batch: Population) => void {
    parameters ??= createInstanceParameters(id, dimensions, seed);
    const { evaluateBbob } = workspace.load(bbobBinary);
    const copyArray = (values?: Float64Array): number => (values ? workspace.float64(values).pointer : 0);
    const pointer = allocateStruct(workspace, BbobInstanceLayout, {
      id,
      dimensions,
      optimum,
      penaltyWeight: parameters.penaltyWeight ?? 0,
      shift: copyArray(parameters.shift),
      weights: copyArray(parameters.weights),
      firstMatrix: copyArray(parameters.firstMatrix),
      secondMatrix: copyArray(parameters.secondMatrix),
      // Allocated after the matrices, so that a read past the end of a matrix stays within the memory.
      pair: workspace.allocate(16 * (dimensions + 3)),
      scratch: workspace.allocate(16 * (dimensions + 3)),
    });
    return ({ rows, scores, size, rowBytes }) => evaluateBbob(pointer, rows, scores, size, rowBytes);
  }
  return { bounds: Array.from({ length: dimensions }, () => [-5, 5]), optimum, bind };
}

export function listBbobFunctions(): FunctionDefinition[] {
  return DESCRIPTIONS.map((description, index) => ({
    name: `bbob-f${index + 1}`,
    suite: 'bbob',
    description,
    minDimensions: 2,
    maxDimensions: MAX_DIMENSIONS,
    defaultInstance: 1,
    maxInstance: MAX_INSTANCE,
    instantiate: (dimensions, instance) => instantiate(index + 1, dimensions, instance),
  }));
}
