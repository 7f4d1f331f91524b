// The correlation matrix of CMA-ES, stored as its Cholesky factor: C = U'U. C is never formed, so no eigendecomposition
// is needed and sampling is a triangular matrix product.
import { div, mul, mulAdd, splat } from '../../wasm/vector/f64x2';
import { getRowAddress } from '../../wasm/vector/rows';
import { beginLayout, endLayout, reserveArray } from '../layout';
import {
  ACCUMULATE,
  clearRow,
  combineRows,
  multiplyMatrices,
  norm,
  scaleRow,
  setEntry,
  sumWeightedRows,
  UPPER_A,
  UPPER_B,
  UPPER_OUTPUT,
} from '../linear-algebra/products';
import { factorizeCholesky, multiplyUpper, solveTransposedUpper, solveUpper } from '../linear-algebra/triangular';

/** The maximum fraction by which one `applyUpdate` reduces the variance in any direction. */
const MAX_VARIANCE_REDUCTION: f64 = 0.75;

/** Updates are accumulated over several generations and then applied together. */
@unmanaged
export class Correlations {
  dimensions: i32;
  rowBytes: usize;
  /** INOUT f64[n][n]: U. */
  cholesky: usize = 0;
  /** INOUT f64[n][n], upper triangle only. C becomes U' (I + pendingUpdate - decay I) U. */
  pendingUpdate: usize = 0;
  decay: f64 = 0;
  /** SCRATCH f64[n][n] */
  updateFactor: usize = 0;
  /** INOUT f64[n]: estimated eigenvector of the maximum eigenvalue of C. */
  majorAxis: usize = 0;
  /** INOUT f64[n]: estimated eigenvector of the minimum eigenvalue of C. */
  minorAxis: usize = 0;
  /** Estimated square root of the condition number of C. */
  axisRatio: f64 = 0;
  /** SCRATCH f64[n] */
  scratch: usize = 0;

  /** Copies U from `savedCholesky`, or sets U = I if that is 0. */
  initialize(savedCholesky: usize): void {
    for (let index = 0; index < this.dimensions; index++) {
      setEntry(getRowAddress(this.cholesky, index, this.rowBytes), index, 1);
      setEntry(this.majorAxis, index, 1 / f64(index + 1));
      setEntry(this.minorAxis, index, 1 / f64(this.dimensions - index));
    }
    this.axisRatio = 1;
    if (!savedCholesky) return;
    memory.copy(this.cholesky, savedCholesky, usize(this.dimensions) * this.rowBytes);
    for (let iteration = 0; iteration < 4; iteration++) this.estimateAxes();
  }

  /** y = z U for `count` rows z of `normals`. */
  correlateRows(output: usize, normals: usize, count: i32): void {
    multiplyMatrices(output, normals, this.rowBytes, 8, this.cholesky, count, this.dimensions, this.rowBytes, UPPER_B);
  }

  /** z = y U^-1, in place. */
  whitenRow(row: usize): void {
    solveTransposedUpper(row, this.cholesky, this.dimensions, this.rowBytes);
  }

  /** Adds the sum of weightedRows[i]' normals[i], minus `decay` I, to the pending update. */
  accumulateUpdate(weightedRows: usize, normals: usize, count: i32, decay: f64): void {
    multiplyMatrices(
      this.pendingUpdate,
      weightedRows,
      8,
      this.rowBytes,
      normals,
      this.dimensions,
      count,
      this.rowBytes,
      UPPER_OUTPUT | ACCUMULATE,
    );
    this.decay += decay;
  }

  /**
   * Applies the pending update, scaled down to respect MAX_VARIANCE_REDUCTION. The new standard deviations are
   * multiplied into `scales`, so that C keeps a unit diagonal. `noise` is any row of normal variates.
   */
  applyUpdate(scales: usize, noise: usize): void {
    const dimensions = this.dimensions;
    const rowBytes = this.rowBytes;
    let multiplier: f64 = 1;
    while (multiplier > 1e-3 && !this.factorizeUpdate(multiplier, MAX_VARIANCE_REDUCTION)) multiplier *= 0.8;
    if (this.factorizeUpdate(multiplier, 1)) {
      multiplyMatrices(
        this.cholesky,
        this.updateFactor,
        rowBytes,
        8,
        this.cholesky,
        dimensions,
        dimensions,
        rowBytes,
        UPPER_A | UPPER_B | UPPER_OUTPUT,
      );
      normalizeColumns(this.cholesky, scales, dimensions, rowBytes);
      // Perturb the estimates, or power iteration could stay on an eigenvector that is no longer extreme.
      const noiseScale = 0.1 / sqrt(f64(dimensions));
      combineRows(this.majorAxis, 1, this.majorAxis, noiseScale, noise, rowBytes);
      combineRows(this.minorAxis, 1, this.minorAxis, noiseScale, noise, rowBytes);
      this.estimateAxes();
    }
    clearRow(this.pendingUpdate, usize(dimensions) * rowBytes);
    this.decay = 0;
  }

  private factorizeUpdate(multiplier: f64, shift: f64): bool {
    return factorizeCholesky(
      this.updateFactor,
      this.pendingUpdate,
      multiplier,
      shift - multiplier * this.decay,
      this.dimensions,
      this.rowBytes,
    );
  }

  /** One step of power iteration and one of inverse iteration, which suffices because C changes slowly. */
  private estimateAxes(): void {
    const rowBytes = this.rowBytes;
    multiplyUpper(this.scratch, this.cholesky, this.majorAxis, this.dimensions, rowBytes);
    sumWeightedRows(this.majorAxis, this.scratch, this.cholesky, this.dimensions, rowBytes);
    this.whitenRow(this.minorAxis);
    solveUpper(this.minorAxis, this.cholesky, this.dimensions, rowBytes);
    this.axisRatio = sqrt(normalizeRow(this.majorAxis, rowBytes) * normalizeRow(this.minorAxis, rowBytes));
  }
}

/** Scales `row` to unit length, and returns its previous norm. */
function normalizeRow(row: usize, rowBytes: usize): f64 {
  const length = norm(row, rowBytes);
  scaleRow(row, 1 / length, row, rowBytes);
  return length;
}

/** Scales each column of `upper` to unit length, and multiplies `scales` by the column norms. */
function normalizeColumns(upper: usize, scales: usize, dimensions: i32, rowBytes: usize): void {
  for (let offset: usize = 0; offset < rowBytes; offset += 16) {
    const end = getRowAddress(upper, min(dimensions, i32(offset >> 3) + 2), rowBytes);
    // Nonzero, to avoid dividing by 0 in the padding.
    let squares = splat(1e-300);
    for (let address = upper + offset; address < end; address += rowBytes)
      squares = mulAdd(v128.load(address), v128.load(address), squares);
    const norms = f64x2.sqrt(squares);
    const inverses = div(splat(1), norms);
    for (let address = upper + offset; address < end; address += rowBytes)
      v128.store(address, mul(v128.load(address), inverses));
    v128.store(scales + offset, mul(v128.load(scales + offset), norms));
  }
}

/**
 * See layout.ts for `buffer` and the result.
 * @param state INOUT Correlations
 */
export function layOutCorrelations(state: usize, buffer: usize): f64 {
  const correlations = changetype<Correlations>(state);
  const dimensions = correlations.dimensions;
  const rowBytes = correlations.rowBytes;
  beginLayout(buffer);
  correlations.cholesky = reserveArray(dimensions, rowBytes);
  correlations.pendingUpdate = reserveArray(dimensions, rowBytes);
  correlations.updateFactor = reserveArray(dimensions, rowBytes);
  correlations.majorAxis = reserveArray(1, rowBytes);
  correlations.minorAxis = reserveArray(1, rowBytes);
  correlations.scratch = reserveArray(1, rowBytes);
  return endLayout();
}
