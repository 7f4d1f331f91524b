// The 24 noiseless BBOB functions, and the matrix kernels that initialise their instances.
export { evaluateBbob } from './functions/bbob/functions';
export { boxMuller, multiplyMatrices, orthonormalizeRow } from './functions/bbob/matrices';
