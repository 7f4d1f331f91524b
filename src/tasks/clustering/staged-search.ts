// On a large table, searches a sample, where evaluations are cheap, and then refines the best result on all rows.

import { createDeadline, getSecondsLeft } from '../../runtime/deadline.ts';
import type { Executor } from '../../runtime/executor.ts';
import { type Controls, createStageControls } from '../../runtime/progress.ts';
import { clusteringRegistry } from './algorithms.ts';
import { countRows } from './matrix.ts';
import { countDistinctRows } from './points.ts';
import { sampleRows } from './sampling.ts';
import { type CenterSearch, type CenterSolution, searchCenters } from './search-centers.ts';

const MIN_SAMPLE_SIZE = 16_000;
const SAMPLED_ROWS_PER_CLUSTER = 50;

export async function runStagedSearch(
  search: CenterSearch,
  controls: Controls,
  executor?: Executor,
): Promise<CenterSolution> {
  const deadline = createDeadline(search.limits.time);
  const { matrix, k, limits, seed } = search;
  const { evaluations, iterations, time } = limits;
  const sampleSize = Math.max(MIN_SAMPLE_SIZE, SAMPLED_ROWS_PER_CLUSTER * k);
  const { refinementOptions } = clusteringRegistry.find(search.algorithm);
  const isStaged = refinementOptions && countRows(matrix) > 2 * sampleSize && evaluations !== 1 && iterations !== 1;
  const sample = isStaged && (await sampleRows(matrix, sampleSize, `sample:${seed}`));
  if (!sample || (await countDistinctRows(sample, k)) < k) return searchCenters(search, controls, executor);

  const sampleLimits = {
    ...limits,
    evaluations: evaluations && Math.floor(evaluations / 2),
    iterations: iterations && Math.floor(iterations / 2),
    time: time && time / 2,
    target: undefined,
  };
  const sampled = await searchCenters(
    { ...search, matrix: sample, limits: sampleLimits },
    createStageControls(controls, 0, 0.5),
    executor,
  );
  const remainingLimits = {
    ...limits,
    evaluations: evaluations && evaluations - sampled.evaluations,
    iterations: iterations && iterations - sampled.generations,
    time: getSecondsLeft(deadline),
  };
  const options = { ...search.options, ...refinementOptions };
  const refined = await searchCenters(
    { ...search, options, limits: remainingLimits, initialCenters: sampled.centers },
    createStageControls(controls, 0.5, 1),
    executor,
  );
  return {
    ...refined,
    evaluations: sampled.evaluations + refined.evaluations,
    generations: sampled.generations + refined.generations,
    bestGeneration: refined.bestGeneration > 0 ? sampled.generations + refined.bestGeneration : sampled.bestGeneration,
    trace: refined.trace.map((point) => ({ ...point, evaluations: sampled.evaluations + point.evaluations })),
  };
}
