import type { Column } from './compile.ts';
import type { Step } from './parse.ts';

/** A comparison of numbers by `==` or `!=`. */
export interface Equality {
  /** The index of its operator among the formula's steps. */
  readonly stepIndex: number;
  /** The steps of its left side minus its right side. */
  readonly residualSteps: Step[];
  /** True if the formula can be satisfied only when the two sides are equal. */
  readonly isRequired: boolean;
}

export function findEqualities(steps: readonly Step[], columns: readonly Column[]): Equality[] {
  const choices = new Set(columns.filter((column) => column.labels).map((column) => column.name));
  const ranges: [start: number, end: number][] = [];
  const stack: { start: number; isText: boolean; requiredIndices: number[] }[] = [];
  for (const [index, { kind, text, operandCount }] of steps.entries()) {
    const operandNodes = stack.splice(stack.length - operandCount);
    const start = operandNodes[0]?.start ?? index;
    let requiredIndices: number[] = [];
    if (kind === 'symbol' && (text === '==' || text === '!=') && !operandNodes.some((node) => node.isText)) {
      ranges.push([start, index]);
      if (text === '==') requiredIndices = [index];
    }
    if (kind === 'symbol' && text === 'and')
      requiredIndices = operandNodes[0].requiredIndices.concat(operandNodes[1].requiredIndices);
    stack.push({ start, requiredIndices, isText: kind === 'text' || (kind === 'name' && choices.has(text)) });
  }
  const required = new Set(stack[0].requiredIndices);
  return ranges.map(([start, end]) => ({
    stepIndex: end,
    residualSteps: [...steps.slice(start, end), { ...steps[end], text: '-' }],
    isRequired: required.has(end),
  }));
}
