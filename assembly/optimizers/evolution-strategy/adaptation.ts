// One generation's update of CMA-ES with diagonal decoding. learning-rates.ts gives the source of equation numbers.
import { add, clamp, mul, mulAdd, splat, square, sub } from '../../wasm/vector/f64x2';
import { Lanes } from '../../wasm/vector/math';
import { copyRow, getRowAddress, loadIndex } from '../../wasm/vector/rows';
import {
  clearRow,
  combineRows,
  divideElementwise,
  dot,
  getEntry,
  multiplyElementwise,
  scaleRow,
  sumWeightedRows,
} from '../linear-algebra/products';
import { Distribution, EvolutionPath, isDegenerate } from './distribution';
import { CovarianceRates } from './learning-rates';

/** Upper limit on sigma D, as a fraction of each coordinate's width. */
const MAX_RELATIVE_DEVIATION: f64 = 0.4;

/**
 * Updates the mean, sigma, the evolution paths, C and D from `order`. Returns false if the result is degenerate.
 * @param state INOUT Distribution
 */
export function updateDistribution(state: usize): bool {
  const cma = changetype<Distribution>(state);
  const rowBytes = cma.bounds.rowBytes;
  const correlations = cma.correlations;
  const matrixRates = cma.rates.matrix;
  computeWeightedSums(cma);
  const hSigma = adaptSigma(cma);
  updateMean(cma);

  const pathRow = getRowAddress(cma.normals, cma.lambda, rowBytes);
  if (correlations) {
    const decay = updateCovariancePath(cma, cma.pC, matrixRates, hSigma, pathRow);
    correlations.whitenRow(pathRow);
    scaleRow(getRowAddress(cma.products, cma.lambda, rowBytes), matrixRates.c1, pathRow, rowBytes);
    // Eq. 47, in whitened coordinates.
    correlations.accumulateUpdate(cma.products, cma.normals, cma.lambda + 1, decay);
  }
  updateScales(cma, pathRow, updateCovariancePath(cma, cma.pD, cma.rates.diagonal, hSigma, pathRow));

  // Update the Cholesky factor lazily, every min(10 n / lambda, n / 5, 0.18 / (c1 + cMu)) generations.
  const dimensions = f64(cma.bounds.dimensions);
  const updateInterval = min(
    min((10 * dimensions) / cma.lambda, dimensions / 5),
    0.18 / (matrixRates.c1 + matrixRates.cMu),
  );
  if (correlations && f64(++cma.generationsSinceUpdate) + 0.5 >= updateInterval) {
    correlations.applyUpdate(cma.scales, cma.normals);
    cma.generationsSinceUpdate = 0;
  }
  return !isDegenerate(cma);
}

/**
 * With w the weight of each sample y = z U, writes cMu w z to `products`, the sum of w z over w > 0 to `meanStep`, and
 * the sum of w y^2 to `weightedSquares`. A negative w is multiplied by n / |z|^2 (Eq. 46). dd-CMA sums w z^2, but with
 * a triangular U that would depend on the order of the coordinates.
 */
function computeWeightedSums(cma: Distribution): void {
  const order = cma.order;
  const rowBytes = cma.bounds.rowBytes;
  const meanStep = cma.meanStep;
  const weightedSquares = cma.weightedSquares;
  const cMu = splat(cma.rates.matrix.cMu);
  clearRow(meanStep, rowBytes);
  clearRow(weightedSquares, rowBytes);
  for (let rank = 0; rank < cma.lambda; rank++) {
    const row = getRowAddress(cma.normals, loadIndex(order, rank), rowBytes);
    const target = getRowAddress(cma.products, loadIndex(order, rank), rowBytes);
    const sample = cma.correlations ? target : row;
    const weight = getEntry(cma.rates.weights, rank);
    const factor = splat(weight > 0 ? weight : (weight * cma.bounds.dimensions) / (dot(row, row, rowBytes) + 1e-300));
    for (let offset: usize = 0; offset < rowBytes; offset += 16) {
      const product = mul(factor, v128.load(row + offset));
      v128.store(
        weightedSquares + offset,
        mulAdd(factor, square(v128.load(sample + offset)), v128.load(weightedSquares + offset)),
      );
      v128.store(target + offset, mul(cMu, product));
      if (weight > 0) v128.store(meanStep + offset, add(product, v128.load(meanStep + offset)));
    }
  }
}

/** Cumulative step-size adaptation. Returns hSigma, which is 0 while |pSigma| is large, to stall pC and pD. */
function adaptSigma(cma: Distribution): f64 {
  const dimensions = f64(cma.bounds.dimensions);
  const rates = cma.rates;
  const path = cma.pSigma;
  cumulatePath(cma, path, rates.cSigma, 1);
  const meanSquare = dot(path.row, path.row, cma.bounds.rowBytes) / dimensions;
  const normalizedChiN = 1 - 1 / (4 * dimensions) + 1 / (21 * dimensions * dimensions);
  const normExcess = sqrt(meanSquare) / normalizedChiN - sqrt(path.variance);
  cma.sigma *= f64x2.extract_lane(cappedExp(splat((normExcess * rates.cSigma) / rates.dSigma)), 0);
  return meanSquare / path.variance < 2 + 4 / (dimensions + 1) ? 1 : 0;
}

/** Adds sigma widths D y_w to the mean (y_w is Eq. 41), and converts `meanStep` from z_w to D y_w. */
function updateMean(cma: Distribution): void {
  const rowBytes = cma.bounds.rowBytes;
  const correlations = cma.correlations;
  if (correlations) sumWeightedRows(cma.scratch, cma.meanStep, correlations.cholesky, cma.bounds.dimensions, rowBytes);
  else copyRow(cma.scratch, cma.meanStep, rowBytes);
  multiplyElementwise(cma.meanStep, cma.scratch, cma.scales, rowBytes);
  multiplyElementwise(cma.scratch, cma.scratch, cma.deviations, rowBytes);
  combineRows(cma.mean, 1, cma.mean, 1, cma.scratch, rowBytes);
}

/** Eq. 45, applied to `meanStep`. With `hSigma` = 1 it also updates pSigma. */
function cumulatePath(cma: Distribution, path: EvolutionPath, cumulationRate: f64, hSigma: f64): void {
  const addedVariance = hSigma * cumulationRate * (2 - cumulationRate);
  combineRows(
    path.row,
    1 - cumulationRate,
    path.row,
    sqrt(addedVariance * cma.rates.muEff),
    cma.meanStep,
    cma.bounds.rowBytes,
  );
  path.variance = (1 - cumulationRate) * (1 - cumulationRate) * path.variance + addedVariance;
}

/** Updates `path` and writes D^-1 path to `output`. Returns the expected update under random selection. */
function updateCovariancePath(
  cma: Distribution,
  path: EvolutionPath,
  rates: CovarianceRates,
  hSigma: f64,
  output: usize,
): f64 {
  cumulatePath(cma, path, rates.cc, hSigma);
  divideElementwise(output, path.row, cma.scales, cma.bounds.rowBytes);
  return rates.cMu * cma.rates.weightSum + rates.c1 * path.variance;
}

/** Multiplies D by exp(beta / 2 * (rank-one + rank-mu - `expected`)). `pathRow` holds D^-1 pD. */
function updateScales(cma: Distribution, pathRow: usize, expected: f64): void {
  // beta / 2, where beta damps the update of D if C is ill-conditioned, since a change in D then rotates the long axes.
  const halfBeta = 0.5 / max(1, cma.axisRatio - 1);
  const rankMuRate = splat(halfBeta * cma.rates.diagonal.cMu);
  const rankOneRate = splat(halfBeta * cma.rates.diagonal.c1);
  const inverseSigma = splat(1 / cma.sigma);
  for (let offset: usize = 0; offset < cma.bounds.rowBytes; offset += 16) {
    const observed = mulAdd(
      rankMuRate,
      v128.load(cma.weightedSquares + offset),
      mul(rankOneRate, square(v128.load(pathRow + offset))),
    );
    const updatedScales = mul(v128.load(cma.scales + offset), cappedExp(sub(observed, splat(halfBeta * expected))));
    v128.store(
      cma.scales + offset,
      clamp(
        updatedScales,
        mul(v128.load(cma.minDeviations + offset), inverseSigma),
        mul(splat(MAX_RELATIVE_DEVIATION), inverseSigma),
      ),
    );
  }
}

/** exp(min(x, 1)). */
export function cappedExp(x: v128): v128 {
  return Lanes.exp(f64x2.pmin(x, splat(1)));
}
