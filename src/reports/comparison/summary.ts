// A comparison for the terminal.
import { formatCount } from '../../core/format.ts';
import { formatMessage, message, param } from '../../core/message.ts';
import { type Block, type Section, type TextOptions, toNoteBlocks } from '../document.ts';
import { renderText } from '../text.ts';
import type { Analysis } from './analysis.ts';
import { describeConclusion, describeScope } from './descriptions.ts';
import {
  createOverallTable,
  createProblemTable,
  createProblemViews,
  createRankTable,
  createRunningTimeLookup,
  createTopRankedTable,
} from './tables.ts';

const MAX_DETAILED_ROWS = 36;
const MAX_DISPLAYED_PAIRS = 15;
const MAX_DISPLAYED_PROBLEMS = 120;

export interface ComparisonTextOptions extends TextOptions {
  /** Includes every table of every problem. */
  readonly full?: boolean;
}

/** Formats a comparison as one or two screens of terminal text. */
export function comparisonText({ comparison }: Analysis, options: ComparisonTextOptions = {}): string {
  const { full = false, formatParameter } = options;
  const { algorithms, problems, overall, diagnostics } = comparison;
  const isDetailed = full || problems.length === 1 || problems.length * algorithms.length <= MAX_DETAILED_ROWS;
  const views = createProblemViews(comparison, full ? Infinity : MAX_DISPLAYED_PROBLEMS);
  const getRunningTimeTables = createRunningTimeLookup(comparison);
  const truncationNote =
    views.length < problems.length
      ? `These are the first ${views.length} of ${formatCount(problems.length)} problems. `
      : '';
  const details: Block[] = isDetailed
    ? views.flatMap((view) => [createProblemTable(view), ...(full ? getRunningTimeTables(view) : [])])
    : [
        createTopRankedTable(comparison, views),
        {
          kind: 'paragraph',
          text: formatMessage(
            message`${truncationNote}A report with ${param('full', true)} has every table.`,
            formatParameter,
          ),
        },
      ];
  const hasPairs =
    full || (overall.length <= MAX_DISPLAYED_PAIRS && overall.some(({ verdict }) => verdict !== 'too few'));
  const overallTables = [
    createRankTable(comparison),
    ...(hasPairs && overall.length > 0 ? [createOverallTable(comparison)] : []),
  ];
  const sections: Section[] = [
    { blocks: [{ kind: 'paragraph', text: `${describeScope(comparison)}.` }, ...details] },
    { blocks: problems.length > 1 && algorithms.length > 1 ? overallTables : [] },
    { blocks: [{ kind: 'paragraph', text: describeConclusion(comparison) }] },
    { blocks: toNoteBlocks(diagnostics, options) },
  ];
  return renderText(sections);
}
