// Five folds, where row i is tested in fold i mod 5. One standardized reference 5-NN scores every selector's columns.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTable, selectFeatures, type Table } from 'yayla';
import { range } from '../../src/core/arrays.ts';
import { argmaxClass } from '../../src/learners/outputs.ts';
import { computeNeighborVote } from '../../src/reference/learners.ts';
import { computeMeanAndStd } from '../../src/statistics/moments.ts';
import { gatherValues } from '../../src/tables/table.ts';
import {
  type BenchSettings,
  computeGeometricMean,
  mean,
  measureTime,
  printTable,
  reportSkipped,
  runPeer,
} from '../harness.ts';

interface FoldSelection {
  readonly seconds: number;
  readonly selected: readonly string[];
}

const SETS = ['sonar', 'ionosphere', 'wdbc', 'wine', 'waveform', 'colon', 'madelon'];
/** The forward selector is timed on the first fold alone, and would take hours on the wide tables. */
const MAX_COLUMNS_FOR_FORWARD = 100;
/** Madelon's 20 relevant columns are those that correlate strongly with another. */
const MADELON = [29, 49, 65, 106, 129, 154, 242, 282, 319, 337, 339, 379, 434, 443, 452, 454, 456, 473, 476, 494].map(
  (n) => `v${n}`,
);

function computeAccuracy({ columns, rowCount }: Table, selections: readonly FoldSelection[]): number {
  const labels = columns[columns.length - 1].values;
  const classes = [...new Set(labels)].sort();
  let correctCount = 0;
  for (const [fold, { selected }] of selections.entries()) {
    const train = range(rowCount).filter((row) => row % 5 !== fold);
    const scaled = columns
      .filter(({ name }) => selected.includes(name))
      .map(({ values }) => {
        const { mean: center, std } = computeMeanAndStd(gatherValues(values, train));
        return values.map((value) => (value - center) / (std || 1));
      });
    const getPoint = (row: number): number[] => scaled.map((values) => values[row]);
    const [rows, targets] = [
      train.map(getPoint),
      train.map((row) => classes.map((label) => Number(label === labels[row]))),
    ];
    for (let row = fold; row < rowCount; row += 5) {
      correctCount += Number(
        classes[argmaxClass(computeNeighborVote(rows, targets, getPoint(row), 5), 0, classes.length)] === labels[row],
      );
    }
  }
  return (100 * correctCount) / rowCount;
}

async function selectInFolds(file: string): Promise<FoldSelection[]> {
  const [header, ...lines] = readFileSync(file, 'utf8').trimEnd().split('\n');
  const selections: FoldSelection[] = [];
  for (const fold of range(5)) {
    const table = await readTable([header, ...lines.filter((_, row) => row % 5 !== fold)].join('\n'));
    const { seconds, result } = await measureTime(() => selectFeatures(table, { model: 'knn', validate: false }));
    selections.push({ seconds, selected: result.selected });
  }
  return selections;
}

export async function run(settings: BenchSettings): Promise<void> {
  if (!settings.data) return reportSkipped('selection', '--data');
  const figures: number[][] = [];
  let relevantFraction = 0;
  for (const name of SETS) {
    const file = join(settings.data, `${name}.csv`);
    const table = await readTable(file);
    const ours = await selectInFolds(file);
    const rfecv = runPeer<FoldSelection[]>(settings, 'sklearn-selectors', { file, selector: 'rfecv', folds: 5 });
    const selectForward =
      rfecv && table.columns.length <= MAX_COLUMNS_FOR_FORWARD
        ? runPeer<FoldSelection[]>(settings, 'sklearn-selectors', { file, selector: 'forward', folds: 1 })
        : undefined;
    const [yaylaFigures, rfecvFigures] = [ours, rfecv].map((selections) =>
      selections
        ? [
            computeAccuracy(table, selections),
            mean(selections.map((each) => each.selected.length)),
            mean(selections.map((each) => each.seconds)),
          ]
        : [Number.NaN, Number.NaN, Number.NaN],
    );
    figures.push([
      ...yaylaFigures,
      ...rfecvFigures,
      selectForward?.[0].seconds ?? Number.NaN,
      yaylaFigures[1] / rfecvFigures[1],
      Math.min(rfecvFigures[2], selectForward?.[0].seconds ?? Infinity) / yaylaFigures[2],
    ]);
    if (name === 'madelon')
      relevantFraction = mean(
        ours.flatMap(({ selected }) => selected.map((column) => Number(MADELON.includes(column)))),
      );
  }
  const column = (index: number): number[] => figures.map((row) => row[index]);
  printTable(
    'Selection: five-fold 5-NN accuracy (%), columns kept, and seconds a selection',
    [
      'Data',
      'yayla',
      'Columns',
      'Seconds',
      'RFECV',
      'Columns',
      'Seconds',
      'Forward’s seconds',
      'Columns over RFECV’s',
      'Speed over the faster',
    ],
    [
      ...figures.map((row, index) => [SETS[index], ...row]),
      [
        'Mean',
        mean(column(0)),
        '',
        '',
        mean(column(3)),
        '',
        '',
        '',
        computeGeometricMean(column(7)),
        computeGeometricMean(column(8)),
      ],
    ],
  );
  console.log(
    `\nOn madelon, ${(100 * relevantFraction).toFixed(1)}% of the chosen columns are among the 20 relevant ones.`,
  );
}
