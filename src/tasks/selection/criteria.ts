// Filter criteria: each scores a subset by its features' relevance over their redundancy, and fits no model.
// The LAGA paper's definitions of its three criteria are unavailable, so these are reconstructions.

import { sumBy } from '../../core/arrays.ts';
import type { EncodedSamples } from '../../learners/matrix.ts';
import type { Dataset } from '../../preprocessing/dataset.ts';
import { computeFeatureAssociation, computeTargetAssociation } from './association.ts';
import { createSymmetricUncertainty } from './information.ts';
import type { SubsetEvaluator } from './subset-evaluator.ts';

export const CRITERIA = ['separability', 'correlation', 'information'] as const;
export type Criterion = (typeof CRITERIA)[number];

interface FeatureScores {
  readonly relevance: Float64Array;
  readonly redundancy: readonly Float64Array[];
}

function scoreByInformation({ features, targets }: Dataset, { inputs }: EncodedSamples): FeatureScores {
  return inputs.workspace.runScoped(() => {
    const getUncertainty = createSymmetricUncertainty(inputs.workspace, [...features, ...targets]);
    const featureCount = features.length;
    const redundancy = features.map(() => new Float64Array(featureCount));
    for (let a = 0; a < featureCount; a++) for (let b = 0; b < a; b++) redundancy[a][b] = getUncertainty(a, b);
    const relevance = Float64Array.from(features, (_, feature) =>
      sumBy(targets, (_, target) => getUncertainty(feature, featureCount + target) / targets.length),
    );
    return { relevance, redundancy };
  });
}

function scoreFeatures(criterion: Criterion, dataset: Dataset, samples: EncodedSamples): FeatureScores {
  if (criterion === 'information') return scoreByInformation(dataset, samples);
  const [relevance, redundancy] = [computeTargetAssociation(samples), computeFeatureAssociation(samples)];
  // With squared correlations, the merit is the trace of the between-class scatter over the norm of the total scatter.
  if (criterion === 'separability') return { relevance, redundancy };
  return { relevance: relevance.map(Math.sqrt), redundancy: redundancy.map((row) => row.map(Math.sqrt)) };
}

/** The cost is the negated merit: the summed relevance over the square root of the summed redundancy of all pairs. */
export function createCriterionEvaluator(
  criterion: Criterion,
  dataset: Dataset,
  samples: EncodedSamples,
): SubsetEvaluator {
  const { relevance, redundancy } = scoreFeatures(criterion, dataset, samples);
  return {
    evaluateSubset(subset) {
      let totalRelevance = 0;
      let totalRedundancy = 0;
      for (let i = 0; i < subset.length; i++) {
        const row = redundancy[subset[i]];
        totalRelevance += relevance[subset[i]];
        for (let j = 0; j < i; j++) totalRedundancy += row[subset[j]];
      }
      return { cost: -totalRelevance / Math.sqrt(subset.length + 2 * totalRedundancy) };
    },
    estimateWork: (size) => 20 * size * size + 20_000,
  };
}
