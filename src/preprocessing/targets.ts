// Infers whether the targets define a classification or a regression task.
import { countCodes } from '../core/arrays.ts';
import { createNote, type Diagnostic } from '../core/diagnostics.ts';
import { describeValue, InputError } from '../core/errors.ts';
import { formatCount, formatQuantity } from '../core/format.ts';
import { message, param } from '../core/message.ts';
import { MAX_CLASSES } from '../tables/limits.ts';
import { formatNameList, getCategoryKey } from '../tables/names.ts';
import { type Column, formatValue, isNumeric } from '../tables/table.ts';

export type SupervisedTask = 'classification' | 'regression';

/** An integer target with at most this many distinct values holds classes, if the values repeat. */
const MAX_INFERRED_CLASSES = 10;
/** The same limit for a target whose name matches CLASS_NAME. */
const MAX_NAMED_CLASSES = 100;
const CLASS_NAME = /(^|[^a-z])(class|label|cluster|category|type|group|digit|species|kind|code)(es|s)?($|[^a-z])/i;
const TARGET_ADVICE = /* @__PURE__ */ (() => message`Choose another with ${param('target')}.`)();

/** The distinct values in ascending order. The scan stops once there are more than `maxCount`. */
export function listDistinctValues(values: Float64Array, maxCount = Infinity): number[] {
  const seen = new Set<number>();
  for (let row = 0; row < values.length && seen.size <= maxCount; row++) {
    if (!Number.isNaN(values[row])) seen.add(values[row]);
  }
  return [...seen].sort((a, b) => a - b);
}

/** A column as a category that lists only the values that occur. */
export function toClassColumn(column: Column): Column {
  const distinct = listDistinctValues(column.values);
  const codes = new Map(distinct.map((value, code) => [value, code]));
  return {
    name: column.name,
    kind: 'category',
    values: column.values.map((value) => codes.get(value) ?? Number.NaN),
    categories: distinct.map((value) => formatValue(column, value)),
  };
}

function hasClassValues({ name, values }: Column): boolean {
  const maxCount = CLASS_NAME.test(name) ? MAX_NAMED_CLASSES : MAX_INFERRED_CLASSES;
  const distinct = listDistinctValues(values, maxCount);
  const hasRepeats = distinct.length <= Math.max(2, values.length / 2);
  return distinct.length <= maxCount && hasRepeats && distinct.every(Number.isInteger);
}

/** Whether two strings are within Damerau-Levenshtein distance 1, or differ only in markup. */
function areNearDuplicates(first: string, second: string): boolean {
  const [a, b] = [first, second].map((text) => getCategoryKey(text).replace(/<\/?\w+>|^[*_'"`]+|[*_'"`!]+$/g, ''));
  if (a === b) return true;
  if (Math.max(a.length, b.length) < 4 || /\d/.test(a + b)) return false;
  let index = 0;
  while (a[index] === b[index]) index++;
  const hasEqualSuffixes = (skipA: number, skipB: number): boolean => a.slice(index + skipA) === b.slice(index + skipB);
  const isTransposition = a[index] === b[index + 1] && a[index + 1] === b[index] && hasEqualSuffixes(2, 2);
  return isTransposition || hasEqualSuffixes(1, 1) || hasEqualSuffixes(1, 0) || hasEqualSuffixes(0, 1);
}

/** Returns a note if a rare class is a near-duplicate of a frequent one. It may be valid, so it is not merged. */
function findMisspelledClass({ name, values, categories }: Column): Diagnostic[] {
  const counts = countCodes(values, categories.length);
  const frequentCodes = [...counts.keys()].sort((a, b) => counts[b] - counts[a]).slice(0, MAX_INFERRED_CLASSES);
  for (const [rareCode, rareClass] of categories.entries()) {
    const match = frequentCodes.find(
      (code) => counts[code] >= 10 * counts[rareCode] && areNearDuplicates(rareClass, categories[code]),
    );
    if (match === undefined) continue;
    const text = `In ${describeValue(name)}, ${formatNameList([rareClass])} (${formatQuantity(counts[rareCode], 'row')}) is a separate class. If it means ${formatNameList([categories[match]])}, correct it.`;
    return [createNote('input-interpreted', text, { column: name, rareClass, similarClass: categories[match] })];
  }
  return [];
}

function rejectConstantTargets(targets: readonly Column[]): void {
  const constant = targets.find(({ values }) => listDistinctValues(values, 1).length < 2);
  if (!constant) return;
  const value = formatValue(constant, constant.values[0]);
  throw new InputError(
    'insufficient-data',
    message`The target ${describeValue(constant.name)} is ${describeValue(value)} in every row, so there is nothing to predict. ${TARGET_ADVICE}`,
    { column: constant.name, value },
  );
}

function checkRegressionTargets(targets: readonly Column[]): void {
  const invalid = targets.find((column) => column.kind !== 'number');
  if (!invalid) return;
  const contents = invalid.kind === 'date' ? 'dates' : formatNameList(invalid.categories, 3);
  const rule = targets.length > 1 ? 'Several targets must all be numbers' : 'Regression needs a target of numbers';
  throw new InputError(
    'invalid-setting',
    message`${rule}, and ${describeValue(invalid.name)} holds ${contents}. ${TARGET_ADVICE}`,
    { column: invalid.name, kind: invalid.kind },
  );
}

/** Checks `targets` against `requestedTask`, or infers the task. Appends its notes to `diagnostics`. */
export function resolveTask(
  targets: readonly Column[],
  requestedTask: SupervisedTask | undefined,
  diagnostics: Diagnostic[],
): { task: SupervisedTask; targets: readonly Column[]; classes: readonly string[] } {
  rejectConstantTargets(targets);
  const [first] = targets;
  const name = describeValue(first.name);
  const isMultiTarget = targets.length > 1;
  if (isMultiTarget && requestedTask === 'classification') {
    const text = message`Classification takes one column as ${param('target')}; received ${targets.length}.`;
    throw new InputError('conflicting-settings', text, { targetCount: targets.length });
  }
  const isRegression = requestedTask
    ? requestedTask === 'regression'
    : isMultiTarget || (isNumeric(first) && !hasClassValues(first)) || first.kind === 'date';
  if (isRegression) {
    checkRegressionTargets(targets);
    if (!requestedTask && !isMultiTarget) {
      const text = message`Inferred regression from the target ${name}. Set ${param('task', 'classification')} to treat its values as classes.`;
      diagnostics.push(createNote('input-interpreted', text, { column: first.name }));
    }
    return { task: 'regression', targets, classes: [] };
  }
  const target = toClassColumn(first);
  const [classCount, rowCount] = [target.categories.length, target.values.length];
  const exceedsLimit = classCount > MAX_CLASSES;
  if (exceedsLimit || (!requestedTask && classCount > MAX_INFERRED_CLASSES && classCount > 0.9 * rowCount)) {
    const rule = exceedsLimit ? `the limit is ${formatCount(MAX_CLASSES)} classes` : 'classes must repeat';
    const advice = first.kind === 'number' ? message`Use ${param('task', 'regression')}.` : TARGET_ADVICE;
    throw new InputError(
      exceedsLimit ? 'limit-exceeded' : 'insufficient-data',
      message`The target ${name} has ${formatCount(classCount)} different values in ${formatQuantity(rowCount, 'row')}, and ${rule}. ${advice}`,
      { column: first.name, classCount, rowCount },
    );
  }
  if (!requestedTask && first.kind === 'number') {
    const text = message`Inferred classification from the target ${name}, with ${classCount} classes. Set ${param('task', 'regression')} to treat it as numeric.`;
    diagnostics.push(createNote('input-interpreted', text, { column: first.name, classCount }));
  }
  if (!isNumeric(first)) diagnostics.push(...findMisspelledClass(target));
  return { task: 'classification', targets: [target], classes: target.categories };
}
