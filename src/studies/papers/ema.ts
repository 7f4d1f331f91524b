// Ang, Tan and Mamun (2010). The available text names neither its tables nor its budgets.
import type { Protocol } from './paper.ts';

export function createEmaProtocol(quick: boolean): Protocol {
  return {
    experiments: [
      {
        name: 'rules',
        study: {
          algorithms: ['ea', 'ema-mga', 'ema-ais', 'auto'],
          runs: quick ? 4 : 10,
          evaluations: quick ? 2000 : 10_000,
        },
        tables: {
          names: ['cancer', 'diabetes', 'hepatitis'],
          fallback: 'wdbc',
          createProblem: (_, target) => ({ task: 'rules', settings: { target } }),
        },
      },
    ],
  };
}
