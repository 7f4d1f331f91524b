// Reads and writes CSV against pandas. Each yayla run is a new process, so it includes JIT warm-up, and reports its peak memory.
import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import seedrandom from 'seedrandom';
import { parseNumberColumns } from '../../src/reference/tables.ts';
import { readTable } from '../../src/tables/read-table.ts';
import { type BenchSettings, type Cell, measureTime, printTable, runPeer } from '../harness.ts';
import { createTemporaryDirectory, LIBRARY, runCommand, runNode } from '../processes.ts';
import { writeTable } from '../product/tables.ts';

const RUN_COUNT = 2;
const random = seedrandom('bench:tables');

interface Shape {
  readonly name: string;
  readonly rowCount: number;
  readonly columnCount: number;
  readonly generateCell: (column: number, row: number) => string;
  /** Set if no row may repeat another. */
  readonly isUnique?: boolean;
}

const generateSixDecimals = (): string => (200 * random.quick() - 100).toFixed(6);
const generateFullPrecision = (): string => String(200 * random() - 100);
const generateCategory = (): string => `kind ${Math.floor(20 * random.quick())}`;
const generateInteger = (column: number): string => String(Math.floor(10 ** (1 + (column % 4)) * random.quick()));
const generateToken = (): string => Math.floor(2 ** 32 * random.quick()).toString(36);
const mixTextColumns = (generateText: () => string) => (column: number) =>
  column % 4 ? generateSixDecimals() : generateText();

function generateUniqueText(column: number, row: number): string {
  if (column === 0) return `C${1e6 + row}`;
  if (column === 1) return `${generateToken()}.${generateToken()}@example.org`;
  return column === 2 ? `Order ${generateToken()} came in ${generateCategory()} and left` : generateSixDecimals();
}

function generateTimeSeries(column: number, row: number): string {
  return column > 0
    ? generateSixDecimals()
    : new Date(1.7e12 + 61_000 * row).toISOString().slice(0, 19).replace('T', ' ');
}

const SHAPES: readonly Shape[] = [
  { name: '100,000 x 20, 6 decimals', rowCount: 1e5, columnCount: 20, generateCell: generateSixDecimals },
  { name: '1,000,000 x 20, 6 decimals', rowCount: 1e6, columnCount: 20, generateCell: generateSixDecimals },
  { name: '1,000,000 x 20, 17 digits', rowCount: 1e6, columnCount: 20, generateCell: generateFullPrecision },
  { name: '200,000 x 20, whole numbers', rowCount: 2e5, columnCount: 20, generateCell: generateInteger },
  { name: '200 x 20,000, 6 decimals', rowCount: 200, columnCount: 20_000, generateCell: generateSixDecimals },
  {
    name: '200,000 x 20, a quarter words',
    rowCount: 2e5,
    columnCount: 20,
    generateCell: mixTextColumns(generateCategory),
  },
  {
    name: '200,000 x 20, a quarter quoted words',
    rowCount: 2e5,
    columnCount: 20,
    generateCell: mixTextColumns(() => `"${generateCategory()}"`),
  },
  {
    name: '200,000 x 4, three of unique text',
    rowCount: 2e5,
    columnCount: 4,
    generateCell: generateUniqueText,
    isUnique: true,
  },
  {
    name: '200,000 x 4, one of timestamps',
    rowCount: 2e5,
    columnCount: 4,
    generateCell: generateTimeSeries,
    isUnique: true,
  },
];

function generateLines(
  rowCount: number,
  { columnCount, generateCell }: Pick<Shape, 'columnCount' | 'generateCell'>,
): string {
  const generateLine = (_: unknown, row: number): string =>
    `${Array.from({ length: columnCount }, (_, column) => generateCell(column, row)).join(',')}\n`;
  return Array.from({ length: rowCount }, generateLine).join('');
}

/** A tall file repeats a block of 20,000 rows. Neither reader caches numbers, so that only shortens the setup. */
function writeShape(path: string, shape: Shape): void {
  const blockRows = shape.isUnique ? shape.rowCount : Math.min(shape.rowCount, 20_000);
  const block = generateLines(blockRows, shape);
  writeFileSync(path, `${Array.from({ length: shape.columnCount }, (_, column) => `c${column}`).join(',')}\n`);
  for (let row = 0; row < shape.rowCount; row += blockRows) appendFileSync(path, block);
}

function readInNewProcess(path: string, expectedRowCount: number): { seconds: number; megabytes: number } {
  const script = `
    const { readTable } = await import('${LIBRARY}');
    const started = performance.now();
    const { rowCount } = await readTable(process.argv[1]);
    console.log(JSON.stringify({ rowCount, seconds: (performance.now() - started) / 1000 }));`;
  const { stdout, megabytes } = runNode(['--input-type=module', '-e', script, path]);
  const { rowCount, seconds } = JSON.parse(stdout);
  if (rowCount !== expectedRowCount) throw new Error(`Read ${rowCount} of ${expectedRowCount} rows.`);
  return { seconds, megabytes };
}

function compareReading(settings: BenchSettings, path: string, shape: Shape): Cell[] {
  writeShape(path, shape);
  const runs = Array.from({ length: RUN_COUNT }, () => readInNewProcess(path, shape.rowCount));
  const seconds = Math.min(...runs.map((result) => result.seconds));
  const peer = runPeer<number>(settings, 'tables', { path, runs: RUN_COUNT });
  const peak = Math.max(...runs.map((result) => result.megabytes));
  return [shape.name, statSync(path).size / 1e6, seconds, peer, peer && peer / seconds, peak];
}

/** Times the entire command, including start-up, against only the computation of pandas and a logistic regression. */
function comparePredicting(settings: BenchSettings, directory: string, rowCount: number): Cell[] {
  const [training, path] = [1000, rowCount].map((count) =>
    join(directory, writeTable(directory, { rows: count, columns: 20 })),
  );
  const [model, outputPath] = [join(directory, 'model.json'), join(directory, 'out.csv')];
  runCommand(['select', training, '--model', 'linear', '--no-validate', '--out', model]);
  const runs = Array.from(
    { length: RUN_COUNT },
    () => runCommand(['predict', model, path, '--out', outputPath]).seconds,
  );
  const seconds = Math.min(...runs);
  const peer = runPeer<number>(settings, 'tables', { path, out: outputPath, runs: 1 });
  return [`${rowCount.toLocaleString('en')} x 20`, seconds, peer, peer && peer / seconds];
}

async function compareWithTypeScript(name: string, generateCell: Shape['generateCell']): Promise<Cell[]> {
  const text = generateLines(20_000, { columnCount: 20, generateCell });
  const measureMinTime = async (work: () => unknown): Promise<number> => {
    let seconds = Infinity;
    for (let run = 0; run < 4; run++) seconds = Math.min(seconds, (await measureTime(work)).seconds);
    return 1000 * seconds;
  };
  const [kernelTime, referenceTime] = [
    await measureMinTime(() => readTable(text)),
    await measureMinTime(() => parseNumberColumns(text, ',')),
  ];
  return [name, kernelTime, referenceTime, referenceTime / kernelTime];
}

export async function run(settings: BenchSettings): Promise<void> {
  const isSelected = (name: string): boolean => new RegExp(settings.only ?? '').test(name);
  const directory = createTemporaryDirectory();
  printTable(
    'Reading CSV',
    ['Rows x columns', 'File, MB', 'yayla, s', 'pandas, s', 'pandas / yayla', 'Peak memory, MB'],
    SHAPES.filter(({ name }) => isSelected(name)).map((shape) =>
      compareReading(settings, join(directory, 'table.csv'), shape),
    ),
  );
  if (isSelected('predict')) {
    printTable(
      'Reading, predicting with a linear model, and writing CSV',
      ['Rows x columns', 'yayla predict, s', 'pandas, s', 'pandas / yayla'],
      [20_000, 200_000].map((rowCount) => comparePredicting(settings, directory, rowCount)),
    );
  }
  if (!isSelected('TypeScript')) return;
  printTable(
    'Reading 20,000 x 20 once warm, against split and Number in TypeScript',
    ['Numbers', 'readTable, ms', 'TypeScript, ms', 'Ratio'],
    [
      await compareWithTypeScript('6 decimals', generateSixDecimals),
      await compareWithTypeScript('17 digits', generateFullPrecision),
    ],
  );
}
