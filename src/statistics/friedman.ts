import { sumBy } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { computeChiSquaredTail } from './distributions.ts';
import { computeRanks } from './ranks.ts';
import { checkSample } from './sample.ts';
import type { Sample } from './summary.ts';
import type { TestResult } from './verdict.ts';

export interface FriedmanResult extends TestResult {
  /** The mean rank of each treatment. Rank 1 is the minimum of a block. */
  readonly meanRanks: number[];
}

/**
 * Friedman's test with tie correction, for n blocks of k treatments: `blocks[problem][algorithm]`.
 * If all values are tied, `p` is 1.
 */
export function friedman(blocks: readonly Sample[]): FriedmanResult {
  checkSample('friedman', blocks?.[0]);
  const [n, k] = [blocks.length, blocks[0].length];
  const rankSums = new Array<number>(k).fill(0);
  let tieTerm = 0;
  for (const block of blocks) {
    checkSample('friedman', block);
    if (block.length !== k)
      throw new InputError(
        'malformed-input',
        `friedman requires blocks of equal length; received ${k} and ${block.length}.`,
        { expected: k, received: block.length },
      );
    const ranking = computeRanks(block);
    for (const [treatment, rank] of ranking.ranks.entries()) rankSums[treatment] += rank;
    tieTerm += ranking.tieTerm;
  }
  const sumOfSquares = sumBy(rankSums, (rankSum) => (rankSum - (n * (k + 1)) / 2) ** 2);
  const statistic = sumOfSquares === 0 ? 0 : (12 * (k - 1) * sumOfSquares) / (n * (k ** 3 - k) - tieTerm);
  const permutationCount = rankSums.reduce((product, _, index) => product * (index + 1), 1);
  return {
    statistic,
    p: computeChiSquaredTail(statistic, k - 1),
    leastP: permutationCount ** (1 - n),
    meanRanks: rankSums.map((rankSum) => rankSum / n),
  };
}
