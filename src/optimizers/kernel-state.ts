// Loads the kernels of assembly/optimizers, and allocates their state.
import optimizersBinary, { BoundsLayout, type Kernels } from '#wasm/optimizers';
import type { Context, Steps } from '../search/contract.ts';
import type { Population } from '../search/population.ts';
import type { RealSpace } from '../search/spaces/real.ts';
import { allocateStruct, type StructLayout } from '../wasm/struct.ts';
import type { Workspace } from '../wasm/workspace.ts';

/** An upper limit on the bytes that a `layOut` kernel writes to its buffer (assembly/optimizers/layout.ts). */
const MAX_NESTED_STRUCT_BYTES = 512;
/** The limit on populationSize * dimensions, for default and doubled populations. */
export const MAX_POPULATION_COORDINATES = 2e6;

/** A local search or restart is stopped early if it is converging to a cost above `cost - minImprovement`. */
export interface PruningThreshold {
  /** The incumbent's feasible cost. */
  readonly cost: number;
  /** A positive value stops a search from refining the incumbent's optimum a second time. */
  readonly minImprovement: number;
}

export const NO_PRUNING: PruningThreshold = { cost: Infinity, minImprovement: 0 };

export function loadOptimizerKernels({ workspace }: Pick<RealSpace, 'workspace'>): Kernels {
  return workspace.load(optimizersBinary);
}

/** Returns a pointer to a new state struct. The kernel `layOut` assigns its arrays (assembly/optimizers/layout.ts). */
export function allocateState<Fields extends object>(
  workspace: Workspace,
  layout: StructLayout<Fields>,
  layOut: (state: number, buffer: number) => number,
  fields: NoInfer<Fields>,
): number {
  const state = allocateStruct(workspace, layout, fields);
  const byteLength = layOut(state, workspace.getScratch(MAX_NESTED_STRUCT_BYTES));
  layOut(state, workspace.allocate(byteLength));
  return state;
}

/** Returns a pointer to a `Bounds` struct (assembly/optimizers/bounds.ts). */
export function allocateBounds({ workspace, dimensions, rowBytes, lower, upper, steps }: RealSpace): number {
  const widths = workspace.float64(dimensions);
  for (let axis = 0; axis < dimensions; axis++) widths.values[axis] = upper.values[axis] - lower.values[axis];
  return allocateStruct(workspace, BoundsLayout, {
    dimensions,
    rowBytes,
    lower: lower.pointer,
    upper: upper.pointer,
    widths: widths.pointer,
    steps: workspace.float64(steps ?? dimensions).pointer,
  });
}

export function* createEmptySteps(): Steps {}

/** Writes the best of `starts` to `member`, or else an unscored random point, and returns `member`. */
export function selectStartingPoint({ space, starts, random }: Context<RealSpace>, member: Population): Population {
  if (starts) member.copyMember(0, starts, starts.findBestIndex());
  else space.sample(member, random);
  return member;
}
