// Two SFC64 generators (Doty-Humphrey), one in each lane. State: the vectors a, b, c and the counter, 64 bytes.
// Outputs are written in 16-byte vectors, to which every workspace allocation is padded.

import { wordsToNormals } from './normals';
import { copyRow } from './vector/rows';
import { toUnitInterval } from './vector/words';

/**
 * @param state INOUT u64[4][2]
 * @param output OUT u8[bytes]
 */
export function fillWords(state: usize, output: usize, bytes: usize): void {
  let a = v128.load(state);
  let b = v128.load(state, 16);
  let c = v128.load(state, 32);
  let counter = v128.load(state, 48);
  const one = i64x2.splat(1);
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    const result = i64x2.add(i64x2.add(a, counter), b);
    counter = i64x2.add(counter, one);
    a = v128.xor(b, i64x2.shr_u(b, 11));
    b = i64x2.add(c, i64x2.shl(c, 3));
    c = i64x2.add(v128.or(i64x2.shl(c, 24), i64x2.shr_u(c, 40)), result);
    v128.store(output + offset, result);
  }
  v128.store(state, a);
  v128.store(state, b, 16);
  v128.store(state, c, 32);
  v128.store(state, counter, 48);
}

/**
 * U[0, 1).
 * @param state INOUT u64[4][2]
 * @param output OUT f64[count]
 */
export function fillUniform(state: usize, output: usize, count: i32): void {
  const bytes = usize(count) << 3;
  fillWords(state, output, bytes);
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    v128.store(output + offset, toUnitInterval(v128.load(output + offset)));
  }
}

/**
 * N(0, 1) in single precision, with |x| <= 6.6. One word gives one normal, in blocks of eight.
 * @param state INOUT u64[4][2]
 * @param output OUT f64[count]
 */
export function fillNormal(state: usize, output: usize, count: i32): void {
  const bytes = (usize(count + 1) >> 1) << 4;
  const blockBytes = bytes & ~63;
  // The words fill the second half, and each block is read before the normals overwrite it.
  const words = output + (blockBytes >> 1);
  fillWords(state, words, blockBytes >> 1);
  wordsToNormals(words, output, blockBytes);
  if (blockBytes == bytes) return;
  const scratch = memory.data(64, 16);
  fillWords(state, scratch + 32, 32);
  wordsToNormals(scratch + 32, scratch, 64);
  copyRow(output + blockBytes, scratch, bytes - blockBytes);
}
