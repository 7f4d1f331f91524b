import { createOptimizerPairs } from '../../src/reference/optimizer-pairs.ts';
import { type BenchSettings, compareKernels } from '../harness.ts';
import { compareWithPagmo } from '../throughput.ts';

export async function run(settings: BenchSettings): Promise<void> {
  await compareWithPagmo(settings, ['de', 'cmaes']);
  compareKernels('Kernels of DE and CMA-ES, 100 rows of 30', createOptimizerPairs(100, 30));
}
