// Some rows of some columns, copied into the layout that the matrix products read (assembly/learners/mlp/tiles.ts).
import learnersBinary from '#wasm/learners';
import type { Workspace } from '../../wasm/workspace.ts';

export const TILE_ROWS = 256;
/** Bytes from one column of a tile to the next. */
export const TILE_COLUMN_BYTES = 4 * TILE_ROWS + 64;
/** The products process columns in groups of two and four, and so access up to this many past the last. */
const PADDING_COLUMNS = 3;

export interface Tile {
  readonly pointer: number;
  readonly rowCount: number;
}

export function allocateTile(workspace: Workspace, width: number): number {
  return workspace.allocate((width + PADDING_COLUMNS) * TILE_COLUMN_BYTES);
}

/** `columns` are pointers to columns of 4-byte cells. */
export function packTiles(workspace: Workspace, columns: readonly number[], rows: ArrayLike<number>): Tile[] {
  const { packColumn } = workspace.load(learnersBinary);
  const tileBytes = (columns.length + PADDING_COLUMNS) * TILE_COLUMN_BYTES;
  const tileCount = Math.ceil(rows.length / TILE_ROWS);
  const firstTile = workspace.allocate(tileCount * tileBytes);
  const rowsPointer = workspace.int32(rows).pointer;
  for (const [index, column] of columns.entries())
    packColumn(firstTile + index * TILE_COLUMN_BYTES, tileBytes, column, rowsPointer, rows.length);
  return Array.from({ length: tileCount }, (_, tile) => ({
    pointer: firstTile + tile * tileBytes,
    rowCount: Math.min(TILE_ROWS, rows.length - tile * TILE_ROWS),
  }));
}
