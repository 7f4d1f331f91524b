import { FitnessWeightsLayout } from '#wasm/rules';
import type { Population } from '../../search/population.ts';
import type { Problem } from '../../search/problem.ts';
import { allocateStruct } from '../../wasm/struct.ts';
import type { RuleSpace } from './space.ts';

/** cost = 1 - (the weighted sum of the three measures) + penalties. Support and confidence are means over rules. */
export interface FitnessWeights {
  readonly accuracy: number;
  readonly support: number;
  readonly confidence: number;
  readonly conditionPenalty: number;
  readonly rulePenalty: number;
  /** A rule set is infeasible if fewer classes than this have a correct prediction. */
  readonly minPredictedClasses: number;
}

export interface RuleProblem extends Problem<RuleSpace> {
  evaluate(batch: Population): number;
}

export function createRuleProblem(space: RuleSpace, fitness: FitnessWeights): RuleProblem {
  const { workspace, dataset, geneCount, rowBytes } = space;
  const fitnessPointer = allocateStruct(workspace, FitnessWeightsLayout, fitness);
  const ruleCounts = workspace.allocate(16 * (space.limits.maxRules + 1));
  const isPredicted = workspace.allocate(dataset.classCount);
  const scratch = workspace.allocate(2 * dataset.setBytes + 4 * geneCount);
  const { kernels, pointer } = dataset;
  return {
    space,
    evaluate({ rows, scores, size }: Population): number {
      kernels.scoreRuleSets(
        pointer,
        rows,
        scores,
        size,
        rowBytes,
        geneCount,
        fitnessPointer,
        ruleCounts,
        isPredicted,
        scratch,
      );
      return size;
    },
  };
}
