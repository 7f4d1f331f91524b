// Applies a metric to predictions laid out as rows x outputs: class probabilities, or numeric targets.
import { countCodes, sum } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { message, param } from '../../core/message.ts';
import { argmaxClass } from '../../learners/outputs.ts';
import type { Dataset } from '../../preprocessing/dataset.ts';
import { computeMeanAndStd, selectMedian } from '../../statistics/moments.ts';
import * as metrics from '../../validation/metrics.ts';

const CLASSIFICATION_METRICS = ['accuracy', 'balanced-accuracy', 'f1', 'auc'] as const;
const REGRESSION_METRICS = ['rmse', 'mae', 'r2'] as const;
export const METRICS = [...CLASSIFICATION_METRICS, ...REGRESSION_METRICS] as const;
export type Metric = (typeof METRICS)[number];

export interface Scoring {
  readonly metric: Metric;
  /** The number of classes, or of targets. */
  readonly width: number;
  readonly isClassification: boolean;
  /** For F1 with two classes: the rarer one. */
  readonly positive: number;
}

export function countClasses({ targets, classes }: Dataset): number[] {
  return countCodes(targets[0].values, classes.length);
}

/** A class with fewer rows is usually a typing error, and is too small for both training and testing. */
export const MIN_CLASS_SIZE = 4;

/** `counts` with 0 for classes below MIN_CLASS_SIZE, provided that two other classes remain. */
export function maskRareClasses(counts: readonly number[]): readonly number[] {
  const masked = counts.map((count) => (count < MIN_CLASS_SIZE ? 0 : count));
  return masked.filter((count) => count > 0).length >= 2 ? masked : counts;
}

/** Classes are imbalanced if one has under half of the mean class size. Accuracy would then ignore that class. */
function getDefaultMetric(dataset: Dataset): Metric {
  if (dataset.task === 'regression') return dataset.targets.length > 1 ? 'r2' : 'rmse';
  const counts = maskRareClasses(countClasses(dataset)).filter((count) => count > 0);
  return counts.some((count) => 2 * count * counts.length < dataset.rowCount) ? 'balanced-accuracy' : 'accuracy';
}

export function resolveScoring(dataset: Dataset, metric: Metric = getDefaultMetric(dataset)): Scoring {
  const { task } = dataset;
  const isClassification = task === 'classification';
  const choices: readonly Metric[] = isClassification ? CLASSIFICATION_METRICS : REGRESSION_METRICS;
  if (!choices.includes(metric)) {
    throw new InputError(
      'conflicting-settings',
      message`${param('metric', metric)} does not apply to ${task}. Choose from ${choices.join(', ')}, or change ${param('task')}.`,
      { received: metric, task, choices },
    );
  }
  const counts = isClassification ? countClasses(dataset) : [];
  const width = isClassification ? dataset.classes.length : dataset.targets.length;
  return { metric, width, isClassification, positive: Number(counts[1] <= counts[0]) };
}

/** Whether lower values of `metric` are better. */
export function isErrorMetric(metric: string): boolean {
  return metric === 'rmse' || metric === 'mae';
}

/** Whether the metric counts each class equally, however rare. */
export function isBalanced({ metric, width }: Scoring): boolean {
  return metric === 'balanced-accuracy' || metric === 'auc' || (metric === 'f1' && width > 2);
}

/** Inverse-frequency class weights, for a balanced metric. A rare class gets the weight of the largest. */
export function computeClassWeights(scoring: Scoring, dataset: Dataset): number[] | undefined {
  if (!isBalanced(scoring)) return undefined;
  const counts = maskRareClasses(countClasses(dataset));
  const presentCount = counts.filter((count) => count > 0).length;
  const maxCount = Math.max(...counts);
  return counts.map((count) => dataset.rowCount / (presentCount * (count || maxCount)));
}

/** A class for each row, or rows x targets. */
export function getTargetValues({ targets, rowCount }: Dataset): Float64Array {
  const width = targets.length;
  return new Float64Array(rowCount * width).map((_, index) => targets[index % width].values[Math.floor(index / width)]);
}

/** Weighted class frequencies tie. Without this term, which favors the most frequent class, roundoff decides. */
const TIE_BREAK = 1e-9;

/** The best constant prediction, repeated for `rowCount` rows: class frequencies, means, or medians under MAE. */
export function predictConstant(scoring: Scoring, training: Dataset, rowCount: number): Float64Array {
  const weights = computeClassWeights(scoring, training);
  const row = scoring.isClassification
    ? countClasses(training).map((count, label) => count * (weights?.[label] ?? 1) + TIE_BREAK * count)
    : training.targets.map(({ values }) =>
        scoring.metric === 'mae' ? selectMedian(values.slice()) : computeMeanAndStd(values).mean,
      );
  const total = scoring.isClassification ? sum(row) : 1;
  return new Float64Array(rowCount * scoring.width).map((_, index) => row[index % scoring.width] / total);
}

/** Values are divided by this before they are squared, which prevents overflow and underflow. */
export function getMaxMagnitude(values: Float64Array): number {
  return values.reduce((max, value) => Math.max(max, Math.abs(value)), 0) || 1;
}

export function computeMetric(
  { metric, width, isClassification, positive }: Scoring,
  actual: Float64Array,
  predicted: Float64Array,
): number {
  if (!isClassification) {
    const scale = getMaxMagnitude(actual);
    const [scaledActual, scaledPredicted] = [actual, predicted].map((values) => values.map((value) => value / scale));
    if (metric === 'r2') return metrics.computeRSquared(scaledActual, scaledPredicted, width);
    return (
      scale *
      (metric === 'mae'
        ? metrics.computeMeanAbsoluteError(scaledActual, scaledPredicted)
        : Math.sqrt(metrics.computeMeanSquaredError(scaledActual, scaledPredicted)))
    );
  }
  if (metric === 'auc') return metrics.computeAuc(actual, predicted, width);
  const matrix = metrics.computeConfusionMatrix(
    actual,
    actual.map((_, row) => argmaxClass(predicted, row, width)),
    width,
  );
  if (metric === 'f1') return width === 2 ? metrics.computeF1(matrix, positive) : metrics.computeMacroF1(matrix);
  return metric === 'accuracy' ? metrics.computeAccuracy(matrix) : metrics.computeBalancedAccuracy(matrix);
}
