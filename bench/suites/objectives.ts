// The evaluation rate of each form of objective.
import { join } from 'node:path';
import { checkpointFile, expression, minimize, openObjective, testFunction } from 'yayla';
import { CLASSIC_FORMULAS } from '../../src/reference/classic.ts';
import { createExpressionPairs, getClassicFormulaTexts } from '../../src/reference/objective-pairs.ts';
import { type BenchSettings, compareKernels, median, printTable, runPeer } from '../harness.ts';
import { createTemporaryDirectory } from '../processes.ts';

const JOB = { dimensions: 30, populationSize: 100, evaluations: 200_000 };
/** For the forms that make a system call for each evaluation. */
const REDUCED_EVALUATIONS = 20_000;
const COMMAND = `node -e "require('readline').createInterface(process.stdin).on('line', (line) => console.log(JSON.parse(line).reduce((sum, value, i, x) => i ? sum + 100 * (value - x[i - 1] ** 2) ** 2 + (x[i - 1] - 1) ** 2 : 0, 0)))"`;

export async function run(settings: BenchSettings): Promise<void> {
  const { dimensions, populationSize, evaluations } = JOB;
  const { rosenbrock } = CLASSIC_FORMULAS;
  const bounds = Array.from({ length: dimensions }, () => [-5, 5] as [number, number]);
  const directory = createTemporaryDirectory();
  const command = await openObjective({ command: COMMAND, bounds });
  const builtIn = await testFunction('rosenbrock', { dimensions });
  const forms: Record<string, (seed: number) => object> = {
    'Test function': () => ({ objective: builtIn }),
    Formula: () => ({ objective: expression(getClassicFormulaTexts(dimensions).rosenbrock) }),
    Function: () => ({ objective: rosenbrock }),
    'Batch function': () => ({ objective: (points: number[][]) => points.map(rosenbrock), batch: true }),
    'Async function': () => ({ objective: async (x: number[]) => rosenbrock(x) }),
    'Function, with a checkpoint': (seed) => ({
      objective: rosenbrock,
      checkpoint: checkpointFile(join(directory, `${seed}.jsonl`)),
      evaluations: REDUCED_EVALUATIONS,
    }),
    'Command (Node)': () => ({ ...command.settings, evaluations: REDUCED_EVALUATIONS }),
  };
  const peers = Object.entries(runPeer<Record<string, number>>(settings, 'custom-objective', JOB) ?? {});
  const peerRates = peers.map(([, seconds]) => evaluations / seconds);
  const rows = [];
  for (const [name, form] of Object.entries(forms)) {
    const rates = [];
    for (const seed of [1, 2, 3]) {
      const base = { objective: rosenbrock, bounds, algorithm: 'de', options: { populationSize }, evaluations, seed };
      const result = await minimize({ ...base, ...form(seed) });
      rates.push(result.evaluations / result.seconds);
    }
    rows.push([name, median(rates) / 1000, peers.length > 0 ? median(rates) / Math.max(...peerRates) : undefined]);
  }
  await command.close();
  printTable(
    'Thousand evaluations a second: DE on Rosenbrock, 30 dimensions, population 100, median of 3',
    ['Objective', 'Rate', 'Ratio to the faster peer'],
    [...rows, ...peers.map(([name], index) => [`${name}, a NumPy function`, peerRates[index] / 1000, ''])],
  );
  compareKernels('Formulas against the same function in JavaScript, 100 rows of 30', createExpressionPairs(100, 30));
}
