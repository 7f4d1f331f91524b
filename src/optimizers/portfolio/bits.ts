// The schedule of `auto` for bit masks: hill climbing, and genetic algorithms with increasing population sizes.

import { createBitSearch } from '../../search/algorithm.ts';
import { type Context, initialPopulation, newPopulation, type Steps } from '../../search/contract.ts';
import type { Population } from '../../search/population.ts';
import type { BitSpace } from '../../search/spaces/bits.ts';
import { ga } from '../genetic/ga.ts';
import { Portfolio, type Schedule, type Stage } from './portfolio.ts';

const NEIGHBOR_COUNT = 8;

/**
 * Stochastic hill climbing that accepts ties, until `maxStagnantEvaluations` pass with no improvement. A move clears a
 * set bit, flips a random bit, or both, so a sparse mask has no bias toward more bits. The move count is heavy-tailed.
 */
function* runHillClimbing(context: Context<BitSpace>, start: Population, maxStagnantEvaluations: number): Steps {
  const { space, workspace, random } = context;
  const [point, batch] = [newPopulation(space, 1), newPopulation(space, NEIGHBOR_COUNT)];
  point.copyMember(0, start, start.findBestIndex());
  /** The flips of the improving neighbors other than the best. The next batch applies them together. */
  let pendingFlips: number[] = [];
  for (let stagnantCount = 0; stagnantCount < maxStagnantEvaluations; stagnantCount += NEIGHBOR_COUNT) {
    const ones = space.getOnes(point, 0);
    const flips = Array.from({ length: NEIGHBOR_COUNT }, (_, index) => {
      const bits = new Set(index === 0 ? pendingFlips : []);
      // P(moveCount > k) = 1 / (k + 1)^2.
      let moveCount = bits.size > 0 ? 0 : Math.min(space.length, Math.floor(1 / Math.sqrt(1 - random.uniform())));
      for (; moveCount > 0; moveCount--) {
        const moveSelector = ones.length > 0 ? random.uniform() : 1;
        if (moveSelector < 0.4) bits.add(ones[random.drawIndex(ones.length)]);
        if (moveSelector > 0.15) bits.add(random.drawIndex(space.length));
      }
      batch.copyMember(index, point, 0);
      for (const bit of bits) workspace.bytes[batch.getRowAddress(index) + (bit >> 3)] ^= 1 << (bit & 7);
      return [...bits];
    });
    yield batch;
    const best = batch.findBestIndex();
    pendingFlips = flips.filter((_, index) => index !== best && batch.isBetterThan(index, point, 0)).flat();
    if (batch.isBetterThan(best, point, 0)) stagnantCount = 0;
    if (!point.isBetterThan(0, batch, best)) point.copyMember(0, batch, best);
  }
}

function* restartHillClimbing(context: Context<BitSpace>, maxStagnantEvaluations: number): Steps {
  yield* runHillClimbing(context, yield* initialPopulation(context, NEIGHBOR_COUNT), maxStagnantEvaluations);
}

function* createSchedule(portfolio: Portfolio<BitSpace>, length: number): Schedule<BitSpace> {
  const maxStagnantEvaluations = 16 + 6 * length;
  const createRefinement = (): Stage<BitSpace> => ({
    search: (stageContext) => runHillClimbing(stageContext, portfolio.best, maxStagnantEvaluations),
    maxEvaluations: Infinity,
  });
  function createGaStage(round: number): Stage<BitSpace> {
    const generations = 20 + 8 * Math.sqrt(length);
    const size = Math.min(30 << Math.min(round, 6), portfolio.getRemainingEvaluations() / generations);
    const populationSize = Math.max(10, Math.floor(size));
    return { search: createBitSearch(ga, { populationSize }), maxEvaluations: populationSize * generations };
  }

  yield { search: (stageContext) => initialPopulation(stageContext, NEIGHBOR_COUNT), maxEvaluations: Infinity };
  yield createRefinement();
  yield* portfolio.allocateBudget(
    [
      { budgetWeight: 1, isExploratory: true, createStage: createGaStage },
      {
        budgetWeight: 1,
        isExploratory: true,
        createStage: () => ({
          search: (stageContext) => restartHillClimbing(stageContext, maxStagnantEvaluations),
          maxEvaluations: Infinity,
        }),
      },
      { budgetWeight: 0.5, createStage: createRefinement },
    ],
    createRefinement,
  );
}

export function runBitPortfolio(context: Context<BitSpace>): Steps {
  const portfolio = new Portfolio(context, 4 * NEIGHBOR_COUNT);
  return portfolio.runSchedule(createSchedule(portfolio, context.space.length));
}
