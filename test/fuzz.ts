import * as fc from 'fast-check';

/** Set YAYLA_FUZZ_RUNS for a longer search. */
export const FUZZ_RUNS = Number(process.env.YAYLA_FUZZ_RUNS ?? 300);

function listPaths(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  // Long lists of numbers would dominate the sampled paths.
  const keys = Object.keys(value).slice(0, Array.isArray(value) ? 3 : undefined);
  return [path, ...keys.flatMap((key) => listPaths(value[key], [...path, key]))];
}

/** Copies of a JSON document with one value replaced or removed. */
export function generateCorruptedCopies(document) {
  const values = [undefined, null, -1, 0, 1, 2, 0.5, 1e9, 1e308, '', 'x', '__proto__', true, [], {}, [0], [[]], [null]];
  return fc.tuple(fc.constantFrom(...listPaths(document).slice(1)), fc.constantFrom(...values)).map(([path, value]) => {
    const copy = structuredClone(document);
    path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)] = value;
    return { text: JSON.stringify(copy), [fc.toStringMethod]: () => JSON.stringify([path, value]) };
  });
}
