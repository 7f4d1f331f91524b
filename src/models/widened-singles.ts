// The Parquet reader converts the single-precision 2.2 to the double 2.2, while other loaders widen it to
// 2.200000047683716. The two compare differently only with a constant that rounds to the same single. So `predict` and
// exported code replace that one widened value, for each constant of the model, with its shortest decimal.
import { toShortestDecimal } from '../core/single-precision.ts';
import type { Model, ModelColumn } from '../learners/saved-model.ts';
import { RULES_KIND, type RuleModel } from '../tasks/rules/model.ts';

/** From a widened single to its shortest decimal. */
export type Replacements = ReadonlyMap<number, number>;

function findReplacements({ partial, singlePrecision }: ModelColumn, constants: number[]): Replacements {
  const replacements = new Map<number, number>();
  if (!(partial || singlePrecision)) return replacements;
  for (const constant of constants) {
    const widened = Math.fround(constant);
    // In a column of unknown precision, an integer or a constant's exact value may be a true double, such as an ID.
    if (!singlePrecision && (Number.isInteger(widened) || widened === constant)) continue;
    const decimal = toShortestDecimal(widened);
    if (Math.sign(widened - constant) !== Math.sign(decimal - constant)) replacements.set(widened, decimal);
  }
  return replacements;
}

/** For each column of `model`, the replacements for its rules' thresholds. */
export function listThresholdReplacements(model: Model): Replacements[] {
  const thresholds = model.columns.map((): number[] => []);
  const rules = model.kind === RULES_KIND ? (model as RuleModel).body.rules : [];
  for (const { column, value } of rules.flatMap((rule) => rule.conditions)) {
    if (value !== undefined && model.columns[column].kind === 'number') thresholds[column].push(value);
  }
  return model.columns.map((column, index) => findReplacements(column, thresholds[index]));
}

/** The `na` tokens of `column`, and the widened form of those that are numbers, such as -999.9. */
export function listMissingTokens(column: ModelColumn): string[] {
  const { na = [] } = column;
  return [...na, ...findReplacements(column, na.map(Number).filter(Number.isFinite)).keys().map(String)];
}

/** Rule text parses `x = 2.2` as a category. Returns its widened single as JavaScript and SQLite format it. */
export function listCategoryAliases(column: ModelColumn): [alias: string, category: string][] {
  if (!column.partial) return [];
  return column.categories.flatMap((category) => {
    const constant = Number(category);
    const widened = Math.fround(constant);
    if (String(constant) !== category || findReplacements(column, [constant]).get(widened) !== constant) return [];
    const roundedTexts = [15, 17].map((digits) => widened.toPrecision(digits).replace(/(\.\d*[1-9])0+$/, '$1'));
    return [String(widened), ...roundedTexts]
      .map((alias): [string, string] => [alias, category])
      .filter(([alias]) => !column.categories.includes(alias));
  });
}

export function applyReplacements(values: Float64Array, replacements: Replacements): Float64Array {
  if (replacements.size === 0) return values;
  return values.map((value) => (Math.fround(value) === value ? (replacements.get(value) ?? value) : value));
}
