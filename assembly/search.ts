// The runner's kernels and the position updates that optimisers share.
export * from './search/bits';
export * from './search/bounds';
export * from './search/members';
export * from './search/operators/genetic';
export * from './search/operators/qashqai';
export * from './search/operators/swarm';
export * from './search/ranking';
export * from './search/scores';
