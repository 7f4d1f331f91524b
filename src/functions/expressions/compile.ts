// Compiles postfix steps to register instructions. Each variable and each constant has a dedicated register.
import type { InputError } from '../../core/errors.ts';
import { formatCount } from '../../core/format.ts';
import { type Message, message, param } from '../../core/message.ts';
import type { Operation } from './operations.ts';
import type { Step } from './parse.ts';
import { createFormulaError } from './tokens.ts';

/** A variable that a formula can reference. */
export interface Column {
  readonly name: string;
  /** The values of a categorical variable. The row holds an index into them. */
  readonly labels?: readonly unknown[];
}

export interface Program {
  readonly instructions: (readonly [operation: Operation, target: number, ...operands: number[]])[];
  /** The register of each constant, and of each column that is used. */
  readonly constants: Map<number, number>;
  readonly inputs: Map<number, number>;
  registerCount: number;
  result: number;
}

/** One tolerance for every equality, or a function of the index of an equality's step. */
export type Tolerance = number | ((stepIndex: number) => number);

interface Value {
  /** A condition is represented by its violation. Text can only be compared with a choice. */
  readonly kind: 'number' | 'condition' | 'choice' | 'text';
  readonly register: number;
  readonly step: Step;
  readonly constant?: number;
  readonly labels?: readonly unknown[];
  readonly isTemporary?: boolean;
}

const CONSTANTS: Readonly<Record<string, number>> = { pi: Math.PI, π: Math.PI, e: Math.E, true: 1, false: 0 };
const MAX_INTEGER_EXPONENT = 32;
const MAX_DISPLAYED_NAMES = 12;

/** With a `tolerance`, the formula is a constraint and its value is the violation. */
export function compileFormula(
  formula: string,
  steps: readonly Step[],
  columns: readonly Column[],
  tolerance?: Tolerance,
): Program {
  const program: Program = { instructions: [], constants: new Map(), inputs: new Map(), registerCount: 0, result: 0 };
  const columnIndices = new Map(columns.map(({ name }, index) => [name, index]));
  const freeRegisters: number[] = [];
  let stepIndex = 0;
  const getTolerance = (): number => (typeof tolerance === 'function' ? tolerance(stepIndex) : (tolerance ?? 0));
  const createError = ({ offset }: Step, text: string | Message): InputError =>
    createFormulaError(formula, offset, text);

  function getRegister(table: Map<number, number>, key: number): number {
    return table.getOrInsertComputed(key, () => program.registerCount++);
  }

  function createConstant(step: Step, value: number): Value {
    return { kind: 'number', step, constant: value, register: getRegister(program.constants, value) };
  }

  function emit(kind: Value['kind'], operation: Operation, ...operands: Value[]): Value {
    for (const operand of new Set(operands)) if (operand.isTemporary) freeRegisters.push(operand.register);
    const register = freeRegisters.pop() ?? program.registerCount++;
    program.instructions.push([operation, register, ...operands.map((operand) => operand.register)]);
    return { kind, register, step: operands[0].step, isTemporary: true };
  }

  function toNumber(value: Value): Value {
    if (value.kind === 'number') return value;
    if (value.kind === 'condition') return emit('number', 'isZero', value);
    throw createError(
      value.step,
      'Text is not a number. Compare a choice with one of its values, as in kind == "a" ? 1 : 2.',
    );
  }

  function toCondition(value: Value): Value {
    return value.kind === 'condition' ? value : emit('condition', 'isZero', toNumber(value));
  }

  function compileOperand(step: Step): Value {
    if (step.kind === 'number') return createConstant(step, Number(step.text));
    if (step.kind === 'text') return { kind: 'text', step, register: 0 };
    const index = columnIndices.get(step.text);
    if (index !== undefined) {
      const { labels } = columns[index];
      return { kind: labels ? 'choice' : 'number', step, labels, register: getRegister(program.inputs, index) };
    }
    if (Object.hasOwn(CONSTANTS, step.text)) return createConstant(step, CONSTANTS[step.text]);
    const names = columns.slice(0, MAX_DISPLAYED_NAMES).map(({ name }) => name);
    if (columns.length > MAX_DISPLAYED_NAMES)
      names.push(`and ${formatCount(columns.length - MAX_DISPLAYED_NAMES)} more`);
    throw createError(
      step,
      message`The formula uses "${step.text}", which has no bounds in ${param('variables')}. The variables are: ${names.join(', ')}.`,
    );
  }

  function compileEquality(a: Value, b: Value): Value {
    const [choice, other] = a.kind === 'choice' ? [a, b] : [b, a];
    if (!choice.labels)
      return emit('condition', 'within', toNumber(a), toNumber(b), createConstant(a.step, getTolerance()));
    const label = other.kind === 'text' ? other.step.text : other.constant;
    const index = choice.labels.findIndex((candidate) => candidate === label || String(candidate) === label);
    if (index < 0)
      throw createError(other.step, `Compare ${choice.step.text} with one of: ${choice.labels.join(', ')}.`);
    return emit('condition', 'within', choice, createConstant(a.step, index), createConstant(a.step, 0));
  }

  function compilePower(base: Value, exponent: Value): Value {
    if (exponent.constant === 2) return emit('number', '*', base, base);
    const isSmallInteger = Number.isInteger(exponent.constant) && (exponent.constant as number) <= MAX_INTEGER_EXPONENT;
    return emit('number', isSmallInteger ? 'integerPower' : 'pow', base, exponent);
  }

  function compileOperator(operator: string, operands: Value[]): Value {
    const [a, b, c] = operands;
    switch (operator) {
      case '==':
        return compileEquality(a, b);
      case '!=':
        return emit('condition', 'isZero', compileEquality(a, b));
      case '<':
      case '<=':
        return emit('condition', operator, toNumber(a), toNumber(b));
      case '>':
      case '>=':
        return compileOperator(operator.replace('>', '<'), [b, a]);
      case 'and':
      case 'or':
        return emit('condition', operator === 'and' ? '+' : 'min', toCondition(a), toCondition(b));
      case 'not':
        return emit('condition', 'isZero', toCondition(a));
      case '?':
        if (b.kind === 'condition' && c.kind === 'condition') return emit('condition', 'select', toCondition(a), b, c);
        return emit('number', 'select', toCondition(a), toNumber(b), toNumber(c));
      case '^':
      case 'pow':
        return compilePower(toNumber(a), toNumber(b));
      default:
        return emit('number', operator as Operation, ...operands.map(toNumber));
    }
  }

  const stack: Value[] = [];
  for (const step of steps) {
    stack.push(
      step.operandCount > 0 ? compileOperator(step.text, stack.splice(-step.operandCount)) : compileOperand(step),
    );
    stepIndex++;
  }
  if (tolerance !== undefined && stack[0].kind !== 'condition') {
    throw createError(steps[0], 'A constraint must be a comparison, such as x + y <= 1 or x * y == 2.');
  }
  program.result = (tolerance === undefined ? toNumber(stack[0]) : stack[0]).register;
  return program;
}
