import type { BenchSettings } from '../harness.ts';
import { compareQuality } from '../quality.ts';

const peers = ['pycma BIPOP', 'SciPy L-BFGS-B', 'SciPy dual annealing'];
const instances = [101, 102, 103];

export function run(settings: BenchSettings): Promise<void> {
  const cases = [2, 5, 20].flatMap((dimensions) =>
    [100, 1000].map((evaluations) => ({ dimensions, instances, evaluations, peers })),
  );
  return compareQuality(settings, 'BBOB on small budgets', ['auto', 'cmaes', 'nelder-mead'], cases);
}
