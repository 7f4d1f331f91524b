export { type Algorithm, defineAlgorithm as defineOptimizer, type Optimizer } from '../search/algorithm.ts';
export { type Context, initialPopulation, newPopulation, type Steps } from '../search/contract.ts';
export type { AlgorithmInfo, Option, OptionSchema } from '../search/options.ts';
export type { Population } from '../search/population.ts';
export type { BitSpace, RealSpace } from '../search/spaces.ts';
export { listOptimizers, registerOptimizer } from './registry.ts';
