import type { BenchSettings } from '../harness.ts';
import { compareQuality } from '../quality.ts';

// One instance, since pycma takes minutes over each in 20 dimensions.
export function run(settings: BenchSettings): Promise<void> {
  const cases = [5, 10, 20].map((dimensions) => ({
    dimensions,
    instances: [101],
    evaluations: 10_000 * dimensions,
    peers: ['pycma BIPOP'],
  }));
  return compareQuality(settings, 'BBOB beside pycma', ['auto', 'cmaes', 'lshade'], cases);
}
