// The tables of a comparison.
import { formatCount, formatNumber } from '../../core/format.ts';
import type { Verdict } from '../../statistics/verdict.ts';
import type { Cell, TableBlock } from '../document.ts';
import type { AlgorithmSummary, Comparison, PairwiseResult, ProblemResult } from './comparison.ts';
import { describeWins, formatP, orientVerdict } from './descriptions.ts';
import type { ProblemName } from './samples.ts';

const VERDICT_CELLS: Readonly<Record<Verdict, Cell>> = {
  better: { text: 'better', tone: 'good' },
  worse: { text: 'worse', tone: 'bad' },
  'no difference': 'no difference',
  'too few': 'too few runs',
};
const MIN_DIGITS = 4;
const MAX_DIGITS = 10;
const MAX_HEADER_NAME_LENGTH = 16;
const DISPLAYED_TARGETS = [10, 1, 0.1, 1e-3, 1e-5, 1e-8];

/** A problem with its tests against one algorithm: the baseline, or else the one with the best median. */
export interface ProblemView extends ProblemResult {
  readonly reference: string;
  readonly tests: ReadonlyMap<string, PairwiseResult>;
  /** Formats a value with enough significant digits to distinguish the medians. */
  readonly format: (value: number) => string;
}

function getProblemKey({ problem, dimensions, instance }: ProblemName): string {
  return JSON.stringify([problem, dimensions, instance]);
}

export function createProblemViews({ problems, pairwise, baseline }: Comparison, maxCount = Infinity): ProblemView[] {
  const views = problems.slice(0, maxCount).map((problem) => {
    const medians = [...new Set(problem.algorithms.map(({ median }) => median))];
    const countDistinct = (digits: number): number =>
      new Set(medians.map((median) => formatNumber(median, digits))).size;
    let digits = MIN_DIGITS;
    while (countDistinct(digits) < countDistinct(MAX_DIGITS)) digits++;
    const format = (value: number): string => (Number.isNaN(value) ? '-' : formatNumber(value, digits));
    const reference = baseline ?? problem.algorithms[0].algorithm;
    return { ...problem, reference, format, tests: new Map<string, PairwiseResult>() };
  });
  const byKey = new Map(views.map((view) => [getProblemKey(view), view]));
  for (const test of pairwise) {
    const view = byKey.get(getProblemKey(test));
    if (!view) break;
    if (test.a === view.reference) view.tests.set(test.b, test);
    if (test.b === view.reference) view.tests.set(test.a, test);
  }
  return views;
}

function formatMedian(view: ProblemView, { median, failed, runs }: AlgorithmSummary): string {
  return !Number.isFinite(median) && 2 * failed >= runs ? 'failed' : view.format(median);
}

function isSolved({ medianEvaluations }: AlgorithmSummary): boolean {
  return Number.isFinite(medianEvaluations);
}

function formatEvaluations({ medianEvaluations }: AlgorithmSummary): string {
  return formatCount(Math.round(medianEvaluations as number));
}

/** The statistic that the algorithm is ranked by on this problem. */
function formatMedianRun(view: ProblemView, summary: AlgorithmSummary): string {
  return isSolved(summary) ? `${formatEvaluations(summary)} evaluations` : formatMedian(view, summary);
}

/** Whether `algorithm` has the best rank or, without a `baseline`, shows no significant difference from the best. */
function isAmongBest(
  view: ProblemView,
  { algorithm, rank, failed, runs }: AlgorithmSummary,
  baseline?: string,
): boolean {
  if (failed === runs) return false;
  if (rank === view.algorithms[0].rank) return true;
  return baseline === undefined && view.tests.get(algorithm)?.verdict === 'no difference';
}

export function createRankTable({ ranks, friedman, pairwise }: Comparison): TableBlock {
  const hasTests = pairwise.some(({ verdict }) => verdict !== 'too few');
  return {
    kind: 'table',
    caption: `Mean rank of the medians (1 is best)${hasTests ? ', and the outcomes of the tests on single problems' : ''}.`,
    head: ['Algorithm', 'Mean rank', ...(hasTests ? ['Wins', 'Losses', 'Undecided'] : [])],
    align: 'lrrrr',
    rows: ranks.map(({ algorithm, meanRank, wins, losses, undecided }) => [
      algorithm,
      friedman.problems > 0 ? { text: meanRank.toFixed(2), strong: meanRank === ranks[0].meanRank } : '-',
      ...(hasTests ? [wins, losses, undecided] : []).map(formatCount),
    ]),
  };
}

/** Each pair with the better-ranked algorithm, or the baseline, first. */
export function createOverallTable(comparison: Comparison): TableBlock {
  const { overall, ranks, baseline } = comparison;
  const positions = new Map(ranks.map(({ algorithm }, index) => [algorithm, algorithm === baseline ? -1 : index]));
  const getPosition = (name: string): number => positions.get(name) as number;
  const pairs = overall.map((pair) => {
    const { a, b, wins, losses } = pair;
    return getPosition(a) < getPosition(b)
      ? pair
      : { ...pair, a: b, b: a, wins: losses, losses: wins, verdict: orientVerdict(b, pair) };
  });
  return {
    kind: 'table',
    caption: `Pairs over all problems, by a signed-rank test of each problem's A12. ${describeWins(comparison)}`,
    head: ['Algorithm', 'Against', 'Problems', 'Won', 'Lost', 'p', 'Holm p', 'Verdict'],
    align: 'llrrrrrl',
    rows: pairs
      .sort((x, y) => getPosition(x.a) - getPosition(y.a) || getPosition(x.b) - getPosition(y.b))
      .map(({ a, b, problems, wins, losses, p, pAdjusted, verdict }) => [
        a,
        b,
        ...[problems, wins, losses].map(formatCount),
        ...[p, pAdjusted].map(formatP),
        verdict === 'too few' ? 'too few problems' : VERDICT_CELLS[verdict],
      ]),
  };
}

export function createProblemTable(view: ProblemView): TableBlock {
  const hasFailures = view.algorithms.some(({ failed }) => failed > 0);
  const createTestCells = (algorithm: string): Cell[] => {
    const test = view.tests.get(algorithm);
    if (!test) return view.tests.size > 0 ? ['', '', ''] : [];
    const a12 = test.a === algorithm ? test.a12 : 1 - test.a12;
    return [a12.toFixed(2), formatP(test.pAdjusted), VERDICT_CELLS[orientVerdict(algorithm, test)]];
  };
  const countHeaders = hasFailures ? ['Runs', 'Failed'] : ['Runs'];
  const hasTarget = view.algorithms[0].successes !== undefined;
  const targetHeaders = hasTarget ? ['Reached', 'Evaluations'] : [];
  const getTargetCells = (summary: AlgorithmSummary): Cell[] => [
    formatCount(summary.successes ?? 0),
    isSolved(summary) ? { text: formatEvaluations(summary), strong: summary.rank === view.algorithms[0].rank } : '-',
  ];
  const referenceRow = view.algorithms.findIndex(({ algorithm }) => algorithm === view.reference) + 1;
  const referenceLabel = view.reference.length > MAX_HEADER_NAME_LENGTH ? `row ${referenceRow}` : view.reference;
  const testHeaders = view.tests.size > 0 ? ['A12', 'Holm p', `Against ${referenceLabel}`] : [];
  return {
    kind: 'table',
    caption: `${view.label}: ${view.value}${view.pooledInstances > 1 ? ` on ${view.pooledInstances} instances` : ''}${hasTarget ? ', and median evaluations to reach the target' : ''}`,
    head: ['Algorithm', ...countHeaders, ...targetHeaders, 'Best', 'Median', 'Mean', 'Worst', 'SD', ...testHeaders],
    align: `l${'r'.repeat(countHeaders.length + targetHeaders.length + 7)}`,
    rows: view.algorithms.map((summary) => [
      summary.algorithm,
      ...[summary.runs, summary.failed].slice(0, countHeaders.length).map(formatCount),
      ...(hasTarget ? getTargetCells(summary) : []),
      view.format(summary.best),
      { text: formatMedian(view, summary), strong: !isSolved(summary) && summary.rank === view.algorithms[0].rank },
      view.format(summary.mean),
      view.format(summary.worst),
      Number.isNaN(summary.standardDeviation) ? '-' : formatNumber(summary.standardDeviation, 3),
      ...createTestCells(summary.algorithm),
    ]),
  };
}

/** One row per problem and one column per algorithm. */
export function createMedianTable({ ranks, value, baseline }: Comparison, views: readonly ProblemView[]): TableBlock {
  const names = ranks.map(({ algorithm }) => algorithm);
  const captionSuffix =
    baseline === undefined ? ', and those that a test with enough runs found no different from it' : '';
  return {
    kind: 'table',
    caption: `Median ${value}. In bold: the best on each problem${captionSuffix}.`,
    head: ['Problem', ...names],
    align: `l${'r'.repeat(names.length)}`,
    rows: views.map((view) => [
      view.label,
      ...names.map((name) => {
        const summary = view.algorithms.find(({ algorithm }) => algorithm === name);
        return summary ? { text: formatMedianRun(view, summary), strong: isAmongBest(view, summary, baseline) } : '-';
      }),
    ]),
  };
}

/** One row per problem, with its two best algorithms. */
export function createTopRankedTable({ value, baseline }: Comparison, views: readonly ProblemView[]): TableBlock {
  return {
    kind: 'table',
    caption: `The best median ${value}, and how many algorithms ${baseline ?? 'that one'} is significantly better than.`,
    head: ['Problem', 'Best', 'Median', 'Next', 'Median', 'Better than'],
    align: 'llrlrr',
    rows: views.map((view) => {
      const verdicts = [...view.tests.values()].map((test) => orientVerdict(view.reference, test));
      const wins = `${verdicts.filter((verdict) => verdict === 'better').length} of ${verdicts.length}`;
      const topRankedCells = [view.algorithms[0], view.algorithms[1]].flatMap((summary) =>
        summary ? [summary.algorithm, formatMedianRun(view, summary)] : ['-', '-'],
      );
      if (verdicts.length === 0) return [view.label, ...topRankedCells, '-'];
      return [
        view.label,
        ...topRankedCells,
        verdicts.every((verdict) => verdict === 'too few') ? 'too few runs' : wins,
      ];
    }),
  };
}

/** Returns a function that builds a problem's running-time table, if a run reached one of `DISPLAYED_TARGETS`. */
export function createRunningTimeLookup({ runningTimes }: Comparison): (view: ProblemView) => TableBlock[] {
  const byKey = Map.groupBy(runningTimes, getProblemKey);
  return (view) => {
    const times = byKey.get(getProblemKey(view)) ?? [];
    const displayedTargets = DISPLAYED_TARGETS.filter((displayedTarget) =>
      times.some(({ targets }) => targets.some(({ target }) => target === displayedTarget)),
    );
    const rows = view.algorithms
      .flatMap(({ algorithm }) => times.filter((time) => time.algorithm === algorithm))
      .map(({ algorithm, runs, targets }) => [
        algorithm,
        ...displayedTargets.map((displayedTarget) => {
          const result = targets.find(({ target }) => target === displayedTarget);
          if (!result) return '-';
          return (
            formatCount(Math.round(result.expected)) + (result.successes < runs ? ` (${result.successes}/${runs})` : '')
          );
        }),
      ]);
    const caption = `${view.label}: expected evaluations to reach each error, with the runs that did if not all.`;
    const head = ['Algorithm', ...displayedTargets.map((target) => formatNumber(target))];
    return displayedTargets.length > 0 ? [{ kind: 'table', caption, head, rows, align: 'lrrrrrr' }] : [];
  };
}
