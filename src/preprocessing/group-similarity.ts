// Measures whether rows that share a column's value are observations of one entity.
import { sumBy } from '../core/arrays.ts';
import { type Column, isNumeric } from '../tables/table.ts';

const MAX_PAIRS = 300;
/** The sign test's minimum z-score. */
const MIN_Z_SCORE = 3;
/** A feature whose distance ratio is below this is stable within a group: an intraclass correlation of about 0.5. */
const MAX_STABLE_RATIO = 0.7;
/** Bounds the information of one feature that is constant within groups. */
const MIN_RATIO = 0.05;
/** Bounds the cell comparisons of `imputeGroups`. */
const MAX_COMPARISONS = 5e7;
const MIN_WINDOW_RADIUS = 8;

/** A row, another row of its group, and a row of the group with the adjacent value. */
interface Triplet {
  readonly anchor: number;
  readonly positive: number;
  readonly negative: number;
}

export interface StableFeature {
  readonly column: Column;
  /** Mean distance within groups over mean distance between adjacent groups. */
  readonly ratio: number;
  /** Mean distance between unrelated rows. */
  readonly scale: number;
}

export function sampleEvenly<Item>(items: readonly Item[], maxCount: number): readonly Item[] {
  if (items.length <= maxCount) return items;
  return Array.from({ length: maxCount }, (_, index) => items[Math.floor((index * items.length) / maxCount)]);
}

/**
 * `groups` holds each value's rows, in ascending order of value. Rows with equal measurements are as similar as rows
 * with adjacent ones, whereas adjacent identifiers are unrelated, so the adjacent group is the control.
 */
export function sampleTriplets(groups: readonly (readonly number[])[]): readonly Triplet[] {
  const stride = Math.max(1, sumBy(groups, (rows) => rows.length >> 1) / MAX_PAIRS);
  const triplets: Triplet[] = [];
  let pairCount = 0;
  for (const [groupIndex, rows] of groups.entries()) {
    for (let index = 0; index < rows.length >> 1; index++) {
      if (pairCount++ < triplets.length * stride) continue;
      const step = triplets.length % 2 === 0 ? 1 : -1;
      const adjacentRows = groups[groupIndex + step] ?? groups[groupIndex - step];
      const positive = rows[index + ((rows.length + 1) >> 1)];
      triplets.push({ anchor: rows[index], positive, negative: adjacentRows[(index + 1) % adjacentRows.length] });
    }
  }
  return triplets;
}

/** Replaces each triplet's `negative`, a row of the adjacent group, with an unrelated row. */
export function randomizeNegatives(triplets: readonly Triplet[]): Triplet[] {
  return triplets.map((triplet, index) => ({ ...triplet, negative: getUnrelatedRow(triplets, index) }));
}

/** Multiplicative hashing by the golden ratio, which is uniform for any number of triplets. */
function getUnrelatedRow(triplets: readonly Triplet[], index: number): number {
  return triplets[Math.floor((((index + 1) * 0.6180339887) % 1) * triplets.length)].negative;
}

/** NaN if either value is missing. */
function getDistance(column: Column, row: number, otherRow: number): number {
  const difference = Math.abs(column.values[row] - column.values[otherRow]);
  return isNumeric(column) ? difference : Math.sign(difference);
}

/** Undefined unless `column` varies significantly less within groups than between them. */
export function measureStability(column: Column, triplets: readonly Triplet[]): StableFeature | undefined {
  let [within, between, unrelated, count, winCount, lossCount] = [0, 0, 0, 0, 0, 0];
  for (let index = 0; index < triplets.length; index++) {
    const { anchor, positive, negative } = triplets[index];
    const withinDistance = getDistance(column, anchor, positive);
    const betweenDistance = getDistance(column, anchor, negative);
    const unrelatedDistance = getDistance(column, anchor, getUnrelatedRow(triplets, index));
    if (Number.isNaN(withinDistance + betweenDistance + unrelatedDistance)) continue;
    within += withinDistance;
    between += betweenDistance;
    unrelated += unrelatedDistance;
    count++;
    if (withinDistance < betweenDistance) winCount++;
    if (withinDistance > betweenDistance) lossCount++;
  }
  const isSignificant = winCount - lossCount >= MIN_Z_SCORE * Math.sqrt(winCount + lossCount);
  // A smooth function of the grouping column, such as its square, is constant within groups too.
  const isSmooth = between < 0.4 * unrelated;
  const ratio = within / between;
  if (!isSignificant || isSmooth || !(ratio < MAX_STABLE_RATIO) || unrelated === 0) return undefined;
  return { column, ratio, scale: unrelated / count };
}

/** In nats: the log of about how many groups the features can distinguish. */
export function estimateInformation(features: readonly StableFeature[]): number {
  // A category's scale is the probability that two rows differ.
  return sumBy(
    features,
    ({ column, ratio, scale }) => -Math.log(Math.max(ratio, MIN_RATIO, isNumeric(column) ? 0 : 1 - scale)),
  );
}

/** The fraction of within-group pairs that are equal in every feature. */
export function getDuplicateRate(features: readonly Column[], triplets: readonly Triplet[]): number {
  const isDuplicate = ({ anchor, positive }: Triplet): boolean =>
    features.every(({ values }) => Object.is(values[anchor], values[positive]));
  return triplets.filter(isDuplicate).length / triplets.length;
}

/** Replaces each NaN of `identifiers` with the identifier of the nearest row, so that one entity does not span folds. */
export function imputeGroups(identifiers: Float64Array, rows: Int32Array, features: readonly StableFeature[]): void {
  const missingCount = rows.filter((row) => Number.isNaN(identifiers[row])).length;
  if (missingCount === 0) return;
  // A large table is searched in a window along the most informative feature.
  const { values } = features.reduce((best, each) =>
    estimateInformation([each]) > estimateInformation([best]) ? each : best,
  ).column;
  const sortedRows = rows.toSorted((a, b) => (values[a] || 0) - (values[b] || 0));
  const knownRows = sortedRows.filter((row) => !Number.isNaN(identifiers[row]));
  const radius = Math.max(MIN_WINDOW_RADIUS, Math.floor(MAX_COMPARISONS / (2 * missingCount * features.length)));
  let position = 0;
  for (const row of sortedRows) {
    if (row === knownRows[position]) {
      position++;
      continue;
    }
    let minDistance = Infinity;
    for (const knownRow of knownRows.subarray(Math.max(0, position - radius), position + radius)) {
      let distance = 0;
      for (const { column, scale } of features) {
        const difference = getDistance(column, row, knownRow) / scale;
        distance += Number.isNaN(difference) ? 1 : difference;
      }
      if (distance < minDistance) [minDistance, identifiers[row]] = [distance, identifiers[knownRow]];
    }
  }
}
