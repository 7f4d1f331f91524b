import expressionsBinary, { CompiledProgramLayout } from '#wasm/expressions';
import type { Population } from '../../search/population.ts';
import { allocateStruct } from '../../wasm/struct.ts';
import type { Workspace } from '../../wasm/workspace.ts';
import { type Column, compileFormula, type Program, type Tolerance } from './compile.ts';
import { findConjuncts } from './conjuncts.ts';
import { type Equality, findEqualities } from './equalities.ts';
import { OPERATIONS } from './operations.ts';
import { parseFormula } from './parse.ts';

/** Must equal BLOCK_ROWS in assembly/functions/expressions/machine.ts. */
const BLOCK_ROWS = 64;

export interface BoundEquality extends Omit<Equality, 'residualSteps'> {
  /** Writes the difference between the two sides as each row's cost. */
  writeResiduals(batch: Population): void;
}

export interface BoundConjunct {
  readonly isEquality: boolean;
  /** Writes the conjunct's value as each row's cost. */
  writeValues(batch: Population): void;
}

/** A parsed formula, for `minimize` to use as its objective or as a constraint. */
export interface Expression {
  readonly formula: string;
  /**
   * Returns a function that writes each row's value as its cost. With a `tolerance` for equalities, the formula
   * must be a condition, and its value is the constraint violation.
   */
  bindColumns(workspace: Workspace, columns: readonly Column[], tolerance?: Tolerance): (batch: Population) => void;
  bindEqualities(workspace: Workspace, columns: readonly Column[]): BoundEquality[];
  /** The operands of the condition's top-level `and` operators. `getTolerance` takes the step index of an equality. */
  bindConjuncts(
    workspace: Workspace,
    columns: readonly Column[],
    getTolerance: (stepIndex: number) => number,
  ): BoundConjunct[];
}

function loadProgram(workspace: Workspace, program: Program): (batch: Population) => void {
  const { runProgram } = workspace.load(expressionsBinary);
  const registers = workspace.float64(program.registerCount * BLOCK_ROWS);
  const getAddress = (register: number): number => registers.pointer + 8 * BLOCK_ROWS * register;
  for (const [value, register] of program.constants) {
    registers.values.fill(value, register * BLOCK_ROWS, (register + 1) * BLOCK_ROWS);
  }
  const instructions = workspace.int32(
    program.instructions.flatMap(([operation, target, a, b = a, c = a]) => [
      OPERATIONS.indexOf(operation),
      ...[target, a, b, c].map(getAddress),
    ]),
  ).pointer;
  const inputs = workspace.int32(
    [...program.inputs].flatMap(([column, register]) => [column, getAddress(register)]),
  ).pointer;
  const pointer = allocateStruct(workspace, CompiledProgramLayout, {
    instructions,
    instructionCount: program.instructions.length,
    inputs,
    inputCount: program.inputs.size,
    result: getAddress(program.result),
  });
  return ({ rows, scores, size, rowBytes }) => runProgram(pointer, rows, scores, size, rowBytes);
}

/** Parses a formula such as `(x - 2)^2 + abs(y)` or `x + y >= 1`. It is never run as JavaScript. */
export function expression(formula: string): Expression {
  const steps = parseFormula(formula);
  return {
    formula,
    bindColumns: (workspace, columns, tolerance) =>
      loadProgram(workspace, compileFormula(formula, steps, columns, tolerance)),
    bindEqualities: (workspace, columns) =>
      findEqualities(steps, columns).map(({ residualSteps, ...equality }) => ({
        ...equality,
        writeResiduals: loadProgram(workspace, compileFormula(formula, residualSteps, columns)),
      })),
    bindConjuncts: (workspace, columns, getTolerance) =>
      findConjuncts(steps, columns).map(({ kind, steps: conjunctSteps, startIndex }) => {
        const tolerance =
          kind === 'condition' ? (stepIndex: number): number => getTolerance(startIndex + stepIndex) : undefined;
        const program = compileFormula(formula, conjunctSteps, columns, tolerance);
        return { isEquality: kind === 'equality', writeValues: loadProgram(workspace, program) };
      }),
  };
}
