// A tile is 256 rows of some columns. Its columns have a fixed stride, so a product needs only two pointers.
import { loadIndex } from '../../wasm/vector/rows';
import { getElementAddress } from '../f32x4';

export const TILE_ROWS = 256;
/** A cache line more than the rows take, so that the columns fall in different cache sets. As in src/learners/mlp/tiles.ts. */
export const TILE_COLUMN_BYTES: usize = 4 * TILE_ROWS + 64;

export function getTileColumn(tile: usize, column: i32): usize {
  return tile + usize(column) * TILE_COLUMN_BYTES;
}

/** The bytes of a tile column that kernels process for `rowCount` rows, rounded up to blocks of 16 rows. */
export function getUsedBytes(rowCount: i32): usize {
  return usize((min(rowCount, TILE_ROWS) + 15) & -16) << 2;
}

/**
 * Copies the listed rows of a column into one column of each tile.
 * @param target OUT u32[ceil(rowCount / TILE_ROWS)][tileBytes / 4], of which the first TILE_ROWS of each are written
 * @param column IN u32[], the bits of f32 or i32 values
 * @param rows IN i32[rowCount]
 */
export function packColumn(target: usize, tileBytes: usize, column: usize, rows: usize, rowCount: i32): void {
  for (let first = 0; first < rowCount; first += TILE_ROWS) {
    const count = min(TILE_ROWS, rowCount - first);
    for (let row = 0; row < count; row++) {
      store<u32>(getElementAddress(target, row), load<u32>(getElementAddress(column, loadIndex(rows, first + row))));
    }
    target += tileBytes;
  }
}
