/** In the order of `Operation` in assembly/functions/expressions/operations.ts. */
export const OPERATIONS = [
  '+',
  '-',
  '*',
  '/',
  'negate',
  'integerPower',
  'pow',
  '%',
  '<=',
  '<',
  'within',
  'isZero',
  'select',
  'min',
  'max',
  'abs',
  'sqrt',
  'exp',
  'log',
  'sin',
  'cos',
  'tanh',
  'floor',
  'ceil',
  'round',
  'sign',
  'tan',
  'asin',
  'acos',
  'atan',
  'atan2',
  'sinh',
  'cosh',
  'cbrt',
  'log2',
  'log10',
  'hypot',
] as const;

export type Operation = (typeof OPERATIONS)[number];

export function listFunctionNames(): string[] {
  return [...OPERATIONS.slice(OPERATIONS.indexOf('min')), 'pow', 'ln'].sort();
}

/** Infinity means variadic, with at least two arguments. */
export function getArity(name: string): number {
  if (name === 'min' || name === 'max' || name === 'hypot') return Infinity;
  return name === 'pow' || name === 'atan2' ? 2 : 1;
}
