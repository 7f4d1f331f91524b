// The available text of the paper has no equations, so the operators are reconstructions (docs/algorithms.md).
import operatorsBinary from '#wasm/operators';
import { defineAlgorithm } from '../../search/algorithm.ts';
import { initialPopulation, newPopulation } from '../../search/contract.ts';
import { createPopulationOption } from '../../search/options.ts';
import type { Population } from '../../search/population.ts';
import { exp, pow } from '../../wasm/math.ts';
import type { Random } from '../../wasm/random.ts';
import { computeRelativeCosts, ParentPairs } from './parent-pairs.ts';

function findBetterNeighbor(agents: Population, agent: number): number {
  const left = (agent === 0 ? agents.size : agent) - 1;
  const right = agent + 1 === agents.size ? 0 : agent + 1;
  return agents.isBetterThan(right, agents, left) ? right : left;
}

/** pc = relativeCost^(1 / distance). `relativeCost` is (fmax - f) / (fmax - favg) of the better parent. */
export function computeCrossoverProbability(relativeCost: number, distance: number): number {
  if (distance === 0) return 0;
  return relativeCost === 0 || relativeCost === 1 ? relativeCost : pow(relativeCost, 1 / distance);
}

/** Inverse transform sampling, for a small `mean`. */
function samplePoisson(mean: number, random: Random): number {
  let count = 0;
  let probability = exp(-mean);
  for (let remaining = random.uniform(); remaining > probability && probability > 0; probability *= mean / ++count)
    remaining -= probability;
  return count;
}

export const laga = defineAlgorithm({
  name: 'laga',
  description: 'Chain-like agent genetic algorithm: agents on a ring compete and cross with their two neighbours',
  citation: 'Journal article 1001-3695(2008)05-1315-04; the operators are reconstructed',
  options: {
    populationSize: createPopulationOption(30, 3),
    mutationGrowth: {
      kind: 'number',
      min: 0,
      max: 20,
      default: 1,
      description: 'Mean number of extra bit flips at Hamming distance 0 from the better neighbour',
    },
    patience: {
      kind: 'integer',
      min: 1,
      max: 1_000_000,
      default: 20,
      description: 'Generations with no change in mean fitness before convergence',
    },
  },

  *bits(context, { populationSize: size, mutationGrowth, patience: maxStagnantGenerations }) {
    const { space, workspace, kernels, random } = context;
    const { rowBytes, length } = space;
    const { flipByCount } = workspace.load(operatorsBinary);
    const agents = yield* initialPopulation(context, size);
    const survivors = newPopulation(space, size);
    const children = newPopulation(space, size);
    const pairs = new ParentPairs(context, size);
    const competitionPairs = workspace.int32(2 * size);
    const relativeCosts = workspace.float64(size);
    const flipCounts = workspace.int32(size);

    /** A dominated agent retains the bits equal to its neighbor's and resamples the rest: uniform crossover. */
    function runCompetition(): void {
      const [parents, competitors] = [pairs.parents.values, competitionPairs.values];
      for (let agent = 0; agent < size; agent++) {
        const neighbor = findBetterNeighbor(agents, agent);
        parents[2 * agent] = agent;
        parents[2 * agent + 1] = neighbor;
        competitors[2 * agent] = agent;
        competitors[2 * agent + 1] = agents.isBetterThan(neighbor, agents, agent) ? neighbor : agent;
      }
      const words = random.drawWords((size * rowBytes) / 4);
      kernels.uniformCrossover(survivors.rows, agents.rows, competitionPairs.pointer, size, rowBytes, words);
    }

    function crossAgents(distances: Int32Array): void {
      computeRelativeCosts(agents, relativeCosts);
      const [parents, costs] = [pairs.parents.values, relativeCosts.values];
      pairs.crossParents(children, survivors, (agent) =>
        computeCrossoverProbability(Math.min(costs[agent], costs[parents[2 * agent + 1]]), distances[agent]),
      );
    }

    function mutateAgents(distances: Int32Array): void {
      const counts = flipCounts.values;
      let totalFlipCount = 0;
      for (let agent = 0; agent < size; agent++) {
        // At distance 0, competition and crossover change nothing, so force a mutation.
        const minFlipCount = distances[agent] === 0 ? 1 : 0;
        counts[agent] = Math.max(minFlipCount, samplePoisson(1 + mutationGrowth / (1 + distances[agent]), random));
        totalFlipCount += counts[agent];
      }
      flipByCount(children.rows, size, rowBytes, length, flipCounts.pointer, random.drawWords(totalFlipCount));
    }

    for (let stagnantCount = 0; stagnantCount < maxStagnantGenerations;) {
      runCompetition();
      const distances = pairs.computeDistances(survivors);
      crossAgents(distances);
      mutateAgents(distances);
      yield children;
      // Replacement is elitist per index, so the mean fitness is unchanged exactly when no agent improves.
      stagnantCount = agents.keepImproved(children) === 0 ? stagnantCount + 1 : 0;
      context.endGeneration();
    }
  },
});
