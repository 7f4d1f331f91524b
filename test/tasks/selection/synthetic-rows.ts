import { Random } from '../../../src/wasm/random.ts';
import { Workspace } from '../../../src/wasm/workspace.ts';

const workspace = new Workspace();

/** Rows of standard normal columns c0, c1, ..., then the columns that `extend` returns. */
export function generateRows(rowCount, columnCount, extend, seed = 1) {
  return workspace.runScoped(() => {
    const random = new Random(workspace, `table:${seed}`);
    return Array.from({ length: rowCount }, (_, index) => {
      const row = Object.fromEntries(
        Array.from({ length: columnCount }, (_, column) => [`c${column}`, random.normal()]),
      );
      return { ...row, ...extend(row, random, index) };
    });
  });
}

export const toYesNo = (condition) => (condition ? 'yes' : 'no');
