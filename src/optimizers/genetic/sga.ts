import { defineAlgorithm } from '../../search/algorithm.ts';
import type { Context } from '../../search/contract.ts';
import type { OptionSchema } from '../../search/options.ts';
import type { Population } from '../../search/population.ts';
import type { BitSpace } from '../../search/spaces/bits.ts';
import { GENERATIONAL_OPTIONS, runGenerationalGa } from './generational.ts';

export const SGA_OPTIONS = {
  ...GENERATIONAL_OPTIONS,
  crossoverRate: { kind: 'number', min: 0, max: 1, default: 0.8, description: 'Crossover probability (pc)' },
  mutationRate: {
    kind: 'number',
    min: 0,
    max: 1,
    description: 'Mutation probability per bit, pm (default: 1 / length, at most 0.25)',
  },
} as const satisfies OptionSchema;

export function mutateAtFixedRate(
  { space: { length }, kernels, random }: Context<BitSpace>,
  { rows, size, rowBytes }: Population,
  rate: number = Math.min(1 / length, 0.25),
): void {
  const mutationCount = random.roundStochastically(rate * length * size);
  kernels.flipBits(rows, size, rowBytes, length, random.drawWords(2 * mutationCount), mutationCount);
}

export const sga = defineAlgorithm({
  name: 'sga',
  description: 'Simple genetic algorithm: roulette selection, single-point crossover and fixed rates',
  citation: 'Reconstructed after Holland (1975)',
  options: SGA_OPTIONS,

  bits(context, options) {
    return runGenerationalGa(context, options, ({ members, children, pairs }) => {
      pairs.crossParents(children, members, () => options.crossoverRate);
      mutateAtFixedRate(context, children, options.mutationRate);
    });
  },
});
