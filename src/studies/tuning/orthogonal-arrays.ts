// Orthogonal arrays of strength 2: in any two columns, every pair of levels occurs equally often.
import { InputError } from '../../core/errors.ts';

export const MAX_LEVELS = 9;
const MAX_ROWS = 729;

export interface OrthogonalArray {
  /** Such as L25. */
  readonly name: string;
  /** rows[row][column] is a level, from 0. */
  readonly rows: number[][];
}

/** For each finite field: its prime, and x^m as a polynomial of lower degree, the constant first. */
const FIELDS: Readonly<Record<number, readonly [prime: number, reduction: readonly number[]]>> = {
  2: [2, [0]],
  3: [3, [0]],
  4: [2, [1, 1]],
  5: [5, [0]],
  7: [7, [0]],
  8: [2, [1, 1, 0]],
  9: [3, [2, 0]],
};

/** The mixed-radix digits of `number`, least significant first. */
function toDigits(number: number, bases: readonly number[]): number[] {
  let rest = number;
  return bases.map((base) => {
    const digit = rest % base;
    rest = (rest - digit) / base;
    return digit;
  });
}

const multiplyAll = (counts: readonly number[]): number => counts.reduce((all, count) => all * count, 1);

function createFullFactorial(levels: readonly number[]): number[][] {
  return Array.from({ length: multiplyAll(levels) }, (_, row) => toDigits(row, levels.toReversed()).reverse());
}

/** The dot product over GF(order), whose elements are polynomials encoded as base-prime integers. */
function dotProduct(order: number, left: readonly number[], right: readonly number[]): number {
  const [prime, reduction] = FIELDS[order];
  const bases = reduction.map(() => prime);
  let sum = reduction.map(() => 0);
  for (const [index, element] of left.entries()) {
    let term = toDigits(element, bases);
    for (const digit of toDigits(right[index], bases)) {
      sum = sum.map((value, degree) => (value + digit * term[degree]) % prime);
      term = reduction.map((value, degree) => ((term[degree - 1] ?? 0) + value * term[term.length - 1]) % prime);
    }
  }
  return sum.reduceRight((number, digit) => number * prime + digit, 0);
}

/** Rao and Hamming's construction: a row for each point of a vector space, and a column for each direction in it. */
function createLinearArray(order: number, dimensions: number, columns: number): number[][] {
  const points = createFullFactorial(new Array(dimensions).fill(order));
  const getHammingWeight = (direction: readonly number[]): number => direction.filter(Boolean).length;
  // Unit vectors come first, so that no row repeats. Then the highest weights, which confound the fewest factor pairs.
  const getSortKey = (direction: readonly number[]): number =>
    getHammingWeight(direction) === 1 ? -Infinity : -getHammingWeight(direction);
  const directions = points
    .filter((point) => point.find(Boolean) === 1)
    .reverse()
    .sort((a, b) => getSortKey(a) - getSortKey(b) || 0)
    .slice(0, columns);
  return points.map((point) => directions.map((direction) => dotProduct(order, point, direction)));
}

/** The Plackett-Burman design: a row of zeros, and the cyclic shifts of the indicator of the squares modulo 11. */
function createL12(): number[][] {
  const first = [1, 1, 0, 1, 1, 1, 0, 0, 0, 1, 0];
  return [first.map(() => 0), ...first.map((_, shift) => first.map((__, column) => first[(column + shift) % 11]))];
}

/** One column of two levels and seven of three, from a 6 x 6 difference matrix over GF(3). */
function createL18(): number[][] {
  return ['000000', '001122', '010212', '022110', '012021', '021201'].flatMap((digits, block) =>
    [0, 1, 2].map((shift) => [Math.floor(block / 3), block % 3, ...[...digits].map((d) => (Number(d) + shift) % 3)]),
  );
}

interface Design {
  readonly size: number;
  /** The level count of each column, in ascending order. */
  readonly levels: readonly number[];
  createRows(columns: number): number[][];
}

function listDesigns(): Design[] {
  const all: Design[] = [
    { size: 12, levels: new Array(11).fill(2), createRows: createL12 },
    { size: 18, levels: [2, ...new Array(7).fill(3)], createRows: createL18 },
  ];
  for (const order of Object.keys(FIELDS).map(Number)) {
    for (let dimensions = 2, size = order * order; size <= MAX_ROWS; dimensions++, size *= order) {
      const levels = new Array((size - 1) / (order - 1)).fill(order);
      all.push({ size, levels, createRows: (columns) => createLinearArray(order, dimensions, columns) });
    }
  }
  return all.sort((a, b) => a.size - b.size);
}

/** Assigns each factor the first unused column with enough levels. Undefined if a factor has none. */
function assignColumns(levels: readonly number[], design: Design): number[] | undefined {
  const assignedColumns: number[] = [];
  for (const count of levels) {
    assignedColumns.push(
      design.levels.findIndex((available, column) => available >= count && !assignedColumns.includes(column)),
    );
  }
  return assignedColumns.includes(-1) ? undefined : assignedColumns;
}

/**
 * Returns the smallest orthogonal array for factors with the level counts in `levels`. A factor with fewer levels than
 * its column repeats some, which keeps the frequencies proportional and the main effects unconfounded.
 */
export function orthogonalArray(levels: readonly number[]): OrthogonalArray {
  if (
    !Array.isArray(levels) ||
    levels.length === 0 ||
    levels.some((count) => !Number.isInteger(count) || count < 2 || count > MAX_LEVELS)
  ) {
    throw new InputError('invalid-setting', `An orthogonal array needs factors of 2 to ${MAX_LEVELS} levels each.`, {
      min: 2,
      max: MAX_LEVELS,
    });
  }
  const design = listDesigns().find((each) => assignColumns(levels, each));
  if (!design)
    throw new InputError(
      'limit-exceeded',
      `No array of up to ${MAX_ROWS} rows fits these factors. Reduce the number of factors or levels.`,
      { levels, max: MAX_ROWS },
    );
  const columns = assignColumns(levels, design) as number[];
  const rows =
    multiplyAll(levels) <= design.size
      ? createFullFactorial(levels)
      : design
          .createRows(Math.max(...columns) + 1)
          .map((row) => columns.map((column, index) => row[column] % levels[index]));
  return { name: `L${rows.length}`, rows };
}
