// `auto` under a filter criterion. That cost is deterministic and cheap, so it is minimized with no significance test.
// A criterion penalizes redundancy, so its cost often has local minima.
import type { Context, Steps } from '../../search/contract.ts';
import type { ScoredSubset, SubsetProblem } from './subset-problem.ts';
import { listSubsetSizes, type Subset } from './subsets.ts';

/** The search ends after this many steps without a lower cost. */
const MAX_STAGNANT_STEPS = 40;
/** An added or removed feature is tabu for up to this many steps. The tenure varies, to prevent cycles. */
const MAX_TABU_TENURE = 7;

function* findBestSubset(problem: SubsetProblem, subsets: readonly Subset[]): Steps<ScoredSubset> {
  let best: ScoredSubset | undefined;
  for (const subset of subsets) {
    const scored = yield* problem.requestScore(subset);
    if (!best || scored.cost < best.cost) best = scored;
  }
  return best as ScoredSubset;
}

function toggleFeature(subset: Subset, feature: number): Subset {
  return subset.includes(feature) ? subset.filter((each) => each !== feature) : [...subset, feature];
}

/** First-improvement hill climbing by single additions and removals. One pass may make many, which suits a large subset. */
function* runHillClimbing(problem: SubsetProblem, start: ScoredSubset): Steps<ScoredSubset> {
  const { ranking, maxFeatures } = problem.constraints;
  let incumbent = start;
  for (let previous: ScoredSubset | undefined; incumbent !== previous;) {
    previous = incumbent;
    for (const feature of ranking) {
      const subset = toggleFeature(incumbent.subset, feature);
      if (subset.length === 0 || subset.length > maxFeatures) continue;
      const scored = yield* problem.requestScore(subset);
      if (scored.cost < incumbent.cost) incumbent = scored;
    }
  }
  return incumbent;
}

/** Hill-climbs from the best prefix of the ranking, then repeatedly takes the best non-tabu move, even a worsening one. */
export function* runTabuSearch(context: Context, problem: SubsetProblem): Steps {
  const { requiredFeatures, ranking, maxFeatures } = problem.constraints;
  const sizes = listSubsetSizes(maxFeatures).filter((size) => size >= requiredFeatures.length);
  const prefixes = sizes.map((size) => ranking.slice(0, size - requiredFeatures.length));
  let { subset, cost: minCost } = yield* runHillClimbing(problem, yield* findBestSubset(problem, prefixes));
  const tabuExpiry = new Map<number, number>();
  for (let step = 0, stagnantSteps = 0; stagnantSteps < MAX_STAGNANT_STEPS; step++, stagnantSteps++) {
    context.endGeneration();
    const allowedFeatures = ranking.filter((feature) => step >= (tabuExpiry.get(feature) ?? 0));
    const moves = allowedFeatures
      .map((feature) => toggleFeature(subset, feature))
      .filter(({ length }) => length > 0 && length <= maxFeatures);
    if (moves.length === 0) continue;
    const next = yield* findBestSubset(problem, moves);
    const moved = allowedFeatures.find(
      (feature) => subset.includes(feature) !== next.subset.includes(feature),
    ) as number;
    tabuExpiry.set(moved, step + 2 + (step % MAX_TABU_TENURE));
    subset = next.subset;
    if (next.cost < minCost) [minCost, stagnantSteps] = [next.cost, 0];
  }
}
