import { formatCount, formatNumber, formatQuantity } from '../../core/format.ts';
import { formatLibraryParameter, formatMessage, type Message, message, param } from '../../core/message.ts';
import { median } from '../../statistics/summary.ts';
import type { Verdict } from '../../statistics/verdict.ts';
import type { Confirmation, TuneResult } from '../../studies/tuning/result.ts';
import { splitConfiguration } from '../../studies/tuning/trials.ts';
import { formatP } from '../comparison/descriptions.ts';
import {
  type Block,
  type Cell,
  type ReportDocument,
  type Section,
  type TextOptions,
  toNoteBlocks,
} from '../document.ts';
import { renderText } from '../text.ts';
import { createConfigurationTable, createEffectBlocks } from './effects.ts';

const MAX_CHARTS = 12;
/** Evaluation budgets count as unequal above this ratio of tuned to default. */
const MAX_BUDGET_RATIO = 1.1;

const CONCLUSIONS: Readonly<Record<Verdict, string | Message>> = {
  better: 'On fresh seeds the winner is better than the defaults',
  worse: 'Keep the defaults: on fresh seeds the winner is worse than they are',
  'no difference': 'The defaults are sufficient: on fresh seeds the winner shows no significant difference from them',
  'too few': message`Increase ${param('confirmationRuns')}: there are too few runs to distinguish the winner from the defaults`,
};

export function createVerdictCell(verdict: Verdict, text: string = verdict): Cell {
  return { text, tone: verdict === 'better' ? 'good' : verdict === 'worse' ? 'bad' : undefined };
}

function createResultBlocks(
  { best, options, entry, confirmation }: TuneResult,
  { formatParameter = formatLibraryParameter }: TextOptions,
): Block[] {
  const settings = [
    ...(Object.keys(options).length > 0 ? [param('options', options)] : []),
    ...Object.entries(splitConfiguration(best).budget).map(([name, value]) => param(name, value)),
  ];
  const conclusion = confirmation
    ? message`${CONCLUSIONS[confirmation.verdict]} (p = ${formatP(confirmation.p)}).`
    : 'The tuning was stopped, so these options are unconfirmed.';
  const text = message`${conclusion} The winner as settings, and as an algorithm of a study file:`;
  return [
    { kind: 'paragraph', text: formatMessage(text, formatParameter) },
    { kind: 'code', text: `${settings.map(formatParameter).join(' ')}\n${JSON.stringify(entry)}` },
  ];
}

function formatMedianRun(values: readonly number[], medianEvaluations = Infinity): string {
  return medianEvaluations < Infinity
    ? formatQuantity(Math.round(medianEvaluations), 'evaluation')
    : formatNumber(median(values), 4);
}

export function createConfirmationBlocks({ problems, evaluations }: Confirmation): Block[] {
  const [tunedEvaluations, defaultEvaluations] = [evaluations.tuned, evaluations.defaults].map(Math.round);
  const hasUnequalBudgets =
    tunedEvaluations > MAX_BUDGET_RATIO * defaultEvaluations &&
    !problems.some(({ medianEvaluations }) => medianEvaluations);
  const budgetNote = `The winner used ${formatCount(tunedEvaluations)} evaluations per run, and the defaults ${formatCount(defaultEvaluations)}. A budget in evaluations, with restarts, makes the budgets equal.`;
  const table: Block = {
    kind: 'table',
    caption: 'Medians on seeds that the tuning never used. Verdicts are by Mann-Whitney, with Holm’s correction.',
    head: ['Problem', 'Value', 'Runs', 'Winner', 'Defaults', 'p', 'The winner is'],
    rows: problems.map(({ problem, value, tuned, defaults, medianEvaluations, p, verdict }) => [
      ...[problem, value, formatCount(tuned.length)],
      formatMedianRun(tuned, medianEvaluations?.tuned),
      formatMedianRun(defaults, medianEvaluations?.defaults),
      ...[formatP(p), createVerdictCell(verdict)],
    ]),
    align: 'llrrrrl',
  };
  return hasUnequalBudgets ? [table, { kind: 'note', text: budgetNote }] : [table];
}

function createConfirmationCharts({ problems }: Confirmation): Block[] {
  return problems.slice(0, MAX_CHARTS).map(({ problem, value, tuned, defaults }) => ({
    kind: 'chart',
    name: `confirmation-${problem}`,
    caption: 'The median, quartiles and range of the runs.',
    chart: {
      kind: 'boxes',
      title: problem,
      groups: [
        { name: 'winner', values: tuned },
        { name: 'defaults', values: defaults },
      ],
      x: { label: value === 'cost' ? 'Cost' : 'Error', scale: 'auto' },
    },
  }));
}

function createFinalistBlocks({ finalists, method }: TuneResult): Block[] {
  if (finalists.length < 2 || finalists[0].runs === 0) return [];
  const subject =
    method === 'race' ? 'Each generation’s winner' : 'The best levels by each measure, and the best rows,';
  const table = createConfigurationTable(
    finalists.map(({ choice }) => choice),
    ['Runs'],
    (index) => [formatCount(finalists[index].runs)],
  );
  return [
    { kind: 'paragraph', text: `${subject} raced again. The first row won; one with fewer runs was dropped early.` },
    table,
  ];
}

function createFactorTable({ factors, best }: TuneResult): Block {
  const rows = factors.map((factor) => [
    factor.name,
    'levels' in factor ? factor.levels.join(', ') : `${formatNumber(factor.min)} to ${formatNumber(factor.max)}`,
    String(factor.default ?? ''),
    { text: String(best[factor.name]), strong: true },
  ]);
  return { kind: 'table', head: ['Factor', 'Tried', 'Default', 'Winner'], rows, align: 'llrr' };
}

function createSections(result: TuneResult, options: TextOptions): Section[] {
  const { taguchi, confirmation } = result;
  return [
    { title: 'Result', blocks: [createFactorTable(result), ...createResultBlocks(result, options)] },
    { title: 'Main effects', blocks: taguchi ? createEffectBlocks(taguchi) : [] },
    { title: 'Finalists', blocks: createFinalistBlocks(result) },
    {
      title: 'Confirmation',
      blocks: confirmation
        ? [...createConfirmationBlocks(confirmation), ...createConfirmationCharts(confirmation)]
        : [],
    },
  ].filter(({ blocks }) => blocks.length > 0);
}

function describeScope({ taguchi, candidates, runs, seed }: TuneResult): string {
  const method = taguchi ? `Taguchi’s method on ${taguchi.array}` : 'CMA-ES and races';
  return `${method}: ${formatQuantity(candidates, 'candidate')}, ${formatQuantity(runs, 'run')}, seed ${seed}`;
}

/** Builds the report document of a tuning result. */
export function tuningReport(result: TuneResult, options: TextOptions = {}): ReportDocument {
  const notes = toNoteBlocks(result.diagnostics, options);
  const [first, ...others] = createSections(result, options);
  return {
    title: result.study.title ?? `Tuning ${result.algorithm}`,
    subtitle: describeScope(result),
    sections: [{ ...first, blocks: [...first.blocks, ...notes] }, ...others],
  };
}

/** Formats a tuning result as terminal text, with the result last so that it stays on screen. */
export function tuningText(result: TuneResult, options: TextOptions = {}): string {
  const heading = `Tuned ${result.algorithm} in ${formatNumber(result.seconds, 3)} s. ${describeScope(result)}.`;
  return `${heading}\n\n${formatSectionsAsText(createSections(result, options))}`;
}

/** Omits `details` blocks, and moves the first section to the end. */
export function formatSectionsAsText([first, ...others]: readonly Section[]): string {
  return renderText(
    [...others, first].map(({ title, blocks }) => ({ title, blocks: blocks.filter(({ kind }) => kind !== 'details') })),
  );
}
