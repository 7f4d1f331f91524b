import { createClassicPairs, createMathPairs, createMovePairs, createRandomPairs } from '../../src/reference/pairs.ts';
import { compareKernels } from '../harness.ts';

export function run(): void {
  compareKernels('Random numbers and elementary functions, 3,000 numbers', [
    ...createRandomPairs(3000),
    ...createMathPairs(3000),
  ]);
  compareKernels('Position updates, 100 rows of 30', createMovePairs(100, 30));
  compareKernels('Classic functions, 100 rows of 30 (or of 2)', createClassicPairs(100, 30));
}
