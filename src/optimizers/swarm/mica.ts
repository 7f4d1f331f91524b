// The steps are exported for the clustering hybrids, which run k-means before, between or after them.

import { defineAlgorithm } from '../../search/algorithm.ts';
import { type Context, initialPopulation, type Steps } from '../../search/contract.ts';
import { runDifferentialStep } from '../../search/operators/differential.ts';
import type { OptionSchema, OptionValues } from '../../search/options.ts';
import type { Population } from '../../search/population.ts';
import type { RealSpace } from '../../search/spaces/real.ts';
import { EMPIRE_OPTIONS, Empires } from './empires.ts';

export const MICA_OPTIONS = {
  ...EMPIRE_OPTIONS,
  crossoverRate: {
    kind: 'number',
    min: 0,
    max: 1,
    default: 0.5,
    description: 'Probability that a colony’s coordinate comes from its mutant (CR)',
  },
} as const satisfies OptionSchema;

export type MicaOptions = OptionValues<typeof MICA_OPTIONS>;

/** Sorts the scored `initialMembers` and assigns the colonies to the imperialists round-robin. */
export function createEmpires(context: Context<RealSpace>, initialMembers: Population, options: MicaOptions): Empires {
  return new Empires(context, initialMembers, options, (costs, colonyCount) =>
    Array.from({ length: colonyCount }, (_, colony) => colony % costs.length),
  );
}

/** Mutation, assimilation and competition. The caller may modify and rescore any country between generations. */
export function* runMicaGeneration(empires: Empires, { crossoverRate }: MicaOptions): Steps {
  const { context, colonies, scratch } = empires;
  yield* runDifferentialStep(context, colonies, scratch, crossoverRate);
  yield* empires.moveColonies();
  const emptyEmpire = empires.runCompetition();
  if (emptyEmpire !== undefined) empires.annexEmpire(emptyEmpire);
  context.endGeneration();
}

export const mica = defineAlgorithm({
  name: 'mica',
  description: 'Modified imperialist competitive algorithm: adds differential mutation of the colonies',
  citation: 'Niknam, Taherian Fard, Pourjafarian and Rousta (2011); the mutation’s equation is reconstructed',
  options: MICA_OPTIONS,

  *real(context, options) {
    const empires = createEmpires(context, yield* initialPopulation(context, options.populationSize), options);
    do yield* runMicaGeneration(empires, options);
    while (!empires.countries.hasConverged());
  },
});
