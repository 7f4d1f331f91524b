import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { formatDiagnostics } from '../core/diagnostics.ts';
import { checkChoice, describeValue, InputError } from '../core/errors.ts';
import { message, type ParameterFormatter, param } from '../core/message.ts';
import { defineFunction, defineSetting, defineString, parseSettings, type SettingsOf } from '../core/settings.ts';
import { type Analysis, analyzeRuns, runCollector } from '../reports/comparison/analysis.ts';
import { generateIohprofilerFiles } from '../reports/comparison/iohprofiler.ts';
import {
  collectTableDiagnostics,
  getRunReadSettings,
  normalizeValueName,
  tableRuns,
} from '../reports/comparison/read-runs.ts';
import { comparisonReport } from '../reports/comparison/report.ts';
import { COMPARISON_SETTINGS, type ComparisonSettings, resolveSettings } from '../reports/comparison/settings.ts';
import { renderPage } from '../reports/page.ts';
import type { ReadSettings } from '../tables/read-table.ts';
import { checkOutputs, createDirectory, writeFileAtomically } from './files.ts';
import { checkOutputFormat } from './output-format.ts';
import { DOCUMENT_FORMATS, writeDocument, writeFileChunks } from './report-files.ts';
import {
  isStudyDirectory,
  MANIFEST_FILE,
  RECORDS_FILE,
  RUNS_FILE,
  readBatches,
  readStudy,
  type StoredStudy,
} from './studies/read-study.ts';

const FORMATS = [...DOCUMENT_FORMATS, 'iohprofiler'] as const;

type ReportFormat = (typeof FORMATS)[number];

const REPORT_SETTINGS = {
  ...COMPARISON_SETTINGS,
  /** The path of an HTML file to write. */
  report: defineString(),
  /** The output directory, which receives every format. */
  out: defineString(),
  /** Restricts the formats written to `out`. */
  format: defineSetting<readonly ReportFormat[]>((parameter, value) =>
    [value].flat().map((name) => checkChoice(parameter, name, FORMATS)),
  ),
  /** Overrides the study's title. */
  title: defineString(),
  /** The settings for parsing a table of runs. */
  read: defineSetting<ReadSettings>(),
  /** How the written files name a setting. Default: as the library does, such as `errorFloor`. */
  formatParameter: defineFunction<ParameterFormatter>(),
};

export type ReportSettings = SettingsOf<typeof REPORT_SETTINGS>;

export interface ReportResult extends Analysis {
  /** The paths of the files and directories that were written. */
  readonly written: readonly string[];
}

/** A directory without a manifest may still contain a runs.csv. */
function resolveTablePath(source: string): string {
  if (!existsSync(source) || !statSync(source).isDirectory()) return source;
  if (existsSync(join(source, RUNS_FILE))) return join(source, RUNS_FILE);
  throw new InputError(
    'file-access',
    `${source} has neither ${MANIFEST_FILE} nor ${RUNS_FILE}. Pass a study directory or a table of runs.`,
    { path: source },
  );
}

async function analyzeStudy(directory: string, study: StoredStudy, settings: ComparisonSettings): Promise<Analysis> {
  const collector = runCollector(settings);
  for await (const { records } of readBatches(directory, resolveSettings(settings))) records.forEach(collector.add);
  return collector.finish(study.manifest);
}

async function analyzeTable(path: string, input: ComparisonSettings, read?: ReadSettings): Promise<Analysis> {
  const table = await (await import('./read-table.ts')).readTableFile(path, getRunReadSettings(read));
  const settings = { ...input, value: normalizeValueName(table, input.value) };
  const { comparison, ...analysis } = await analyzeRuns(tableRuns(table, settings.value), settings);
  const diagnostics = [...collectTableDiagnostics(table, settings.value), ...comparison.diagnostics];
  return { ...analysis, comparison: { ...comparison, notes: formatDiagnostics(diagnostics, 'note'), diagnostics } };
}

function resolveFormats({ out, format }: ReportSettings, study: StoredStudy | undefined): readonly string[] {
  if (out !== undefined && /\.(html?|md|tex|svg)$/i.test(out)) {
    throw new InputError(
      'invalid-setting',
      message`${param('out')} must be a directory; received ${describeValue(out)}. To write only the HTML page, set ${param('report')}.`,
      { received: out },
    );
  }
  if (format === undefined) return study ? FORMATS : DOCUMENT_FORMATS;
  if (out === undefined)
    throw new InputError(
      'missing-setting',
      message`Set ${param('out')} to the output directory for the files that ${param('format')} selects.`,
    );
  if (!study && format.includes('iohprofiler')) {
    throw new InputError(
      'conflicting-settings',
      message`${param('format', 'iohprofiler')} requires each run's trace, which a table lacks. Pass a study directory.`,
    );
  }
  return format;
}

/** Analyses a study directory or a table of runs (`-` is standard input), and writes the requested files. */
export async function report(source: string, input: ReportSettings = {}): Promise<ReportResult> {
  if (typeof source !== 'string') {
    throw new InputError(
      'invalid-setting',
      `The source of report must be a path; received ${describeValue(source)}. For an array of runs, call analyzeRuns.`,
    );
  }
  const {
    report: pagePath,
    out,
    format,
    title,
    read,
    formatParameter,
    ...settings
  } = parseSettings(REPORT_SETTINGS, input);
  const study = isStudyDirectory(source) ? await readStudy(source) : undefined;
  const formats = resolveFormats({ out, format }, study);
  const inputs = study
    ? [MANIFEST_FILE, RECORDS_FILE, RUNS_FILE].map((name) => join(source, name))
    : [resolveTablePath(source)];
  const analysis = study ? await analyzeStudy(source, study, settings) : await analyzeTable(inputs[0], settings, read);
  if (pagePath === undefined && out === undefined) return { ...analysis, written: [] };

  if (out !== undefined) await createDirectory(out);
  await checkOutputs([pagePath], inputs);
  checkOutputFormat(pagePath, 'html');
  const document = comparisonReport(analysis, title, { formatParameter });
  const written = out === undefined ? [] : await writeDocument(out, document, formats, inputs);
  if (out !== undefined && study && formats.includes('iohprofiler')) {
    await writeFileChunks(join(out, 'iohprofiler'), generateIohprofilerFiles(study.records, study.manifest));
    written.push(join(out, 'iohprofiler'));
  }
  if (pagePath !== undefined) await writeFileAtomically(pagePath, await renderPage(document), inputs);
  return { ...analysis, written: pagePath === undefined ? written : [pagePath, ...written] };
}
