// A comparison as a document, for the page, Markdown and LaTeX.
import { formatCount } from '../../core/format.ts';
import type { StudyManifest } from '../../studies/manifest.ts';
import {
  type Block,
  type KeyFigure,
  type ReportDocument,
  type Section,
  type TextOptions,
  toNoteBlocks,
} from '../document.ts';
import type { Analysis } from './analysis.ts';
import {
  createEcdfCharts,
  createProblemCharts,
  createRankChart,
  createRankHeatMap,
  createWinHeatMap,
} from './charts.ts';
import type { Comparison } from './comparison.ts';
import { describeConclusion, describeMethod, describeScope } from './descriptions.ts';
import {
  createMedianTable,
  createOverallTable,
  createProblemTable,
  createProblemViews,
  createRankTable,
  createRunningTimeLookup,
  type ProblemView,
} from './tables.ts';

const MAX_DISPLAYED_PROBLEMS = 150;
const MAX_EXPANDED_PROBLEMS = 12;
const MAX_EXPANDED_PAIRS = 15;
const MAX_HEAT_MAP_ALGORITHMS = 40;

function includeIf(condition: boolean, ...blocks: Block[]): Block[] {
  return condition ? blocks : [];
}

function hasHeatMaps({ algorithms }: Comparison): boolean {
  return algorithms.length > 2 && algorithms.length <= MAX_HEAT_MAP_ALGORITHMS;
}

function createKeyFigures({ runs, failed, algorithms, problems, ranks, friedman }: Comparison): Block {
  const figures: KeyFigure[] = [
    { label: 'Algorithms', value: formatCount(algorithms.length) },
    { label: 'Problems', value: formatCount(problems.length) },
    { label: 'Runs', value: formatCount(runs), detail: failed > 0 ? `${formatCount(failed)} failed` : undefined },
  ];
  if (ranks.length > 1 && ranks[0].meanRank < ranks[1].meanRank) {
    const detail = friedman.problems > 1 ? `mean rank ${ranks[0].meanRank.toFixed(2)}` : 'by its median';
    figures.push({ label: 'Ranked first', value: ranks[0].algorithm, detail });
  }
  return { kind: 'keyFigures', figures };
}

function createRankBlocks(comparison: Comparison): Block[] {
  const { algorithms, problems, friedman, overall } = comparison;
  if (algorithms.length < 2 || problems.length < 2) return [];
  const pairTable = createOverallTable(comparison);
  const collapsed: Block = {
    kind: 'details',
    summary: `All ${formatCount(overall.length)} pairs`,
    blocks: [pairTable],
  };
  return [
    ...includeIf(friedman.problems > 0, createRankChart(comparison)),
    ...includeIf(
      hasHeatMaps(comparison) && overall.some(({ wins, losses }) => wins + losses > 0),
      createWinHeatMap(comparison),
    ),
    createRankTable(comparison),
    ...includeIf(overall.length > 0, overall.length > MAX_EXPANDED_PAIRS ? collapsed : pairTable),
  ];
}

function createProblemBlocks({ comparison, samples }: Analysis, views: readonly ProblemView[]): Block[] {
  const getRunningTimeTables = createRunningTimeLookup(comparison);
  const side = comparison.better === 'lower' ? 'above' : 'below';
  const reference = comparison.baseline ?? 'the one with the best median';
  const explanation = `Each algorithm is tested against ${reference}. A12 is the probability that one of its runs gives the greater value, so ${side} 0.5 is worse.`;
  return [
    ...includeIf(comparison.pairwise.length > 0, { kind: 'paragraph', text: explanation }),
    ...views.flatMap((view, index): Block[] => {
      const blocks = [
        ...createProblemCharts(comparison, view, samples[index]),
        createProblemTable(view),
        ...getRunningTimeTables(view),
      ];
      if (views.length > MAX_EXPANDED_PROBLEMS) return [{ kind: 'details', summary: view.label, blocks }];
      return [{ kind: 'heading', text: view.label }, ...blocks];
    }),
  ];
}

/** A user's module or program is named only by its label: its path or arguments may be private. */
function createOptionTable({ algorithms }: StudyManifest): Block {
  const rows = algorithms.map(({ label, algorithm, module, options }) => [
    label,
    algorithm ?? (module === undefined ? "a user's program" : "a user's module"),
    Object.entries(options)
      .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`))
      .join(', '),
  ]);
  return { kind: 'table', caption: 'The algorithms and their options.', head: ['Name', 'Algorithm', 'Options'], rows };
}

/** Builds the report document of a comparison. `title` overrides the study's title. */
export function comparisonReport(analysis: Analysis, title?: string, options: TextOptions = {}): ReportDocument {
  const { comparison, manifest } = analysis;
  const { algorithms, problems } = comparison;
  const views = createProblemViews(comparison, MAX_DISPLAYED_PROBLEMS);
  const truncationNote = `Single problems are shown for the first ${MAX_DISPLAYED_PROBLEMS} of ${formatCount(problems.length)}. The ranks and tests include all of them, as do the JSON and the full text output.`;
  const sections: Section[] = [
    {
      blocks: [
        createKeyFigures(comparison),
        { kind: 'paragraph', text: describeConclusion(comparison) },
        ...toNoteBlocks(comparison.diagnostics, options),
        ...includeIf(views.length < problems.length, { kind: 'note', text: truncationNote }),
      ],
    },
    { title: 'Ranks', blocks: createRankBlocks(comparison) },
    { title: 'Targets reached', blocks: createEcdfCharts(comparison) },
    {
      title: 'Medians',
      blocks: includeIf(
        views.length > 1,
        ...includeIf(hasHeatMaps(comparison), createRankHeatMap(comparison, views)),
        createMedianTable(comparison, views),
      ),
    },
    { title: 'Each problem', blocks: createProblemBlocks(analysis, views) },
    {
      title: 'Method',
      blocks: [
        { kind: 'paragraph', text: describeMethod(analysis) },
        ...(manifest ? [createOptionTable(manifest)] : []),
      ],
    },
  ];
  return {
    title:
      title ?? manifest?.title ?? (algorithms.length > 1 ? 'Comparison of algorithms' : `Runs of ${algorithms[0]}`),
    subtitle: describeScope(comparison),
    sections: sections.filter(({ blocks }) => blocks.length > 0),
  };
}
