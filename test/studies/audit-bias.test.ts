import { expect, test } from 'vitest';
import { checkBias } from '../../src/studies/audit/checks.ts';
import { getProblemLabel, SHAPE_NAMES } from '../../src/studies/audit/problems.ts';
import { range } from '../reports/runs.ts';

function createSolvedRuns(placement, error, evaluations) {
  return SHAPE_NAMES.flatMap((shape) =>
    range(9).map((run) => ({
      problem: getProblemLabel(shape, placement),
      error,
      evaluations: evaluations + run,
      stopReason: 'target',
    })),
  );
}

test('where both placements are solved, bias shows in the evaluations and not in the overshoot', () => {
  const shifted = createSolvedRuns('shifted', 9e-9, 996);
  expect(checkBias([...shifted, ...createSolvedRuns('origin', 1e-40, 996)], 'origin').status).toBe('pass');
  expect(checkBias([...shifted, ...createSolvedRuns('origin', 9e-9, 16)], 'origin')).toMatchObject({
    status: 'fail',
    detail: expect.stringContaining('evaluation count on sphere is 50 times smaller'),
  });
});
