// Each step of a tuning is a small study, whose algorithms are one algorithm under different options.

import { mannWhitney } from '../../statistics/mann-whitney.ts';
import { getFinalValue, getMedianEvaluations, isTargetHit, type RunOutcome } from '../../statistics/run-scores.ts';
import { mean } from '../../statistics/summary.ts';
import { verdicts } from '../../statistics/verdict.ts';
import type { AlgorithmEntry } from '../description.ts';
import type { StudyManifest } from '../manifest.ts';
import { getProblemKey } from '../run-index.ts';
import type { StudyResult } from '../run-study.ts';
import { BUDGET_FACTORS } from './factors.ts';
import { computeNormalizedRanks, getResponse, type Responses, scoreResponses } from './responses.ts';
import type { Confirmation } from './result.ts';
import type { Configuration } from './settings.ts';

export function splitConfiguration(configuration: Configuration): { options: Configuration; budget: Configuration } {
  const pick = (isBudget: boolean): Configuration =>
    Object.fromEntries(Object.entries(configuration).filter(([name]) => BUDGET_FACTORS.includes(name) === isBudget));
  return { options: pick(false), budget: pick(true) };
}

export function createEntry(base: AlgorithmEntry, label: string, configuration: Configuration): AlgorithmEntry {
  const { options, budget } = splitConfiguration(configuration);
  const merged = { ...base.options, ...options };
  return { ...base, label, options: Object.keys(merged).length > 0 ? merged : undefined, ...budget };
}

/** A run's seed is derived from its algorithm's label, so each trial uses new labels to get unused seeds. */
export function createTrialStudy(
  study: StudyManifest,
  trial: number,
  configurations: readonly Configuration[],
  runs: number,
): StudyManifest {
  const [base] = study.algorithms;
  const algorithms = configurations.map((configuration, index) => {
    const { options, budget } = splitConfiguration(configuration);
    const label = `trial ${trial}.${index}`;
    return {
      ...base,
      label,
      givenOptions: { ...base.givenOptions, ...options },
      limits: { ...base.limits, ...budget },
    };
  });
  return { ...study, algorithms, problems: study.problems.map((problem) => ({ ...problem, runs })) };
}

export interface TrialOutcomes {
  readonly problems: readonly { readonly problem: string; readonly value: 'cost' | 'error' }[];
  readonly responses: Responses<RunOutcome>;
}

/** A problem's instances are pooled: only test functions have them, and their errors share a scale. */
export function collectOutcomes({ manifest, records }: Pick<StudyResult, 'manifest' | 'records'>): TrialOutcomes {
  const problemIndices = new Map(
    manifest.problems.map(({ label, dimensions }, index) => [getProblemKey(label, dimensions), index]),
  );
  const cells = new Map(manifest.algorithms.map(({ label }) => [label, manifest.problems.map((): RunOutcome[] => [])]));
  for (const record of records) {
    const problemIndex = problemIndices.get(getProblemKey(record.problem, record.dimensions)) as number;
    cells.get(record.algorithm)?.[problemIndex].push(getResponse(record));
  }
  const hasRepeatedLabels = new Set(manifest.problems.map(({ label }) => label)).size < problemIndices.size;
  return {
    problems: manifest.problems.map(({ label, dimensions, function: name, optimum }) => ({
      problem: hasRepeatedLabels ? `${label} ${dimensions}-D` : label,
      value: (name ?? optimum) === undefined ? 'cost' : 'error',
    })),
    responses: [...cells.values()],
  };
}

/** The two algorithms of `result` are the winner and the defaults, in that order. */
export function computeConfirmation(result: StudyResult): Confirmation {
  const { problems, responses } = collectOutcomes(result);
  const [tuned, defaults] = responses;
  const [tunedScores, defaultScores] = scoreResponses(responses);
  const tests = problems.map((_, index) => mannWhitney(tunedScores[index], defaultScores[index]));
  const problemVerdicts = verdicts(tests);
  const [tunedRanks, defaultRanks] = computeNormalizedRanks(responses);
  const overall = mannWhitney(tunedRanks, defaultRanks);
  const [tunedEvaluations, defaultEvaluations] = result.manifest.algorithms.map(({ label }) =>
    mean(result.records.flatMap((record) => (record.algorithm === label ? record.evaluations : []))),
  );
  return {
    verdict: verdicts([overall])[0],
    p: overall.p,
    evaluations: { tuned: tunedEvaluations, defaults: defaultEvaluations },
    problems: problems.map((problem, index) => ({
      ...problem,
      tuned: tuned[index].map(getFinalValue),
      defaults: defaults[index].map(getFinalValue),
      ...([...tuned[index], ...defaults[index]].some(isTargetHit) && {
        medianEvaluations: {
          tuned: getMedianEvaluations(tuned[index]),
          defaults: getMedianEvaluations(defaults[index]),
        },
      }),
      p: tests[index].p,
      verdict: problemVerdicts[index],
    })),
  };
}
