export const shiftedSphere = (x) => x.reduce((sum, value, index) => sum + (value - 1 - index) ** 2, 0);
export const BOUNDS = [
  [-5, 5],
  [-5, 5],
];
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Omits the fields that may differ between equivalent runs. */
export function getDeterministicFields({
  seconds: _seconds,
  checkpoint: _checkpoint,
  diagnostics: _diagnostics,
  ...rest
}) {
  return rest;
}

/** A checkpoint store backed by an array. */
export function createMemoryStore(lines = []) {
  return { lines, read: () => lines.slice(), append: (line) => lines.push(line) };
}
