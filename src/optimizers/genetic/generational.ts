// The main loop of sga, aga and hmga: roulette selection and generational replacement.
import { type Context, initialPopulation, newPopulation, type Steps } from '../../search/contract.ts';
import { Roulette } from '../../search/operators/roulette.ts';
import { createPopulationOption, type OptionSchema, type OptionValues } from '../../search/options.ts';
import type { Population } from '../../search/population.ts';
import type { BitSpace } from '../../search/spaces/bits.ts';
import { ParentPairs } from './parent-pairs.ts';

export const GENERATIONAL_OPTIONS = {
  populationSize: createPopulationOption(50, 2),
  elitism: {
    kind: 'boolean',
    default: true,
    description: 'The best parent replaces the worst child if no child is as good',
  },
} as const satisfies OptionSchema;

/** A generation after parent selection. */
export interface Generation {
  readonly members: Population;
  readonly children: Population;
  readonly pairs: ParentPairs;
  readonly roulette: Roulette;
}

/** `createChildren` writes the rows of `children`. */
export function* runGenerationalGa(
  context: Context<BitSpace>,
  { populationSize, elitism }: OptionValues<typeof GENERATIONAL_OPTIONS>,
  createChildren: (generation: Generation) => void,
): Steps {
  let members = yield* initialPopulation(context, populationSize);
  let children = newPopulation(context.space, populationSize);
  const pairs = new ParentPairs(context, populationSize);
  const roulette = new Roulette(context, populationSize);
  const normalizedCosts = context.workspace.float64(populationSize);

  do {
    // Fitness is 1 - normalized cost, so selection is invariant to adding a constant to the cost.
    members.computeNormalizedCosts(normalizedCosts);
    const costs = normalizedCosts.values;
    roulette.setWeights((member) => 1 - costs[member]);
    roulette.drawIndices(pairs.parents);
    createChildren({ members, children, pairs, roulette });

    yield children;
    const elite = members.findBestIndex();
    if (elitism && members.isBetterThan(elite, children, children.findBestIndex())) {
      children.copyMember(children.findWorstIndex(), members, elite);
    }
    [members, children] = [children, members];
    context.endGeneration();
  } while (!members.hasConverged());
}
