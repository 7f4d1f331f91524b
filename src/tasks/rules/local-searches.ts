// The two local searches of Ang, Tan and Mamun (2010). Both mutate parameters and preserve the structure. They yield
// their trials, so each one counts as an evaluation.
import { type Context, newPopulation, type Steps } from '../../search/contract.ts';
import type { Population } from '../../search/population.ts';
import type { RuleSpace } from './space.ts';
import { mutateParameter, swapParameters } from './variation.ts';

/** Improves the members of `archive` in place. `archive` is sorted from best to worst. */
export type LocalSearch = (archive: Population) => Steps;

/** Applies one mutation at `strength` 0, rising to three larger ones at 1. */
function mutateTrial({ space, random }: Context<RuleSpace>, trials: Population, index: number, strength: number): void {
  for (
    let remainingMutations = random.roundStochastically(1 + 2 * strength);
    remainingMutations > 0;
    remainingMutations--
  ) {
    mutateParameter(space, space.getMemberOffset(trials, index), 0.05 + 0.2 * strength, random);
  }
}

/** Runs a micro-GA from each archive member. The mutation strength decreases with the run's progress. */
export function createMicroGa(
  context: Context<RuleSpace>,
  options: { populationSize: number; microSize: number; microGenerations: number },
): LocalSearch {
  const { space, random } = context;
  const { populationSize, microSize, microGenerations } = options;
  // A layer holds one member of every micro-GA. The archive holds the elite of each.
  const [members, children] = [0, 1].map(() => newPopulation(space, populationSize * (microSize - 1)));
  const splitLayers = (population: Population): Population[] =>
    Array.from({ length: microSize - 1 }, (_, layer) => population.slice(layer * populationSize, populationSize));
  const [memberLayers, childLayers] = [members, children].map(splitLayers);

  return function* (archive) {
    const strength = 1 - context.progress();
    for (let generation = 0; generation < microGenerations; generation++) {
      for (const layer of childLayers) {
        layer.copyFrom(archive);
        for (let index = 0; index < populationSize; index++) {
          if (generation > 0) {
            const mate = space.getMemberOffset(memberLayers[random.drawIndex(memberLayers.length)], index);
            swapParameters(space, space.getMemberOffset(layer, index), mate, random);
          }
          mutateTrial(context, layer, index, strength);
        }
      }
      yield children;
      if (generation === 0) members.copyFrom(children);
      else members.keepImproved(children);
      for (const layer of memberLayers) archive.keepImproved(layer);
    }
  };
}

/** Better members get more clones and smaller mutations, and the best clone replaces its parent if it is better. */
export function createClonalSelection(
  context: Context<RuleSpace>,
  { populationSize, clones }: { populationSize: number; clones: number },
): LocalSearch {
  const normalizeRank = (rank: number): number => rank / (populationSize - 1);
  const parents = Array.from({ length: populationSize }, (_, rank) =>
    new Array<number>(Math.round(clones - (clones - 1) * normalizeRank(rank))).fill(rank),
  ).flat();
  const trials = newPopulation(context.space, parents.length);
  const sources = context.workspace.int32(parents);

  return function* (archive) {
    trials.gather(archive, sources);
    for (const [index, rank] of parents.entries()) mutateTrial(context, trials, index, normalizeRank(rank));
    yield trials;
    for (const [index, rank] of parents.entries()) {
      if (trials.isBetterThan(index, archive, rank)) archive.copyMember(rank, trials, index);
    }
  };
}
