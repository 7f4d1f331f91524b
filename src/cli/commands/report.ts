import type { Command } from 'commander';
import { reformatDiagnostics } from '../../core/diagnostics.ts';
import { type ReportSettings, report } from '../../node/report.ts';
import { comparisonText } from '../../reports/comparison/summary.ts';
import { parseNumber } from '../flags.ts';
import { print, printJson, printNote } from '../output.ts';
import { formatFlag } from '../parameter-names.ts';
import { addReadFlags, type ReadFlags } from '../table-flags.ts';

interface ReportFlags extends Omit<ReportSettings, 'read' | 'traces' | 'formatParameter'>, ReadFlags {
  readonly full?: boolean;
  readonly json?: boolean;
}

async function runReport(source: string, flags: ReportFlags): Promise<void> {
  const {
    full,
    json,
    value,
    better,
    baseline,
    alpha,
    errorFloor,
    failed,
    report: pagePath,
    out,
    format,
    title,
    ...read
  } = flags;
  const hasOutputFiles = pagePath !== undefined || out !== undefined;
  const settings = {
    value,
    better,
    baseline,
    alpha,
    errorFloor,
    failed,
    traces: Boolean(hasOutputFiles || full || json),
  };
  const result = await report(source, {
    ...settings,
    report: pagePath,
    out,
    format,
    title,
    read,
    formatParameter: formatFlag,
  });
  if (json) printJson(reformatDiagnostics(result.comparison, formatFlag));
  else print(comparisonText(result, { full, formatParameter: formatFlag }));
  if (hasOutputFiles) printNote(...result.written.map((path) => `Wrote ${path}`));
  else if (!json && process.stdout.isTTY)
    printNote('', 'Add --report FILE.html for charts, or --out DIRECTORY for every format.');
}

function collectFormats(text: string, previous: readonly string[] = []): string[] {
  return [...previous, ...text.split(',').map((name) => name.trim())];
}

export function define(command: Command): void {
  command
    .argument('<source>', 'a study directory, or a table with algorithm, problem, run and cost (-: standard input)')
    .option('--value <name>', 'what to compare: cost, error, seconds or another measure (default: error, else cost)')
    .option('--better <direction>', 'lower or higher (default: lower for costs and times)')
    .option('--baseline <algorithm>', 'test only this algorithm against the others (default: every pair)')
    .option('--alpha <level>', 'the significance level (default: 0.05)', parseNumber)
    .option('--error-floor <error>', 'count smaller errors as 0 (default: 1e-8)', parseNumber)
    .option('--failed <policy>', 'rank failed runs last, or drop them (default: last)')
    .option('--full', 'print every table of every problem')
    .option('--json', 'print one JSON document')
    .option('--report <file>', 'write one self-contained HTML page')
    .option('-o, --out <directory>', 'write the page and the SVG, Markdown, LaTeX and IOHprofiler files')
    .option('--format <names>', 'write only these: html, svg, markdown, latex, iohprofiler', collectFormats)
    .option('--title <text>', 'the title of the page and the documents');
  addReadFlags(command).action(runReport);
}
