// The operator kernels of individual optimisers. Those that most runs need are in search.ts.
export * from './search/operators/ants';
export * from './search/operators/bit-strings';
export * from './search/operators/lattice';
export * from './search/operators/moves';
export * from './search/operators/roulette';
