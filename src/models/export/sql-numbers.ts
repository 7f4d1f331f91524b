// The SQL expression that parses a number cell, whether the database stores it as a number or as text.
import type { ModelColumn } from '../../learners/saved-model.ts';
import { getMissingNumbers, getNumberFormat, type NumberFormat } from './cells.ts';
import {
  castToDouble,
  DIGITS,
  INVALID_NUMBER,
  indentLines,
  probeType,
  quoteLiteral,
  removeSuffix,
  replaceAll,
  type Step,
  writePipeline,
} from './sql-syntax.ts';
import { testMissingNumeric, writeNormalizedText } from './sql-text.ts';

/** SQLite truncates, and PostgreSQL rounds. */
const IS_SQLITE = 'CAST(0.6 AS INTEGER) = 0';
const MAX_GROUP_COUNT = 5;

/** Rejects a nonzero `value` that lacks a required unit, unless it is a missing number. */
function checkUnitless(column: ModelColumn, { isUnitOptional }: NumberFormat, value: string): string {
  if (isUnitOptional) return value;
  return `CASE WHEN ${value} IN (${[0, ...getMissingNumbers(column)].join(', ')}) THEN ${value} ELSE ${INVALID_NUMBER} END`;
}

/** The CASE branches for a cell that is stored as a number. */
function writeStoredNumberBranches(column: ModelColumn, format: NumberFormat, cell: string): string[] {
  const text = `CAST(${cell} AS TEXT)`;
  const [stored, printed] = [castToDouble(cell), castToDouble(text)];
  const writeChecked = (value: string): string => checkUnitless(column, format, value);
  return [
    // SQLite orders numbers before text. COALESCE removes the column's affinity, which would convert the literal.
    `WHEN ${IS_SQLITE} AND COALESCE(${cell}, ${cell}) < ' 0' AND ${text} > ' ~' THEN ${writeChecked(stored)}`,
    `WHEN ${probeType(cell, ' 0')} <> ' 0' THEN CASE`,
    ...indentLines([
      `WHEN LOWER(${text}) = 'nan' THEN NULL`,
      // A double is printed with at least 15 digits. A larger error implies single precision, so use the printed value.
      `WHEN ABS(${stored} - ${printed}) / 1e-14 <= ABS(${stored}) THEN ${writeChecked(stored)}`,
      `WHEN CAST(${text} AS REAL) = CAST(${cell} AS REAL) THEN ${writeChecked(printed)}`,
      `ELSE ${INVALID_NUMBER}`,
    ]),
    'END',
  ];
}

/** The steps that split `cell_text` into sign, unit, integer part, fraction and exponent. */
function writeSplitSteps({ decimalMark, groupSeparator, affixes }: NumberFormat): Step[] {
  const unitBranches = affixes.map(([prefix, suffix]) => {
    const [start, affixLength] = [[...prefix].length + 1, [...prefix, ...suffix].length];
    const inner = `SUBSTR(magnitude, ${start}, ABS(LENGTH(magnitude) - ${affixLength}))`;
    return `WHEN magnitude = ${quoteLiteral(prefix)} || ${inner} || ${quoteLiteral(suffix)} THEN ${inner}`;
  });
  const digits = affixes.length > 0 ? `CASE ${unitBranches.join(' ')} ELSE magnitude END` : 'magnitude';
  const tail = `LTRIM(digits, '0123456789${groupSeparator ?? ''}')`;
  return [
    { magnitude: "SUBSTR(cell_text, CASE WHEN SUBSTR(cell_text, 1, 1) IN ('+', '-') THEN 2 ELSE 1 END)" },
    { digits },
    {
      tail,
      integer_part: removeSuffix('digits', tail),
      exponent: `LOWER(CASE WHEN ${tail} LIKE '${decimalMark}%' THEN LTRIM(SUBSTR(${tail}, 2), ${DIGITS}) ELSE ${tail} END)`,
    },
  ];
}

function testInvalidDigits({ decimalMark, groupSeparator, unitExponent }: NumberFormat): string[] {
  const exponentStart = `RTRIM(exponent, ${DIGITS})`;
  const tests = [
    `${removeSuffix('digits', 'exponent')} IN ('', '${decimalMark}')`,
    `exponent <> '' AND (${exponentStart} = exponent OR ${exponentStart} NOT IN ('e', 'e+', 'e-'))`,
    // PostgreSQL raises an error for a number that is out of range.
    `LENGTH(digits) > 200 OR LENGTH(LTRIM(exponent, 'e+-0')) > 2`,
    ...(decimalMark === ',' ? [`${removeSuffix('tail', 'exponent')} = ','`] : []),
    ...(unitExponent ? ["digits <> magnitude AND exponent <> ''"] : []),
  ];
  if (!groupSeparator) return tests;
  const pattern = Array(MAX_GROUP_COUNT).fill('___').join(groupSeparator);
  const separatorCount = `LENGTH(integer_part) - LENGTH(REPLACE(integer_part, '${groupSeparator}', ''))`;
  const isGrouped = [
    `integer_part LIKE SUBSTR('${pattern}', ${pattern.length + 1} - LENGTH(integer_part))`,
    `${separatorCount} = (LENGTH(integer_part) - LENGTH(integer_part) % 4) / 4`,
    `SUBSTR(integer_part, 1, 1) NOT IN ('0', '${groupSeparator}')`,
  ];
  return [...tests, `integer_part LIKE '%${groupSeparator}%' AND NOT (${isGrouped.join(' AND ')})`];
}

/** The value of `cell` as a double, NULL if it is missing, or `INVALID_NUMBER`. */
export function writeNumberParser(column: ModelColumn, cell: string): string[] {
  const format = getNumberFormat(column);
  const { decimalMark, groupSeparator, affixes, unitExponent } = format;
  const ungrouped = groupSeparator ? replaceAll('digits', [[groupSeparator, '']]) : 'digits';
  const numberText = `${removeSuffix('cell_text', 'magnitude')} || ${decimalMark === ',' ? replaceAll(ungrouped, [[',', '.']]) : ungrouped}`;
  const pipeline = writePipeline(
    [{ cell_text: writeNormalizedText(cell) }, ...writeSplitSteps(format)],
    [
      `WHEN ${testMissingNumeric(column)} THEN NULL`,
      ...testInvalidDigits(format).map((test) => `WHEN ${test} THEN ${INVALID_NUMBER}`),
      ...(affixes.length > 0
        ? [`WHEN digits <> magnitude THEN ${castToDouble(`${numberText} || '${unitExponent}'`)}`]
        : []),
      `ELSE ${checkUnitless(column, format, castToDouble(numberText))}`,
    ],
  );
  const missingNumbers = getMissingNumbers(column);
  return [
    `${'NULLIF('.repeat(missingNumbers.length)}CASE WHEN ${cell} IS NULL THEN NULL`,
    ...writeStoredNumberBranches(column, format, cell),
    'ELSE',
    ...pipeline,
    `END${missingNumbers.map((value) => `, ${value})`).join('')}`,
  ];
}
