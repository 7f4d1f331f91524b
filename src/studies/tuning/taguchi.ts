// Taguchi's method: run an orthogonal array, and average the rows that share a level.

import { argmin } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { message, param } from '../../core/message.ts';
import type { RunOutcome } from '../../statistics/run-scores.ts';
import { mean } from '../../statistics/summary.ts';
import { type Factor, getLevels } from './factors.ts';
import { MAX_LEVELS, orthogonalArray } from './orthogonal-arrays.ts';
import {
  clampResponses,
  computeNormalizedRanks,
  computeSignalToNoise,
  hasTargetHits,
  type Responses,
} from './responses.ts';
import type { MainEffect, TaguchiResult } from './result.ts';
import type { Configuration, Level } from './settings.ts';

export interface TaguchiDesign {
  readonly array: string;
  readonly factors: readonly { readonly name: string; readonly levels: readonly Level[] }[];
  readonly configurations: readonly Configuration[];
}

export function createTaguchiDesign(inputFactors: readonly Factor[], levelCount = 5): TaguchiDesign {
  const factors = inputFactors.map((factor) => ({ name: factor.name, levels: getLevels(factor, levelCount) }));
  const oversizedFactor = factors.find(({ levels }) => levels.length > MAX_LEVELS);
  if (oversizedFactor)
    throw new InputError(
      'limit-exceeded',
      message`${oversizedFactor.name} has more than ${MAX_LEVELS} levels. List fewer, or set ${param('method', 'race')}.`,
      { factor: oversizedFactor.name, max: MAX_LEVELS },
    );
  const { name: array, rows } = orthogonalArray(factors.map(({ levels }) => levels.length));
  const configurations = rows.map((row) =>
    Object.fromEntries(factors.map(({ name, levels }, index) => [name, levels[row[index]]])),
  );
  return { array, factors, configurations };
}

/** `responses` is ordered as `configurations`, and `value` names its quantity. */
export function computeMainEffects(
  { array, factors, configurations }: TaguchiDesign,
  responses: Responses<RunOutcome>,
  value: 'cost' | 'error',
): TaguchiResult {
  const isRanked = responses[0].length > 1 || hasTargetHits(responses);
  const means = (isRanked ? computeNormalizedRanks(responses) : clampResponses(responses).flat()).map(mean);
  const ratios = computeSignalToNoise(responses);
  const effects = factors.map(({ name, levels }): MainEffect => {
    const averageByLevel = (values: readonly number[]): number[] =>
      levels.map((level) => mean(values.filter((_, row) => configurations[row][name] === level)));
    return { factor: name, levels, means: averageByLevel(means), signalToNoise: averageByLevel(ratios) };
  });
  const selectBestLevels = (getLosses: (effect: MainEffect) => readonly number[]): Configuration =>
    Object.fromEntries(effects.map((effect) => [effect.factor, effect.levels[argmin(getLosses(effect))]]));
  return {
    array,
    response: isRanked ? 'rank' : value,
    rows: configurations.map((configuration, row) => ({
      choice: configuration,
      mean: means[row],
      signalToNoise: ratios[row],
    })),
    effects,
    bestByMeans: selectBestLevels((effect) => effect.means),
    bestBySignalToNoise: selectBestLevels((effect) => effect.signalToNoise.map((ratio) => -ratio)),
  };
}

/** Main effects ignore interactions, so the finalists include the best observed rows beside the predicted optima. */
export function selectTaguchiFinalists({ rows, bestByMeans, bestBySignalToNoise }: TaguchiResult): Configuration[] {
  const bestRows = [rows.map((row) => row.mean), rows.map((row) => -row.signalToNoise)].map(argmin);
  return [bestBySignalToNoise, bestByMeans, ...bestRows.map((row) => rows[row].choice)];
}
