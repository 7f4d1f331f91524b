import { type Bounds, minimize, testFunction } from 'yayla';
import {
  type BenchSettings,
  type Cell,
  computeGeometricMean,
  measureTime,
  median,
  printTable,
  runPeer,
} from './harness.ts';

interface Sample {
  readonly seconds: number;
  readonly evaluations: number;
  readonly cost: number;
  readonly bounds?: Bounds;
}

const FUNCTIONS = ['rastrigin', 'rosenbrock', 'ackley'];
const JOB = { dimensions: 30, populationSize: 100, evaluations: 300_000, seeds: [1, 2, 3, 4, 5] };

const computeMillionsPerSecond = (samples: readonly Sample[] = []): number =>
  median(samples.map(({ evaluations, seconds }) => evaluations / seconds / 1e6));
const computeMedianCost = (samples: readonly Sample[] = []): number => median(samples.map(({ cost }) => cost));

/** Times complete `minimize` calls and pagmo's algorithm of the same name, within pagmo's bounds. */
export async function compareWithPagmo(settings: BenchSettings, algorithms: readonly string[]): Promise<void> {
  const { dimensions, populationSize, evaluations } = JOB;
  const rows: Cell[][] = [];
  for (const algorithm of algorithms) {
    const ratios: number[] = [];
    for (const name of FUNCTIONS) {
      const peerSamples = runPeer<Sample[]>(settings, 'pagmo', { ...JOB, algorithm, function: name });
      const objective = await testFunction(name, { dimensions });
      const samples: Sample[] = [];
      for (const seed of JOB.seeds) {
        const { seconds, result } = await measureTime(() =>
          minimize({
            objective,
            bounds: peerSamples?.[0].bounds,
            algorithm,
            options: { populationSize },
            evaluations,
            seed,
          }),
        );
        samples.push({ ...result, seconds });
      }
      ratios.push(computeMillionsPerSecond(samples) / computeMillionsPerSecond(peerSamples));
      rows.push([
        algorithm,
        name,
        computeMillionsPerSecond(samples),
        computeMillionsPerSecond(peerSamples),
        ratios.at(-1),
        computeMedianCost(samples),
        computeMedianCost(peerSamples),
      ]);
    }
    rows.push([algorithm, 'geometric mean', '', '', computeGeometricMean(ratios), '', '']);
  }
  printTable(
    'Million evaluations a second: 30 dimensions, population 100, 300,000 evaluations, median of 5 seeds',
    ['Algorithm', 'Function', 'yayla', 'pagmo', 'Ratio', 'Final cost', 'pagmo’s cost'],
    rows,
  );
}
