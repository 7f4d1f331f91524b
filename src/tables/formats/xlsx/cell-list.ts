const BLOCK_CELLS = 4096;
/** A cell's row, column, number and text index. */
const FIELD_COUNT = 4;

export const NO_TEXT = -1;

/** A sheet's non-empty cells in coordinate (COO) form, so memory is proportional to their count. */
export class CellList {
  count = 0;
  private readonly blocks: Float64Array[] = [];

  /** `row` and `column` count from 0. `textIndex` is NO_TEXT for a number. */
  addCell(row: number, column: number, number: number, textIndex: number): void {
    const offset = FIELD_COUNT * (this.count++ % BLOCK_CELLS);
    if (offset === 0) this.blocks.push(new Float64Array(FIELD_COUNT * BLOCK_CELLS));
    const block = this.blocks[this.blocks.length - 1];
    block[offset] = row;
    block[offset + 1] = column;
    block[offset + 2] = number;
    block[offset + 3] = textIndex;
  }

  visitCells(visit: (row: number, column: number, number: number, textIndex: number) => void): void {
    for (const [index, block] of this.blocks.entries()) {
      const end = FIELD_COUNT * Math.min(BLOCK_CELLS, this.count - index * BLOCK_CELLS);
      for (let offset = 0; offset < end; offset += FIELD_COUNT)
        visit(block[offset] | 0, block[offset + 1] | 0, block[offset + 2], block[offset + 3] | 0);
    }
  }
}
