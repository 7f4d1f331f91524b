// SQL fragments that are valid, with the same meaning, in both SQLite and PostgreSQL.
import { describeValue, InputError } from '../../core/errors.ts';
import { message, param } from '../../core/message.ts';

export const DIGITS = "'0123456789'";
/** The parsed value of a number or date cell in an unsupported format. NULL means a missing value. */
export const INVALID_NUMBER = 'CAST(1e308 AS DOUBLE PRECISION)';
/** Prevents subquery flattening, which would evaluate an expression again for each reference to its alias. */
export const OPTIMIZATION_FENCE = 'LIMIT 1 OFFSET 0';

function quoteWith(text: string, mark: string): string {
  if (/[^\P{Cc}\t\n]/u.test(text)) {
    throw new InputError(
      'unsupported-format',
      message`${describeValue(text)} holds a control character, which SQL can't quote. Rename it, or use ${param('format', 'js')}.`,
      { received: text },
    );
  }
  return mark + text.replaceAll(mark, mark + mark) + mark;
}

export const quoteIdentifier = (text: string): string => quoteWith(text, '"');
export const quoteLiteral = (text: string): string => quoteWith(text, "'");
export const writeList = (texts: Iterable<string>): string => `(${Array.from(texts, quoteLiteral).join(', ')})`;
export const castToDouble = (expression: string): string => `CAST(${expression} AS DOUBLE PRECISION)`;
export const indentLines = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

export function appendSeparators(items: readonly string[], separator = ','): string[] {
  return items.map((item, index) => (index < items.length - 1 ? item + separator : item));
}

/** The part of `text` that precedes `suffix`. */
export function removeSuffix(text: string, suffix: string): string {
  return `SUBSTR(${text}, 1, LENGTH(${text}) - LENGTH(${suffix}))`;
}

export function replaceAll(expression: string, pairs: readonly (readonly [from: string, to: string])[]): string {
  return pairs.reduce(
    (inner, [from, to]) => `REPLACE(${inner}, ${quoteLiteral(from)}, ${quoteLiteral(to)})`,
    expression,
  );
}

/**
 * `probeText` as a value of the type of `cell`, cast to text. PostgreSQL coerces a literal to the type of the other
 * argument of COALESCE, so the result equals `probeText` only for a text column. In SQLite it always does.
 */
export function probeType(cell: string, probeText: string): string {
  return `CAST(COALESCE(NULLIF(${cell}, ${cell}), ${quoteLiteral(probeText)}) AS TEXT)`;
}

/** Expressions by alias. They may refer to the aliases of earlier steps. */
export type Step = Readonly<Record<string, string>>;

/** More nested subqueries overflow the parser stack of SQLite 3.40, so a longer pipeline is a WITH clause. */
const MAX_NESTED_STEPS = 4;
export const WITH_CLAUSE_START = '(WITH';

/** A scalar subquery that evaluates `steps` in order, and then a CASE of `branches`. */
export function writePipeline(steps: readonly Step[], branches: readonly string[]): string[] {
  const selections = steps.map((step, index) => {
    const columns = Object.entries(step).map(([alias, expression]) => `${expression} AS ${alias}`);
    return index === 0 ? `SELECT ${columns.join(', ')}` : `SELECT *, ${columns.join(', ')} FROM`;
  });
  if (steps.length <= MAX_NESTED_STEPS) {
    const ends = steps.map((_, index) => `${OPTIMIZATION_FENCE}) AS step${index + 1}`);
    const starts = selections.toReversed().map((selection) => `(${selection}`);
    return ['(SELECT CASE', ...indentLines(branches), 'END FROM', ...indentLines(starts), `${ends.join(' ')})`];
  }
  const definitions = selections.map(
    (selection, index) =>
      `step${index + 1} AS (${selection}${index === 0 ? '' : ` step${index}`} ${OPTIMIZATION_FENCE})`,
  );
  return [
    WITH_CLAUSE_START,
    ...indentLines(appendSeparators(definitions)),
    'SELECT CASE',
    ...indentLines(branches),
    `END FROM step${steps.length})`,
  ];
}
