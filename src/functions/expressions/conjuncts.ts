// Splits a condition at its top-level `and` operators, so that each part has a separate value.
import type { Column } from './compile.ts';
import { findEqualities } from './equalities.ts';
import type { Step } from './parse.ts';

export interface Conjunct {
  /** An inequality holds if its value is <= 0, and an equality if it is 0. A condition's value is its violation. */
  readonly kind: 'inequality' | 'equality' | 'condition';
  readonly steps: readonly Step[];
  /** The index of its first step among the formula's steps. */
  readonly startIndex: number;
}

/** For each step, the index of the first step of the subexpression that it ends. */
function findStartIndices(steps: readonly Step[]): number[] {
  const stack: number[] = [];
  return steps.map(({ operandCount }, index) => {
    const [startIndex = index] = stack.splice(stack.length - operandCount);
    stack.push(startIndex);
    return startIndex;
  });
}

/** Returns the conjuncts in source order. */
export function findConjuncts(steps: readonly Step[], columns: readonly Column[]): Conjunct[] {
  const startIndices = findStartIndices(steps);
  const residualsByStep = new Map(
    findEqualities(steps, columns).map((equality) => [equality.stepIndex, equality.residualSteps]),
  );
  const conjuncts: Conjunct[] = [];
  const pendingIndices = [steps.length - 1];
  for (let index = pendingIndices.pop(); index !== undefined; index = pendingIndices.pop()) {
    const step = steps[index];
    const operator = step.operandCount === 2 ? step.text : '';
    const [startIndex, rightStartIndex] = [startIndices[index], startIndices[index - 1]];
    const residualSteps = operator === '==' ? residualsByStep.get(index) : undefined;
    if (operator === 'and') pendingIndices.push(index - 1, rightStartIndex - 1);
    else if (residualSteps) conjuncts.push({ kind: 'equality', steps: residualSteps, startIndex });
    else if (/^[<>]=?$/.test(operator)) {
      const sides = [steps.slice(startIndex, rightStartIndex), steps.slice(rightStartIndex, index)];
      if (operator.startsWith('>')) sides.reverse();
      conjuncts.push({ kind: 'inequality', steps: [...sides.flat(), { ...step, text: '-' }], startIndex });
    } else {
      // `and 1` converts a numeric operand to a condition.
      const suffix: Step[] = [
        { ...step, kind: 'number', text: '1', operandCount: 0 },
        { ...step, kind: 'symbol', text: 'and', operandCount: 2 },
      ];
      conjuncts.push({ kind: 'condition', steps: [...steps.slice(startIndex, index + 1), ...suffix], startIndex });
    }
  }
  return conjuncts;
}
