// A minimal classifier: the smoothed class frequencies of each distinct row of raw values.
import * as z from 'zod/mini';
import { range, sum } from '../../src/core/arrays.ts';
import { defineInteger, withDefault } from '../../src/core/settings.ts';
import { makeFolds } from '../../src/validation/folds.ts';

const getKey = (columns, row) => columns.map(({ values }) => values[row]).join();

function countLabels({ targets, classes }, columns, rows) {
  const counts = {};
  for (const row of rows) {
    counts[getKey(columns, row)] ??= classes.map(() => 0);
    counts[getKey(columns, row)][targets[0].values[row]]++;
  }
  return counts;
}

function writeProbabilities({ counts, pseudoCount }, columns, rows, { cells, stride, width }) {
  for (const row of rows) {
    const smoothed = range(width).map((label) => (counts[getKey(columns, row)]?.[label] ?? 0) + pseudoCount);
    for (const label of range(width)) cells.values[label * stride + row] = smoothed[label] / sum(smoothed);
  }
}

export const lookupLearner = {
  name: 'lookup',
  label: 'a lookup table',
  hyperparameters: {
    pseudoCount: { ...withDefault(defineInteger({ min: 1 }), 1), description: 'prior rows per class' },
  },
  maxRows: { search: 100, fit: 1000 },
  fit: ({ dataset, hyperparameters }) => ({
    learner: {
      name: 'lookup',
      ...hyperparameters,
      counts: countLabels(dataset, dataset.features, range(dataset.rowCount)),
    },
  }),
  createPredictor: (_, { learner }) => ({
    chunkRowCount: 1000,
    predict: (columns, outputs) => writeProbabilities(learner, columns, range(outputs.rowCount), outputs),
  }),
  createCrossPredictor({ dataset, hyperparameters, seed }) {
    const folds = makeFolds(dataset, { seed });
    return {
      batches: folds.map(({ test }) => test),
      bindFeatures: (features, outputs) => (batch) => {
        const columns = features.map((feature) => dataset.features[feature]);
        const counts = countLabels(dataset, columns, folds[batch].train);
        writeProbabilities({ ...hyperparameters, counts }, columns, folds[batch].test, outputs);
      },
      estimateWork: (featureCount) => dataset.rowCount * featureCount,
    };
  },
  /** Has a known error: 1 standard deviation on the training rows, and 2 on the others. */
  createSplitPredictor: ({ samples }, { training }) => ({
    predict(_, { cells, rowCount }) {
      for (const row of range(rowCount))
        cells.values[row] = samples.targets.matrix.cells.values[row] + (training.includes(row) ? 1 : 2);
    },
    estimateWork: () => 1,
  }),
  bodySchema: z.object({
    learner: z.object({ name: z.string(), pseudoCount: z.int(), counts: z.record(z.string(), z.array(z.int())) }),
  }),
  checkBody: ({ learner }, { outputCount }) =>
    Object.values(learner.counts).every(({ length }) => length === outputCount)
      ? undefined
      : `counts must have ${outputCount} entries`,
};
