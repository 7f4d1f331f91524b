import operatorsBinary from '#wasm/operators';
import type { Context, Steps } from '../contract.ts';
import type { Population } from '../population.ts';
import type { RealSpace } from '../spaces/real.ts';

/** The minimum population size: the target member and the three that form its mutant. */
export const MIN_DIFFERENTIAL_POPULATION = 4;

/** One generation of DE/rand/1/bin with greedy selection. Returns the number of replaced members. */
export function* runDifferentialStep(
  { space, workspace, random }: Context<RealSpace>,
  members: Population,
  scratch: Population,
  crossoverRate: number,
): Steps<number> {
  const { rows, size, rowBytes } = members;
  if (size < MIN_DIFFERENTIAL_POPULATION) return 0;
  const trials = scratch.slice(0, size);
  const words = random.drawWords(size * (rowBytes / 16 + 5));
  workspace
    .load(operatorsBinary)
    .buildDifferentialTrials(trials.rows, rows, size, rowBytes, space.dimensions, words, crossoverRate);
  yield trials;
  return members.keepImproved(trials);
}
