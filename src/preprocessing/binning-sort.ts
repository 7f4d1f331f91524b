import preprocessingBinary from '#wasm/preprocessing';
import type { Workspace } from '../wasm/workspace.ts';

/** The non-missing rows of a column, in ascending order of value. */
export interface SortedColumn {
  readonly rows: Int32Array;
  /** Dense ranks: the value of `rows[i]` is `distinct[ranks[i]]`. */
  readonly ranks: Int32Array;
  readonly distinct: Float64Array;
}

/** A stable sort. The returned arrays are views of released memory, valid until `workspace` is next used. */
export function sortColumn(workspace: Workspace, values: Float64Array): SortedColumn {
  const { length } = values;
  const { sortValues } = workspace.load(preprocessingBinary);
  return workspace.runScoped(() => {
    const copy = workspace.float64(values).pointer;
    const rows = workspace.int32(length);
    const ranks = workspace.int32(length);
    const distinct = workspace.float64(length);
    const scratch = workspace.getScratch(16 * length);
    const presentCount = sortValues(copy, length, rows.pointer, ranks.pointer, distinct.pointer, scratch);
    return {
      rows: rows.values.subarray(0, presentCount),
      ranks: ranks.values.subarray(0, presentCount),
      distinct: distinct.values.subarray(0, presentCount && ranks.values[presentCount - 1] + 1),
    };
  });
}
