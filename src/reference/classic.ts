// Scalar references for the classic test functions, in their textbook form.
const { PI, E, abs, cos, exp, sin, sqrt } = Math;

export type Formula = (x: ArrayLike<number>) => number;

function sphere(x: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < x.length; i++) sum += x[i] * x[i];
  return sum;
}

function sumCosines(x: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < x.length; i++) sum += cos(2 * PI * x[i]);
  return sum;
}

export const CLASSIC_FORMULAS: Readonly<Record<string, Formula>> = {
  sphere,
  rastrigin: (x) => 10 * x.length + sphere(x) - 10 * sumCosines(x),
  rosenbrock(x) {
    let sum = 0;
    for (let i = 0; i < x.length - 1; i++) sum += 100 * (x[i + 1] - x[i] * x[i]) ** 2 + (x[i] - 1) ** 2;
    return sum;
  },
  griewank(x) {
    let product = 1;
    for (let i = 0; i < x.length; i++) product *= cos(x[i] / sqrt(i + 1));
    return sphere(x) / 4000 - product + 1;
  },
  ackley: (x) => -20 * exp(-0.2 * sqrt(sphere(x) / x.length)) - exp(sumCosines(x) / x.length) + 20 + E,
  eggholder: (x) => -(x[1] + 47) * sin(sqrt(abs(x[1] + x[0] / 2 + 47))) - x[0] * sin(sqrt(abs(x[0] - (x[1] + 47)))),
  michalewicz(x) {
    let sum = 0;
    for (let i = 0; i < x.length; i++) sum -= sin(x[i]) * sin(((i + 1) * x[i] * x[i]) / PI) ** 20;
    return sum;
  },
  'six-hump-camel': (x) =>
    (4 - 2.1 * x[0] ** 2 + x[0] ** 4 / 3) * x[0] ** 2 + x[0] * x[1] + (4 * x[1] ** 2 - 4) * x[1] ** 2,
  levy(x) {
    const w = (i: number): number => 1 + (x[i] - 1) / 4;
    const last = w(x.length - 1);
    let sum = sin(PI * w(0)) ** 2 + (last - 1) ** 2 * (1 + sin(2 * PI * last) ** 2);
    for (let i = 0; i < x.length - 1; i++) sum += (w(i) - 1) ** 2 * (1 + 10 * sin(PI * w(i) + 1) ** 2);
    return sum;
  },
  'rotated-hyper-ellipsoid'(x) {
    let sum = 0;
    for (let i = 0; i < x.length; i++) sum += (x.length - i) * x[i] * x[i];
    return sum;
  },
  shubert(x) {
    let product = 1;
    for (let i = 0; i < x.length; i++) {
      let sum = 0;
      for (let j = 1; j <= 5; j++) sum += j * cos((j + 1) * x[i] + j);
      product *= sum;
    }
    return product;
  },
};
