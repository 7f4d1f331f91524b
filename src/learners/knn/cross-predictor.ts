import { maximum } from '../../core/arrays.ts';
import type { Dataset } from '../../preprocessing/dataset.ts';
import { createRowIndices } from '../../tables/table.ts';
import { makeFolds } from '../../validation/folds.ts';
import { Random } from '../../wasm/random.ts';
import type { CrossPredictor, SearchContext } from '../learner.ts';
import { estimateColumnCount, listMatrixColumns } from '../matrix.ts';
import { createNeighborVote, type NeighborExclusion } from './neighbors.ts';

const TIME_SPAN_COUNT = 10;
const BATCH_ROWS = 128;
const ALL_LATER_KEYS = 2 ** 30;

/**
 * Neighbors are excluded by one key: a time span or a group. Giving each row its group's last time keeps a group within
 * one span. Where most groups end at the same time, as in panel data, the order is dropped and the key is the group.
 */
function alignOrderWithGroups(dataset: Dataset): Dataset {
  const { groups, order } = dataset;
  if (!groups || !order) return dataset;
  const endTimes = new Map<number, number>();
  for (const [row, group] of groups.entries())
    endTimes.set(group, Math.max(order[row], endTimes.get(group) ?? -Infinity));
  const times = order.map((_, row) => endTimes.get(groups[row]) as number);
  const maxTime = maximum(times);
  const isPanel = 2 * times.filter((time) => time === maxTime).length > times.length;
  return { ...dataset, order: isPanel ? undefined : times };
}

/** Leave-one-out, or leave-one-group-out. In time order, a row's neighbors come from earlier spans only. */
export function createLeaveOutPredictor(context: SearchContext<'neighbors'>): CrossPredictor {
  const { workspace, samples, hyperparameters, seed } = context;
  const { inputs, targets, encoding } = samples;
  const dataset = alignOrderWithGroups(context.dataset);
  const { rowCount } = dataset;
  let testRows = createRowIndices(rowCount);
  let exclusion: NeighborExclusion = dataset.groups ? { keys: workspace.int32(dataset.groups), span: 0 } : 'self';
  if (dataset.order) {
    const keys = new Int32Array(rowCount);
    for (const [index, { test }] of makeFolds(dataset, { count: TIME_SPAN_COUNT }).entries())
      for (const row of test) keys[row] = index + 1;
    exclusion = { keys: workspace.int32(keys), span: ALL_LATER_KEYS };
    testRows = testRows.filter((row) => keys[row] > 0);
  }
  new Random(workspace, `parts:${seed}`).shuffle(testRows);
  const batches = Array.from({ length: Math.ceil(testRows.length / BATCH_ROWS) }, (_, batch) =>
    testRows.subarray(batch * BATCH_ROWS, (batch + 1) * BATCH_ROWS),
  );
  const batchBlocks = batches.map((rows) => workspace.int32(rows));
  return {
    batches,
    bindFeatures(features, outputs) {
      const columns = listMatrixColumns(encoding, features);
      const vote = createNeighborVote(inputs, columns, targets, hyperparameters.neighbors, exclusion);
      return (batch) => vote(inputs, batchBlocks[batch], outputs);
    },
    estimateWork: (featureCount) => 2 * rowCount * (rowCount * (estimateColumnCount(samples, featureCount) + 3) + 1000),
  };
}
