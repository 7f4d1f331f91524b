// Scalar references for the BBOB functions, following their report, on the same instance parameters as the kernels.
import { getRowLength } from '../functions/bbob/matrices.ts';
import { createInstanceParameters, getInstanceSeed, type InstanceParameters } from '../functions/bbob/parameters.ts';
import { generateOptimalCost } from '../functions/bbob/random.ts';
import { CLASSIC_FORMULAS, type Formula } from './classic.ts';

const { PI, abs, cos, exp, floor, log, max, min, round, sign, sin, sqrt } = Math;
const { sphere, rastrigin, rosenbrock } = CLASSIC_FORMULAS;

function sum(count: number, term: (index: number) => number): number {
  let total = 0;
  for (let index = 0; index < count; index++) total += term(index);
  return total;
}

function multiplyByMatrix(x: number[], matrix: Float64Array): number[] {
  const length = getRowLength(x.length);
  return x.map((_, column) => {
    let total = 0;
    for (let row = 0; row < x.length; row++) total += x[row] * matrix[row * length + column];
    return total;
  });
}

function applyOscillation(x: number): number {
  if (x === 0) return 0;
  const h = log(abs(x));
  return sign(x) * exp(h + 0.049 * (sin((x > 0 ? 10 : 5.5) * h) + sin((x > 0 ? 7.9 : 3.1) * h)));
}

const applyAsymmetry = (x: number[], beta: number): number[] =>
  x.map((value, i) => (value > 0 ? value ** (1 + ((beta * i) / (x.length - 1)) * sqrt(value)) : value));
const computeBoundaryPenalty = (x: number[], limit: number): number =>
  sum(x.length, (i) => max(0, abs(x[i]) - limit) ** 2);

/** Each takes z = (x - shift) firstMatrix. */
function createFormulas(
  n: number,
  { shift, weights, secondMatrix }: Required<InstanceParameters>,
): Record<number, (z: number[]) => number> {
  const scale = (z: number[], offset = 0): number[] => z.map((value, i) => value * weights[i] + offset);
  const alignSigns = (z: number[]): number[] => z.map((value, i) => 2 * sign(shift[i]) * value);
  const sumWeightedSquares = (z: number[]): number => sum(n, (i) => weights[i] * z[i] * z[i]);
  const ellipsoid = (z: number[]): number => sumWeightedSquares(z.map(applyOscillation));
  const schaffer = (x: number[]): number => {
    const z = multiplyByMatrix(applyAsymmetry(x, 0.5), secondMatrix);
    const term = (s: number): number => sqrt(s) * (1 + sin(50 * s ** 0.2) ** 2);
    return (sum(n - 1, (i) => term(sqrt(z[i] ** 2 + z[i + 1] ** 2))) / (n - 1)) ** 2;
  };
  const gallagher = (z: number[]): number => {
    let maxHeight = 0;
    for (let offset = 0; offset < secondMatrix.length; offset += 1 + 2 * n) {
      const exponent = sum(n, (i) => secondMatrix[offset + 2 + 2 * i] * (z[i] - secondMatrix[offset + 1 + 2 * i]) ** 2);
      maxHeight = max(maxHeight, 10 * exp(secondMatrix[offset] + exponent));
    }
    return applyOscillation(10 - maxHeight) ** 2;
  };
  return {
    1: sphere,
    2: ellipsoid,
    3: (z) => rastrigin(scale(applyAsymmetry(z.map(applyOscillation), 0.2))),
    4: (z) => rastrigin(scale(z.map((value, i) => applyOscillation(value) * (i % 2 === 0 && value > 0 ? 10 : 1)))),
    5: (z) => sum(n, (i) => max(0, -weights[i] * z[i])),
    6: (z) => applyOscillation(sum(n, (i) => (z[i] * shift[i] > 0 ? 100 * z[i] : z[i]) ** 2)) ** 0.9,
    7(z) {
      const steps = z.map((value) => (abs(value) > 0.5 ? floor(0.5 + value) : floor(0.5 + 10 * value) / 10));
      return 0.1 * max(abs(z[0]) / 1e4, sumWeightedSquares(multiplyByMatrix(steps, secondMatrix)));
    },
    8: (z) => rosenbrock(scale(z, 1)),
    9: (z) => rosenbrock(scale(z, 0.5)),
    10: ellipsoid,
    11: ellipsoid,
    12: (z) => sumWeightedSquares(multiplyByMatrix(applyAsymmetry(z, 0.5), secondMatrix)),
    13: (z) => z[0] ** 2 + 100 * sqrt(sphere(z.slice(1))),
    14: (z) => sqrt(sum(n, (i) => abs(z[i]) ** (2 + (4 * i) / (n - 1)))),
    15: (z) => rastrigin(multiplyByMatrix(applyAsymmetry(z.map(applyOscillation), 0.2), secondMatrix)),
    16(x) {
      const z = multiplyByMatrix(x.map(applyOscillation), secondMatrix);
      let total = 0;
      for (let a = 1, b = 1; a >= 2 ** -11; a /= 2, b *= 3)
        total += a * sum(n, (i) => cos(2 * PI * b * (z[i] + 0.5)) + 1);
      return 10 * (total / n) ** 3;
    },
    17: schaffer,
    18: schaffer,
    19(x) {
      const z = scale(x, 0.5);
      const term = (s: number): number => s / 4000 - cos(s);
      return 10 + (10 / (n - 1)) * sum(n - 1, (i) => term(100 * (z[i] ** 2 - z[i + 1]) ** 2 + (z[i] - 1) ** 2));
    },
    20(x) {
      const mixed = alignSigns(x).map((value, i, all) => value + 0.25 * (i > 0 ? all[i - 1] : 0));
      const z = scale(mixed, 4.2096874633).map((value) => 100 * value);
      return (
        4.189828872724339 -
        sum(n, (i) => z[i] * sin(sqrt(abs(z[i])))) / (100 * n) +
        computeBoundaryPenalty(z, 500) / 100
      );
    },
    21: gallagher,
    22: gallagher,
    23(z) {
      let product = 1;
      for (const [i, value] of z.entries()) {
        let total = 0;
        for (let power = 2; power <= 2 ** 32; power *= 2) total += abs(power * value - round(power * value)) / power;
        product *= (1 + (i + 1) * total) ** (10 / n ** 1.2);
      }
      return (10 / n ** 2) * (product - 1);
    },
    24(x) {
      const z = alignSigns(x);
      const s = 1 - 1 / (2 * sqrt(n + 20) - 8.2);
      const funnelDistance = 2.5 + sqrt((2.5 ** 2 - 1) / s);
      const rotated = multiplyByMatrix(z, secondMatrix);
      return (
        min(sphere(z), n + s * sum(n, (i) => (z[i] + funnelDistance) ** 2)) +
        10 * (n - sum(n, (i) => cos(2 * PI * rotated[i])))
      );
    },
  };
}

export function createBbobFormula(id: number, dimensions: number, instance: number): Formula {
  const seed = getInstanceSeed(id, instance);
  const parameters = createInstanceParameters(id, dimensions, seed);
  const { shift, firstMatrix, penaltyWeight = 0 } = parameters;
  const [formula, optimum] = [
    createFormulas(dimensions, parameters as Required<InstanceParameters>)[id],
    generateOptimalCost(seed),
  ];
  return (point) => {
    const x: number[] = [];
    for (let i = 0; i < dimensions; i++) x.push(point[i]);
    const z = shift ? x.map((value, i) => value - shift[i]) : x;
    return (
      formula(firstMatrix ? multiplyByMatrix(z, firstMatrix) : z) +
      (penaltyWeight && penaltyWeight * computeBoundaryPenalty(x, 5)) +
      optimum
    );
  };
}
