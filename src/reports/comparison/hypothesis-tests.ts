// The tests on each problem, and across problems.
import { sum, sumBy } from '../../core/arrays.ts';
import { friedman } from '../../statistics/friedman.ts';
import { computeMannWhitneySorted } from '../../statistics/mann-whitney.ts';
import { computeRanks } from '../../statistics/ranks.ts';
import { scoreRuns } from '../../statistics/run-scores.ts';
import { quantile } from '../../statistics/summary.ts';
import { holm, verdicts } from '../../statistics/verdict.ts';
import { computeWelchFromSummaries } from '../../statistics/welch.ts';
import { testEffectSizes, wilcoxon } from '../../statistics/wilcoxon.ts';
import type { Comparison, OverallResult, PairwiseResult, ProblemResult } from './comparison.ts';
import type { ProblemSamples, RunSample } from './samples.ts';
import type { ResolvedSettings } from './settings.ts';

/** Indexes of two algorithms. */
export type Pair = readonly [a: number, b: number];

export interface TestPlan extends ResolvedSettings {
  readonly algorithms: readonly string[];
  readonly pairs: readonly Pair[];
}

export function listPairs(algorithms: readonly string[], baseline?: string): Pair[] {
  const indexes = [...algorithms.keys()];
  if (baseline === undefined) return indexes.flatMap((a) => indexes.slice(a + 1).map((b): Pair => [a, b]));
  const a = algorithms.indexOf(baseline);
  return indexes.filter((b) => b !== a).map((b) => [a, b]);
}

/** The median, negated if `better` is `higher`, so that lower is always better. NaN only if there are no runs. */
function getSignedMedian(sample: RunSample | undefined, { better }: TestPlan): number {
  if (!sample?.ranked.length) return Number.NaN;
  // Interpolating between -Infinity and Infinity gives NaN.
  const median = quantile(sample.ranked, 0.5) || 0;
  return better === 'lower' ? median : -median;
}

function isSolved(sample: RunSample | undefined): boolean {
  return Number.isFinite(sample?.target?.medianEvaluations);
}

/** Each algorithm's rank on one problem, by its median run. NaN where it has no runs. */
function rankMedians(samples: ProblemSamples['samples'], plan: TestPlan): number[] {
  const medians = samples.map((sample) => {
    const value = getSignedMedian(sample, plan);
    if (Number.isNaN(value)) return [];
    return [isSolved(sample) ? { value, evaluations: sample?.target?.medianEvaluations as number } : value];
  });
  const { ranks } = computeRanks(scoreRuns(medians).flat());
  let index = 0;
  return medians.map(({ length }) => (length > 0 ? ranks[index++] : Number.NaN));
}

export function summarizeProblem({ samples, ...name }: ProblemSamples, plan: TestPlan): ProblemResult {
  const sign = plan.better === 'lower' ? 1 : -1;
  const ranks = rankMedians(samples, plan);
  const algorithms = samples.flatMap((sample, index) => {
    if (!sample) return [];
    const { count, ...summary } = sample.summary;
    const { failed, ranked, target } = sample;
    return {
      algorithm: plan.algorithms[index],
      runs: count + failed,
      failed,
      ...summary,
      median: quantile(ranked, 0.5),
      rank: ranks[index],
      ...(target && { successes: target.evaluations.length, medianEvaluations: target.medianEvaluations }),
    };
  });
  const toSortKey = (value: number): number => (Number.isNaN(value) ? Infinity : sign * value);
  algorithms.sort(
    (a, b) =>
      (a.rank || Infinity) - (b.rank || Infinity) ||
      a.failed - b.failed ||
      (b.successes ?? 0) - (a.successes ?? 0) ||
      toSortKey(a.mean) - toSortKey(b.mean),
  );
  return { ...name, algorithms };
}

function computeWelchP({ summary: a }: RunSample, { summary: b }: RunSample): number | undefined {
  const magnitude = Math.abs(a.mean - b.mean) + a.standardDeviation + b.standardDeviation;
  return Number.isFinite(magnitude) ? computeWelchFromSummaries(a, b).p : undefined;
}

export function testProblem(
  problemSamples: ProblemSamples,
  { algorithms, pairs, better, alpha }: TestPlan,
): PairwiseResult[] {
  const { problem, dimensions, instance, label } = problemSamples;
  const testablePairs = pairs.filter((pair) => pair.every((index) => problemSamples.samples[index]?.ranked.length));
  const samples = problemSamples.samples as readonly RunSample[];
  const getScores = (index: number): Float64Array => samples[index].target?.scores ?? samples[index].ranked;
  const tests = testablePairs.map(([a, b]) => computeMannWhitneySorted(getScores(a), getScores(b)));
  const adjusted = holm(tests.map(({ p }) => p));
  // With few runs and many ties the normal approximation is anti-conservative, so the exact p must be significant too.
  const conservativeTests = tests.map((test) =>
    (test.exactP ?? 0) > test.p ? { ...test, p: test.exactP as number } : test,
  );
  const outcomes = verdicts(conservativeTests, better, alpha);
  return testablePairs.map(([a, b], index) => ({
    problem,
    dimensions,
    instance,
    label,
    a: algorithms[a],
    b: algorithms[b],
    p: tests[index].p,
    pAdjusted: adjusted[index],
    a12: tests[index].a12,
    welchP: samples[a].target ? undefined : computeWelchP(samples[a], samples[b]),
    verdict: outcomes[index],
  }));
}

function countVerdicts(
  results: readonly PairwiseResult[],
  { algorithms }: TestPlan,
): { wins: number[][]; testCounts: number[] } {
  const indexes = new Map(algorithms.map((name, index) => [name, index]));
  const wins = algorithms.map(() => algorithms.map(() => 0));
  const testCounts = algorithms.map(() => 0);
  for (const result of results) {
    const [a, b] = [indexes.get(result.a) as number, indexes.get(result.b) as number];
    if (result.verdict === 'better') wins[a][b]++;
    if (result.verdict === 'worse') wins[b][a]++;
    testCounts[a]++;
    testCounts[b]++;
  }
  return { wins, testCounts };
}

/** 1 if `a` wins the problem, -1 if it loses, else 0. */
function getProblemOutcome({ verdict, a12 }: PairwiseResult, { better }: TestPlan): number {
  if (verdict === 'too few') return Math.sign(better === 'lower' ? 0.5 - a12 : a12 - 0.5);
  return Number(verdict === 'better') - Number(verdict === 'worse');
}

function testMedians(problems: readonly ProblemSamples[], [a, b]: Pair, plan: TestPlan): number {
  const [first, second]: number[][] = [[], []];
  for (const { samples } of problems) {
    const [medianA, medianB] = [getSignedMedian(samples[a], plan), getSignedMedian(samples[b], plan)];
    if (Number.isNaN(medianA) || Number.isNaN(medianB)) continue;
    first.push(medianA);
    // Two medians beyond the target differ only by overshoot.
    second.push(isSolved(samples[a]) && isSolved(samples[b]) ? medianA : medianB);
  }
  return wilcoxon(first, second).p;
}

function testPairsAcrossProblems(
  problems: readonly ProblemSamples[],
  pairwise: readonly PairwiseResult[],
  plan: TestPlan,
): OverallResult[] {
  const byPair = new Map<string, Map<string, PairwiseResult[]>>();
  for (const result of pairwise)
    byPair
      .getOrInsertComputed(result.a, () => new Map())
      .getOrInsert(result.b, [])
      .push(result);
  const pairs = plan.pairs.flatMap((pair) => {
    const results = byPair.get(plan.algorithms[pair[0]])?.get(plan.algorithms[pair[1]]);
    return results ? { pair, results } : [];
  });
  const tests = pairs.map(({ results }) => testEffectSizes(results.map(({ a12 }) => a12)));
  const adjusted = holm(tests.map(({ p }) => p));
  const outcomes = verdicts(tests, plan.better, plan.alpha);
  return pairs.map(({ pair, results }, index) => ({
    a: results[0].a,
    b: results[0].b,
    problems: results.length,
    wins: sumBy(results, (result) => Number(getProblemOutcome(result, plan) > 0)),
    losses: sumBy(results, (result) => Number(getProblemOutcome(result, plan) < 0)),
    p: tests[index].p,
    pAdjusted: adjusted[index],
    wilcoxonP: testMedians(problems, pair, plan),
    verdict: outcomes[index],
  }));
}

export function testAcrossProblems(
  problems: readonly ProblemSamples[],
  pairwise: readonly PairwiseResult[],
  plan: TestPlan,
): Pick<Comparison, 'ranks' | 'friedman' | 'overall'> {
  const completeBlocks = problems
    .map(({ samples }) => rankMedians(samples, plan))
    .filter((row) => !row.some(Number.isNaN));
  const { statistic, p, leastP, meanRanks } =
    completeBlocks.length > 0 ? friedman(completeBlocks) : { statistic: 0, p: 1, leastP: 1, meanRanks: [] };
  const verdict = leastP >= plan.alpha ? 'too few' : p < plan.alpha ? 'different' : 'no difference';
  const { wins, testCounts } = countVerdicts(pairwise, plan);
  const ranks = plan.algorithms.map((algorithm, index) => {
    const winCount = sum(wins[index]);
    const losses = sumBy(wins, (row) => row[index]);
    const meanRank = meanRanks[index] ?? Number.NaN;
    return { algorithm, meanRank, wins: winCount, losses, undecided: testCounts[index] - winCount - losses };
  });
  return {
    ranks: ranks.sort((a, b) => a.meanRank - b.meanRank || b.wins - b.losses - (a.wins - a.losses)),
    friedman: { statistic, p, problems: completeBlocks.length, verdict },
    overall: testPairsAcrossProblems(problems, pairwise, plan),
  };
}
