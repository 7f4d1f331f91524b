// A paper's experiments as one document: its claims first, then the tables behind them, then the data.
import { sumBy } from '../../core/arrays.ts';
import { formatCount, formatQuantity } from '../../core/format.ts';
import { formatMessage, message, param } from '../../core/message.ts';
import { mean } from '../../statistics/summary.ts';
import type { PaperName, Reproduction } from '../../studies/papers/paper.ts';
import { listValueNames, readValue } from '../comparison/run.ts';
import { type Block, type ReportDocument, type Section, type TextOptions, toNoteBlocks } from '../document.ts';
import { createParagraph } from './blocks.ts';
import { type Claim, type Findings, SUPPORT_CRITERION } from './claims.ts';
import { collectEmaFindings } from './ema.ts';
import { collectKmicaFindings } from './kmica.ts';
import { collectLagaFindings } from './laga.ts';
import { collectQashqaiFindings } from './qashqai.ts';
import { indexRuns } from './runs.ts';

export interface MeanResult {
  readonly experiment: string;
  readonly problem: string;
  readonly algorithm: string;
  readonly runs: number;
  /** The mean of `cost`, `seconds`, `evaluations` and each other value of a record. */
  readonly means: Readonly<Record<string, number>>;
}

export interface PaperReport extends Pick<Findings, 'claims' | 'added'> {
  readonly results: readonly MeanResult[];
  readonly document: ReportDocument;
}

const FINDING_COLLECTORS: Readonly<Record<PaperName, (reproduction: Reproduction) => Promise<Findings>>> = {
  qashqai: collectQashqaiFindings,
  kmica: collectKmicaFindings,
  ema: collectEmaFindings,
  laga: collectLagaFindings,
};

function createClaimTable(heading: string, claims: readonly Claim[]): Block {
  const tones = {
    supported: 'good',
    'not supported': 'bad',
    'partly supported': undefined,
    'not tested': undefined,
  } as const;
  const rows = claims.map(({ claim, support, evidence }) => [claim, { text: support, tone: tones[support] }, evidence]);
  return { kind: 'table', head: [heading, 'Our run', 'Evidence'], rows };
}

function createClaimSection(
  { quick, diagnostics, missing }: Reproduction,
  { claims, added }: Findings,
  options: TextOptions,
): Section {
  const caveats = [
    ...(quick ? ['This is a quick run, with fewer runs and smaller budgets. Don’t quote its verdicts.'] : []),
    ...(missing.length > 0
      ? [`Missing, and so excluded: ${missing.map(({ file }) => file).join(', ')}. See Data.`]
      : []),
  ];
  const blocks: Block[] = [
    createClaimTable('The paper’s claim', claims),
    createClaimTable('Additional hypothesis', added),
    createParagraph(
      `${SUPPORT_CRITERION} The algorithms are reconstructions, so a claim that fails here may hold for the authors’ own code.`,
    ),
    ...caveats.map((text): Block => ({ kind: 'note', text })),
    ...toNoteBlocks(diagnostics, options),
  ];
  return { title: 'Claims', blocks };
}

function createDataSections({ tables, missing }: Reproduction, { formatParameter }: TextOptions): Section[] {
  const usedItems = tables.map(({ name, origin, creators }) => `${name} (${origin}): ${creators}.`);
  const missingItems = missing.map(
    ({ file, rows, columns, source, creators }) =>
      `${file}, ${formatCount(rows)} rows by ${columns} columns: ${source}. ${creators}.`,
  );
  const createListBlocks = (text: string, items: string[]): Block[] =>
    items.length > 0 ? [createParagraph(text), { kind: 'list', items }] : [];
  const blocks = [
    ...createListBlocks('The tables that were used, and their creators:', usedItems),
    ...createListBlocks(
      formatMessage(
        message`These are missing. Save each as CSV, with its target last, in one directory, and set ${param('data')} to it:`,
        formatParameter,
      ),
      missingItems,
    ),
  ];
  return blocks.length > 0 ? [{ title: 'Data', blocks }] : [];
}

function computeMeans({ experiments }: Reproduction): MeanResult[] {
  return experiments.map(indexRuns).flatMap(({ name: experiment, problems, algorithms, getRecords }) =>
    problems.flatMap((problem) =>
      algorithms.map((algorithm) => {
        const records = getRecords(problem, algorithm);
        const means = listValueNames(records[0]).map((name) => [
          name,
          mean(records.map((run) => readValue(run, name) ?? Number.NaN)),
        ]);
        return { experiment, problem, algorithm, runs: records.length, means: Object.fromEntries(means) };
      }),
    ),
  );
}

export async function buildPaperReport(reproduction: Reproduction, options: TextOptions = {}): Promise<PaperReport> {
  const findings = await FINDING_COLLECTORS[reproduction.paper](reproduction);
  const { title, citation, claims, added, sections } = findings;
  const runs = (reproduction.tuning?.runs ?? 0) + sumBy(reproduction.experiments, ({ records }) => records.length);
  const document = {
    title: `${title}, reproduced`,
    subtitle: `${citation}. ${formatQuantity(runs, 'run')}, seed ${reproduction.seed}.`,
    sections: [
      createClaimSection(reproduction, findings, options),
      ...sections,
      ...createDataSections(reproduction, options),
    ],
  };
  return { claims, added, results: computeMeans(reproduction), document };
}
