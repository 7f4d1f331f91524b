// Default budgets are measured in estimated work, which is the same on every machine.

/** The work of assigning all rows once, in units of roughly a nanosecond. Pruning makes it grow slowly with `k`. */
export function estimateAssignmentWork(rowCount: number, columnCount: number, k: number): number {
  return 2000 + 4 * k * columnCount + rowCount * (6 + columnCount / 2 + (k * (columnCount + 8)) / 100);
}
