// Sparse and run-length-encoded files can declare far more data than they store.
import { InputError } from '../../core/errors.ts';
import { formatCount } from '../../core/format.ts';

/** Up to these sizes, the expansion ratio is not checked. */
const UNCHECKED_SIZES = { cells: 5e6, bytes: 100e6 };

/** Throws if `size`, in cells or bytes, exceeds `maxRatio` times `fileBytes`. */
export function checkExpansion(size: number, unit: 'cells' | 'bytes', fileBytes: number, maxRatio: number): void {
  if (size <= Math.max(UNCHECKED_SIZES[unit], maxRatio * fileBytes)) return;
  throw new InputError(
    'limit-exceeded',
    `The file's ${formatCount(fileBytes)} bytes expand to ${formatCount(size)} ${unit}, and the limit is ${formatCount(maxRatio)} for each byte. Use fewer rows or columns, or save it as CSV.`,
    { received: size, unit, fileBytes, maxRatio },
  );
}
