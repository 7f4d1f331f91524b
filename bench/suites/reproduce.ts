// Wall-clock times of the built command on all cores, including start-up and the report. No stored run is reused.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROTOCOLS } from '../../src/studies/papers/protocols.ts';
import { type BenchSettings, median, printTable, reportSkipped } from '../harness.ts';
import { createTemporaryDirectory, runCommand } from '../processes.ts';

/** The approximate sum of the mean run times that the paper reports. */
const PAPER_SECONDS = 12 * 60;

function measureSeconds(args: readonly string[]): number {
  return runCommand([...args, '--out', createTemporaryDirectory()]).seconds;
}

/** The paper's table has no row for auto. */
function writeFunctionStudy(): string[] {
  const [{ study }] = PROTOCOLS.qashqai(false).experiments;
  const file = join(createTemporaryDirectory(), 'study.json');
  writeFileSync(file, JSON.stringify({ ...study, algorithms: study.algorithms.slice(0, 3) }));
  return ['compare', file];
}

export async function run({ data }: BenchSettings): Promise<void> {
  const compareSeconds = median([1, 2, 3].map(() => measureSeconds(writeFunctionStudy())));
  const reproduceSeconds = measureSeconds(['reproduce', 'qashqai', '--only', 'functions']);
  printTable(
    'The Qashqai function table',
    ['What', 'Seconds'],
    [
      ['990 runs and their tests, by compare (median of 3)', compareSeconds],
      ['With auto’s 330 runs, 22 charts and the report, by reproduce', reproduceSeconds],
      ['The paper’s own timings of the 990 runs, on its machine', PAPER_SECONDS],
    ],
  );

  const isFull = process.env.YAYLA_BENCH_FULL !== undefined;
  if (!data) reportSkipped('the tables that aren’t bundled', '--data');
  if (!isFull) reportSkipped('the full reproductions', 'YAYLA_BENCH_FULL=1');
  const tables = data ? ['--data', data] : [];
  const rows = Object.keys(PROTOCOLS).map((paper) => [
    paper,
    measureSeconds(['reproduce', paper, '--quick', ...tables]),
    isFull ? measureSeconds(['reproduce', paper, ...tables]) : undefined,
  ]);
  printTable('Reproductions', ['Paper', 'Quick, s', 'Full, s'], rows);
}
