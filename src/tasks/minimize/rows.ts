// Builds the rows that kernels read: search coordinates, or the variables' values as numbers.
import { newPopulation } from '../../search/contract.ts';
import type { Population } from '../../search/population.ts';
import type { RealSpace } from '../../search/spaces/real.ts';
import type { Axis, Value } from './variables.ts';

export type BatchKernel = (batch: Population) => void;

/** A larger batch is processed in chunks, so that the buffer is allocated once. */
const BUFFER_ROWS = 128;

/** A kernel reads a choice with string values as its index, and a boolean as 0 or 1. */
export function toKernelValue({ labels }: Axis, value: Value): number {
  return labels ? labels.indexOf(value) : Number(value);
}

export function toPopulation(space: RealSpace, points: readonly ArrayLike<number>[]): Population {
  const population = newPopulation(space, points.length);
  for (const [index, point] of points.entries()) space.coordinates(population, index).set(point);
  return population;
}

/** `onChunk` receives a copy of each chunk of the batch with its coordinates decoded, the chunk, and its first row index. */
export function createDecodingKernel(
  space: RealSpace,
  axes: readonly Axis[],
  onChunk: (decoded: Population, chunk: Population, start: number) => void,
): BatchKernel {
  const buffer = newPopulation(space, BUFFER_ROWS);
  const encodedAxes = [...axes.entries()].filter(([, axis]) => axis.decode);
  return (batch) => {
    const { doubles } = space.workspace;
    for (let start = 0; start < batch.size; start += BUFFER_ROWS) {
      const chunk = batch.slice(start, Math.min(BUFFER_ROWS, batch.size - start));
      const decoded = buffer.slice(0, chunk.size);
      decoded.copyFrom(chunk);
      for (const [axisIndex, axis] of encodedAxes) {
        for (let row = 0; row < chunk.size; row++) {
          const index = (decoded.getRowAddress(row) >>> 3) + axisIndex;
          doubles[index] = toKernelValue(axis, axis.decode?.(doubles[index]) as Value);
        }
      }
      onChunk(decoded, chunk, start);
    }
  };
}
