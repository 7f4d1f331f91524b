// A thread's scratch arrays for one block of rows. Threads share a memory, so each instance receives its own base
// address. Row indices are relative to the block's first row.
import { ArrayView, asArrayView } from './arrays';

/** The block size keeps the scratch arrays in the cache. */
export const BLOCK_ROWS: i32 = 256;

/**
 * An array takes a kilobyte for each four bytes per row, rounded up. The total is SCRATCH_BYTES in
 * src/tasks/clustering/kernels.ts.
 */
const KILOBYTE: usize = 1024;

let scratchAddress: usize = 0;

/** @param pointer SCRATCH u8[20 * KILOBYTE], used by later calls on this instance */
export function setThreadScratch(pointer: usize): void {
  scratchAddress = pointer;
}

function getScratchArray<T>(kilobytes: usize): ArrayView<T> {
  return asArrayView<T>(scratchAddress + kilobytes * KILOBYTE);
}

/** The rows whose bounds overlap. */
export function getUnprunedRows(): ArrayView<u16> {
  return getScratchArray<u16>(0);
}

/** A subset of the rows, for one step. */
export function getListedRows(): ArrayView<u16> {
  return getScratchArray<u16>(1);
}

/** The first row of each vector of eight rows that contains an unpruned row. */
export function getUnprunedVectors(): ArrayView<u16> {
  return getScratchArray<u16>(2);
}

/** Each row's minimum lower bound. */
export function getMinLowerBounds(): ArrayView<u16> {
  return getScratchArray<u16>(3);
}

/** Each unpruned row's quantized distance to its assigned center. */
export function getAssignedDistances(): ArrayView<i32> {
  return getScratchArray<i32>(4);
}

/** Each row's label before this assignment. */
export function getPreviousLabels(): ArrayView<i32> {
  return getScratchArray<i32>(5);
}

/** Each row's best result so far, packed so that the minimum identifies the nearest center. Up to 16 bytes per row. */
export function getBestResults<T>(): ArrayView<T> {
  return getScratchArray<T>(6);
}

/** i32[length][8]: half the squared distances from each listed row to a panel (products.ts). */
export function getPanelHalfSquares(): usize {
  return scratchAddress + 10 * KILOBYTE;
}

/** Each listed row's nearest center in the panel (two-nearest.ts). */
export function getPackedNearest(): ArrayView<u64> {
  return getScratchArray<u64>(18);
}
