import { kmeans as mlKmeans } from 'ml-kmeans';
// @ts-expect-error It has no types.
import skmeans from 'skmeans';
import { kmeans, workerPool } from 'yayla';
import { sumBy } from '../../src/core/arrays.ts';
import { computeSilhouettes, findNearestCenters } from '../../src/reference/kmeans.ts';
import { splitRows } from '../../src/tasks/clustering/matrix.ts';
import { Partition } from '../../src/tasks/clustering/partition.ts';
import { loadPoints } from '../../src/tasks/clustering/points.ts';
import { Workspace } from '../../src/wasm/workspace.ts';
import { generateBlobs, runScikitLearn, type Shape } from '../clustering-data.ts';
import {
  type BenchSettings,
  type Cell,
  compareKernels,
  computeGeometricMean,
  measureTime,
  printTable,
} from '../harness.ts';

const ITERATIONS = 50;
const REPEATS = 3;

const createShapes = (...sizes: number[][]): Shape[] =>
  sizes.map(([rows, columns, k, centerStd]) => ({ rows, columns, k, centerStd }));
const PRIMARY_SHAPES = createShapes([200_000, 2, 100, 10], [200_000, 16, 64, 1], [50_000, 128, 64, 0.3]);
const OTHER_SHAPES = createShapes([150, 4, 3, 2], [500_000, 8, 2, 0.5], [50_000, 8, 1000, 3], [10_000, 784, 10, 0.1]);
const SMALL_SHAPES = createShapes([150, 4, 3, 2], [2000, 8, 10, 1], [20_000, 16, 32, 1]);

const formatShape = ({ rows, columns, k }: Shape): string => `${rows} x ${columns}, k = ${k}`;

async function measureMinTime<Result>(
  repeats: number,
  work: () => Result | Promise<Result>,
): Promise<{ ms: number; result: Result }> {
  let { seconds, result } = await measureTime(work);
  for (let repeat = 1; repeat < repeats; repeat++) seconds = Math.min(seconds, (await measureTime(work)).seconds);
  return { ms: 1000 * seconds, result };
}

async function compareWithScikitLearn(
  settings: BenchSettings,
  title: string,
  list: readonly Shape[],
  cores = 1,
): Promise<void> {
  const executor = workerPool(cores);
  const ratios: number[] = [];
  const rows: Cell[][] = [];
  for (const shape of list) {
    const { k, columns } = shape;
    const matrix = generateBlobs(shape);
    const repeats = shape.rows < 1000 ? 200 : REPEATS;
    const initialCenters = splitRows(matrix.data.subarray(0, k * columns), columns);
    const { ms, result } = await measureMinTime(repeats, () =>
      kmeans(matrix, { initialCenters, maxIterations: ITERATIONS, tolerance: 0, executor }),
    );
    // On one core float64 never wins, and trying it twice would double the suite's time.
    const types = cores > 1 ? ['float32'] : ['float64', 'float32'];
    const job = { k, iterations: ITERATIONS, repeats, types, algorithms: ['lloyd', 'elkan'] };
    const [peer] = runScikitLearn(settings, matrix, job, cores).sort((a, b) => a.seconds - b.seconds);
    ratios.push((1000 * peer?.seconds) / ms);
    rows.push([
      formatShape(shape),
      ms,
      1000 * peer?.seconds,
      peer?.setting,
      ratios.at(-1),
      result.cost / peer?.cost - 1,
    ]);
  }
  await executor.close();
  printTable(
    `${title}: ms for up to ${ITERATIONS} iterations from the first k rows, the copy into WASM included`,
    ['Shape', 'yayla', 'scikit-learn', 'Its fastest setting', 'Ratio', 'Relative difference in cost'],
    [...rows, ['Geometric mean', '', '', '', computeGeometricMean(ratios), '']],
  );
}

async function compareWithPackages(): Promise<void> {
  const table: Cell[][] = [];
  for (const shape of SMALL_SHAPES) {
    const { k, columns } = shape;
    const rows = splitRows(generateBlobs(shape).data, columns);
    const copyInitialCenters = (): number[][] => structuredClone(rows.slice(0, k));
    const repeats = Math.max(REPEATS, Math.round(60_000 / shape.rows));
    const starts = Array.from({ length: 3 * repeats }, copyInitialCenters);
    const measureMs = async (work: (centers: number[][]) => unknown): Promise<number> =>
      (await measureMinTime(repeats, () => work(starts.pop() as number[][]))).ms;
    const yaylaMs = await measureMs((initialCenters) =>
      kmeans(rows, { initialCenters, maxIterations: ITERATIONS, tolerance: 0 }),
    );
    const mlKmeansMs = await measureMs((initialization) =>
      mlKmeans(rows, k, { initialization, maxIterations: ITERATIONS }),
    );
    const skmeansMs = await measureMs((centers) => skmeans(rows, k, centers, ITERATIONS));
    table.push([formatShape(shape), yaylaMs, mlKmeansMs, skmeansMs, Math.min(mlKmeansMs, skmeansMs) / yaylaMs]);
  }
  printTable(
    'npm packages: ms from number[][] and the same start',
    ['Shape', 'yayla', 'ml-kmeans', 'skmeans', 'Ratio to the faster'],
    table,
  );
}

async function compareWithReference(): Promise<void> {
  const [k, columns] = [32, 16];
  const matrix = generateBlobs({ rows: 1000, columns, k, centerStd: 1 });
  const rows = splitRows(matrix.data, columns);
  const partition = new Partition(loadPoints(new Workspace(), matrix), k);
  partition.centers.values.set(matrix.data.subarray(0, k * columns));
  const assignWithoutBounds = (): number => {
    partition.invalidateBounds();
    return partition.assignRows();
  };
  const { kernels, pointer, workspace } = partition.points;
  const halves = workspace.int32([0, 500, 1000]).pointer;
  const halfLabels = rows.map((_, row) => Number(row >= 500));
  compareKernels('K-means kernels, 1,000 x 16', [
    {
      name: 'assignment to 32 centres, no bounds',
      kernel: assignWithoutBounds,
      reference: () => findNearestCenters(rows, rows.slice(0, k)),
    },
    {
      name: 'silhouettes',
      kernel: () =>
        sumBy(rows, (_, row) => kernels.computeExactSilhouette(pointer, halves, 2, row, workspace.getScratch(16))),
      reference: () => computeSilhouettes(rows, halfLabels, 2),
    },
  ]);
}

export async function run(settings: BenchSettings): Promise<void> {
  await compareWithScikitLearn(settings, 'K-means', PRIMARY_SHAPES);
  await compareWithScikitLearn(settings, 'K-means on other shapes', OTHER_SHAPES);
  await compareWithScikitLearn(settings, 'K-means, both on two cores', [...PRIMARY_SHAPES, ...OTHER_SHAPES], 2);
  await compareWithPackages();
  await compareWithReference();
}
