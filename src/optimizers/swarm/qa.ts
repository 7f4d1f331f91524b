// The available text of the paper has no equations, so both moves are reconstructions (docs/algorithms.md).

import { defineAlgorithm } from '../../search/algorithm.ts';
import { initialPopulation, newPopulation } from '../../search/contract.ts';
import { createPopulationOption } from '../../search/options.ts';

// The step size of the best member (the paper's Ilkhan), as a fraction of each range, follows the 1/5 success rule.
const INITIAL_STEP_SIZE = 0.2;
const STEP_SUCCESS_FACTOR = 1.5;
const STEP_FAILURE_FACTOR = 0.9;

export const qa = defineAlgorithm({
  name: 'qa',
  description: 'Qashqai algorithm: members move toward the best member and an archive of earlier best points',
  citation: 'Khadem, Toloie Eshlaghy and Fathi Hafshejani (2022); the update equations are reconstructed',
  options: {
    populationSize: createPopulationOption(30, 2),
    c1: { kind: 'number', min: 0, max: 10, default: 0.5, description: 'Weight of the random step (C1)' },
    c2: { kind: 'number', min: 0, max: 10, default: 3, description: 'Weight of the step toward the best member (C2)' },
  },

  *real(context, { populationSize, c1, c2 }) {
    const { space, workspace, kernels, random } = context;
    const { rowBytes, lower, upper } = space;
    const members = yield* initialPopulation(context, populationSize);
    const trials = newPopulation(space, populationSize);
    const normalizedCosts = workspace.float64(populationSize);
    // Ring buffer of the most recent best points (the paper's migration route).
    const archive = newPopulation(space, populationSize);
    let archivedCount = 0;
    let stepSize = INITIAL_STEP_SIZE;

    do {
      const bestIndex = members.findBestIndex();
      if (archivedCount === 0 || members.isBetterThan(bestIndex, archive, (archivedCount - 1) % populationSize)) {
        archive.copyMember(archivedCount++ % populationSize, members, bestIndex);
      }
      // A member's base point interpolates from an archive point (normalized cost 0) to its own position (1).
      members.computeNormalizedCosts(normalizedCosts);
      kernels.migrateTribe(
        trials.rows,
        members.rows,
        normalizedCosts.pointer,
        populationSize,
        rowBytes,
        archive.rows,
        Math.min(archivedCount, populationSize),
        members.getRowAddress(bestIndex),
        members.getRowAddress(members.findWorstIndex()),
        random.drawWords(populationSize * (rowBytes / 4 + 1)),
        c1,
        c2,
      );
      const words = random.drawWords(rowBytes / 8);
      kernels.sampleNeighborhood(
        trials.getRowAddress(bestIndex),
        members.getRowAddress(bestIndex),
        rowBytes,
        lower.pointer,
        upper.pointer,
        words,
        c1 * stepSize,
      );

      yield trials;
      stepSize = Math.min(
        1,
        stepSize * (trials.isBetterThan(bestIndex, members, bestIndex) ? STEP_SUCCESS_FACTOR : STEP_FAILURE_FACTOR),
      );
      members.keepImproved(trials);
      context.endGeneration();
    } while (!members.hasConverged());
  },
});
