// The DE and CMA-ES kernels paired with their reference versions, for tests and benchmarks.
import { CholeskyDecomposition, inverse, Matrix, solve } from 'ml-matrix';
import optimizersBinary from '#wasm/optimizers';
import { allocateBounds } from '../optimizers/kernel-state.ts';
import { createRealSpace } from '../search/spaces/real.ts';
import { Random } from '../wasm/random.ts';
import { type Block, Workspace } from '../wasm/workspace.ts';
import { createTrials, multiplyMatrices, transformIntoBounds } from './optimizers.ts';
import { captureOutput, type KernelPair } from './pairs.ts';

/** `count` rows, at least four, of `size` coordinates. */
export function createOptimizerPairs(count: number, size: number): KernelPair[] {
  const workspace = new Workspace();
  const kernels = workspace.load(optimizersBinary);
  const random = new Random(workspace, 'pairs');
  const space = createRealSpace(workspace, new Array(size).fill([-1, 1]));
  const { rowBytes, lower, upper } = space;
  const bounds = allocateBounds(space);
  const stride = rowBytes / 8;
  const rowLayout = { size, stride };
  const createRandomRows = (rows: number): Block<Float64Array> =>
    workspace.float64(
      Array.from({ length: rows * stride }, (_, index) => (index % stride < size ? 2 * random.uniform() - 1 : 0)),
    );
  const [members, archive, squareMatrix, matrixCopy, scratch, row, output] = [count, 3, size, size, 1, 1, count].map(
    createRandomRows,
  );
  const factor = workspace.float64(size * stride);
  const [center, scales] = [createRandomRows(1), workspace.float64(new Array(size).fill(6))];
  const parameters = workspace.float64(Array.from({ length: 2 * count }, () => random.uniform()));
  const words = Uint32Array.from({ length: count * (4 + stride / 2) }, () => random.drawIndex(2 ** 32));
  const [wordBlock, pBestBlock] = [workspace.int32(words), workspace.int32([2, 0])];
  const referenceOutput = new Float64Array(count * stride);
  const matrix = Matrix.from1DArray(size, stride, squareMatrix.values).subMatrix(0, size - 1, 0, size - 1);
  // Symmetric, from the upper triangle, with a diagonal that makes it positive definite.
  const positiveDefinite = Matrix.eye(size).mul(size + 1);
  positiveDefinite.apply((i, j) =>
    positiveDefinite.set(i, j, positiveDefinite.get(i, j) + 0.5 * matrix.get(Math.min(i, j), Math.max(i, j))),
  );
  const lowerFactor = new CholeskyDecomposition(positiveDefinite).lowerTriangularMatrix;
  const factorizeCholesky = (): boolean =>
    kernels.factorizeCholesky(factor.pointer, squareMatrix.pointer, 0.5, size + 1, size, rowBytes);
  const column = Matrix.columnVector(center.values.slice(0, size));
  factorizeCholesky();
  const createSolverPair = (name: 'solveTransposedUpper' | 'solveUpper', system: Matrix): KernelPair => ({
    name: `${name} (against ml-matrix)`,
    kernel(): Float64Array {
      row.values.set(center.values);
      kernels[name](row.pointer, factor.pointer, size, rowBytes);
      return row.values.subarray(0, size);
    },
    reference: () => solve(system, column).to1DArray(),
  });

  const createTrialPair = (name: string, pBestCount: number, archiveSize: number): KernelPair => {
    const inputs = { members: members.values, parameters: parameters.values, lower: -1, upper: 1, words };
    const extras = {
      archive: archive.values.subarray(0, archiveSize * stride),
      pBestIndices: [2, 0].slice(0, pBestCount),
    };
    return {
      name,
      kernel: captureOutput(output, () =>
        kernels.createTrials(
          output.pointer,
          members.pointer,
          count,
          size,
          rowBytes,
          pBestBlock.pointer,
          pBestCount,
          archive.pointer,
          archiveSize,
          parameters.pointer,
          lower.pointer,
          upper.pointer,
          wordBlock.pointer,
        ),
      ),
      reference: captureOutput(referenceOutput, () =>
        createTrials(referenceOutput, { ...inputs, ...extras }, rowLayout),
      ),
    };
  };
  return [
    createTrialPair('createTrials, rand/1', 0, 0),
    createTrialPair('createTrials, current-to-pbest/1', 2, 3),
    {
      name: 'multiplyMatrices',
      kernel: captureOutput(output, () =>
        kernels.multiplyMatrices(
          output.pointer,
          members.pointer,
          rowBytes,
          8,
          squareMatrix.pointer,
          count,
          size,
          rowBytes,
          0,
        ),
      ),
      reference: captureOutput(referenceOutput, () =>
        multiplyMatrices(referenceOutput, members.values, squareMatrix.values, count, rowLayout),
      ),
    },
    {
      name: 'transformIntoBounds',
      kernel: captureOutput(output, () =>
        kernels.transformIntoBounds(bounds, output.pointer, center.pointer, scales.pointer, members.pointer, count),
      ),
      reference: captureOutput(referenceOutput, () => {
        const [steps, origin] = [members.values, center.values];
        for (let row = 0; row < referenceOutput.length; row += stride) {
          for (let axis = 0; axis < size; axis++)
            referenceOutput[row + axis] = transformIntoBounds(origin[axis] + 6 * steps[row + axis], -1, 1, 0.02);
        }
      }),
    },
    {
      name: 'factorizeCholesky (against ml-matrix)',
      kernel(): Float64Array {
        factorizeCholesky();
        return factor.values.subarray((size >> 1) * stride).subarray(0, size);
      },
      reference: () => new CholeskyDecomposition(positiveDefinite).lowerTriangularMatrix.getColumn(size >> 1),
    },
    createSolverPair('solveTransposedUpper', lowerFactor),
    createSolverPair('solveUpper', lowerFactor.transpose()),
    {
      name: 'invertMatrix (against ml-matrix)',
      kernel(): Float64Array {
        matrixCopy.values.set(squareMatrix.values);
        kernels.invertMatrix(matrixCopy.pointer, scratch.pointer, size, rowBytes);
        return matrixCopy.values.subarray(0, size);
      },
      reference: () => inverse(matrix).getRow(0),
    },
  ];
}
