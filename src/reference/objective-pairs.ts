// The BBOB and formula kernels paired with their scalar references, as in pairs.ts.
import { listBbobFunctions } from '../functions/bbob/definitions.ts';
import { expression } from '../functions/expressions/expression.ts';
import { newPopulation } from '../search/contract.ts';
import type { KernelObjective } from '../search/problem.ts';
import { createRealSpace } from '../search/spaces/real.ts';
import { Random } from '../wasm/random.ts';
import { Workspace } from '../wasm/workspace.ts';
import { createBbobFormula } from './bbob.ts';
import { CLASSIC_FORMULAS, type Formula } from './classic.ts';
import type { KernelPair } from './pairs.ts';

function createObjectivePair(
  workspace: Workspace,
  name: string,
  objective: KernelObjective,
  formula: Formula,
  count: number,
): KernelPair {
  const space = createRealSpace(workspace, objective.bounds);
  const points = newPopulation(space, count);
  space.sample(points, new Random(workspace, 'pairs'));
  const rows = Array.from({ length: count }, (_, index) => space.coordinates(points, index).slice());
  const score = objective.bind(workspace);
  return {
    name,
    kernel(): number[] {
      score(points);
      return rows.map((_, index) => points.cost(index));
    },
    reference: () => rows.map((row) => formula(row)),
  };
}

export function createBbobPairs(count: number, dimensions: number, instance = 1): KernelPair[] {
  const workspace = new Workspace();
  return listBbobFunctions().map(({ name, instantiate }, index) =>
    createObjectivePair(
      workspace,
      name,
      instantiate(dimensions, instance),
      createBbobFormula(index + 1, dimensions, instance),
      count,
    ),
  );
}

/** Three classic functions written out as formulas of x[0], x[1] and so on. */
export function getClassicFormulaTexts(dimensions: number): Record<string, string> {
  const joinTerms = (count: number, term: (x: string, next: string) => string): string =>
    Array.from({ length: count }, (_, index) => term(`x[${index}]`, `x[${index + 1}]`)).join(' + ');
  return {
    sphere: joinTerms(dimensions, (x) => `${x}^2`),
    rosenbrock: joinTerms(dimensions - 1, (x, next) => `100*(${next} - ${x}^2)^2 + (${x} - 1)^2`),
    rastrigin: joinTerms(dimensions, (x) => `10 + ${x}^2 - 10*cos(2*pi*${x})`),
  };
}

/** The reference is JIT-compiled JavaScript, which is a stricter baseline than a scalar interpreter. */
export function createExpressionPairs(count: number, dimensions: number): KernelPair[] {
  const workspace = new Workspace();
  const columns = Array.from({ length: dimensions }, (_, index) => ({ name: `x[${index}]` }));
  const bounds = columns.map(() => [-5, 5] as const);
  return Object.entries(getClassicFormulaTexts(dimensions)).map(([name, text]) => {
    const objective = { bounds, bind: () => expression(text).bindColumns(workspace, columns) };
    return createObjectivePair(workspace, name, objective, CLASSIC_FORMULAS[name], count);
  });
}
