// Validates the arrays that a caller passes.
import { isArrayOrTypedArray, range } from '../../core/arrays.ts';
import { checkNumber, describeValue, InputError } from '../../core/errors.ts';
import { formatQuantity } from '../../core/format.ts';
import { message, param } from '../../core/message.ts';
import type { Matrix } from './matrix.ts';
import { checkCells, createCellError } from './points.ts';

export type Rows = Matrix | readonly ArrayLike<number>[];

/** The quantization error grows with the column count, and must stay small relative to the clip radius. */
const MAX_COLUMNS = 100_000;

function flattenRows(name: string, rows: readonly ArrayLike<number>[]): Matrix {
  const columns = rows[0]?.length;
  const data = new Float64Array(isArrayOrTypedArray(rows[0]) ? rows.length * columns : 0);
  for (let index = 0, offset = 0; index < rows.length; index++) {
    const row = rows[index];
    if (!isArrayOrTypedArray(row)) {
      throw new InputError(
        'malformed-input',
        `Row ${index} of ${name} (counting from 0) is ${describeValue(row)}, not a list of numbers.`,
        { row: index },
      );
    }
    if (row.length !== columns) {
      const detail = row.length < columns ? `column ${row.length} is missing` : `column ${columns} is extra`;
      throw new InputError(
        'malformed-input',
        `Row ${index} of ${name} (counting from 0) has ${formatQuantity(row.length, 'value')} and row 0 has ${columns}: ${detail}.`,
        { row: index },
      );
    }
    for (let column = 0; column < columns; column++) {
      const value = row[column];
      if (typeof value !== 'number') throw createCellError(name, index, column, value);
      data[offset++] = value;
    }
  }
  return { data, columns };
}

/** Checks shapes and types. Values in a typed array are checked as they are loaded. */
export function toMatrix(name: string, rows: Rows): Matrix {
  const matrix = Array.isArray(rows) ? flattenRows(name, rows) : (rows as Matrix);
  if (!isArrayOrTypedArray(matrix?.data))
    throw new InputError(
      'malformed-input',
      `Pass ${name} as a list of rows, or as { data, columns }; received ${describeValue(rows)}.`,
    );
  const { data, columns } = matrix;
  if (data.length === 0) throw new InputError('insufficient-data', `There are no values in ${name}.`);
  checkNumber('columns', columns, { min: 1, max: MAX_COLUMNS, integer: true });
  if (data.length % columns !== 0) {
    const [row, column] = [Math.floor(data.length / columns), data.length % columns];
    throw new InputError(
      'malformed-input',
      `Row ${row} of ${name} (counting from 0) is incomplete: column ${column} is missing.`,
      { row, column },
    );
  }
  if (Array.isArray(data) || typeof data[0] !== 'number') checkCells(name, matrix);
  return matrix;
}

/** Converts arrays of numbers to objects with the keys x1, x2 and so on. Other input is returned unchanged. */
export function toRowObjects<Input>(input: Input): Input | Record<string, number>[] {
  if (!Array.isArray(input) || !isArrayOrTypedArray(input[0])) return input;
  const { data, columns } = flattenRows('the data', input);
  const names = range(columns, 1).map((column) => `x${column}`);
  return input.map((_, row) => Object.fromEntries(names.map((name, column) => [name, data[row * columns + column]])));
}

export function checkWeights(weights: ArrayLike<number>, rowCount: number): void {
  if (!isArrayOrTypedArray(weights) || weights.length !== rowCount) {
    throw new InputError(
      'invalid-setting',
      message`${param('weights')} must list one number for each of the ${formatQuantity(rowCount, 'row')}.`,
      { rowCount },
    );
  }
  let total = 0;
  for (let row = 0; row < rowCount; row++) {
    const weight = weights[row];
    const isValid = typeof weight === 'number' && weight >= 0 && weight <= 1e20;
    total += isValid ? weight : checkNumber(`weights[${row}]`, weight, { min: 0, max: 1e20 });
  }
  if (total === 0)
    throw new InputError(
      'invalid-setting',
      message`${param('weights')} must include a positive value; received only zeros.`,
    );
}
