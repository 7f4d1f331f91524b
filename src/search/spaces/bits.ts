import searchBinary from '#wasm/search';
import type { Random } from '../../wasm/random.ts';
import { alignToVector, type Workspace } from '../../wasm/workspace.ts';
import type { Population } from '../population.ts';
import type { Space } from './space.ts';

/** A row is `length` packed bits: bit i is bit i % 8 of byte i / 8, and the padding is 0. */
export interface BitSpace extends Space {
  readonly kind: 'bits';
  readonly length: number;
  /** The indices of a member's set bits, ascending. */
  getOnes(population: Population, index: number): number[];
  setOnes(population: Population, index: number, bitIndices: Iterable<number>): void;
}

export function createBitSpace(workspace: Workspace, length: number): BitSpace {
  const kernels = workspace.load(searchBinary);
  const rowBytes = alignToVector(length / 8);
  const repair = ({ rows, size }: Population): void => kernels.clearPadding(rows, size, rowBytes, length);
  return {
    kind: 'bits',
    workspace,
    rowBytes,
    length,
    repair,
    sample(population: Population, random: Random): void {
      random.fillBytes(population.rows, population.size * rowBytes);
      repair(population);
    },
    getOnes(population: Population, index: number): number[] {
      const bitIndices: number[] = [];
      const row = population.getRowAddress(index);
      for (let byte = 0; byte < rowBytes; byte++) {
        for (let bits = workspace.bytes[row + byte]; bits !== 0; bits &= bits - 1) {
          bitIndices.push(8 * byte + 31 - Math.clz32(bits & -bits));
        }
      }
      return bitIndices;
    },
    setOnes(population: Population, index: number, bitIndices: Iterable<number>): void {
      const row = population.getRowAddress(index);
      workspace.bytes.fill(0, row, row + rowBytes);
      for (const bit of bitIndices) workspace.bytes[row + (bit >> 3)] |= 1 << (bit & 7);
    },
  };
}
