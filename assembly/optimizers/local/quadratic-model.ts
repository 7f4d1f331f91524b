// An underdetermined quadratic interpolation model. Each fit minimizes the Frobenius norm of the change in the Hessian.
import { copyRow, getRowAddress } from '../../wasm/vector/rows';
import { reserveArray, reserveStruct } from '../layout';
import {
  ACCUMULATE,
  clearRow,
  combineRows,
  dot,
  getEntry,
  multiplyMatrices,
  norm,
  scaleRow,
  setEntry,
  sumWeightedRows,
} from '../linear-algebra/products';
import { InterpolationSystem } from './interpolation';

@unmanaged
export class QuadraticModel {
  /** INOUT */
  system: InterpolationSystem;
  dimensions: i32;
  rowBytes: usize;
  /** INOUT f64[capacity][n] */
  points: usize;
  /** INOUT f64[capacity] */
  merits: usize;
  bestIndex: i32;
  /** INOUT f64[capacity]: distances from the best point. */
  distances: usize;
  farthestIndex: i32;
  /** INOUT f64[n], at the best point. */
  gradient: usize;
  /** INOUT f64[n][n] */
  hessian: usize;
  /** False once the interpolation system is singular or the fit is not finite. */
  isValid: bool;
  /** INOUT f64[n]: the system's offsets are (point - base) / lengthScale. */
  base: usize;
  lengthScale: f64;
  /** Points inserted since `base` and `lengthScale` were set. */
  updateCount: i32;
  /** SCRATCH f64[capacity][n] */
  scratchRows: usize;
  /** SCRATCH f64[n] */
  scratch: usize;

  layOut(dimensions: i32, rowBytes: usize, capacity: i32): void {
    this.system = reserveStruct<InterpolationSystem>();
    this.system.layOut(dimensions, rowBytes, capacity);
    this.dimensions = dimensions;
    this.rowBytes = rowBytes;
    this.points = reserveArray(capacity, rowBytes);
    this.merits = reserveArray(capacity, 8);
    this.distances = reserveArray(capacity, 8);
    this.gradient = reserveArray(1, rowBytes);
    this.hessian = reserveArray(dimensions, rowBytes);
    this.base = reserveArray(1, rowBytes);
    this.scratchRows = reserveArray(capacity, rowBytes);
    this.scratch = reserveArray(1, rowBytes);
  }

  getPoint(index: i32): usize {
    return getRowAddress(this.points, index, this.rowBytes);
  }

  /** Stores a point without fitting. A `merit` that is not finite is replaced by the maximum stored value. */
  setPoint(index: i32, point: usize, merit: f64): void {
    if (!isFinite(merit)) {
      merit = -Infinity;
      for (let otherIndex = 0; otherIndex < this.system.count; otherIndex++)
        merit = max(merit, getEntry(this.merits, otherIndex));
    }
    if (merit < getEntry(this.merits, this.bestIndex)) this.bestIndex = index;
    copyRow(this.getPoint(index), point, this.rowBytes);
    setEntry(this.merits, index, merit);
    this.system.count = max(this.system.count, index + 1);
  }

  /** Must precede `selectIndex` and `insertPoint`. */
  prepareCandidate(point: usize): void {
    this.toOffset(this.scratch, point);
    this.system.prepareCandidate(this.scratch);
  }

  /**
   * The index for a candidate at `distance` from the best point: a new index if beta is large enough, and otherwise the
   * one that maximizes the determinant ratio, weighted toward points beyond `radius`.
   */
  selectIndex(distance: f64, radius: f64): i32 {
    const system = this.system;
    const squaredDistance = (distance * distance) / (this.lengthScale * this.lengthScale);
    if (system.count < system.capacity && system.beta > 5e-4 * squaredDistance * squaredDistance) return system.count;
    let selectedIndex = i32(this.bestIndex == 0);
    let maxPriority: f64 = 0;
    for (let index = 0; index < system.count; index++) {
      const relativeDistance = getEntry(this.distances, index) / radius;
      const distanceWeight = max(1, relativeDistance * relativeDistance);
      const priority = abs(system.computeDeterminantRatio(index)) * distanceWeight * distanceWeight * distanceWeight;
      if (index == this.bestIndex || !(priority > maxPriority)) continue;
      maxPriority = priority;
      selectedIndex = index;
    }
    return selectedIndex;
  }

  /** Stores the candidate at `index` and refits. */
  insertPoint(index: i32, point: usize, merit: f64): void {
    // Limit the number of rank-two updates, because roundoff accumulates.
    const isUpdated = ++this.updateCount <= this.system.capacity / 2 && this.system.replacePoint(index, this.scratch);
    this.setPoint(index, point, merit);
    this.fitModel(isUpdated);
  }

  fitModel(isSystemCurrent: bool): void {
    const maxDistance = this.updateDistances();
    // Precision is also lost when the points have contracted, or have moved away from `base`.
    const canReuseSystem =
      isSystemCurrent && 3 * maxDistance > this.lengthScale && this.computeDistanceToBest(this.base) < maxDistance / 2;
    this.isValid = (canReuseSystem || this.resetBase(maxDistance)) && this.updateCoefficients();
  }

  /** Writes the gradient, at the best point, of the Lagrange function of point `index`. */
  writeLagrangeGradient(direction: usize, index: i32): void {
    const system = this.system;
    system.readGradient(direction, system.getLagrangeRow(index));
    for (let otherIndex = 0; otherIndex < system.count; otherIndex++) {
      const product = dot(system.getOffset(otherIndex), system.getOffset(this.bestIndex), this.rowBytes);
      combineRows(
        direction,
        1,
        direction,
        product * getEntry(system.getLagrangeRow(index), otherIndex),
        system.getOffset(otherIndex),
        this.rowBytes,
      );
    }
  }

  /** The decrease that the model predicts for `step` from the best point. */
  predictReduction(step: usize): f64 {
    sumWeightedRows(this.scratch, step, this.hessian, this.dimensions, this.rowBytes);
    combineRows(this.scratch, 0.5, this.scratch, 1, this.gradient, this.rowBytes);
    return -dot(this.scratch, step, this.rowBytes);
  }

  computeDistanceToBest(point: usize): f64 {
    combineRows(this.scratchRows, 1, point, -1, this.getPoint(this.bestIndex), this.rowBytes);
    return norm(this.scratchRows, this.rowBytes);
  }

  /** Returns the maximum distance. */
  private updateDistances(): f64 {
    this.farthestIndex = 0;
    for (let index = 0; index < this.system.count; index++) {
      setEntry(this.distances, index, this.computeDistanceToBest(this.getPoint(index)));
      if (getEntry(this.distances, index) > getEntry(this.distances, this.farthestIndex)) this.farthestIndex = index;
    }
    return getEntry(this.distances, this.farthestIndex);
  }

  private toOffset(offset: usize, point: usize): void {
    combineRows(offset, 1, point, -1, this.base, this.rowBytes);
    scaleRow(offset, 1 / this.lengthScale, offset, this.rowBytes);
  }

  private resetBase(lengthScale: f64): bool {
    copyRow(this.base, this.getPoint(this.bestIndex), this.rowBytes);
    this.lengthScale = lengthScale;
    this.updateCount = 0;
    for (let index = 0; index < this.system.count; index++)
      this.toOffset(this.system.getOffset(index), this.getPoint(index));
    return this.system.recomputeInverse();
  }

  /** Fits the residuals of the previous Hessian. Returns false if the result is not finite. */
  private updateCoefficients(): bool {
    const system = this.system;
    const dimensions = this.dimensions;
    const rowBytes = this.rowBytes;
    const rows = this.scratchRows;
    const lengthScale = this.lengthScale;
    multiplyMatrices(rows, system.offsets, rowBytes, 8, this.hessian, system.count, dimensions, rowBytes, 0);
    clearRow(system.input, system.systemBytes);
    for (let index = 0; index < system.count; index++) {
      const quadraticTerm =
        0.5 * lengthScale * lengthScale * dot(getRowAddress(rows, index, rowBytes), system.getOffset(index), rowBytes);
      setEntry(
        system.input,
        index,
        getEntry(this.merits, index) - getEntry(this.merits, this.bestIndex) - quadraticTerm,
      );
    }
    system.solveSystem();
    for (let index = 0; index < system.count; index++) {
      scaleRow(
        getRowAddress(rows, index, rowBytes),
        getEntry(system.output, index) / (lengthScale * lengthScale),
        system.getOffset(index),
        rowBytes,
      );
    }
    multiplyMatrices(this.hessian, rows, 8, rowBytes, system.offsets, dimensions, system.count, rowBytes, ACCUMULATE);
    system.readGradient(this.gradient, system.output);
    sumWeightedRows(this.scratch, system.getOffset(this.bestIndex), this.hessian, dimensions, rowBytes);
    combineRows(this.gradient, 1 / lengthScale, this.gradient, lengthScale, this.scratch, rowBytes);
    return isFinite(dot(this.hessian, this.hessian, usize(dimensions) * rowBytes) + getEntry(this.gradient, 0));
  }
}
