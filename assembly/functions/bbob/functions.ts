// Each BBOB function as transforms and a formula. src/functions/bbob/parameters.ts generates their arrays.

import { add, addScalar, mulScalar, splat } from '../../wasm/vector/f64x2';
import { loadPair, storePairScores } from '../../wasm/vector/row-pairs';
import { rastrigin, rosenbrock, sphere } from '../classic';
import {
  alignWithOptimum,
  attractiveSector,
  differentPowers,
  gallagher,
  griewankRosenbrock,
  katsuura,
  linearSlope,
  lunacek,
  scaleAlternateCoordinates,
  schaffer,
  schwefel,
  sharpRidge,
  stepEllipsoid,
  sumWeightedSquares,
  weierstrass,
} from './formulas';
import {
  addToCoordinates,
  applyAsymmetry,
  applyOscillation,
  computeBoundaryPenalty,
  multiplyByMatrix,
  scaleCoordinates,
  subtractShift,
} from './transforms';

/** Function `id` of z, which is already shifted and multiplied by the first matrix. `scratch` is a second pair. */
function evaluateFormula(
  id: i32,
  z: usize,
  scratch: usize,
  dimensions: i32,
  shift: usize,
  weights: usize,
  secondMatrix: usize,
): v128 {
  switch (id) {
    case 1:
      return sphere(z, dimensions);
    case 2:
    case 10:
    case 11:
      applyOscillation(z, dimensions, scratch);
      return sumWeightedSquares(z, dimensions, weights);
    case 3:
    case 4:
      applyOscillation(z, dimensions, scratch);
      if (id === 3) applyAsymmetry(z, dimensions, 0.2, scratch);
      else scaleAlternateCoordinates(z, dimensions);
      scaleCoordinates(z, dimensions, weights);
      return rastrigin(z, dimensions);
    case 5:
      return linearSlope(z, dimensions, weights);
    case 6:
      return attractiveSector(z, dimensions, shift);
    case 7:
      return stepEllipsoid(z, dimensions, secondMatrix, weights, scratch);
    case 8:
    case 9:
      scaleCoordinates(z, dimensions, weights);
      addToCoordinates(z, dimensions, id === 8 ? 1 : 0.5);
      return rosenbrock(z, dimensions);
    case 12:
      applyAsymmetry(z, dimensions, 0.5, scratch);
      multiplyByMatrix(scratch, z, dimensions, secondMatrix);
      return sumWeightedSquares(scratch, dimensions, weights);
    case 13:
      return sharpRidge(z, dimensions);
    case 14:
      return differentPowers(z, dimensions);
    case 15:
      applyOscillation(z, dimensions, scratch);
      applyAsymmetry(z, dimensions, 0.2, scratch);
      multiplyByMatrix(scratch, z, dimensions, secondMatrix);
      return rastrigin(scratch, dimensions);
    case 16:
      applyOscillation(z, dimensions, scratch);
      multiplyByMatrix(scratch, z, dimensions, secondMatrix);
      return weierstrass(scratch, dimensions);
    case 17:
    case 18:
      applyAsymmetry(z, dimensions, 0.5, scratch);
      multiplyByMatrix(scratch, z, dimensions, secondMatrix);
      return schaffer(scratch, dimensions, z);
    case 19:
      scaleCoordinates(z, dimensions, weights);
      addToCoordinates(z, dimensions, 0.5);
      return griewankRosenbrock(z, dimensions);
    case 20:
      alignWithOptimum(z, dimensions, shift);
      return schwefel(z, dimensions, weights);
    case 21:
    case 22:
      return gallagher(z, dimensions, secondMatrix, id === 21 ? 101 : 21);
    case 23:
      return katsuura(z, dimensions, scratch);
    default:
      alignWithOptimum(z, dimensions, shift);
      return lunacek(z, dimensions, secondMatrix, scratch);
  }
}

/** A pointer is 0 if the function does not use that array. */
@unmanaged
class BbobInstance {
  /** The function number, 1 to 24. */
  id!: i32;
  dimensions!: i32;
  /** SCRATCH f64x2[dimensions + 3]: two points, one per lane. */
  pair!: usize;
  /** SCRATCH f64x2[dimensions + 3] */
  scratch!: usize;
  /** IN f64[dimensions] */
  shift!: usize;
  /** IN f64[dimensions] */
  weights!: usize;
  /** IN f64[dimensions][dimensions, rounded up to even] */
  firstMatrix!: usize;
  /** IN, as `firstMatrix`. For f21 and f22 it holds the peaks: f64[peakCount][1 + 2 * dimensions]. */
  secondMatrix!: usize;
  penaltyWeight!: f64;
  optimum!: f64;
}

/**
 * @param pointer IN BbobInstance
 * @param rows IN f64[count][rowBytes / 8]
 * @param scores OUT f64[count][2]: the cost, and a violation of 0
 */
export function evaluateBbob(pointer: usize, rows: usize, scores: usize, count: i32, rowBytes: usize): void {
  const instance = changetype<BbobInstance>(pointer);
  const dimensions = instance.dimensions;
  const pair = instance.pair;
  const scratch = instance.scratch;
  const shift = instance.shift;
  const firstMatrix = instance.firstMatrix;
  const penaltyWeight = instance.penaltyWeight;
  const z = firstMatrix ? scratch : pair;
  for (let index = 0; index < count; index += 2) {
    loadPair(pair, rows, index, count, rowBytes);
    let cost = splat(0);
    if (penaltyWeight > 0) cost = mulScalar(computeBoundaryPenalty(pair, dimensions, 5), penaltyWeight);
    if (shift) subtractShift(pair, dimensions, shift);
    if (firstMatrix) multiplyByMatrix(scratch, pair, dimensions, firstMatrix);
    cost = add(
      cost,
      evaluateFormula(
        instance.id,
        z,
        firstMatrix ? pair : scratch,
        dimensions,
        shift,
        instance.weights,
        instance.secondMatrix,
      ),
    );
    storePairScores(scores, index, count, addScalar(cost, instance.optimum), splat(0));
  }
}
