import * as fc from 'fast-check';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { loadOptimizerKernels } from '../../src/optimizers/kernel-state.ts';
import { createOptimizerPairs } from '../../src/reference/optimizer-pairs.ts';
import { alignToVector, Workspace } from '../../src/wasm/workspace.ts';
import { expectClose, expectPairsAgree } from '../reference-pairs.ts';
import { range } from './observe-search.ts';

const SHAPES = [1, 2, 3, 4, 7, 30, 33].flatMap((size) => [4, 9, 50].map((count) => [count, size]));

test.each(SHAPES)('kernels match their reference versions on %i rows of %i', (count, size) => {
  expectPairsAgree(createOptimizerPairs(count, size), 1e-10);
});

// Small integer entries, mostly 0, give repeated eigenvalues, zero columns and singular matrices.
const symmetricMatrices = fc
  .integer({ min: 1, max: 9 })
  .chain((size) => fc.array(fc.constantFrom(0, 0, 0, 1, -1, 3), { minLength: size * size, maxLength: size * size }))
  .map((entries) => {
    const size = Math.sqrt(entries.length);
    return new Matrix(range(size).map((i) => range(size).map((j) => entries[Math.max(i, j) * size + Math.min(i, j)])));
  });

function loadMatrix(matrix) {
  const workspace = new Workspace();
  const rowBytes = alignToVector(8 * matrix.rows);
  const stride = rowBytes / 8;
  const block = workspace.float64(matrix.to2DArray().flatMap((row) => range(stride).map((index) => row[index] ?? 0)));
  return { workspace, kernels: loadOptimizerKernels({ workspace }), block, rowBytes, size: matrix.rows };
}

const toMatrix = ({ values }, size) =>
  Matrix.from1DArray(size, values.length / size, values).subMatrix(0, size - 1, 0, size - 1);

test.each([1, 2, 5, 8, 11])(
  'triangular matrices of size %i multiply in place, and a product can be accumulated',
  (size) => {
    const upper = new Matrix(range(size).map((i) => range(size).map((j) => (j < i ? 0 : Math.sin(1 + i + 3 * j)))));
    const { workspace, kernels, block, rowBytes } = loadMatrix(upper);
    const output = workspace.float64(block.values.slice());
    const [triangularFlags, accumulateFlag] = [1 | 2 | 4, 8];
    kernels.multiplyMatrices(
      output.pointer,
      block.pointer,
      rowBytes,
      8,
      output.pointer,
      size,
      size,
      rowBytes,
      triangularFlags,
    );
    kernels.multiplyMatrices(
      output.pointer,
      block.pointer,
      8,
      rowBytes,
      block.pointer,
      size,
      size,
      rowBytes,
      accumulateFlag,
    );
    expectClose(
      toMatrix(output, size).to1DArray(),
      upper.mmul(upper).add(upper.transpose().mmul(upper)).to1DArray(),
      1e-14,
    );
  },
);

test('a matrix has a Cholesky factor exactly when its minimum eigenvalue is positive', async () => {
  const property = fc.property(symmetricMatrices, fc.constantFrom(-0.01, 0.01), (matrix, minEigenvalue) => {
    const { workspace, kernels, block, rowBytes, size } = loadMatrix(matrix);
    const factor = workspace.float64(block.length);
    const shift = minEigenvalue - Math.min(...new EigenvalueDecomposition(matrix).realEigenvalues);
    expect(Boolean(kernels.factorizeCholesky(factor.pointer, block.pointer, 1, shift, size, rowBytes))).toBe(
      minEigenvalue > 0,
    );
    if (minEigenvalue < 0) return;
    const upper = toMatrix(factor, size);
    expectClose(upper.transpose().mmul(upper).to1DArray(), Matrix.eye(size).mul(shift).add(matrix).to1DArray(), 1e-12);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
