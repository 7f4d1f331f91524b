import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { listFunctionNames } from '../../src/functions/expressions/operations.ts';
import { expression } from '../../src/functions/index.ts';
import { createExpressionPairs } from '../../src/reference/objective-pairs.ts';
import { Population } from '../../src/search/population.ts';
import { Workspace } from '../../src/wasm/workspace.ts';

const workspace = new Workspace();
const COLUMNS = [{ name: 'x' }, { name: 'y' }, { name: 'kind', labels: ['a', 'long_name'] }];

function evaluateFormula(formula, point = [3, -2, 1], tolerance = undefined) {
  return workspace.runScoped(() => {
    const score = expression(formula).bindColumns(workspace, COLUMNS, tolerance);
    const batch = Population.allocate(workspace, 1, 32);
    workspace.doubles.set(point, batch.rows / 8);
    score(batch);
    return batch.cost(0);
  });
}

test.each([
  ['-x^2', -9],
  ['-x**2', -9],
  ['(-x)^2', 9],
  ['2^3^2', 512],
  ['2^-1*4', 2],
  ['y^3', -8],
  ['y^-2', 0.25],
  ['y^0', 1],
  ['x - y - 1', 4],
  ['12 / x / 2', 2],
  ['1 + 2 * x', 7],
  ['x - -y', 1],
  ['+x', 3],
  ['7', 7],
  ['y % x', 1],
  ['1.5e1 + .5', 15.5],
  ['x > y ? 1 : 2', 1],
  ['x < y ? 1 : y < 0 ? 2 : 3', 2],
  ['10 * (x >= 3) + (x > 3)', 10],
  ['y < 0 < x', 1],
  ['0 < x < 2', 0],
  ['x > 0 && y > 0', 0],
  ['x > 0 or y > 0', 1],
  ['not x == 3', 0],
  ['x != y', 1],
  ['y < 0 or sqrt(y) < 1', 1],
  ['kind == "long_name" ? 5 : 6', 5],
  ["'a' != kind", 1],
  ['min(x, 4, y)', -2],
  ['max(x, 4, y)', 4],
  ['hypot(x, 4, 12)', 13],
  ['round(-2.5) + round(0.49999999999999994)', -2],
  ['ln(e)', 1],
  ['cos(pi)', -1],
  ['2 × x − 1', 5],
  ['sqrt(y)', Number.NaN],
  ['1/0', Infinity],
])('%s is %d at x = 3, y = -2', (formula, value) => {
  expect(evaluateFormula(formula)).toBe(value);
});

test.each(listFunctionNames().filter((name) => name !== 'ln'))('%s agrees with Math', (name) => {
  for (const [x, y] of [
    [0.3, 1.7],
    [-0.8, 2],
    [2.5, -0.4],
    [0, 1],
  ]) {
    const [actual, expected] =
      Math[name].length === 1
        ? [evaluateFormula(`${name}(x)`, [x]), Math[name](x)]
        : [evaluateFormula(`${name}(x, y)`, [x, y]), Math[name](x, y)];
    if (Number.isFinite(expected)) expect(actual).toBeCloseTo(expected, 13);
    else expect(actual).toBe(expected);
  }
});

test('random formulas have the values that JavaScript gives the same trees', async () => {
  const BINARY = {
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '*': (a, b) => a * b,
    '<': (a, b) => Number(a < b),
    and: (a, b) => Number(a !== 0 && b !== 0),
  };
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom(['x', 3], ['y', -2], ['0', 0], ['0.5', 0.5]),
      tie('tree').map(([text, value]) => [`(${text}^2)`, value * value]),
      fc
        .tuple(fc.constantFrom(...Object.keys(BINARY)), tie('tree'), tie('tree'))
        .map(([symbol, a, b]) => [`(${a[0]} ${symbol} ${b[0]})`, BINARY[symbol](a[1], b[1])]),
      fc
        .tuple(tie('tree'), tie('tree'), tie('tree'))
        .map(([a, b, c]) => [`(${a[0]} ? ${b[0]} : ${c[0]})`, a[1] ? b[1] : c[1]]),
    ),
  }));
  await fc.assert(
    fc.property(tree, ([text, value]) => evaluateFormula(text) === value),
    { seed: 1, numRuns: 500 },
  );
});

test.each([1, 2, 65, 131])('a batch of %i rows agrees with the scalar references', (count) => {
  for (const { kernel, reference } of createExpressionPairs(count, 3)) {
    const expected = reference();
    for (const [index, cost] of kernel().entries()) expect(cost / expected[index]).toBeCloseTo(1, 12);
  }
});

test.each([
  ['x <= 1', 2],
  ['x >= 1', 0],
  ['x = y', 4.5],
  ['x == 3.25', 0],
  ['4 <= x <= 5', 1],
  ['x <= 1 and y >= 1', 5],
  ['x <= 1 or y >= 1', 2],
  ['x < 3', Number.EPSILON],
  ['sqrt(y) <= 1', Infinity],
  ['kind == "a" ? x <= 0 : x <= 2', 1],
])('the constraint %s has a violation of %d, with a tolerance of 0.5', (formula, violation) => {
  expect(evaluateFormula(formula, undefined, 0.5)).toBe(violation);
});

test.each(
  [
    ['', /ends where it needs a number/],
    ['2x', /Write a product with \*/],
    ['(x', /needs "\)"/],
    ['x +* y', /has "\*"/],
    ['z', /"z", which has no bounds/],
    ['foo(x)', /Unknown function "foo"/],
    ['sin(x, y)', /sin takes 1 argument; received 2/],
    ['max(x)', /2 or more/],
    ['kind + 1', /Text is not a number/],
    ['kind == "b"', /one of: a, long_name/],
    ['process.exit(1)', /has "\."/],
    ['constructor', /no bounds/],
    [`${'('.repeat(201)}x${')'.repeat(201)}`, /more than 200 levels/],
    [`${'-'.repeat(5000)}x`, /more than 200 levels/],
    ['x+'.repeat(100_001), /limit is 200,000/],
    [`${'(0<'.repeat(40)}x${'<1)'.repeat(40)}`, /too many comparisons/],
  ].map(([formula, message]) => [formula.slice(0, 20), formula, message]),
)('"%s" is rejected', (_, formula, message) => {
  expect(() => evaluateFormula(formula)).toThrow(InputError);
  expect(() => evaluateFormula(formula)).toThrow(message);
});

test('a constraint must be a comparison', () => {
  expect(() => evaluateFormula('x + y', undefined, 0)).toThrow(/must be a comparison/);
});

test('a sum of 99,999 terms needs no deep stack', () => {
  expect(evaluateFormula(`${'x+'.repeat(99_998)}x`)).toBe(299_997);
});

test('any token sequence gives a number or an InputError, as an objective and as a constraint', async () => {
  const values = ['x', 'y', 'kind', '"a"', '2', '.5', '1e999', 'pi', 'x[0]', '__proto__'];
  const operators = [...'+-*/%^<>=?:,', '<=', '==', '!=', ' and ', ' or ', '≤'];
  const invalidTokens = [...'()"[.!; \n\0😀', 'not ', 'min(', 'sin(', 'pow(', 'toString('];
  const fragment = fc.oneof(
    {
      weight: 6,
      arbitrary: fc.tuple(fc.constantFrom(...operators), fc.constantFrom(...values)).map((pair) => pair.join('')),
    },
    { weight: 1, arbitrary: fc.constantFrom(...values, ...operators, ...invalidTokens) },
  );
  let accepted = 0;
  await fc.assert(
    fc.property(
      fc.constantFrom(...values, ...invalidTokens),
      fc.array(fragment, { maxLength: 6 }),
      fc.boolean(),
      (first, rest, isConstraint) => {
        const formula = first + rest.join('');
        try {
          const value = evaluateFormula(formula, undefined, isConstraint ? 0.5 : undefined);
          workspace.runScoped(() => expression(formula).bindEqualities(workspace, COLUMNS));
          accepted++;
          return !isConstraint || value >= 0;
        } catch (error) {
          return error instanceof InputError;
        }
      },
    ),
    { seed: 1, numRuns: 4000 },
  );
  expect(accepted).toBeGreaterThan(100);
});
