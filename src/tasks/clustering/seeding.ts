import { SeedingLayout } from '#wasm/kmeans';
import type { Random } from '../../wasm/random.ts';
import { allocateStruct } from '../../wasm/struct.ts';
import { BLOCK_ROWS } from './kernels.ts';
import type { Partition } from './partition.ts';
import { runPass } from './points.ts';

const UNIFORMS_PER_CENTER = 16;

/** Greedy k-means++ (assembly/tasks/clustering/seeding.ts). It yields after each center, so that a caller can suspend. */
export function* seedCenters(partition: Partition, random: Random): Generator<void> {
  const { points } = partition;
  const { workspace, kernels, partCount, pointer, rowCount, columnCount, rows } = points;
  const mark = workspace.mark();
  const uniforms = workspace.allocate(8 * UNIFORMS_PER_CENTER);
  const seeding = allocateStruct(workspace, SeedingLayout, {
    costs: workspace.allocate(8 * (rowCount + 3)),
    blockCosts: workspace.allocate(8 * Math.ceil(rowCount / BLOCK_ROWS)),
    halfSquares: workspace.allocate(4 * rowCount),
    thresholds: workspace.allocate(4 * rowCount),
    masks: workspace.allocate(rowCount),
    candidates: workspace.allocate(4 * 8),
  });
  partition.invalidateBounds();
  for (let index = 0; index < partition.k; index++) {
    random.fillUniform(uniforms, UNIFORMS_PER_CENTER);
    if (index > 0) {
      runPass(points, 'updateBlockCosts', [pointer, seeding]);
      kernels.drawCandidates(partition.pointer, seeding, uniforms);
      runPass(points, 'scoreCandidatesInBlock', [partition.pointer, seeding]);
    }
    const row =
      index > 0
        ? kernels.chooseCandidate(pointer, seeding, partCount)
        : kernels.chooseFirstCenter(pointer, seeding, uniforms);
    partition.centers.values.set(rows.values.subarray(row * columnCount, (row + 1) * columnCount), index * columnCount);
    yield;
  }
  workspace.release(mark);
}
