import { laga } from '../../optimizers/genetic/laga.ts';
import { createBitSearch } from '../../search/algorithm.ts';
import type { SelectionAlgorithm } from './algorithm.ts';
import { CRITERIA } from './criteria.ts';

export const lagaMc: SelectionAlgorithm = {
  name: 'laga-mc',
  description: 'laga selects a subset under each of three filter criteria, and they vote on each column',
  citation: `${laga.citation}; the criteria and the vote are reconstructed`,
  options: laga.options,
  defaultCriteria: CRITERIA,
  bind: ({ computeBudget }, options) => ({
    search: createBitSearch(laga, options),
    defaultLimits: { evaluations: computeBudget(), restart: false },
  }),
};
