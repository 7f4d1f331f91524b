// The register machine that evaluates a user's formula on a population.
export { runProgram } from './functions/expressions/machine';
