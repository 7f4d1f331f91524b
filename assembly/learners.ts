// Kernels of the learners and the filter statistics. A matrix is f32 columns, each padded to a multiple of 16 rows.

export * from './learners/filters';
export { buildKdTree } from './learners/knn/kd-tree';
export { voteNeighbors } from './learners/knn/votes';
export * from './learners/mlp/algebra';
export * from './learners/mlp/network';
export { accumulateDotProducts } from './learners/mlp/products';
export { packColumn } from './learners/mlp/tiles';
