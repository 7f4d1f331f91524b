// A population of local optima. Each child is recombined from two members and then mutated by relocating centers.
// Lloyd's iterations and Hartigan's transfers follow each operator.

import { defineAlgorithm } from '../../search/algorithm.ts';
import { type Context, newPopulation, type Steps } from '../../search/contract.ts';
import { createPopulationOption } from '../../search/options.ts';
import type { Population } from '../../search/population.ts';
import type { RealSpace } from '../../search/spaces/real.ts';
import {
  type CenterProblem,
  type CenterSearchBinding,
  type ClusteringAlgorithm,
  type LocalSearchParameters,
  runToConvergence,
} from './center-problem.ts';
import { ConvergenceMonitor } from './convergence.ts';
import { runSeededKmeans } from './restarts.ts';
import { VariationOperators } from './variation.ts';

/** Costs within this relative difference count as the same optimum. */
const DUPLICATE_TOLERANCE = 1e-9;
/** The maximum fraction of the budget for the initial population. */
const MAX_INITIALIZATION_FRACTION = 0.3;
const WITH_TRANSFERS: LocalSearchParameters = { useTransfers: true };

/** `child` replaces the worst member, unless it is no better or duplicates a member. */
function replaceWorst(members: Population, child: Population): void {
  const cost = child.cost(0);
  for (let index = 0; index < members.size; index++)
    if (Math.abs(members.cost(index) - cost) <= DUPLICATE_TOLERANCE * cost) return;
  const worst = members.findWorstIndex();
  if (child.isBetterThan(0, members, worst)) members.copyMember(worst, child, 0);
}

function* initializeMembers(context: Context<RealSpace>, problem: CenterProblem, size: number): Steps<Population> {
  const { space, starts, random } = context;
  const members = newPopulation(space, size);
  const initialProgress = context.progress();
  let count = 0;
  if (starts) {
    members.copyMember(count++, starts, 0);
    yield* runToConvergence(members.slice(0, 1), WITH_TRANSFERS);
  }
  while (count < size && context.progress() - initialProgress < MAX_INITIALIZATION_FRACTION) {
    yield* runSeededKmeans(problem, members.slice(count++, 1), random, WITH_TRANSFERS);
  }
  return members.slice(0, count);
}

/** Tries `attemptCount` relocations of single centers, and retains in `child` those that lower its cost. */
function* tryRelocations(
  variation: VariationOperators,
  child: Population,
  mutant: Population,
  attemptCount: number,
): Steps {
  for (let remaining = attemptCount; remaining > 0;) {
    // Drawn in one batch, so that the partition need not be restored after a rejected relocation.
    for (const move of variation.drawRelocations(child, remaining)) {
      remaining--;
      mutant.copyFrom(child);
      variation.applyRelocation(mutant, move);
      yield* runToConvergence(mutant, { ...WITH_TRANSFERS, incumbentCost: child.cost(0) });
      if (!mutant.isBetterThan(0, child, 0)) continue;
      child.copyFrom(mutant);
      break;
    }
  }
}

const memeticSearch = defineAlgorithm({
  name: 'auto',
  description: 'Memetic search: local optima of k-means are recombined, and single centres relocated',
  citation: 'This project, on ideas of Fränti (2000), Gribel and Vidal (2019) and Hartigan (1975)',
  options: {
    populationSize: createPopulationOption(20, 1),
    relocations: {
      kind: 'integer',
      min: 1,
      max: 100,
      default: 3,
      description: 'Moves of a centre tried on each child',
    },
    patience: {
      kind: 'integer',
      min: 1,
      max: 1e6,
      description:
        'Generations without a better result that end the search (default: 3 + k / 2, at most 20, or until its results agree)',
    },
  },

  bind: (problem: CenterProblem, { populationSize, relocations, patience }): CenterSearchBinding => ({
    hasStoppingRule: true,
    *search(context) {
      const { space, random } = context;
      const { k } = problem.partition;
      const monitor = new ConvergenceMonitor(problem);
      const members = yield* initializeMembers(context, problem, k === 1 ? 1 : populationSize);
      if (k === 1) return;
      for (let index = 0; index < members.size; index++) monitor.recordCost(members.cost(index));
      const variation = new VariationOperators(problem, random);
      const [child, mutant] = [newPopulation(space, 1), newPopulation(space, 1)];
      const maxStagnantGenerations = patience ?? Math.min(20, 3 + k / 2);

      for (
        let stagnantGenerations = 0, hasConverged = false;
        stagnantGenerations < maxStagnantGenerations && !hasConverged;
      ) {
        const bestCost = members.cost(members.findBestIndex());
        for (let childIndex = 0; childIndex < members.size && !hasConverged; childIndex++) {
          if (members.size === 1) {
            child.copyFrom(members);
          } else {
            const first = random.drawIndex(members.size);
            variation.recombine(child, members, first, (first + 1 + random.drawIndex(members.size - 1)) % members.size);
            yield* runToConvergence(child, WITH_TRANSFERS);
          }
          yield* tryRelocations(variation, child, mutant, relocations);
          replaceWorst(members, child);
          monitor.recordCost(child.cost(0));
          hasConverged = patience === undefined && monitor.hasConverged;
        }
        stagnantGenerations =
          members.cost(members.findBestIndex()) < (1 - 1e-6) * bestCost ? 0 : stagnantGenerations + 1;
        context.endGeneration();
      }
    },
  }),
});

export const memetic: ClusteringAlgorithm = {
  ...memeticSearch,
  // With `populationSize` 1, relocations still find clusters that are absent from the sample, such as outliers.
  refinementOptions: { populationSize: 1 },
};
