// Runs a search with an objective on JavaScript arrays, and records every batch.
import { newPopulation } from '../../src/search/contract.ts';
import { Run } from '../../src/search/runner.ts';
import { createBitSpace } from '../../src/search/spaces/bits.ts';
import { createRealSpace } from '../../src/search/spaces/real.ts';
import { Workspace } from '../../src/wasm/workspace.ts';

export const range = (count) => Array.from({ length: count }, (_, index) => index);
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const createBounds = (dimensions, lower = -5, upper = 5) => range(dimensions).map(() => [lower, upper]);
export const shiftedSphere = (x) => sum(x.map((value) => (value - 1.5) ** 2));

/**
 * Pass `bounds` for real vectors, or `length` for bit masks, which are represented by the indices of their set bits.
 * `score` returns a cost or [cost, violation]. Each recorded batch has `rows`, `costs` and `generation`.
 */
export function observeSearch(search, { bounds, length, score, starts, seed = 1, ...limits }) {
  const workspace = new Workspace();
  const space = bounds ? createRealSpace(workspace, bounds) : createBitSpace(workspace, length);
  const readRow = (batch, index) => (bounds ? [...space.coordinates(batch, index)] : space.getOnes(batch, index));
  const startPopulation = starts && newPopulation(space, starts.length);
  for (const [index, row] of (starts ?? []).entries()) {
    if (bounds) space.coordinates(startPopulation, index).set(row);
    else space.setOnes(startPopulation, index, row);
  }
  const run = new Run({ space, starts: startPopulation }, search, { restart: false, ...limits }, `run:${seed}`);
  const batches = [];
  for (let batch = run.ask(); batch; batch = run.ask()) {
    const rows = range(batch.size).map((index) => readRow(batch, index));
    for (const [index, row] of rows.entries()) batch.setScore(index, ...[score(row)].flat());
    batches.push({ rows, costs: rows.map((_, index) => batch.cost(index)), generation: run.generations });
    run.tell(batch.size);
  }
  return { run, batches, best: readRow(run.best, 0), cost: run.best.cost(0) };
}

export const getCosts = (population) => range(population.size).map((index) => population.cost(index));
