import { defineAlgorithm } from '../../search/algorithm.ts';
import { initialPopulation, newPopulation } from '../../search/contract.ts';
import { createPopulationOption } from '../../search/options.ts';

/** Neighbors on each side of a particle in the ring topology. */
const RING_RADIUS = 2;

export const pso = defineAlgorithm({
  name: 'pso',
  description: 'Particle swarm: velocities accelerate toward the personal best and the neighbourhood best',
  citation: 'Reconstructed after Kennedy and Eberhart (1995), with the constriction of Clerc and Kennedy (2002)',
  options: {
    populationSize: createPopulationOption(40, 2),
    inertia: { kind: 'number', min: 0, max: 1, default: 0.7298, description: 'Inertia weight (w)' },
    cognitive: {
      kind: 'number',
      min: 0,
      max: 4,
      default: 1.49618,
      description: 'Acceleration toward the personal best (c1)',
    },
    social: {
      kind: 'number',
      min: 0,
      max: 4,
      default: 1.49618,
      description: 'Acceleration toward the neighbourhood best (c2)',
    },
    topology: {
      kind: 'choice',
      choices: ['global', 'ring'],
      default: 'global',
      description: 'Neighbourhood: the entire swarm, or two particles on each side in a ring',
    },
  },

  *real(context, { populationSize, inertia: w, cognitive: c1, social: c2, topology }) {
    const { space, workspace, kernels, random } = context;
    const { rowBytes, lower, upper } = space;
    const particles = yield* initialPopulation(context, populationSize);
    const personalBests = newPopulation(space, populationSize);
    const velocities = workspace.allocate(populationSize * rowBytes);
    const neighborhoodBests = workspace.int32(populationSize);
    const neighborhoodRadius = Math.min(RING_RADIUS, populationSize - 1);
    personalBests.copyFrom(particles);

    do {
      if (topology === 'global') neighborhoodBests.values.fill(personalBests.findBestIndex());
      else kernels.findRingBests(personalBests.scores, populationSize, neighborhoodRadius, neighborhoodBests.pointer);
      kernels.moveParticles(
        particles.rows,
        velocities,
        personalBests.rows,
        neighborhoodBests.pointer,
        populationSize,
        rowBytes,
        lower.pointer,
        upper.pointer,
        random.drawWords((populationSize * rowBytes) / 8),
        w,
        c1,
        c2,
      );
      yield particles;
      personalBests.keepImproved(particles);
      context.endGeneration();
    } while (!personalBests.hasConverged());
  },
});
