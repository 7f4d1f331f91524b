import { describeValue, InputError } from '../../core/errors.ts';
import { message, param } from '../../core/message.ts';
import type { Dataset } from '../../preprocessing/dataset.ts';
import { type Fold, makeFolds } from '../../validation/folds.ts';
import type { SubsetEvaluator } from './subset-evaluator.ts';
import { getFeatureNames } from './subsets.ts';

/** One train/test split for a `ScoreFunction`. */
export interface ScoreInput {
  /** The names of the columns to use. */
  readonly columns: string[];
  /** Indexes of the table's training rows and test rows. */
  readonly train: number[];
  readonly test: number[];
}

/** Trains a custom model on `split.train` and returns its score on `split.test`. Higher is better. */
export type ScoreFunction = (split: ScoreInput) => number | Promise<number>;

/** Only breaks ties in favour of fewer columns, since the score's scale is unknown. */
const SIZE_PENALTY = 1e-12;
/** The assumed multiplications per evaluation of a custom function, which yields the minimum default budget. */
const ASSUMED_WORK = 1e9;

export async function callScoreFunction(
  score: ScoreFunction,
  columns: string[],
  train: ArrayLike<number>,
  test: ArrayLike<number>,
): Promise<number> {
  const value = await score({ columns, train: Array.from(train), test: Array.from(test) });
  if (typeof value === 'number') return value;
  const received = describeValue(value);
  throw new InputError('invalid-objective', message`${param('score')} must return a number; received ${received}.`, {
    received,
  });
}

/** The cost is the negated mean of `score` over fixed folds. */
export function createCustomEvaluator(score: ScoreFunction, dataset: Dataset, seed: string): SubsetEvaluator {
  const toTableRows = (rows: Int32Array): Int32Array => rows.map((row) => dataset.sourceRows[row]).sort();
  const folds = makeFolds(dataset, { seed }).map(
    ({ train, test }): Fold => ({ train: toTableRows(train), test: toTableRows(test) }),
  );
  return {
    async evaluateSubset(subset) {
      let mean = 0;
      for (const { train, test } of folds)
        mean += (await callScoreFunction(score, getFeatureNames(dataset, subset), train, test)) / folds.length;
      return { cost: -mean + SIZE_PENALTY * subset.length * (Math.abs(mean) || 1) };
    },
    estimateWork: () => ASSUMED_WORK,
  };
}
