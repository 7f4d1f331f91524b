// A toroidal square lattice of agents, with MAGA's competition, crossover and mutation operators.
import operatorsBinary, { type Kernels } from '#wasm/operators';
import { type Context, newPopulation, type Steps } from '../../search/contract.ts';
import { CoordinateMoves } from '../../search/operators/coordinate-moves.ts';
import type { Population } from '../../search/population.ts';
import type { RealSpace } from '../../search/spaces/real.ts';
import type { Block } from '../../wasm/workspace.ts';

/** Rows of the orthogonal array L9. */
const ORTHOGONAL_ARRAY_ROWS = 9;
/** loser + U(0, 2) (winner - loser), which is distributed as winner + U(-1, 1) (winner - loser). */
const MAX_COMPETITION_STEP = 2;

export class Lattice {
  private readonly context: Context<RealSpace>;
  readonly agents: Population;
  private readonly sideLength: number;
  private readonly kernels: Kernels;
  private readonly offspring: Population;
  private readonly orthogonalTrials: Population;
  private readonly mutations: CoordinateMoves;
  /** The index of the agent that each offspring replaces. */
  private readonly targetIndices: Block<Int32Array>;
  private readonly indices: Block<Int32Array>;
  private readonly cutPoints: Block<Int32Array>;

  /** `agents.size` must be a perfect square. */
  constructor(context: Context<RealSpace>, agents: Population) {
    this.context = context;
    this.agents = agents;
    const { space, workspace } = context;
    this.sideLength = Math.sqrt(agents.size);
    this.kernels = workspace.load(operatorsBinary);
    this.offspring = newPopulation(space, agents.size);
    this.orthogonalTrials = newPopulation(space, ORTHOGONAL_ARRAY_ROWS * agents.size);
    this.mutations = new CoordinateMoves(space, agents.size);
    this.targetIndices = workspace.int32(agents.size);
    this.indices = workspace.int32(2 * agents.size);
    this.cutPoints = workspace.int32(3 * agents.size);
  }

  /** The best agent in the von Neumann neighborhood of `agent`. */
  findBestNeighbor(agent: number): number {
    const { agents, sideLength } = this;
    const column = agent % sideLength;
    const left = column === 0 ? agent + sideLength - 1 : agent - 1;
    const right = column === sideLength - 1 ? agent - column : agent + 1;
    const above = agent < sideLength ? agent - sideLength + agents.size : agent - sideLength;
    const below = agent + sideLength < agents.size ? agent + sideLength : column;
    return this.selectBetter(this.selectBetter(left, right), this.selectBetter(above, below));
  }

  /** Replaces each agent that is worse than its best neighbor by a point near that neighbor, or by its inversion. */
  *runCompetition(inversionRate: number): Steps {
    const { space, random } = this.context;
    const { agents } = this;
    const { rowBytes } = space;
    const [targets, winners] = [this.targetIndices.values, this.indices.values];
    let count = 0;
    for (let agent = 0; agent < agents.size; agent++) {
      winners[count] = this.findBestNeighbor(agent);
      if (agents.isBetterThan(winners[count], agents, agent)) targets[count++] = agent;
    }
    const replacements = this.offspring.slice(0, count);
    replacements.gather(agents, this.targetIndices);
    const words = random.drawWords((count * rowBytes) / 16);
    const { pointer } = this.indices;
    this.kernels.moveTowardTargets(
      replacements.rows,
      agents.rows,
      pointer,
      count,
      rowBytes,
      words,
      MAX_COMPETITION_STEP,
    );
    if (inversionRate > 0) this.applyInversion(replacements, inversionRate);
    yield* this.evaluateAndReplace(replacements);
  }

  /** With probability `rate`, replaces an agent by the best of nine orthogonal combinations with its best neighbor. */
  *crossAgents(rate: number): Steps {
    const { space, random } = this.context;
    const { agents } = this;
    const count = this.sampleTargets(rate);
    const [targets, pairs, cutPoints] = [this.targetIndices.values, this.indices.values, this.cutPoints.values];
    for (let pair = 0; pair < count; pair++) {
      pairs[2 * pair] = targets[pair];
      pairs[2 * pair + 1] = this.findBestNeighbor(targets[pair]);
      for (let cut = 3 * pair; cut < 3 * pair + 3; cut++) cutPoints[cut] = 1 + random.drawIndex(space.dimensions - 1);
      cutPoints.subarray(3 * pair, 3 * pair + 3).sort();
    }
    const trials = this.orthogonalTrials.slice(0, ORTHOGONAL_ARRAY_ROWS * count);
    this.kernels.buildOrthogonalTrials(
      trials.rows,
      agents.rows,
      this.indices.pointer,
      this.cutPoints.pointer,
      count,
      space.rowBytes,
    );
    yield trials;
    for (let pair = 0; pair < count; pair++) {
      const combinations = trials.slice(ORTHOGONAL_ARRAY_ROWS * pair, ORTHOGONAL_ARRAY_ROWS);
      agents.copyMember(this.targetIndices.values[pair], combinations, combinations.findBestIndex());
    }
  }

  /** With probability `rate`, adds a Gaussian step to one coordinate. `deviation` is a fraction of its range. */
  *mutateAgents(rate: number, deviation: number): Steps {
    const { random } = this.context;
    const { mutations } = this;
    const mutants = this.offspring.slice(0, this.sampleTargets(rate));
    mutants.gather(this.agents, this.targetIndices);
    for (let mutant = 0; mutant < mutants.size; mutant++) {
      mutations.setMove(mutant, random.drawIndex(mutations.freeCoordinates.length), deviation * random.normal());
    }
    mutations.apply(mutants, mutants);
    yield* this.evaluateAndReplace(mutants);
  }

  private applyInversion(replacements: Population, rate: number): void {
    const { space, random } = this.context;
    const { rowBytes, dimensions, lower, upper } = space;
    const [winners, segmentEnds] = [this.indices.values, this.cutPoints.values.fill(0)];
    for (let replacement = 0; replacement < replacements.size; replacement++) {
      if (random.uniform() >= rate) continue;
      replacements.copyMember(replacement, this.agents, winners[replacement]);
      const [first, second] = [random.drawIndex(dimensions), random.drawIndex(dimensions)];
      segmentEnds[2 * replacement] = Math.min(first, second);
      segmentEnds[2 * replacement + 1] = Math.max(first, second);
    }
    const { rows, size } = replacements;
    this.kernels.reverseSegments(rows, this.cutPoints.pointer, size, rowBytes, lower.pointer, upper.pointer);
  }

  /** Writes each index but the best agent's to `targetIndices` with probability `rate`. Returns the count. */
  private sampleTargets(rate: number): number {
    const best = this.agents.findBestIndex();
    const targets = this.targetIndices.values;
    let count = 0;
    for (let agent = 0; agent < this.agents.size; agent++) {
      if (this.context.random.uniform() < rate && agent !== best) targets[count++] = agent;
    }
    return count;
  }

  private *evaluateAndReplace(offspring: Population): Steps {
    yield offspring;
    const targets = this.targetIndices.values;
    for (let index = 0; index < offspring.size; index++) this.agents.copyMember(targets[index], offspring, index);
  }

  private selectBetter(first: number, second: number): number {
    return this.agents.isBetterThan(second, this.agents, first) ? second : first;
  }
}
