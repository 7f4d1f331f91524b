// Scalar passes over a column, for src/tables/passes.ts.
import { loadWord } from './bytes';

/** Aggregates of the values that are not NaN. */
@unmanaged
class Sums {
  sum: f64 = 0;
  count: f64 = 0;
  nonzeroCount: f64 = 0;
}

/**
 * Adds `numbers` to the aggregates.
 * @param numbers IN f64[length]
 * @param output INOUT Sums
 */
export function sumNumbers(numbers: usize, length: u32, output: usize): void {
  const sums = changetype<Sums>(output);
  let sum = sums.sum;
  let count = 0;
  let nonzeroCount = 0;
  for (const end = numbers + (usize(length) << 3); numbers < end; numbers += 8) {
    const value = load<f64>(numbers);
    if (isNaN(value)) continue;
    sum += value;
    count++;
    nonzeroCount += i32(value != 0);
  }
  sums.sum = sum;
  sums.count += count;
  sums.nonzeroCount += nonzeroCount;
}

/**
 * Increments the count of each row's code.
 * @param codes IN u32[length]
 * @param counts INOUT u32[], indexed by code
 */
export function countCodes(codes: usize, length: u32, counts: usize): void {
  for (let row: u32 = 0; row < length; row++) {
    const count = counts + (usize(loadWord(codes, row)) << 2);
    store<u32>(count, load<u32>(count) + 1);
  }
}

/**
 * Sets numbers[row] = valuesByCode[codes[row]] where the code is not 0.
 * @param codes IN u32[length]
 * @param valuesByCode IN f64[], indexed by code
 * @param numbers INOUT f64[length]
 */
export function lookUpCodes(codes: usize, length: u32, valuesByCode: usize, numbers: usize): void {
  for (let row: u32 = 0; row < length; row++) {
    const code = loadWord(codes, row);
    if (code != 0) store<f64>(numbers + (usize(row) << 3), load<f64>(valuesByCode + (usize(code) << 3)));
  }
}

/**
 * Compacts `rows` to those whose number is NaN, and returns their count.
 * With `isFirstPass`, the input is 0 to count - 1.
 * @param numbers IN f64[], indexed by row
 * @param rows INOUT u32[count]
 */
export function filterNanRows(numbers: usize, rows: usize, count: u32, isFirstPass: bool): u32 {
  let retainedCount: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const row = isFirstPass ? index : loadWord(rows, index);
    store<u32>(rows + (usize(retainedCount) << 2), row);
    retainedCount += u32(isNaN(load<f64>(numbers + (usize(row) << 3))));
  }
  return retainedCount;
}
