import { afterAll, expect, test } from 'vitest';
import { workerPool } from '../../../src/node/worker-pool.ts';
import { runLloyd } from '../../../src/reference/kmeans.ts';
import { inlineExecutor } from '../../../src/runtime/executor.ts';
import { acquireThreadGroup } from '../../../src/runtime/thread-group.ts';
import { createWorkQueue } from '../../../src/runtime/work-queue.ts';
import { cluster } from '../../../src/tasks/clustering/cluster.ts';
import { kmeansProgram } from '../../../src/tasks/clustering/kernels.ts';
import { kmeans } from '../../../src/tasks/clustering/kmeans.ts';
import { loadPoints, runPass } from '../../../src/tasks/clustering/points.ts';
import { generateBlobs, toMatrix } from './blobs.ts';

const pools = [workerPool(2), workerPool(3)];
afterAll(() => Promise.all(pools.map((pool) => pool.close())));

const rows = generateBlobs(9001, 7, 30, 1);
const matrix = toMatrix(rows);

test.each(pools)('the workers of a pool of $workers run parts', async (executor) => {
  let coordinatorPartCount = 0;
  // Workers find the program by jobName, so only the coordinator runs this slower copy.
  const program = {
    ...kmeansProgram,
    createPartRunner: (kernels, scratch) => {
      const runPart = kmeansProgram.createPartRunner(kernels, scratch);
      return (...args) => {
        coordinatorPartCount++;
        Atomics.wait(createWorkQueue(), 0, 0, 4);
        runPart(...args);
      };
    },
  };
  using threadGroup = await acquireThreadGroup(program, executor, rows.length);
  const points = loadPoints(threadGroup, matrix);
  // Ends when a worker has started, or else by the test's timeout.
  do {
    await new Promise(setImmediate);
    coordinatorPartCount = 0;
    runPass(points, 'quantizeBlock', [points.pointer]);
  } while (coordinatorPartCount === points.partCount);
  expect(coordinatorPartCount).toBeLessThan(points.partCount);
});

test('rows in many parts match the scalar reference', async () => {
  const initialCenters = rows.slice(0, 19);
  const expected = runLloyd(rows, initialCenters, 8);
  const fit = await kmeans(matrix, { initialCenters, maxIterations: 8, executor: pools[0] });
  expect([...fit.labels]).toEqual(expected.labels);
  expect(fit.cost / expected.cost).toBeCloseTo(1, 12);
});

test('kmeans is bit-identical for any worker count, also when calls overlap', async () => {
  const settings = { k: 27, restarts: 2, weights: rows.map((_, row) => (row % 5) / 3) };
  const expected = await kmeans(matrix, settings);
  const sameThreadExecutor = { ...inlineExecutor, workers: 2 };
  const fits = [...pools, pools[0], sameThreadExecutor].map((executor) => kmeans(matrix, { ...settings, executor }));
  for (const fit of await Promise.all(fits)) expect(fit).toEqual(expected);
});

test('cluster is bit-identical for any worker count', async () => {
  const runCluster = async (executor) => ({
    ...(await cluster(rows, { k: 40, evaluations: 500, executor })),
    seconds: 0,
  });
  const expected = await runCluster(undefined);
  for (const executor of pools) expect(await runCluster(executor)).toEqual(expected);
});

test('invalid data is rejected, and a closed pool falls back to the calling thread', async () => {
  const invalid = { ...matrix, data: matrix.data.with(7 * 9000, Number.NaN) };
  await expect(kmeans(invalid, { k: 2, executor: pools[0] })).rejects.toThrow(/Row 9000, column 0/);
  const executor = workerPool(2);
  await executor.close();
  expect(await kmeans(matrix, { k: 2, executor })).toEqual(await kmeans(matrix, { k: 2 }));
});
