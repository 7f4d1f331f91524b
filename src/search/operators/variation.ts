// Crossover and mutation for each kind of space. A genetic algorithm that uses them is independent of the kind.
import type { Context } from '../contract.ts';
import type { Population } from '../population.ts';
import type { BitSpace } from '../spaces/bits.ts';
import type { RealSpace } from '../spaces/real.ts';

/** Only the real-vector operators read these. */
export interface VariationOptions {
  /** Alpha of BLX-alpha. */
  readonly blend: number;
  /** The largest mutation of a real gene, as a fraction of its range. */
  readonly mutationScale: number;
}

export interface VariationOperators {
  readonly geneCount: number;
  /** `parentIndices` points to i32[children.size][2], which index `members`. */
  crossParents(children: Population, members: Population, parentIndices: number): void;
  /** Mutates `mutationCount` genes, drawn uniformly from all of the children's. */
  mutateGenes(children: Population, mutationCount: number): void;
}

function createRealOperators(context: Context<RealSpace>, options: VariationOptions): VariationOperators {
  const { kernels, random } = context;
  const { rowBytes, dimensions, lower, upper } = context.space;
  const { blend, mutationScale } = options;
  return {
    geneCount: dimensions,
    crossParents({ rows, size }, members, parentIndices) {
      const words = random.drawWords((size * rowBytes) / 8);
      kernels.blendCrossover(rows, members.rows, parentIndices, size, rowBytes, words, blend);
    },
    mutateGenes({ rows, size }, count) {
      const words = random.drawWords(3 * count);
      kernels.mutateCoordinates(
        rows,
        size,
        rowBytes,
        dimensions,
        lower.pointer,
        upper.pointer,
        words,
        count,
        mutationScale,
      );
    },
  };
}

function createBitOperators({ space, kernels, random }: Context<BitSpace>): VariationOperators {
  const { rowBytes, length } = space;
  return {
    geneCount: length,
    crossParents({ rows, size }, members, parentIndices) {
      kernels.uniformCrossover(
        rows,
        members.rows,
        parentIndices,
        size,
        rowBytes,
        random.drawWords((size * rowBytes) / 4),
      );
    },
    mutateGenes({ rows, size }, count) {
      kernels.flipBits(rows, size, rowBytes, length, random.drawWords(2 * count), count);
    },
  };
}

type OperatorFactory = (context: never, options: VariationOptions) => VariationOperators;

const FACTORIES_BY_SPACE_KIND: Readonly<Record<string, OperatorFactory>> = {
  real: createRealOperators,
  bits: createBitOperators,
};

export function createVariationOperators(context: Context, options: VariationOptions): VariationOperators {
  return FACTORIES_BY_SPACE_KIND[context.space.kind](context as never, options);
}
