import learnersBinary from '#wasm/learners';
import type { Column } from '../../tables/table.ts';
import type { Workspace } from '../../wasm/workspace.ts';
import { discretizeColumn } from './bins.ts';

/** Symmetric uncertainty between two of the columns, by index: 2 I(a; b) / (H(a) + H(b)), from 0 to 1. */
export function createSymmetricUncertainty(
  workspace: Workspace,
  columns: readonly Column[],
): (a: number, b: number) => number {
  const { computeJointEntropy } = workspace.load(learnersBinary);
  const rowCount = columns[0].values.length;
  // About eight rows for each cell of a joint table.
  const binCount = Math.max(2, Math.min(10, Math.round(Math.sqrt(rowCount / 8))));
  const binned = columns.map((column) => {
    const { codes, levelCount } = discretizeColumn(column, binCount);
    return { pointer: workspace.allocateBlock<Uint8Array>(Uint8Array, codes).pointer, levelCount };
  });
  const getJointEntropy = (a: number, b: number): number => {
    const counts = workspace.getScratch(4 * (binned[a].levelCount * binned[b].levelCount + 1));
    return computeJointEntropy(
      binned[a].pointer,
      binned[a].levelCount,
      binned[b].pointer,
      binned[b].levelCount,
      rowCount,
      counts,
    );
  };
  const entropies = columns.map((_, index) => getJointEntropy(index, index));
  return (a, b) => {
    const entropySum = entropies[a] + entropies[b];
    return entropySum > 0 ? Math.max(0, 2 - (2 * getJointEntropy(a, b)) / entropySum) : 0;
  };
}
