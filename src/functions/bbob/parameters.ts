// The noiseless BBOB functions of Hansen, Finck, Ros and Auger (2009), as pycma's bbobbenchmarks computes them.
import { pow } from '../../wasm/math.ts';
import { generateRotation, multiplyMatrices, scaleColumns } from './matrices.ts';
import { generateGallagherPeaks, type PeakLayout } from './peaks.ts';
import { generateNormals, generateOptimalPoint, generateUniforms } from './random.ts';

/** f4 shares its seeds with f3, and f18 with f17. */
export function getInstanceSeed(id: number, instance: number): number {
  return (id === 4 || id === 18 ? id - 1 : id) + 10_000 * instance;
}

/** The inputs of assembly/functions/bbob/functions.ts, which starts from z = (x - shift) firstMatrix. */
export interface InstanceParameters {
  readonly shift?: Float64Array;
  readonly firstMatrix?: Float64Array;
  readonly secondMatrix?: Float64Array;
  readonly weights?: Float64Array;
  /** The weight of the penalty outside [-5, 5]. */
  readonly penaltyWeight?: number;
}

export function createInstanceParameters(id: number, dimensions: number, seed: number): InstanceParameters {
  const shift = generateOptimalPoint(dimensions, seed);
  const scaleSigns = (values: Float64Array, magnitude: number): Float64Array =>
    values.map((value) => magnitude * Math.sign(value));
  const createGeomspace = (endValue: number): Float64Array =>
    shift.map((_, index) => pow(endValue, index / (dimensions - 1)));
  const createLeadingWeights = (first: number, rest: number): Float64Array =>
    shift.map((_, index) => (index ? rest : first));
  const createRosenbrockScale = (): Float64Array => shift.map(() => Math.max(1, Math.sqrt(dimensions) / 8));
  // `q` and `r` are the report's Q and R. The scaled rotation is Q Lambda^condition, and the conditioned matrix is that
  // times R.
  const q = (): Float64Array => generateRotation(dimensions, seed);
  const r = (): Float64Array => generateRotation(dimensions, seed + 1e6);
  const createScaledRotation = (condition: number): Float64Array =>
    scaleColumns(q(), createGeomspace(Math.sqrt(condition)));
  const createConditionedMatrix = (condition: number, rightFactor: Float64Array = r()): Float64Array =>
    multiplyMatrices(createScaledRotation(condition), rightFactor, dimensions);
  const createTwoStageParameters = (condition: number, firstMatrix: Float64Array = r()): InstanceParameters => ({
    shift,
    firstMatrix,
    secondMatrix: createConditionedMatrix(condition, firstMatrix),
  });
  const createGallagherParameters = (layout: PeakLayout, firstMatrix: Float64Array = q()): InstanceParameters => ({
    firstMatrix,
    secondMatrix: generateGallagherPeaks(layout, firstMatrix, dimensions, seed),
    penaltyWeight: 1,
  });
  const createBentCigarParameters = (firstMatrix: Float64Array = r()): InstanceParameters => ({
    shift: generateOptimalPoint(dimensions, seed + 1e6),
    firstMatrix,
    secondMatrix: firstMatrix,
    weights: createLeadingWeights(1, 1e6),
  });

  const factories: Record<number, () => InstanceParameters> = {
    1: () => ({ shift }),
    2: () => ({ shift, weights: createGeomspace(1e6) }),
    3: () => ({ shift, weights: createGeomspace(Math.sqrt(10)) }),
    4: () => ({
      shift: shift.map((value, index) => (index % 2 === 0 ? Math.abs(value) : value)),
      weights: createGeomspace(Math.sqrt(10)),
      penaltyWeight: 100,
    }),
    5: () => ({
      shift: scaleSigns(shift, 5),
      weights: createGeomspace(10).map((slope, index) => slope * Math.sign(shift[index])),
    }),
    6: () => ({ shift, firstMatrix: createConditionedMatrix(10) }),
    7: () => ({
      shift,
      firstMatrix: createScaledRotation(10),
      secondMatrix: r(),
      weights: createGeomspace(100),
      penaltyWeight: 1,
    }),
    8: () => ({ shift: shift.map((value) => 0.75 * value), weights: createRosenbrockScale() }),
    9: () => ({ firstMatrix: q(), weights: createRosenbrockScale() }),
    10: () => ({ shift, firstMatrix: r(), weights: createGeomspace(1e6) }),
    11: () => ({ shift, firstMatrix: r(), weights: createLeadingWeights(1e6, 1) }),
    12: createBentCigarParameters,
    13: () => ({ shift, firstMatrix: createConditionedMatrix(10) }),
    14: () => ({ shift, firstMatrix: r() }),
    15: () => createTwoStageParameters(10),
    16: () => ({ ...createTwoStageParameters(0.01), penaltyWeight: 10 / dimensions }),
    17: () => ({ shift, firstMatrix: r(), secondMatrix: createScaledRotation(10), penaltyWeight: 10 }),
    18: () => ({ shift, firstMatrix: r(), secondMatrix: createScaledRotation(1000), penaltyWeight: 10 }),
    19: () => ({ firstMatrix: q(), weights: createRosenbrockScale() }),
    20: () => ({
      shift: generateUniforms(dimensions, seed).map((value) => (Math.sign(value - 0.5) * 4.2096874633) / 2),
      weights: createGeomspace(Math.sqrt(10)),
    }),
    21: () => createGallagherParameters({ count: 101, maxCoordinate: 5, globalCondition: Math.sqrt(1000) }),
    22: () => createGallagherParameters({ count: 21, maxCoordinate: 4.9, globalCondition: 1000 }),
    23: () => ({ shift, firstMatrix: createConditionedMatrix(100), penaltyWeight: 1 }),
    24: () => ({
      shift: scaleSigns(generateNormals(dimensions, seed), 1.25),
      secondMatrix: createConditionedMatrix(100),
      penaltyWeight: 1e4,
    }),
  };
  return factories[id]();
}
