// The report limits that can be checked from a manifest, before any run.
import { sumBy } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { formatCount } from '../core/format.ts';
import type { StudyManifest } from './manifest.ts';

export const MAX_REPORT_ALGORITHMS = 200;
/** Combinations of algorithm, problem and instance. */
export const MAX_REPORT_CELLS = 2_000_000;
export const MAX_REPORT_TESTS = 1_000_000;

export function checkReportLimits({ algorithms, problems }: Pick<StudyManifest, 'algorithms' | 'problems'>): void {
  const count = algorithms.length;
  const sizes = [
    ['algorithms', count, MAX_REPORT_ALGORITHMS],
    [
      'combinations of algorithm, problem and instance',
      count * sumBy(problems, ({ instances }) => instances.length),
      MAX_REPORT_CELLS,
    ],
    ['pairwise tests', (problems.length * count * (count - 1)) / 2, MAX_REPORT_TESTS],
  ] as const;
  for (const [name, size, limit] of sizes) {
    if (size <= limit) continue;
    throw new InputError(
      'limit-exceeded',
      `A report supports at most ${formatCount(limit)} ${name}, and this study has ${formatCount(size)}, counting any stored ones. Split it across several output directories.`,
      { received: size, max: limit },
    );
  }
}
