import { selectionRegistry } from '../../tasks/selection/algorithms.ts';
import { isErrorMetric } from '../../tasks/selection/scoring.ts';
import { selectFeatures } from '../../tasks/selection/select-features.ts';
import type { Validation } from '../../tasks/selection/validation.ts';
import { applyHeldOutLoss, type TableTask } from './table-task.ts';

function getHeldOutMeasures({ score, spread, allColumnsScore, trainingPasses }: Validation): Record<string, number> {
  return { score, spread, allColumnsScore, ...(trainingPasses !== undefined && { trainingPasses }) };
}

export const selectTask: TableTask = {
  findAlgorithm: (name) => selectionRegistry.find(name),

  async solve(table, settings) {
    const { selected, validation, ...search } = await selectFeatures(table, settings);
    const measures = { features: selected.length, ...(validation && getHeldOutMeasures(validation)) };
    const loss = validation && (isErrorMetric(validation.metric) ? validation.score : 1 - validation.score);
    return applyHeldOutLoss(loss, { ...search, measures, solution: selected }, settings);
  },
};
