import operatorsBinary from '#wasm/operators';
import { defineAlgorithm } from '../../search/algorithm.ts';
import { initialPopulation, newPopulation } from '../../search/contract.ts';
import { Roulette } from '../../search/operators/roulette.ts';
import { createPopulationOption } from '../../search/options.ts';
import { exp } from '../../wasm/math.ts';

/** The bit search has converged after this many time constants (1 / evaporation generations) with no improvement. */
const MAX_STAGNANT_TIME_CONSTANTS = 10;

export const aco = defineAlgorithm({
  name: 'aco',
  description: 'Ant colony: Gaussian sampling around an archive of solutions, or a pheromone value per bit',
  citation: 'Socha and Dorigo (2008), without rotation; for bit masks, reconstructed after Stützle and Hoos (2000)',
  options: {
    populationSize: { ...createPopulationOption(20, 1), description: 'Ants per generation' },
    archiveSize: {
      ...createPopulationOption(50, 2),
      description: 'Real variables: solutions in the archive (k)',
    },
    locality: {
      kind: 'number',
      min: 1e-6,
      max: 100,
      default: 0.1,
      description: 'Real variables: width of the rank weights; smaller is greedier (q)',
    },
    width: {
      kind: 'number',
      min: 0,
      max: 10,
      default: 0.85,
      description: 'Real variables: standard deviation, as a multiple of the mean distance to the archive (ξ)',
    },
    evaporation: {
      kind: 'number',
      min: 0.001,
      max: 1,
      default: 0.1,
      description: 'Bit masks: pheromone evaporation rate per generation (ρ)',
    },
  },

  *real(context, { populationSize, archiveSize, locality: q, width: xi }) {
    const { space, workspace, random } = context;
    const { rowBytes } = space;
    const { sampleAnts } = workspace.load(operatorsBinary);
    // The archive, best first, and then the ants.
    let pool = newPopulation(space, archiveSize + populationSize);
    let nextPool = newPopulation(space, pool.size);
    const order = workspace.int32(pool.size);
    const guides = workspace.int32(populationSize);
    const deviations = workspace.allocate(rowBytes);
    const roulette = new Roulette(context, archiveSize);
    const rankDeviation = q * archiveSize;
    roulette.setWeights((rank) => exp((-rank * rank) / (2 * rankDeviation * rankDeviation)));
    const initialMembers = yield* initialPopulation(context, archiveSize);
    initialMembers.rank(order);
    pool.slice(0, archiveSize).gather(initialMembers, order);

    do {
      const ants = pool.slice(archiveSize);
      roulette.drawIndices(guides);
      // Sorted, so that the kernel computes the mean distances once per distinct guide.
      guides.values.sort();
      random.fillNormal(ants.rows, (ants.size * rowBytes) / 8);
      sampleAnts(ants.rows, ants.size, rowBytes, pool.rows, archiveSize, guides.pointer, xi, deviations);
      yield ants;
      pool.rank(order);
      nextPool.slice(0, archiveSize).gather(pool, order);
      [pool, nextPool] = [nextPool, pool];
      context.endGeneration();
    } while (pool.isBetterThan(0, pool, archiveSize - 1));
  },

  *bits(context, { populationSize, evaporation }) {
    const { space, workspace, random } = context;
    const { rowBytes, length } = space;
    const { samplePheromones, depositPheromones } = workspace.load(operatorsBinary);
    const ants = yield* initialPopulation(context, populationSize);
    const best = newPopulation(space, 1);
    best.copyMember(0, ants, ants.findBestIndex());
    const pheromones = workspace.float32(8 * rowBytes);
    pheromones.values.fill(0.5);

    for (let stagnantCount = 0; stagnantCount * evaporation < MAX_STAGNANT_TIME_CONSTANTS; context.endGeneration()) {
      // Pheromones stay 1 / length from 0 and 1, so a converged ant still flips about one bit.
      depositPheromones(pheromones.pointer, best.rows, rowBytes, evaporation, Math.min(1 / length, 0.25));
      samplePheromones(ants.rows, ants.size, rowBytes, pheromones.pointer, random.drawWords(8 * ants.size * rowBytes));
      yield ants;
      const iterationBest = ants.findBestIndex();
      stagnantCount = ants.isBetterThan(iterationBest, best, 0) ? 0 : stagnantCount + 1;
      if (!best.isBetterThan(0, ants, iterationBest)) best.copyMember(0, ants, iterationBest);
    }
  },
});
