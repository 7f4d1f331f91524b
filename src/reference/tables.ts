/** Reference for `readColumns`: the columns of unquoted delimited `text`, with NaN for a non-numeric cell. */
export function parseNumberColumns(text: string, separator: string): number[][] {
  const columns: number[][] = [];
  for (const line of text.slice(0, -1).split('\n')) {
    for (const [column, cell] of line.split(separator).entries()) {
      columns[column] ??= [];
      columns[column].push(cell === '' ? Number.NaN : Number(cell));
    }
  }
  return columns;
}
