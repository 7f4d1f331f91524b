// Times each kernel and its scalar reference. It needs only a clock, so Node runs the same code for comparison.

import { createAssignmentPair } from '../../reference/kmeans-pair.ts';
import { createNeighborPair, createNetworkPair } from '../../reference/learner-pairs.ts';
import {
  createClassicPairs,
  createMathPairs,
  createMovePairs,
  createRandomPairs,
  type KernelPair,
} from '../../reference/pairs.ts';
import { createRulePairs } from '../../reference/rules-pairs.ts';
import { yieldToEventLoop } from '../../runtime/event-loop.ts';
import type { Controls } from '../../runtime/progress.ts';

/** Microseconds per call. */
export interface Timing {
  readonly family: string;
  readonly name: string;
  readonly kernel: number;
  readonly reference: number;
}

const NETWORK_SHAPE = { inputCount: 20, hiddenCount: 10, outputCount: 3, softmax: true };

const FAMILIES: Readonly<Record<string, () => KernelPair[]>> = {
  'Maths and random numbers, 3,000 at a time': () => [...createMathPairs(3000), ...createRandomPairs(3000)],
  'Updating a population of 100 in 30 dimensions': () => createMovePairs(100, 30),
  'Test functions, 100 points at a time': () => createClassicPairs(100, 30),
  'Training on 500 rows of 20 columns': () => [
    createNetworkPair(500, NETWORK_SHAPE),
    createNeighborPair(500, NETWORK_SHAPE),
    createAssignmentPair(500, 20, 16),
    ...createRulePairs(500, 20).map((pair, index) => ({
      ...pair,
      name: ['Matching rules', 'Best rule condition'][index] ?? pair.name,
    })),
  ],
};

/** Browsers reduce the timer resolution, to as much as a millisecond. */
const SAMPLE_MS = 15;
const SAMPLE_COUNT = 5;

/** Microseconds per call. The batch size grows, because reading the clock can cost as much as a kernel. */
export function measureMicroseconds(work: () => unknown): number {
  const started = performance.now();
  for (let callCount = 0, batchSize = 1; ; batchSize = Math.ceil(callCount / 4)) {
    for (let call = 0; call < batchSize; call++) work();
    callCount += batchSize;
    const elapsed = performance.now() - started;
    if (elapsed >= SAMPLE_MS) return (1000 * elapsed) / callCount;
  }
}

export function listPairs(): (KernelPair & Pick<Timing, 'family'>)[] {
  return Object.entries(FAMILIES).flatMap(([family, createPairs]) =>
    createPairs().map((pair) => ({ family, ...pair })),
  );
}

/** Reports the minimum of the samples, which excludes JIT warm-up and interference from other processes. */
export async function timeKernels({ signal, onProgress }: Controls = {}): Promise<Timing[]> {
  const pairs = listPairs();
  const timings: Timing[] = [];
  for (const { family, name, kernel, reference } of pairs) {
    const timing = { family, name, kernel: Infinity, reference: Infinity };
    for (let round = 0; round < SAMPLE_COUNT; round++) {
      timing.kernel = Math.min(timing.kernel, measureMicroseconds(kernel));
      timing.reference = Math.min(timing.reference, measureMicroseconds(reference));
      await yieldToEventLoop();
    }
    timings.push(timing);
    onProgress?.({ share: timings.length / pairs.length });
    if (signal?.aborted) break;
  }
  return timings;
}
