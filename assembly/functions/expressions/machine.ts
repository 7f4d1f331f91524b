// A register holds one value for each row of a block, so an instruction is decoded once for all of them.
import { splat } from '../../wasm/vector/f64x2';
import { storePairScores } from '../../wasm/vector/row-pairs';
import { getRowAddress } from '../../wasm/vector/rows';
import { Operation, Operations } from './operations';

/** Must equal BLOCK_ROWS in src/functions/expressions/expression.ts. */
const BLOCK_ROWS = 64;
/** Five u32: the operation, then the addresses of the target and of three operands. */
const INSTRUCTION_BYTES: usize = 20;

class Instruction {
  @inline
  static run(operation: i32, instruction: usize, bytes: usize): void {
    const target = load<usize>(instruction, 4);
    const a = load<usize>(instruction, 8);
    const b = load<usize>(instruction, 12);
    const c = load<usize>(instruction, 16);
    for (let offset: usize = 0; offset < bytes; offset += 16) {
      v128.store(
        target + offset,
        Operations.apply(operation, v128.load(a + offset), v128.load(b + offset), v128.load(c + offset)),
      );
    }
  }

  /**
   * Unrolled to eight rows per iteration, because loop overhead exceeds the arithmetic. Padding rows are never read
   * back.
   */
  @inline
  static runArithmetic(operation: i32, instruction: usize, bytes: usize): void {
    let target = load<usize>(instruction, 4);
    let a = load<usize>(instruction, 8);
    let b = load<usize>(instruction, 12);
    const end = target + bytes;
    const unused = splat(0);
    do {
      v128.store(target, Operations.apply(operation, v128.load(a), v128.load(b), unused));
      v128.store(target, Operations.apply(operation, v128.load(a, 16), v128.load(b, 16), unused), 16);
      v128.store(target, Operations.apply(operation, v128.load(a, 32), v128.load(b, 32), unused), 32);
      v128.store(target, Operations.apply(operation, v128.load(a, 48), v128.load(b, 48), unused), 48);
      a += 64;
      b += 64;
      target += 64;
    } while (target < end);
  }
}

/** The most frequent operations get a specialised loop with no dispatch inside it. */
function executeNonArithmetic(operation: i32, instruction: usize, bytes: usize): void {
  if (operation === Operation.Sin) Instruction.run(Operation.Sin, instruction, bytes);
  else if (operation === Operation.Cos) Instruction.run(Operation.Cos, instruction, bytes);
  else if (operation === Operation.Exp) Instruction.run(Operation.Exp, instruction, bytes);
  else Instruction.run(operation, instruction, bytes);
}

/**
 * Returns the address of the first non-arithmetic instruction. It makes no calls, so its locals stay in CPU registers.
 */
function executeArithmetic(first: usize, end: usize, bytes: usize): usize {
  for (let instruction = first; instruction < end; instruction += INSTRUCTION_BYTES) {
    const operation = load<i32>(instruction);
    if (operation === Operation.Add) Instruction.runArithmetic(Operation.Add, instruction, bytes);
    else if (operation === Operation.Multiply) Instruction.runArithmetic(Operation.Multiply, instruction, bytes);
    else if (operation === Operation.Subtract) Instruction.runArithmetic(Operation.Subtract, instruction, bytes);
    else if (operation === Operation.Divide) Instruction.runArithmetic(Operation.Divide, instruction, bytes);
    else return instruction;
  }
  return end;
}

function executeProgram(program: usize, end: usize, bytes: usize): void {
  let instruction = executeArithmetic(program, end, bytes);
  while (instruction < end) {
    executeNonArithmetic(load<i32>(instruction), instruction, bytes);
    instruction = executeArithmetic(instruction + INSTRUCTION_BYTES, end, bytes);
  }
}

/** Each input is two u32: a coordinate and the address of its register. With an odd `count`, the last row fills both lanes. */
function loadInputs(inputs: usize, inputCount: i32, rows: usize, count: i32, rowBytes: usize): void {
  for (let input = inputs; input < inputs + (usize(inputCount) << 3); input += 8) {
    let source = rows + (load<usize>(input) << 3);
    let target = load<usize>(input, 4);
    for (let remaining = count; remaining > 1; remaining -= 2) {
      v128.store(target, v128.load64_lane(source + rowBytes, v128.load64_zero(source), 1));
      source += rowBytes << 1;
      target += 16;
    }
    if (count & 1) v128.store(target, v128.load64_splat(source));
  }
}

@unmanaged
class CompiledProgram {
  /** IN u32[instructionCount][5]. The registers that they address are SCRATCH f64[BLOCK_ROWS]; constants are IN. */
  instructions!: usize;
  instructionCount!: i32;
  /** IN u32[inputCount][2]: a coordinate index and the address of its register. */
  inputs!: usize;
  inputCount!: i32;
  /** SCRATCH f64[BLOCK_ROWS]: the register that holds the formula's value. */
  result!: usize;
}

/**
 * Evaluates the program on each row.
 * @param pointer IN CompiledProgram
 * @param rows IN f64[count][rowBytes / 8]
 * @param scores OUT f64[count][2]: the value as the cost, and a violation of 0
 */
export function runProgram(pointer: usize, rows: usize, scores: usize, count: i32, rowBytes: usize): void {
  const program = changetype<CompiledProgram>(pointer);
  const result = program.result;
  for (let blockStart = 0; blockStart < count; blockStart += BLOCK_ROWS) {
    const blockRowCount = min(BLOCK_ROWS, count - blockStart);
    loadInputs(program.inputs, program.inputCount, getRowAddress(rows, blockStart, rowBytes), blockRowCount, rowBytes);
    executeProgram(
      program.instructions,
      program.instructions + usize(program.instructionCount) * INSTRUCTION_BYTES,
      usize(blockRowCount) << 3,
    );
    for (let index = 0; index < blockRowCount; index += 2) {
      storePairScores(scores, blockStart + index, count, v128.load(result + (usize(index) << 3)), splat(0));
    }
  }
}
