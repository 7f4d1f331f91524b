import { Partition } from '../tasks/clustering/partition.ts';
import { loadPoints } from '../tasks/clustering/points.ts';
import { Random } from '../wasm/random.ts';
import { Workspace } from '../wasm/workspace.ts';
import { findNearestCenters } from './kmeans.ts';
import { captureOutput, type KernelPair } from './pairs.ts';

/** Each row's nearest center, with no bounds retained between calls. The first `k` rows are the centers. */
export function createAssignmentPair(rowCount: number, columns: number, k: number): KernelPair {
  const workspace = new Workspace();
  const random = new Random(workspace, 'pairs');
  const data = Float64Array.from({ length: rowCount * columns }, () => random.normal());
  const rows = Array.from({ length: rowCount }, (_, row) =>
    Array.from(data.subarray(row * columns, (row + 1) * columns)),
  );
  const partition = new Partition(loadPoints(workspace, { data, columns }), k);
  partition.centers.values.set(data.subarray(0, k * columns));
  return {
    name: `Nearest of ${k} centres`,
    kernel: captureOutput(partition.labels, () => {
      partition.invalidateBounds();
      partition.assignRows();
    }),
    reference: () => findNearestCenters(rows, rows.slice(0, k)),
  };
}
