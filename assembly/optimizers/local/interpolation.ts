// The interpolation system of NEWUOA (Powell, 2006), [A 1 S; 1' 0 0; S' 0 0], stored as its inverse H. The rows s_i of
// S are the points' offsets from a base point, and A(i, j) = (s_i' s_j)^2 / 2. The unknowns are one multiplier per
// point, a constant and a gradient. An unused point index has a row of the identity. This is a reconstruction.
import { mulAdd, splat } from '../../wasm/vector/f64x2';
import { copyRow, getRowAddress } from '../../wasm/vector/rows';
import { reserveArray } from '../layout';
import { invertMatrix } from '../linear-algebra/elimination';
import { clearRow, dot, getEntry, scaleRow, setEntry, sumWeightedRows } from '../linear-algebra/products';

@unmanaged
export class InterpolationSystem {
  dimensions: i32;
  rowBytes: usize;
  capacity: i32;
  count: i32;
  /** INOUT f64[capacity][n]: S. */
  offsets: usize;
  size: i32;
  systemBytes: usize;
  /** INOUT f64[size][size]: H, in rows of `systemBytes`. */
  inverse: usize;
  /** INOUT f64[size]: the right-hand side of `solveSystem`. */
  input: usize;
  /** OUT f64[size]: H input. */
  output: usize;
  /** Powell's beta for the offset last passed to `prepareCandidate`: the Schur complement if it were appended. */
  beta: f64;

  layOut(dimensions: i32, rowBytes: usize, capacity: i32): void {
    this.dimensions = dimensions;
    this.rowBytes = rowBytes;
    this.capacity = capacity;
    this.offsets = reserveArray(capacity, rowBytes);
    this.size = capacity + 1 + dimensions;
    this.systemBytes = usize((this.size + 1) >> 1) << 4;
    this.inverse = reserveArray(this.size, this.systemBytes);
    this.input = reserveArray(1, this.systemBytes);
    this.output = reserveArray(1, this.systemBytes);
  }

  getOffset(index: i32): usize {
    return getRowAddress(this.offsets, index, this.rowBytes);
  }

  /** Row `index` of H: the coefficients of the quadratic that is 1 at that point and 0 at the others. */
  getLagrangeRow(index: i32): usize {
    return getRowAddress(this.inverse, index, this.systemBytes);
  }

  /** Recomputes H from `offsets`. Returns false if the system is singular. */
  recomputeInverse(): bool {
    clearRow(this.inverse, usize(this.size) * this.systemBytes);
    for (let index = 0; index < this.count; index++) {
      const row = this.getLagrangeRow(index);
      this.writeTerms(row, this.getOffset(index));
      for (let otherIndex = this.capacity; otherIndex < this.size; otherIndex++) {
        setEntry(this.getLagrangeRow(otherIndex), index, getEntry(row, otherIndex));
      }
    }
    for (let index = this.count; index < this.capacity; index++) setEntry(this.getLagrangeRow(index), index, 1);
    return invertMatrix(this.inverse, this.input, this.size, this.systemBytes);
  }

  solveSystem(): void {
    sumWeightedRows(this.output, this.input, this.inverse, this.size, this.systemBytes);
  }

  /** Must precede `computeDeterminantRatio` and `replacePoint` for a new offset. */
  prepareCandidate(offset: usize): void {
    this.writeTerms(this.input, offset);
    this.solveSystem();
    const squaredNorm = dot(offset, offset, this.rowBytes);
    this.beta = 0.5 * squaredNorm * squaredNorm - dot(this.input, this.output, this.systemBytes);
  }

  /** Powell's sigma: the factor by which the determinant changes if the candidate replaces point `index`. */
  computeDeterminantRatio(index: i32): f64 {
    const value = getEntry(this.output, index);
    return getEntry(this.getLagrangeRow(index), index) * this.beta + value * value;
  }

  /** Replaces point `index` by Powell's rank-two update of H. Returns false if that would be numerically unstable. */
  replacePoint(index: i32, offset: usize): bool {
    const bytes = this.systemBytes;
    const sigma = this.computeDeterminantRatio(index);
    const alpha = getEntry(this.getLagrangeRow(index), index);
    const tau = getEntry(this.output, index);
    if (!(sigma > 0.5 * tau * tau && sigma > 1e-6)) return false;
    const lagrangeRow = this.input;
    const residual = this.output;
    copyRow(lagrangeRow, this.getLagrangeRow(index), bytes);
    scaleRow(residual, -1, residual, bytes);
    setEntry(residual, index, 1 - tau);
    for (let otherIndex = 0; otherIndex < this.size; otherIndex++) {
      const row = this.getLagrangeRow(otherIndex);
      const residualWeight = splat(
        (alpha * getEntry(residual, otherIndex) + tau * getEntry(lagrangeRow, otherIndex)) / sigma,
      );
      const lagrangeWeight = splat(
        (tau * getEntry(residual, otherIndex) - this.beta * getEntry(lagrangeRow, otherIndex)) / sigma,
      );
      for (let byteOffset: usize = 0; byteOffset < bytes; byteOffset += 16) {
        v128.store(
          row + byteOffset,
          mulAdd(
            residualWeight,
            v128.load(residual + byteOffset),
            mulAdd(lagrangeWeight, v128.load(lagrangeRow + byteOffset), v128.load(row + byteOffset)),
          ),
        );
      }
    }
    copyRow(this.getOffset(index), offset, this.rowBytes);
    return true;
  }

  /** Copies the gradient at the base point from a solution vector. */
  readGradient(gradient: usize, solution: usize): void {
    for (let axis = 0; axis < this.dimensions; axis++)
      setEntry(gradient, axis, getEntry(solution, this.capacity + 1 + axis));
  }

  private writeTerms(row: usize, offset: usize): void {
    clearRow(row, this.systemBytes);
    for (let index = 0; index < this.count; index++) {
      const product = dot(offset, this.getOffset(index), this.rowBytes);
      setEntry(row, index, 0.5 * product * product);
    }
    setEntry(row, this.capacity, 1);
    for (let axis = 0; axis < this.dimensions; axis++) setEntry(row, this.capacity + 1 + axis, getEntry(offset, axis));
  }
}
