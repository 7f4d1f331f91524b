import { describeValue, InputError } from '../core/errors.ts';
import type { Sample } from './summary.ts';

/** Rejects empty `values` and NaN, which cannot be ranked. Infinities are valid. */
export function checkSample(testName: string, values: Sample): void {
  if (!values?.length)
    throw new InputError('insufficient-data', `${testName} requires at least one number in each sample.`);
  for (let index = 0; index < values.length; index++) {
    if (typeof values[index] === 'number' && !Number.isNaN(values[index])) continue;
    throw new InputError(
      'malformed-input',
      `${testName} received ${describeValue(values[index])} at index ${index}. Remove it, or pass Infinity to rank it last.`,
      { index },
    );
  }
}
