import { sumBy } from '../../core/arrays.ts';
import { splitDeadline } from '../../runtime/deadline.ts';
import type { Controls } from '../../runtime/progress.ts';
import { createStageControls } from '../../runtime/progress.ts';
import { createCriterionEvaluator } from './criteria.ts';
import { prepareSearch, runSubsetSearch, type SearchResult, type SearchSetup } from './search.ts';
import { applyConstraints } from './subset-problem.ts';
import { type Subset, sortAscending, takeFeatures } from './subsets.ts';

/** Criteria score every pair of features, so only this many, the most associated with the target, are searched. */
const MAX_SCREENED_FEATURES = 500;

/** One search for each criterion, with the budget divided equally. A feature is selected if at least half select it. */
export async function searchByVote(fullSetup: SearchSetup, controls: Controls): Promise<SearchResult> {
  const { criteria, limits, requiredFeatures } = fullSetup.plan;
  const screened = sortAscending([
    ...requiredFeatures,
    ...fullSetup.constraints.ranking.slice(0, MAX_SCREENED_FEATURES),
  ]);
  const toOriginalIndexes = (subset: Subset): Subset => subset.map((feature) => screened[feature]);
  const plan = { ...fullSetup.plan, requiredFeatures: requiredFeatures.map((feature) => screened.indexOf(feature)) };
  const setup = prepareSearch(
    fullSetup.samples.inputs.workspace,
    plan,
    takeFeatures(fullSetup.dataset, screened),
    fullSetup.seed,
    fullSetup.deadline,
  );
  const evaluators = criteria.map((criterion) => createCriterionEvaluator(criterion, setup.dataset, setup.samples));

  const results: SearchResult[] = [];
  for (const [index, evaluator] of evaluators.entries()) {
    const evaluations = limits.evaluations && Math.max(1, Math.floor((limits.evaluations + index) / evaluators.length));
    const criterionSetup: SearchSetup = {
      ...setup,
      plan: { ...plan, limits: { ...limits, evaluations } },
      seed: `${setup.seed}:${criteria[index]}`,
      deadline: splitDeadline(fullSetup.deadline, 1 / (evaluators.length - index)),
    };
    results.push(
      await runSubsetSearch(
        evaluator,
        criterionSetup,
        createStageControls(controls, index / evaluators.length, (index + 1) / evaluators.length),
      ),
    );
  }

  const countVotes = (feature: number): number => results.filter(({ subset }) => subset.includes(feature)).length;
  const majority = [...screened.keys()].filter((feature) => 2 * countVotes(feature) >= results.length);
  const subset = applyConstraints(majority, setup.constraints);
  let cost = 0;
  for (const evaluator of evaluators) cost += (await evaluator.evaluateSubset(subset)).cost / evaluators.length;
  return {
    ...results[0],
    subset: toOriginalIndexes(subset),
    cost,
    evaluations: sumBy(results, (each) => each.evaluations),
    generations: sumBy(results, (each) => each.generations),
    stopReason: controls.signal?.aborted
      ? 'aborted'
      : (results.find(({ stopReason }) => stopReason === 'time') ?? results[0]).stopReason,
    bestBySize: results[0].bestBySize.map((each) => toOriginalIndexes(each.length === subset.length ? subset : each)),
    votes: results.map((each, index) => ({
      criterion: criteria[index],
      subset: toOriginalIndexes(each.subset),
      merit: -each.cost,
    })),
  };
}
