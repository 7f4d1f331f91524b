// Finds the column that identifies repeated entities, such as patients with several visits, from its name and values.
import { clamp, maximum } from '../core/arrays.ts';
import { type Column, gatherValues } from '../tables/table.ts';
import { isIdentifier, normalizeName, STRONG_ID_NAME } from './feature-filter.ts';
import {
  estimateInformation,
  getDuplicateRate,
  imputeGroups,
  measureStability,
  randomizeNegatives,
  type StableFeature,
  sampleEvenly,
  sampleTriplets,
} from './group-similarity.ts';

const ENTITY =
  'patient|pat|subject|subj|participant|respondent|person|individual|volunteer|donor|customer|cust|client|user|member|account|employee|student|speaker|player|animal|mouse|rat';
const ENTITY_ID_NAME = new RegExp(
  `(^| )(${ENTITY}) ?(id|identifier|uuid|guid|key|code|number|num|nbr|no|nr|ref|#)$|^id (${ENTITY})$|(^| )(mrn|ssn|usubjid|medical record (number|no))$`,
);
/** Weaker than `ENTITY_ID_NAME`: a "subject" may be a school subject, and a "customer" new or returning. */
const ENTITY_NAME = new RegExp(`^(${ENTITY})( ?name)?$|^(id|pid|uid|uuid|guid)$`);
/** Categories, counts and measurements. Their values can determine other columns without being entities. */
const ATTRIBUTE_NAME =
  /(^| )(age|year|yr|quarter|season|month|week|weekday|day|hour|time|date|zip|zipcode|postcode|postal|city|town|county|district|neighbou?rhood|region|state|province|country|type|kind|category|class|cluster|label|species|variety|brand|make|model|segment|department|status|grade|level|rating|score|count|quantity|total|amount|price|cost|income|salary|balance|tax|size|area|height|weight|population)s?( |\d|$)/;
const HASH_VALUE = /^\{?[\da-f-]{16,}\}?$/i;
const CODE_VALUE = /^(?=.*\d)(\p{L}+[ _#-]?\d[\w-]*|[\da-z]{5,}|\d+(-\d+){2,})$/iu;

/** A smaller fraction of repeated rows biases a score by less than its standard error. */
const MIN_REPEAT_RATE = 0.01;
const MIN_GROUPS = 3;
/** A column with at most this many values is a category unless there is further evidence. */
const MAX_CATEGORY_COUNT = 20;
/** A target whose distance ratio is below this is nearly constant within a group. */
const MAX_TARGET_RATIO = 0.35;
/** A feature whose distance ratio is below this has an intraclass correlation of over 0.75. */
const MAX_STRONG_RATIO = 0.5;
const SAMPLE_SIZE = 20_000;
const MAX_COMPARED_FEATURES = 32;
/** In a wide table, only this many columns at each end are examined without an identifier's name. */
const MAX_EDGE_DISTANCE = 50;

export interface GroupingContext {
  /** All of the table's columns. */
  readonly columns: readonly Column[];
  readonly features: readonly Column[];
  readonly targets: readonly Column[];
  /** Columns that cannot group the rows, because they have another role. */
  readonly excluded: ReadonlySet<Column | undefined>;
  /** The columns of `keep`. They group the rows only if their name is an entity's. */
  readonly requiredFeatures: ReadonlySet<Column>;
  readonly rows: Int32Array;
  readonly hasHeader: boolean;
}

export interface InferredGroups {
  /** The identifier, with NaN in the rows that are groups by themselves. */
  readonly column: Column;
  /** The table's columns that identify entities, and so must not be features. */
  readonly identifiers: readonly Column[];
}

interface Candidate {
  readonly column: Column;
  readonly hasEntityName: boolean;
  /** Whether the name or the format of the values is an identifier's. */
  readonly hasIdentifierForm: boolean;
  /** Whether it is numeric, not the first column, and has no identifier's name. */
  readonly mayBeMeasurement: boolean;
  readonly groupCount: number;
  /** A value such as 0 or "guest" that stands for no identifier. */
  readonly placeholder?: number;
  /** Empty unless the features together distinguish the groups. */
  readonly stableFeatures: readonly StableFeature[];
  readonly targetRatio: number;
}

/** The leading rows keep a sorted table's groups complete, and the others cover its remaining groups. */
function sampleTableRows(rows: Int32Array): readonly number[] {
  const leadingCount = SAMPLE_SIZE / 2;
  return [...rows.subarray(0, leadingCount), ...sampleEvenly([...rows.subarray(leadingCount)], leadingCount)];
}

/** Each value's rows, in ascending order of value. Empty if `requiresIntegers` and a value is not one. */
function groupRowsByValue({ values }: Column, rows: readonly number[], requiresIntegers: boolean): number[][] {
  const groups = new Map<number, number[]>();
  for (const row of rows) {
    if (Number.isNaN(values[row])) continue;
    if (requiresIntegers && !Number.isInteger(values[row])) return [];
    if (!groups.get(values[row])?.push(row)) groups.set(values[row], [row]);
  }
  return [...groups].sort(([a], [b]) => a - b).map(([, members]) => members);
}

function matchesValues({ categories }: Column, pattern: RegExp): boolean {
  const sample = sampleEvenly(categories, 50);
  return sample.filter((text) => text.length <= 128 && pattern.test(text)).length > 0.8 * sample.length;
}

/** Whether a numeric column's values are nearly consecutive, or long. */
function hasSerialNumbers({ values }: Column, groups: readonly number[][]): boolean {
  const [min, median, max] = [0, groups.length >> 1, groups.length - 1].map((index) => values[groups[index][0]]);
  return min >= 0 && (max - min < 2 * groups.length || min >= 1000 || median >= 10_000);
}

function hasMedianRatioBelow(features: readonly StableFeature[], maxRatio: number): boolean {
  return features.filter(({ ratio }) => ratio < maxRatio).length >= features.length / 2;
}

function evaluateCandidate(
  column: Column,
  index: number,
  rows: readonly number[],
  context: GroupingContext,
): Candidate | undefined {
  const name = normalizeName(column.name);
  const hasEntityIdName = ENTITY_ID_NAME.test(name);
  const hasEntityName = hasEntityIdName || ENTITY_NAME.test(name);
  const hasIdName = hasEntityName || STRONG_ID_NAME.test(name);
  if (column.kind === 'date' || column.kind === 'boolean' || column.unit) return undefined;
  if (!hasEntityName && (ATTRIBUTE_NAME.test(name) || context.requiredFeatures.has(column))) return undefined;
  const isInterior = Math.min(index, context.columns.length - 1 - index) >= MAX_EDGE_DISTANCE;
  if (!hasIdName && (isInterior || column.kind === 'text' || column.problem)) return undefined;

  let groups = groupRowsByValue(column, rows, !hasEntityIdName);
  const countRows = (): number => groups.reduce((sum, members) => sum + members.length, 0);
  const maxSize = maximum(groups.map((members) => members.length));
  const hasPlaceholder = groups.length > MAX_CATEGORY_COUNT && maxSize > countRows() / 2;
  const dominantRows = hasPlaceholder ? groups.find((members) => members.length === maxSize) : undefined;
  groups = groups.filter((members) => members !== dominantRows);
  const [groupCount, rowCount] = [groups.length, countRows()];
  // A row is sampled with probability p = rows.length / context.rows.length, and both rows of a pair with p^2.
  const minRepeatCount = (MIN_REPEAT_RATE * rows.length ** 2) / context.rows.length;
  if (groupCount < MIN_GROUPS || rowCount - groupCount < minRepeatCount) return undefined;

  const hasCodes = matchesValues(column, CODE_VALUE);
  const isNumeric = column.kind === 'number';
  const hasManyValues = groupCount > MAX_CATEGORY_COUNT;
  const meanSize = rowCount / groupCount;

  const isEvidentIdentifier =
    hasEntityIdName ||
    (hasEntityName && (hasCodes || hasManyValues || (isNumeric && groupCount >= 4))) ||
    matchesValues(column, HASH_VALUE) ||
    isIdentifier(column, gatherValues(column.values, rows), index === 0, context.hasHeader);
  const hasIdentifierForm = isEvidentIdentifier || hasIdName || hasCodes;
  const hasIdentifierDistribution =
    maxSize <= rowCount / 3 && (!isNumeric || index === 0 || hasSerialNumbers(column, groups));
  if (!isEvidentIdentifier && !hasIdName && !hasIdentifierDistribution) return undefined;

  const features = sampleEvenly(
    context.features.filter((feature) => feature !== column),
    MAX_COMPARED_FEATURES,
  );
  const triplets = sampleTriplets(groups);
  const stableFeatures = features.flatMap((feature) => measureStability(feature, triplets) ?? []);
  const getTargetRatio = (sample: typeof triplets): number =>
    Math.min(...context.targets.map((target) => measureStability(target, sample)?.ratio ?? 1));
  // Identifiers are often assigned in class order, so adjacent ones may share a target.
  const targetRatio = getTargetRatio(randomizeNegatives(triplets));
  const determinesTarget = targetRatio < MAX_TARGET_RATIO;
  const isDistinguishable =
    stableFeatures.length >= clamp(features.length / 4, 2, determinesTarget ? 4 : Infinity) &&
    estimateInformation(stableFeatures) >= Math.max(2, 0.6 * Math.log(groupCount));
  const isSupportedByData = (): boolean => {
    if (hasIdName) return isDistinguishable && (hasEntityName || determinesTarget);
    // Any column repeats in duplicate rows, which `groupDuplicateRows` groups.
    if (!hasCodes && getDuplicateRate([...features, ...context.targets], triplets) > 0.5) return false;
    if (!isDistinguishable) {
      // As a feature, such a column would let a model memorize each small group's target.
      const hasSmallGroups = groupCount >= 30 && meanSize <= 10;
      return (hasCodes || index === 0) && hasSmallGroups && getTargetRatio(triplets) < MAX_TARGET_RATIO;
    }
    if (hasManyValues && meanSize <= 50) return true;
    // A category or an ordinal scale has few large groups too, so these need stronger evidence.
    const maxRatio = hasCodes || groupCount >= 8 ? MAX_STRONG_RATIO : 0.15;
    return groupCount >= 5 && determinesTarget && hasMedianRatioBelow(stableFeatures, maxRatio);
  };
  if (!isEvidentIdentifier && !isSupportedByData()) return undefined;
  return {
    column,
    hasEntityName,
    hasIdentifierForm,
    mayBeMeasurement: isNumeric && index > 0 && !hasIdentifierForm,
    groupCount,
    placeholder: dominantRows && column.values[dominantRows[0]],
    stableFeatures: isDistinguishable ? stableFeatures : [],
    targetRatio,
  };
}

/** Sorts the candidate with the strongest evidence first. */
function compareCandidates(a: Candidate, b: Candidate): number {
  const getRank = ({ hasEntityName, stableFeatures, hasIdentifierForm }: Candidate): number =>
    4 * Number(hasEntityName) + 2 * Number(stableFeatures.length > 0) + Number(hasIdentifierForm);
  return (
    getRank(b) - getRank(a) ||
    Number(a.mayBeMeasurement) - Number(b.mayBeMeasurement) ||
    estimateInformation(b.stableFeatures) - estimateInformation(a.stableFeatures) ||
    a.targetRatio - b.targetRatio
  );
}

/** Whether each value of `inner` occurs with one value of `outer`, as a visit does with its patient. */
function isNested(inner: Column, outer: Column, rows: readonly number[]): boolean {
  const parents = new Map<number, number>();
  return rows.every((row) => {
    const [child, parent] = [inner.values[row], outer.values[row]];
    if (Number.isNaN(child + parent)) return true;
    if (!parents.has(child)) parents.set(child, parent);
    return parents.get(child) === parent;
  });
}

/** Undefined if no column identifies repeated entities. */
export function inferGroups(context: GroupingContext): InferredGroups | undefined {
  const rows = sampleTableRows(context.rows);
  const candidates = context.columns
    .flatMap((column, index) =>
      context.excluded.has(column) ? [] : (evaluateCandidate(column, index, rows, context) ?? []),
    )
    .sort(compareCandidates);
  if (candidates.length === 0) return undefined;
  const selected = candidates.reduce((inner, outer) => {
    // An entity's attribute, such as a patient's age, is coarser too, but mixes unrelated rows.
    const isCoarser = outer.hasIdentifierForm
      ? outer.groupCount < inner.groupCount
      : outer.groupCount < 0.6 * inner.groupCount && hasMedianRatioBelow(outer.stableFeatures, 0.4);
    const isEligible = outer.hasEntityName || !inner.hasEntityName;
    return isCoarser && isEligible && isNested(inner.column, outer.column, rows) ? outer : inner;
  });
  const values = selected.column.values.map((value) => (value === selected.placeholder ? Number.NaN : value));
  if (selected.stableFeatures.length > 0) imputeGroups(values, context.rows, selected.stableFeatures);
  const identifiers = candidates.filter(
    (each) => each === selected || (each.hasIdentifierForm && isNested(each.column, selected.column, rows)),
  );
  return { column: { ...selected.column, values }, identifiers: identifiers.map(({ column }) => column) };
}
