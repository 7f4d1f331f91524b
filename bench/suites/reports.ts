// `yayla report` on synthetic studies, compared with the same statistics in pandas and SciPy.
import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import seedrandom from 'seedrandom';
import { report } from '../../src/node/report.ts';
import { STUDY_FORMAT, STUDY_FORMAT_VERSION } from '../../src/studies/manifest.ts';
import { encodeRecord } from '../../src/studies/record.ts';
import { type BenchSettings, type Cell, measureTime, printTable, runPeer } from '../harness.ts';
import { createTemporaryDirectory, runCommand } from '../processes.ts';

const SHAPES = [
  { algorithms: 3, problems: 11, runs: 30 },
  { algorithms: 5, problems: 10, runs: 2000 },
  { algorithms: 15, problems: 100, runs: 67 },
];
const IMPROVEMENTS = 30;

function writeStudy(directory: string, shape: (typeof SHAPES)[number]): void {
  const random = seedrandom('reports');
  const createLabels = (prefix: string, length: number) =>
    Array.from({ length }, (_, index) => ({ label: prefix + index }));
  const algorithms = createLabels('a', shape.algorithms).map((algorithm) => ({ ...algorithm, options: {} }));
  const problems = createLabels('f', shape.problems).map((problem) => ({
    ...problem,
    dimensions: 10,
    instances: [0],
    runs: shape.runs,
    limits: {},
  }));
  const manifest = {
    format: STUDY_FORMAT,
    formatVersion: STUDY_FORMAT_VERSION,
    versions: [],
    seed: 1,
    algorithms,
    problems,
  };
  writeFileSync(join(directory, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(join(directory, 'runs.csv'), 'algorithm,problem,run,cost,error\n');
  for (const { label: problem } of problems) {
    let [records, rows] = ['', ''];
    for (const [algorithmIndex, { label: algorithm }] of algorithms.entries()) {
      for (let run = 1; run <= shape.runs; run++) {
        let cost = 1000;
        const trace = Array.from({ length: IMPROVEMENTS }, (_, step) => {
          cost *= random() ** (0.5 + algorithmIndex / 50);
          return { evaluations: step + Math.round(1.35 ** step), cost };
        });
        const identity = { algorithm, problem, dimensions: 10, instance: 0, run, seed: run };
        const resourceUsage = { evaluations: 10_000, generations: 100, bestGeneration: 60, seconds: 0 };
        records += `${encodeRecord({ ...identity, status: 'ok', cost, optimum: 0, error: cost, ...resourceUsage, trace })}\n`;
        rows += `${algorithm},${problem},${run},${cost},${cost}\n`;
      }
    }
    appendFileSync(join(directory, 'records.jsonl'), records);
    appendFileSync(join(directory, 'runs.csv'), rows);
  }
}

/** Seconds with start-up, and peak megabytes. */
function measureCommand(...args: string[]): [number, number] {
  const { seconds, megabytes } = runCommand(['report', ...args]);
  return [seconds, megabytes];
}

export async function run(settings: BenchSettings): Promise<void> {
  // Loading the table reader is start-up, as importing pandas is.
  await import('../../src/node/read-table.ts');
  const [statistics, processes, commands]: Cell[][][] = [[], [], []];
  for (const shape of SHAPES) {
    const directory = createTemporaryDirectory();
    writeStudy(directory, shape);
    const [path, page] = [join(directory, 'runs.csv'), join(directory, 'report.html')];
    const name = `${shape.algorithms} x ${shape.problems} x ${shape.runs}`;
    const { seconds, result } = await measureTime(() => report(path));
    const script = await measureTime(() =>
      runPeer<{ seconds: number; p: number[] }>(settings, 'statistics-report', { path }),
    );
    const peer = script.result;
    const relativeErrors = peer?.p.map(
      (p, index) => Math.abs(result.comparison.pairwise[index].p - p) / Math.max(p, 1e-300),
    );
    statistics.push([
      name,
      seconds,
      peer?.seconds,
      peer && peer.seconds / seconds,
      relativeErrors && Math.max(...relativeErrors),
    ]);
    const [processSeconds] = measureCommand(path);
    processes.push([name, processSeconds, peer && script.seconds, peer && script.seconds / processSeconds]);
    commands.push([
      name,
      ...measureCommand(directory),
      ...measureCommand(directory, '--report', page),
      statSync(page).size / 1e6,
    ]);
  }
  const sizeHeader = 'Algorithms x problems x runs';
  printTable(
    'Reading runs.csv and testing, without start-up',
    [sizeHeader, 'yayla, s', 'pandas and SciPy, s', 'Ratio', 'Largest relative error in p'],
    statistics,
  );
  printTable('The same, as whole processes', [sizeHeader, 'yayla, s', 'pandas and SciPy, s', 'Ratio'], processes);
  printTable(
    'yayla report on a study, with start-up',
    [sizeHeader, 'Terminal, s', 'MB', 'Page, s', 'MB', 'Size of the page, MB'],
    commands,
  );
}
