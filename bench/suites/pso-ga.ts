import type { BenchSettings } from '../harness.ts';
import { compareWithPagmo } from '../throughput.ts';

export function run(settings: BenchSettings): Promise<void> {
  return compareWithPagmo(settings, ['pso', 'ga']);
}
