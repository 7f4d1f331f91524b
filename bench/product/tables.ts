import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../src/wasm/random.ts';
import { Workspace } from '../../src/wasm/workspace.ts';

export interface TableShape {
  readonly rows: number;
  readonly columns: number;
  /** Every third column has six categories, and one number in 50 is missing. */
  readonly hasMixedTypes?: boolean;
}

const BLOB_COUNT = 8;
const CATEGORIES = ['north', 'south', 'east', 'west', 'centre', 'abroad'];

const isCategorical = (hasMixedTypes: boolean | undefined, column: number): boolean =>
  Boolean(hasMixedTypes) && column % 3 === 2;

export function describeShape({ rows, columns, hasMixedTypes }: TableShape): string {
  return `${rows.toLocaleString('en')} x ${columns}${hasMixedTypes ? ', categories' : ''}`;
}

/** Writes overlapping Gaussian blobs, with a noisy class that depends on four columns. Returns the file's name in the directory. */
export function writeTable(directory: string, { rows, columns, hasMixedTypes }: TableShape): string {
  const name = `table-${rows}-${columns}-${Boolean(hasMixedTypes)}.csv`;
  if (existsSync(join(directory, name))) return name;
  const random = new Random(new Workspace(), name);
  const drawPoint = (): number[] => Array.from({ length: columns }, () => random.normal());
  const centers = Array.from({ length: BLOB_COUNT }, drawPoint);
  const formatCell = (value: number, column: number): string => {
    if (isCategorical(hasMixedTypes, column))
      return CATEGORIES[Math.min(CATEGORIES.length - 1, Math.floor(2 * Math.abs(value)))];
    return hasMixedTypes && random.drawIndex(50) === 0 ? '' : value.toFixed(4);
  };
  const lines = Array.from({ length: rows }, () => {
    const center = centers[random.drawIndex(BLOB_COUNT)];
    const x = drawPoint().map((noise, column) => center[column] + noise);
    return `${x.map(formatCell)},${x[0] + x[1] * x[3] - Math.abs(x[2]) + 0.5 * random.normal() > -1 ? 'yes' : 'no'}\n`;
  });
  writeFileSync(join(directory, name), `${centers[0].map((_, column) => `x${column}`)},label\n${lines.join('')}`);
  return name;
}

/** The same table as ARFF, which Weka reads faster than CSV. Returns its path. */
export function writeArff(directory: string, shape: TableShape): string {
  const path = join(directory, writeTable(directory, shape));
  const text = readFileSync(path, 'utf8');
  const attributes = Array.from(
    { length: shape.columns },
    (_, column) =>
      `@attribute x${column} ${isCategorical(shape.hasMixedTypes, column) ? `{${CATEGORIES}}` : 'numeric'}\n`,
  );
  const rows = text.slice(text.indexOf('\n')).replace(/(?<=[,\n])(?=,)/g, '?');
  writeFileSync(`${path}.arff`, `@relation table\n${attributes.join('')}@attribute label {yes,no}\n@data${rows}`);
  return `${path}.arff`;
}
