// BBOB: agreement with published values and with pycma, and speed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { testFunction } from 'yayla';
import { createBbobPairs } from '../../src/reference/objective-pairs.ts';
import { Random } from '../../src/wasm/random.ts';
import { Workspace } from '../../src/wasm/workspace.ts';
import {
  type BenchSettings,
  compareKernels,
  computeGeometricMean,
  measureTime,
  printTable,
  reportSkipped,
  runPeer,
} from '../harness.ts';

interface Case {
  readonly id: number;
  readonly instance: number;
  readonly points: number[][];
  readonly repeats?: number;
}
type Measured = { values: number[]; seconds: number };

const IDS = Array.from({ length: 24 }, (_, index) => index + 1);
const POPULATION = 100;

/** For each function, the maximum relative difference from the expected values. */
async function computeMaxErrors(cases: readonly Case[], expected: readonly number[][]): Promise<number[]> {
  const maxErrors = IDS.map(() => 0);
  for (const [index, { id, instance, points }] of cases.entries()) {
    const { evaluate } = await testFunction(`bbob-f${id}`, { dimensions: points[0].length, instance });
    const errors = points.map((x, position) => Math.abs(evaluate(x) / expected[index][position] - 1));
    maxErrors[id - 1] = Math.max(maxErrors[id - 1], ...errors);
  }
  return maxErrors;
}

async function compareWithPublished({ data }: BenchSettings): Promise<number[] | undefined> {
  if (!data) return void reportSkipped('the published values', '--data');
  const lines = readFileSync(join(data, 'bbob-values.csv'), 'utf8').trim().split('\n').slice(1);
  const rows = lines.map((line) => line.split(','));
  return computeMaxErrors(
    rows.map(([id, instance, , x]) => ({
      id: Number(id),
      instance: Number(instance),
      points: [x.split(' ').map(Number)],
    })),
    rows.map((row) => [Number(row[4])]),
  );
}

function measureBatchSeconds(work: () => unknown): number {
  const samples = Array.from({ length: 100 }, () => {
    const started = performance.now();
    for (let repeat = 0; repeat < 10; repeat++) work();
    return (performance.now() - started) / 10_000;
  });
  return Math.min(...samples);
}

export async function run(settings: BenchSettings): Promise<void> {
  const random = new Random(new Workspace(), 'bench:functions');
  const samplePoints = (count: number, length: number): number[][] =>
    Array.from({ length: count }, () => Array.from({ length }, () => 10 * random.uniform() - 5));
  const cases = IDS.flatMap((id) =>
    Array.from({ length: 39 }, (_, index) => ({
      id,
      instance: 1 + (index % 15),
      points: samplePoints(5, index + 2),
      repeats: 0,
    })),
  );
  const peerResults = runPeer<Measured[]>(settings, 'pycma-bbob', cases);
  const fromPycma =
    peerResults &&
    (await computeMaxErrors(
      cases,
      peerResults.map(({ values }) => values),
    ));
  const fromPublished = await compareWithPublished(settings);

  const batches = IDS.map((id) => ({ id, instance: 1, points: samplePoints(POPULATION, 10), repeats: 20 }));
  const peerTimes = runPeer<Measured[]>(settings, 'pycma-bbob', batches);
  const pairs = createBbobPairs(POPULATION, 10);
  const rows = [];
  for (const [index, { name, kernel }] of pairs.entries()) {
    const setUp = await measureTime(async () => {
      for (let instance = 1; instance <= 200; instance++)
        (await testFunction(name, { instance })).evaluate(batches[0].points[0]);
    });
    const seconds = measureBatchSeconds(kernel);
    const ratio = (peerTimes?.[index].seconds ?? Number.NaN) / seconds;
    rows.push([
      name,
      fromPublished?.[index],
      fromPycma?.[index],
      setUp.seconds / 200e-6,
      POPULATION / seconds / 1e6,
      ratio,
    ]);
  }
  printTable(
    'BBOB: maximum relative error (pycma: 2 to 40 dimensions), and speed on 100 rows of 10 (best sample)',
    ['Function', 'From published', 'From pycma', 'Set-up, µs', 'Million a second', 'Ratio to pycma'],
    [...rows, ['geometric mean', '', '', '', '', computeGeometricMean(rows.map((row) => row[5] as number))]],
  );
  compareKernels('BBOB functions, 100 rows of 10', pairs);
}
