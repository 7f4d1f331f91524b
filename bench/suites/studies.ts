// A study's overhead, its scaling to two workers, and its peak memory. Each measurement covers an entire process.
import { median, printTable } from '../harness.ts';
import { createTemporaryDirectory, LIBRARY, type ProcessResult, runCommand, runNode } from '../processes.ts';

const REPEATS = 3;

/** Stores every run, and prints the summary. */
function runCompare(flags: string): ProcessResult {
  return runCommand(['compare', ...flags.split(' '), '--out', createTemporaryDirectory()]);
}

const runShortStudy = (runs: number, workers: number): ProcessResult =>
  runCompare(`-a qa,pso -f sphere,rastrigin -d 10 --evaluations 1000 --runs ${runs / 4} --workers ${workers}`);

function runMinimizeLoop(runs: number): ProcessResult {
  const script = `import { minimize, testFunction } from '${LIBRARY}';
    for (const name of ['sphere', 'rastrigin']) {
      const objective = await testFunction(name, { dimensions: 10 });
      for (const algorithm of ['qa', 'pso']) {
        for (let seed = 1; seed <= ${runs / 4}; seed++) await minimize({ objective, algorithm, seed, evaluations: 1000 });
      }
    }`;
  return runNode(['--input-type=module', '--eval', script]);
}

/** The median seconds of each task. Repeats are interleaved, so that background load affects all tasks equally. */
function measureInterleaved(tasks: readonly (() => ProcessResult)[], repeats = REPEATS): number[] {
  const rounds = Array.from({ length: repeats }, () => tasks.map((task) => task().seconds));
  return tasks.map((_, index) => median(rounds.map((round) => round[index])));
}

export function benchmarkOverhead(): void {
  const paperTable = '-a qa,ga,pso -f classic -d 5 --evaluations 1000 --runs 30';
  const [loopSeconds, oneWorkerSeconds, twoWorkerSeconds, paperSeconds, shortSeconds] = measureInterleaved([
    () => runMinimizeLoop(10_000),
    () => runShortStudy(10_000, 1),
    () => runShortStudy(10_000, 2),
    () => runCompare(paperTable),
    () => runCompare('-a qa,ga,pso -f rastrigin --evaluations 1000 --runs 10'),
  ]);
  printTable(
    'Runs of 1,000 evaluations',
    ['How', 'Runs', 'Seconds', 'Ratio to the loop'],
    [
      ['A bare minimize loop', '10,000', loopSeconds, 1],
      ['compare, 1 worker', '10,000', oneWorkerSeconds, oneWorkerSeconds / loopSeconds],
      ['compare, 2 workers', '10,000', twoWorkerSeconds, twoWorkerSeconds / loopSeconds],
      ['compare, qa, ga and pso on the classic functions', '990', paperSeconds, undefined],
      ['compare, the same three on one function', '30', shortSeconds, undefined],
    ],
  );
}

export function benchmarkScaling(): void {
  const createLongTask = (workers: number) => (): ProcessResult =>
    runCompare(`-a pso,de -f rastrigin -d 30 --evaluations 20000000 --runs 4 --workers ${workers}`);
  const [oneWorkerSeconds, twoWorkerSeconds] = measureInterleaved([createLongTask(1), createLongTask(2)], 1);
  printTable(
    '8 runs of 20,000,000 evaluations',
    ['1 worker, s', '2 workers, s', 'Ratio'],
    [[oneWorkerSeconds, twoWorkerSeconds, oneWorkerSeconds / twoWorkerSeconds]],
  );
}

export function benchmarkMemory(): void {
  const rows = [10_000, 100_000].map((runs) => {
    const { seconds, megabytes } = runShortStudy(runs, 2);
    return [String(runs), seconds, megabytes];
  });
  printTable('Peak memory of compare, with 2 workers', ['Runs', 'Seconds', 'MiB'], rows);
}

export function run(): void {
  benchmarkOverhead();
  benchmarkScaling();
  benchmarkMemory();
}
