// Validation splits of a dataset's rows: stratified, grouped or in time order, as the dataset requires.
import { checkNumber, InputError } from '../core/errors.ts';
import { message, param } from '../core/message.ts';
import type { Dataset } from '../preprocessing/dataset.ts';
import { createRowIndices } from '../tables/table.ts';
import { Random } from '../wasm/random.ts';
import { borrowWorkspace } from '../wasm/workspace-pool.ts';

/** Indexes of the dataset's rows, in ascending order. Neither is empty. */
export interface Fold {
  readonly train: Int32Array;
  readonly test: Int32Array;
}

export type SplittableDataset = Pick<Dataset, 'task' | 'rowCount' | 'targets' | 'classes' | 'groups' | 'order'>;

/** A number, or a label such as `inner:7` for an independent random stream. */
export type FoldSeed = number | string;

function createPermutation(count: number, seed: FoldSeed): Int32Array {
  using workspace = borrowWorkspace();
  return new Random(workspace, `folds:${seed}`).shuffle(createRowIndices(count));
}

/** Shuffled, then sorted by class, so that round-robin assignment stratifies. */
function createStratifiedOrder({ task, rowCount, targets, classes }: SplittableDataset, seed: FoldSeed): Int32Array {
  const rows = createPermutation(rowCount, seed);
  if (task !== 'classification') return rows;
  const byClass: number[][] = classes.map(() => []);
  for (const row of rows) byClass[targets[0].values[row]].push(row);
  let offset = 0;
  for (const members of byClass) {
    rows.set(members, offset);
    offset += members.length;
  }
  return rows;
}

/** Returns each row's part. Each group, largest first, goes to the part with the lowest load of its classes per `fractions`. */
function assignGroups(
  dataset: SplittableDataset,
  groups: Int32Array,
  fractions: readonly number[],
  seed: FoldSeed,
): Int32Array {
  const getLabel = (row: number): number => (dataset.task === 'classification' ? dataset.targets[0].values[row] : 0);
  const members = new Map<number, number[]>();
  for (const row of createPermutation(groups.length, seed)) {
    if (!members.get(groups[row])?.push(row)) members.set(groups[row], [row]);
  }
  const totals = new Float64Array(Math.max(1, dataset.classes.length));
  for (let row = 0; row < groups.length; row++) totals[getLabel(row)]++;
  const parts = fractions
    .slice(0, members.size)
    .map((fraction) => ({ fraction, size: 0, counts: new Float64Array(totals.length) }));
  const rowParts = new Int32Array(groups.length);
  for (const [rank, rows] of [...members.values()].sort((a, b) => b.length - a.length).entries()) {
    const loads = parts.map(({ fraction, size, counts }) => {
      const classLoad = rows.reduce((sum, row) => sum + counts[getLabel(row)] / totals[getLabel(row)], 0);
      return (classLoad / rows.length + (0.01 * size) / groups.length) / fraction;
    });
    const part = rank < parts.length ? rank : loads.indexOf(Math.min(...loads));
    parts[part].size += rows.length;
    for (const row of rows) {
      parts[part].counts[getLabel(row)]++;
      rowParts[row] = part;
    }
  }
  return rowParts;
}

/** Returns each row's part, where parts are consecutive time spans. Rows with equal timestamps are in one part. */
function assignSpans({ rowCount }: SplittableDataset, times: Float64Array, fractions: readonly number[]): Int32Array {
  const sorted = times.toSorted();
  const secondTime = sorted.find((time) => time > sorted[0]);
  if (secondTime === undefined) {
    const text = message`Validation needs at least 2 different times, and the column of ${param('orderBy')} has 1.`;
    throw new InputError('insufficient-data', text, { timeCount: 1 });
  }
  let cumulativeFraction = 0;
  const starts = fractions.slice(0, -1).map((fraction) => {
    cumulativeFraction += fraction;
    return Math.max(secondTime, sorted[Math.min(Math.round(cumulativeFraction * rowCount), rowCount - 1)]);
  });
  return Int32Array.from(times, (time) => starts.findLastIndex((start) => start <= time) + 1);
}

function createFold(rowParts: Int32Array, part: number, trainsOnPastOnly: boolean): Fold {
  const [train, test] = [new Int32Array(rowParts.length), new Int32Array(rowParts.length)];
  let [trainCount, testCount] = [0, 0];
  for (let row = 0; row < rowParts.length; row++) {
    if (rowParts[row] === part) test[testCount++] = row;
    else if (rowParts[row] < part || !trainsOnPastOnly) train[trainCount++] = row;
  }
  return { train: train.slice(0, trainCount), test: test.slice(0, testCount) };
}

/**
 * Removes the tested groups from the training rows of a split in time order. Where that would remove over half of
 * them, as in a panel, only a third of the groups is tested, starting with third number `rotation`.
 */
function purgeTestedGroups(fold: Fold, groups: Int32Array | undefined, rotation: number): Fold {
  if (!groups) return fold;
  const restrictToTestGroups = (tested: ReadonlySet<number>): Fold => ({
    train: fold.train.filter((row) => !tested.has(groups[row])),
    test: fold.test.filter((row) => tested.has(groups[row])),
  });
  const testedGroups = [...new Set(fold.test.map((row) => groups[row]))].sort((a, b) => a - b);
  const purged = restrictToTestGroups(new Set(testedGroups));
  if (2 * purged.train.length >= fold.train.length) return purged;
  const thirds = [0, 1, 2].map((offset) =>
    restrictToTestGroups(new Set(testedGroups.filter((_, index) => index % 3 === (rotation + offset) % 3))),
  );
  return thirds.find(isUsableFold) ?? purged;
}

function isUsableFold({ train, test }: Fold): boolean {
  return train.length > 0 && test.length > 0;
}

function checkSplittable({ rowCount, groups }: SplittableDataset): void {
  if (rowCount < 2) {
    const text = message`Validation needs at least 2 rows; received ${rowCount}. Add rows, or use ${param('validate', false)}.`;
    throw new InputError('insufficient-data', text, { rowCount });
  }
  if (groups?.every((group) => group === groups[0])) {
    const text = message`Validation needs at least 2 groups, and ${param('group')} names a column with 1.`;
    throw new InputError('insufficient-data', text, { groupCount: 1 });
  }
}

/**
 * Up to `count` folds: fewer if there are fewer rows, groups or times. Each row is tested once, except in time order,
 * where each fold trains on all earlier rows outside its test groups, and the earliest span is never tested.
 */
export function makeFolds(
  dataset: SplittableDataset,
  { count = 5, seed = 1 }: { count?: number; seed?: FoldSeed } = {},
): Fold[] {
  checkNumber('count', count, { min: 2, integer: true });
  checkSplittable(dataset);
  const { order, groups, rowCount } = dataset;
  const partCount = Math.min(order ? count + 1 : count, rowCount);
  const fractions = new Array<number>(partCount).fill(1 / partCount);
  let rowParts: Int32Array = new Int32Array(rowCount);
  if (order) rowParts = assignSpans(dataset, order, fractions);
  else if (groups) rowParts = assignGroups(dataset, groups, fractions, seed);
  else for (const [index, row] of createStratifiedOrder(dataset, seed).entries()) rowParts[row] = index % partCount;
  const folds = fractions.map((_, part) => createFold(rowParts, part, order !== undefined));
  return (order ? folds.map((fold, part) => purgeTestedGroups(fold, groups, part)) : folds).filter(isUsableFold);
}

/** One split whose test set is about the fraction `share` of the rows. In time order, those are the latest rows. */
export function holdOut(
  dataset: SplittableDataset,
  { share = 0.25, seed = 1 }: { share?: number; seed?: FoldSeed } = {},
): Fold {
  checkNumber('share', share, { min: 0, max: 1 });
  checkSplittable(dataset);
  const { order, groups, rowCount } = dataset;
  const testCount = Math.max(1, Math.min(Math.round(share * rowCount), rowCount - 1));
  const fractions = [1 - testCount / rowCount, testCount / rowCount];
  if (order) return purgeTestedGroups(createFold(assignSpans(dataset, order, fractions), 1, false), groups, 0);
  if (groups) return createFold(assignGroups(dataset, groups, fractions, seed), 1, false);
  const rowParts = new Int32Array(rowCount);
  const getCumulativeTestCount = (index: number): number => Math.round((index * testCount) / rowCount);
  for (const [index, row] of createStratifiedOrder(dataset, seed).entries())
    rowParts[row] = getCumulativeTestCount(index + 1) - getCumulativeTestCount(index);
  return createFold(rowParts, 1, false);
}
