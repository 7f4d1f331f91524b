// Racing: candidates run in rounds, and one that is significantly worse than the best is eliminated.
import { argmin } from '../../core/arrays.ts';
import { mannWhitney } from '../../statistics/mann-whitney.ts';
import type { RunOutcome } from '../../statistics/run-scores.ts';
import { mean } from '../../statistics/summary.ts';
import { DEFAULT_ALPHA } from '../../statistics/verdict.ts';
import { askTell } from '../../tasks/minimize/ask-tell.ts';
import { type Factor, getDefaultPosition, interpolateFactor } from './factors.ts';
import { computeNormalizedRanks, type Responses } from './responses.ts';
import type { RankedCandidate } from './result.ts';
import type { Configuration } from './settings.ts';

/** Runs each configuration `runs` times per problem, with unused seeds. Resolves with undefined after an abort. */
export type TrialRunner = (
  configurations: readonly Configuration[],
  runs: number,
) => Promise<Responses<RunOutcome> | undefined>;

const RUNS_PER_ROUND = 2;
/** The final race has this many times more runs, since its candidates often perform similarly. */
export const FINAL_RACE_MULTIPLIER = 3;
const POPULATION_SIZE = 12;

const getKey = (choice: Configuration): string => JSON.stringify(choice);

export function deduplicateConfigurations(configurations: readonly Configuration[]): Configuration[] {
  return [...new Map(configurations.map((choice) => [getKey(choice), choice])).values()];
}

/**
 * Returns the candidates, best first. After an abort, the order is that of the last complete round, or the input order.
 */
export async function runRace(
  configurations: readonly Configuration[],
  maxRuns: number,
  runTrial: TrialRunner,
): Promise<RankedCandidate[]> {
  const candidates = deduplicateConfigurations(configurations).map((choice) => ({
    choice,
    runs: 0,
    meanRank: 0.5,
    values: [] as RunOutcome[][],
  }));
  for (let survivors = candidates; survivors.length > 1 && survivors[0].runs < maxRuns;) {
    const runs = Math.min(RUNS_PER_ROUND, maxRuns - survivors[0].runs);
    const responses = await runTrial(
      survivors.map(({ choice }) => choice),
      runs,
    );
    if (!responses) break;
    for (const [index, candidate] of survivors.entries()) {
      candidate.values = responses[index].map((values, problem) => [...(candidate.values[problem] ?? []), ...values]);
      candidate.runs += runs;
    }
    const normalizedRanks = computeNormalizedRanks(survivors.map(({ values }) => values));
    for (const [index, candidate] of survivors.entries()) candidate.meanRank = mean(normalizedRanks[index]);
    const bestRanks = normalizedRanks[argmin(survivors.map(({ meanRank }) => meanRank))];
    survivors = survivors.filter((_, index) => mannWhitney(normalizedRanks[index], bestRanks).p >= DEFAULT_ALPHA);
  }
  return candidates
    .map(({ choice, runs, meanRank }) => ({ choice, runs, meanRank }))
    .sort((a, b) => b.runs - a.runs || a.meanRank - b.meanRank);
}

export interface OptionSearch {
  readonly candidates: number;
  readonly runs: number;
  readonly seed: number;
}

/**
 * CMA-ES samples configurations around the defaults, and a race ranks each generation. CMA-ES needs only ranks, and
 * recombines the better half, which tolerates noise. Returns the winner of each race.
 */
export async function searchOptions(
  factors: readonly Factor[],
  { candidates, runs, seed }: OptionSearch,
  runTrial: TrialRunner,
): Promise<Configuration[]> {
  const search = await askTell({
    bounds: factors.map((): [number, number] => [0, 1]),
    start: factors.map(getDefaultPosition),
    algorithm: 'cmaes',
    options: { populationSize: POPULATION_SIZE, sigma: 0.3, restarts: 'same' },
    evaluations: candidates,
    seed,
  });
  const winners: Configuration[] = [];
  for (let points = search.ask(); points.length > 0; points = search.ask()) {
    const configurations = points.map((point) =>
      Object.fromEntries(factors.map((factor, index) => [factor.name, interpolateFactor(factor, point[index])])),
    );
    const ranking = await runRace(configurations, runs, runTrial);
    const order = ranking.map(({ choice }) => getKey(choice));
    // The latest winner comes first, as the result if an abort prevents the final race.
    if (ranking[0].runs > 0 || ranking.length === 1 || winners.length === 0) winners.unshift(ranking[0].choice);
    // Each generation's costs are offset below the previous one's, or CMA-ES would detect stagnation.
    search.tell(configurations.map((choice) => order.indexOf(getKey(choice)) - POPULATION_SIZE * winners.length));
  }
  return winners;
}
