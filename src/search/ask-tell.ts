// Adapts an ask-and-tell generator, which yields points and receives their costs, to the optimiser interface.
import { describeValue, InputError } from '../core/errors.ts';
import type { Optimizer } from './algorithm.ts';
import { type Context, newPopulation, type Steps } from './contract.ts';
import { MAX_POPULATION_SIZE, type OptionOverrides } from './options.ts';
import { getPenalizedCost } from './penalized-cost.ts';
import type { Population } from './population.ts';
import type { Bounds, RealSpace } from './spaces/real.ts';

/** The argument of an ask-and-tell generator. */
export interface AskTellProblem {
  readonly dimensions: number;
  readonly bounds: Bounds;
  /** Remaining evaluations. Infinity when only `iterations` limits the run. */
  readonly evaluations: number;
  /** Remaining generations, each a yield after the first. Infinity without an `iterations` limit. */
  readonly iterations: number;
  /** Remaining seconds. Infinity without a `time` limit. */
  readonly time: number;
  /** An integer in [0, 2^31), for the optimiser's own random generator. Each restart increments it. */
  readonly seed: number;
  readonly options: OptionOverrides;
  /** U[0, 1), seeded. */
  random(): number;
  /** The largest used fraction of the three limits, from 0 to 1. Restarts don't reset it. */
  progress(): number;
}

/** One cost for each point. The cost of an infeasible point is above 1e100 and increases with its violation. */
export type AskTellCosts = number[] & {
  /** 0 for a feasible point. */
  readonly violations: readonly number[];
  /** The costs without the infeasibility penalty. */
  readonly rawCosts: readonly number[];
};

type Point = ArrayLike<number>;

/** Each yield is a generation. Returning signals convergence, and the search is then restarted with a new seed. */
export type AskTellSearch = (problem: AskTellProblem) => Iterator<readonly Point[], unknown, AskTellCosts>;

export const SEED_LIMIT = 2 ** 31;

/** JavaScript names an anonymous function after the property or export that holds it. */
const IMPLICIT_NAMES = ['', 'algorithm', 'default'];

function createProtocolError(requirement: string, received: string): InputError {
  return new InputError('invalid-algorithm', `${requirement}; received ${received}.`, { received });
}

function checkPoints(points: readonly Point[], dimensions: number): void {
  if (!Array.isArray(points) || points.length === 0 || points.length > MAX_POPULATION_SIZE) {
    const received = Array.isArray(points) ? `${points.length} points` : describeValue(points);
    throw createProtocolError(`The optimiser must yield an array of 1 to ${MAX_POPULATION_SIZE} points`, received);
  }
  for (const point of points) {
    if (typeof point !== 'object' || point?.length !== dimensions) {
      const hasLength = typeof point === 'object' && point?.length !== undefined;
      throw createProtocolError(
        `Each point must be a list of ${dimensions} numbers (yield a single point as [[...]])`,
        hasLength ? `a list of ${point.length}` : describeValue(point),
      );
    }
    for (let index = 0; index < dimensions; index++) {
      if (Number.isFinite(point[index])) continue;
      throw createProtocolError('Each coordinate of a point must be a finite number', describeValue(point[index]));
    }
  }
}

function readCosts(batch: Population): AskTellCosts {
  const [costs, rawCosts, violations]: number[][] = [[], [], []];
  for (let index = 0; index < batch.size; index++) {
    rawCosts.push(batch.cost(index));
    violations.push(batch.violation(index));
    costs.push(getPenalizedCost(rawCosts[index], violations[index]));
  }
  return Object.assign(costs, { violations, rawCosts });
}

function createProblem(context: Context<RealSpace>, options: OptionOverrides): AskTellProblem {
  const { space, random, limits, getElapsedSeconds } = context;
  const { iterations = Infinity, time = Infinity } = limits;
  return {
    dimensions: space.dimensions,
    bounds: Array.from(space.lower.values, (lower, index) => [lower, space.upper.values[index]] as const),
    evaluations: context.evaluationsLeft(),
    iterations: iterations - context.getGenerationCount(),
    time: Math.max(0, time - getElapsedSeconds()),
    seed: (context.seed + context.restarts) & (SEED_LIMIT - 1),
    options: { ...options },
    random: () => random.uniform(),
    progress: () => Math.max(context.progress(), time > 0 ? Math.min(1, getElapsedSeconds() / time) : 1),
  };
}

/** `onPoint` receives each point before the runner clamps it to the bounds. */
function* runAskTellSearch(
  context: Context<RealSpace>,
  search: AskTellSearch,
  options: OptionOverrides,
  onPoint?: (point: Float64Array) => void,
): Steps {
  const { space } = context;
  const iterator = search(createProblem(context, options));
  if (typeof iterator?.next !== 'function' || Symbol.asyncIterator in iterator) {
    throw new InputError(
      'invalid-algorithm',
      'An algorithm that is a function must be a synchronous generator: function* (problem) { ... }.',
    );
  }
  let buffer: Population | undefined;
  for (let step = iterator.next(); !step.done;) {
    const points = step.value;
    checkPoints(points, space.dimensions);
    const isFirst = !buffer;
    if (!buffer || buffer.size < points.length) buffer = newPopulation(space, 2 * points.length);
    const batch = buffer.slice(0, points.length);
    for (const [index, point] of points.entries()) {
      const coordinates = space.coordinates(batch, index);
      coordinates.set(point);
      onPoint?.(coordinates);
    }
    yield batch;
    if (!isFirst) context.endGeneration();
    step = iterator.next(readCosts(batch));
  }
  if (!buffer) throw new InputError('invalid-algorithm', 'The optimiser returned without yielding any point.');
}

/** The optimiser has no state: it reads its limits and seed from each run's context. */
export function adaptAskTellSearch(search: AskTellSearch, name: string = search.name): Optimizer {
  return {
    name: IMPLICIT_NAMES.includes(name) ? 'custom' : name,
    description: 'A user-defined ask-and-tell optimiser',
    citation: '',
    options: {},
    acceptsAnyOption: true,
    real: (context, options) => runAskTellSearch(context, search, options),
  };
}

export interface StudyOptimizer extends Optimizer {
  /** The number of yielded points that were out of bounds, and that the runner clamped. */
  getOutOfBoundsCount(): number;
}

/**
 * An optimiser for one run of a study. Stored studies must reproduce, so the seed counts up from `seed` across all the
 * searches of the run (a table task makes several), instead of coming from each context.
 */
export function createStudyOptimizer(
  name: string,
  search: AskTellSearch,
  options: OptionOverrides,
  seed: number,
): StudyOptimizer {
  let nextSeed = seed;
  let outsideCount = 0;
  return {
    ...adaptAskTellSearch(search),
    name,
    real(context: Context<RealSpace>): Steps {
      const [lower, upper] = [context.space.lower.values.slice(), context.space.upper.values.slice()];
      return runAskTellSearch({ ...context, seed: nextSeed++, restarts: 0 }, search, options, (point) => {
        if (point.some((value, index) => value < lower[index] || value > upper[index])) outsideCount++;
      });
    },
    getOutOfBoundsCount: () => outsideCount,
  };
}
