import { sin } from '../wasm/math.ts';

/** The term of coordinate i (from 1), which the function subtracts. */
function computeTerm(x: number, i: number): number {
  const ridge = sin((i * x * x) / Math.PI);
  const fifth = ridge * ridge * ridge * ridge * ridge;
  return sin(x) * fifth * fifth * fifth * fifth;
}

/** The maximiser of ridge k, near i x^2 / pi = (k + 1/2) pi, by ternary search. */
function findRidgeMaximum(i: number, k: number): number {
  let low = Math.PI * Math.sqrt((k + 0.3) / i);
  let high = Math.PI * Math.sqrt((k + 0.7) / i);
  for (let step = 0; step < 60; step++) {
    const third = (high - low) / 3;
    if (computeTerm(low + third, i) < computeTerm(high - third, i)) low += third;
    else high -= third;
  }
  return (low + high) / 2;
}

/** The function is separable, and each coordinate's best ridge is one of the two nearest to pi / 2. */
export function findMichalewiczMinimum(dimensions: number): { point: number[]; cost: number } {
  const point = Array.from({ length: dimensions }, (_, index) => {
    const i = index + 1;
    const ridgeIndex = Math.max(0, Math.floor(i / 4 - 0.5));
    const [left, right] = [findRidgeMaximum(i, ridgeIndex), findRidgeMaximum(i, Math.min(ridgeIndex + 1, i - 1))];
    return computeTerm(left, i) >= computeTerm(right, i) ? left : right;
  });
  return { point, cost: point.reduce((sum, x, index) => sum - computeTerm(x, index + 1), 0) };
}
