import { expect, test } from 'vitest';
import elementwiseBinary from '#wasm/elementwise';
import { Random } from '../../src/wasm/random.ts';
import { Workspace } from '../../src/wasm/workspace.ts';

const workspace = new Workspace();
const kernels = workspace.load(elementwiseBinary);
const random = new Random(workspace, 'math');

function applyKernel(name, ...inputs) {
  return workspace.runScoped(() => {
    const pointers = inputs.map((input) => workspace.float64(input).pointer);
    const output = workspace.float64(inputs[0].length);
    kernels[`${name}Each`](...pointers, output.pointer, output.length);
    return Array.from(output.values);
  });
}

const drawValues = (drawValue) => Array.from({ length: 20_000 }, drawValue);
const drawUniform = (lower, upper) => drawValues(() => lower + (upper - lower) * random.uniform());
const drawMagnitudes = (minExponent, maxExponent) => drawUniform(minExponent, maxExponent).map((power) => 10 ** power);
const mixSigns = (values) => values.map((value, index) => (index % 3 ? value : -value));

function computeMaxUlpError(name, ...inputs) {
  const ulpErrors = applyKernel(name, ...inputs).map((value, index) => {
    const expected = Math[name](...inputs.map((input) => input[index]));
    return (
      Math.abs(value - expected) / Math.max(2 ** (Math.floor(Math.log2(Math.abs(expected))) - 52), Number.MIN_VALUE)
    );
  });
  return Math.max(...ulpErrors);
}

test.each([
  ['sin', mixSigns(drawMagnitudes(-20, 9))],
  ['cos', mixSigns(drawMagnitudes(-20, 9))],
  ['sin', drawMagnitudes(9, 300)],
  ['cos', drawValues((_, index) => (index + 0.5) * Math.PI)],
  ['exp', drawUniform(-745, 709)],
  ['exp', drawUniform(-1, 1)],
  ['log', drawMagnitudes(-320, 308)],
  ['log', drawUniform(0.5, 2)],
  ['tanh', mixSigns(drawMagnitudes(-20, 2))],
])('%s is accurate to four units in the last place (%#)', (name, input) => {
  expect(computeMaxUlpError(name, input)).toBeLessThanOrEqual(4);
});

test('pow is accurate to four units in the last place', () => {
  expect(computeMaxUlpError('pow', drawMagnitudes(-9, 9), drawUniform(-30, 30))).toBeLessThanOrEqual(4);
  expect(computeMaxUlpError('pow', drawUniform(0.5, 2), drawUniform(-100, 100))).toBeLessThanOrEqual(4);
});

const SPECIAL_VALUES = [Number.NaN, Infinity, -Infinity, 0];

test.each(['sin', 'cos', 'exp', 'log', 'tanh'])('%s treats special values as JavaScript does', (name) => {
  expect(applyKernel(name, SPECIAL_VALUES)).toEqual(SPECIAL_VALUES.map(Math[name]));
});

test('overflow, underflow, negative bases and integer powers are exact', () => {
  expect(applyKernel('exp', [710, 1e300, -746, -1e300])).toEqual([Infinity, Infinity, 0, 0]);
  const [bases, exponents] = [
    [2, 3, 10, 1, -2, -8, 0, 0, 10, 10],
    [10, 2, 5, 1e200, 3, 0.5, 0, -1, 400, -400],
  ];
  expect(applyKernel('pow', bases, exponents)).toEqual([1024, 9, 1e5, 1, -8, Number.NaN, 1, Infinity, Infinity, 0]);
});
