// Generates the text of a comparison: its scope, conclusion and method.
import { formatCount, formatNumber, formatQuantity } from '../../core/format.ts';
import { ROUNDOFF_TOLERANCE } from '../../statistics/roundoff.ts';
import type { Verdict } from '../../statistics/verdict.ts';
import type { Analysis } from './analysis.ts';
import type { Comparison } from './comparison.ts';
import { MAX_CURVES } from './progress.ts';

const MAX_DISPLAYED_NAMES = 15;
const INVERSE_VERDICTS: Partial<Record<Verdict, Verdict>> = { better: 'worse', worse: 'better' };

/** A pair's verdict for the algorithm `name` against the other one. */
export function orientVerdict(name: string, { a, verdict }: { a: string; verdict: Verdict }): Verdict {
  return name === a ? verdict : (INVERSE_VERDICTS[verdict] ?? verdict);
}

export function formatP(p: number): string {
  return p === 0 ? '<1e-300' : formatNumber(p, 3);
}

export function capitalize(text: string): string {
  return text.replace(/^[a-z]/, (letter) => letter.toUpperCase());
}

function formatList(names: readonly string[]): string {
  if (names.length > MAX_DISPLAYED_NAMES) return formatQuantity(names.length, 'algorithm');
  return names.length < 2 ? names.join('') : `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
}

function hasTarget({ problems }: Comparison): boolean {
  return problems.some(({ algorithms }) => algorithms.some(({ successes }) => successes));
}

export function describeWins({ pairwise }: Comparison): string {
  const untestedCount = pairwise.filter(({ verdict }) => verdict === 'too few').length;
  if (untestedCount === 0) return 'A problem is won by a significant difference.';
  return untestedCount === pairwise.length
    ? 'A problem is won by the better runs, which are too few to test.'
    : 'A problem is won by a significant difference, or by the better runs where they are too few to test.';
}

export function describeScope(comparison: Comparison): string {
  const { runs, algorithms, problems, value, better } = comparison;
  const criterion = hasTarget(comparison) ? `evaluations to reach the target, else by ${value}` : value;
  const counts = `${formatQuantity(runs, 'run')} of ${formatQuantity(algorithms.length, 'algorithm')} on ${formatQuantity(problems.length, 'problem')}`;
  return `${counts}, compared by ${criterion} (${better} is better)`;
}

function describeVerdicts(name: string, pairs: readonly { a: string; b: string; verdict: Verdict }[]): string {
  const phrases: Record<Verdict, string> = {
    better: 'is better than',
    worse: 'is worse than',
    'no difference': 'shows no significant difference from',
    'too few': 'has too few runs for a test against',
  };
  const clauses = Object.entries(phrases).flatMap(([verdict, phrase]) => {
    const matchingPairs = pairs.filter(
      (pair) => [pair.a, pair.b].includes(name) && orientVerdict(name, pair) === verdict,
    );
    return matchingPairs.length > 0
      ? `${phrase} ${formatList(matchingPairs.map(({ a, b }) => (a === name ? b : a)))}`
      : [];
  });
  return `${name} ${clauses.join('; it ') || 'shares no runs with the others'}.`;
}

function describeFriedmanTest({ friedman: { statistic, p, problems, verdict }, algorithms }: Comparison): string {
  const test = `Friedman χ² = ${formatNumber(statistic, 4)}, df = ${algorithms.length - 1}, p = ${formatP(p)}`;
  const prefix = `Across ${formatQuantity(problems, 'problem')}`;
  if (verdict === 'different') return `${prefix}, the algorithms differ (${test}).`;
  if (verdict === 'no difference') return `${prefix}, the ranks show no significant difference (${test}).`;
  return `Too few problems (${problems}) were run by every algorithm to test whether the ranks differ.`;
}

/** The result in two or three sentences. */
export function describeConclusion(comparison: Comparison): string {
  const { ranks, problems, baseline, overall, pairwise } = comparison;
  if (ranks.length === 1) return `${ranks[0].algorithm} is the only algorithm, so there is nothing to test.`;
  const name = baseline ?? ranks[0].algorithm;
  if (problems.length === 1) return `On ${problems[0].label}, ${describeVerdicts(name, pairwise)}`;
  const topRanked = ranks.filter(({ meanRank }) => meanRank === ranks[0].meanRank).map(({ algorithm }) => algorithm);
  const { wins, losses, undecided } = ranks.find(({ algorithm }) => algorithm === name) ?? ranks[0];
  const testedPairs = overall.filter(({ verdict }) => verdict !== 'too few');
  return [
    topRanked.length > 0 &&
      `${formatList(topRanked)} ${topRanked.length > 1 ? 'share' : 'has'} the best mean rank, ${ranks[0].meanRank.toFixed(2)}.`,
    describeFriedmanTest(comparison),
    testedPairs.some(({ a, b }) => a === name || b === name) &&
      `Over all problems, ${describeVerdicts(name, testedPairs)}`,
    pairwise.some(({ verdict }) => verdict !== 'too few') &&
      `On single problems, ${name} wins ${formatCount(wins)} and loses ${formatCount(losses)} of its ${formatQuantity(wins + losses + undecided, 'test')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function formatCountRange(values: readonly number[]): string {
  const sorted = values.toSorted((a, b) => a - b);
  return [...new Set([sorted[0], sorted[sorted.length - 1]])].map(formatCount).join(' to ');
}

/** Describes the statistical method in one paragraph, for a paper's methods section. */
export function describeMethod({ comparison, samples, manifest, settings }: Analysis): string {
  const { problems, value, better, alpha, baseline, algorithms, ecdf, failed, errorFloor } = comparison;
  const runs = formatCountRange(problems.flatMap((problem) => problem.algorithms.map((summary) => summary.runs)));
  const pooled = problems.map(({ pooledInstances }) => pooledInstances);
  const budgets = manifest?.problems.flatMap(({ limits }) => limits.evaluations ?? []) ?? [];
  const progress = samples.flatMap((problem) => problem.samples.flatMap((sample) => sample?.progress ?? []));
  const pairs =
    baseline === undefined
      ? 'every pair of algorithms was compared'
      : `${baseline} was compared with each other algorithm`;
  const isTested = algorithms.length > 1;
  return [
    `Each algorithm has ${runs} ${runs === '1' ? 'run' : 'runs'} on a problem` +
      (pooled.some((count) => count > 1) ? `, pooled over ${formatCountRange(pooled)} instances` : '') +
      (budgets.length > 0 && budgets.length === manifest?.problems.length
        ? `, with a budget of ${formatCountRange(budgets)} evaluations per run.`
        : '.'),
    `Runs are compared by their final ${value}, and ${better} is better.`,
    value.startsWith('error') && 'The error is the cost minus the known optimum.',
    value.startsWith('error') && errorFloor > 0 && `Errors below ${formatNumber(errorFloor)} count as 0.`,
    hasTarget(comparison) &&
      'Runs that stopped at the target rank ahead of the others, in the order of their evaluations.',
    isTested && `Values that agree to a relative ${ROUNDOFF_TOLERANCE} are tied.`,
    failed > 0 && (settings.failed === 'drop' ? 'Failed runs are excluded.' : 'Failed runs rank last.'),
    isTested &&
      `On each problem, ${pairs} by a two-sided Mann-Whitney U test (exact if a sample has at most 8 runs and there are no ties, otherwise normal with corrections for ties and continuity), with Holm's correction over that problem's pairs. The effect size is Vargha and Delaney's A12.`,
    isTested &&
      problems.length > 1 &&
      "Across problems, the algorithms' medians were ranked and compared by Friedman's test, and pairs by Wilcoxon's signed-rank test of each problem's A12 against 0.5, again with Holm's correction. Neither depends on a problem's unit.",
    isTested &&
      `The significance level is ${alpha}. No significant difference is not evidence that two algorithms are equal.`,
    progress.some((aggregate) => aggregate.runs > MAX_CURVES) &&
      `Convergence is drawn from the first ${MAX_CURVES} runs of each algorithm.`,
    ecdf.length > 0 &&
      'The ECDF counts 51 target errors, evenly spaced on a logarithmic scale from 100 to 1e-8. The expected running time is the evaluations of all runs until a target was reached, divided by the number of runs that reached it.',
    manifest &&
      `The runs were made by yayla ${formatList([...new Set(manifest.versions.map(({ yayla }) => yayla))])} with seed ${manifest.seed}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
