// The cost of the Qashqai paper's experiment, reconstructed from the usual MATLAB recipe. It is mostly training error.
import { InputError } from '../../core/errors.ts';
import { message, param } from '../../core/message.ts';
import type { Learner, SplitPredictor } from '../../learners/learner.ts';
import { allocateMatrix } from '../../learners/matrix.ts';
import { describeLearners, findLearner, type LearnerConfig } from '../../learners/settings.ts';
import type { SupervisedTask } from '../../preprocessing/targets.ts';
import { createRowIndices } from '../../tables/table.ts';
import type { SearchData, SubsetEvaluator } from './subset-evaluator.ts';

function isSupported(learner: Learner): boolean {
  return learner.createSplitPredictor !== undefined;
}

export function checkQashqai({ name }: LearnerConfig, task: SupervisedTask): void {
  if (isSupported(findLearner(name)) && task === 'regression') return;
  throw new InputError(
    'conflicting-settings',
    message`${param('objective', 'qashqai')} needs ${describeLearners(isSupported)} and a numeric target; received ${name} and ${task}.`,
    { model: name, task },
  );
}

/** (0.8 MSE(train) + 0.2 MSE(other rows)) (1 + 0.5 selected / total), on a 70/15/15 split. The rows must be shuffled. */
export function createQashqaiEvaluator(
  { name, hyperparameters }: LearnerConfig,
  { dataset, samples, seed }: SearchData,
): SubsetEvaluator {
  const { targets } = samples;
  const { workspace, rowCount, stride } = samples.inputs;
  const rows = createRowIndices(rowCount);
  const trainCount = Math.floor(0.7 * rowCount);
  const predictor = findLearner(name).createSplitPredictor?.(
    { workspace, dataset, samples, hyperparameters, seed },
    { training: rows.subarray(0, trainCount), validation: rows.subarray(trainCount, Math.round(0.85 * rowCount)) },
  ) as SplitPredictor;
  const outputs = allocateMatrix(workspace, rowCount, targets.matrix.width);
  const scales = targets.encoding?.columns.map((column) => column.spread) ?? [];

  /** In the targets' original units. */
  function computeMse(startRow: number, endRow: number): number {
    const [predicted, actual] = [outputs.cells.values, targets.matrix.cells.values];
    let sum = 0;
    for (const [target, scale] of scales.entries()) {
      for (let index = target * stride + startRow; index < target * stride + endRow; index++) {
        const error = (predicted[index] - actual[index]) * scale;
        sum += error * error;
      }
    }
    return sum / ((endRow - startRow) * scales.length);
  }

  return {
    evaluateSubset(subset) {
      workspace.runScoped(() => predictor.predict(subset, outputs));
      const error = 0.8 * computeMse(0, trainCount) + 0.2 * computeMse(trainCount, rowCount);
      return { cost: error * (1 + (0.5 * subset.length) / dataset.features.length) };
    },
    estimateWork: (size) => predictor.estimateWork(size),
  };
}
