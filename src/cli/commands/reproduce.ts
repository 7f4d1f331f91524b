import type { Command } from 'commander';
import { reformatDiagnostics } from '../../core/diagnostics.ts';
import { formatNumber } from '../../core/format.ts';
import { getDisplayPath } from '../../node/studies/redact-study.ts';
import { type ReproduceSettings, reproduce } from '../../node/studies/reproduce.ts';
import { formatSectionsAsText } from '../../reports/tuning/report.ts';
import type { PaperName } from '../../studies/papers/paper.ts';
import { runWithControls } from '../controls.ts';
import { addWorkersFlag, collectValue, parseNumber } from '../flags.ts';
import { print, printJson, printNote } from '../output.ts';
import { formatFlag } from '../parameter-names.ts';
import { createNotePrinter } from '../study-messages.ts';

async function runReproduce(
  paper: PaperName,
  { json, ...flags }: ReproduceSettings & { json?: boolean },
): Promise<void> {
  const { out = `${paper}-results` } = flags;
  const {
    document,
    experiments: _runs,
    ...result
  } = await runWithControls('reproduce', (controls) =>
    reproduce(paper, {
      ...flags,
      out,
      ...controls,
      onNote: createNotePrinter(formatFlag),
      formatParameter: formatFlag,
    }),
  );
  if (json) printJson({ ...reformatDiagnostics(result, formatFlag), written: result.written.map(getDisplayPath) });
  else print(document.title, '', formatSectionsAsText(document.sections));
  printNote(`Wrote ${result.written.join(', ')} in ${formatNumber(result.seconds, 3)} s`);
}

export function define(command: Command): void {
  command
    .argument('<paper>', 'qashqai, kmica, ema or laga')
    .option('--data <directory>', 'contains the tables that aren’t bundled; the report lists missing ones')
    .option('--quick', 'far fewer runs and smaller budgets')
    .option('--only <experiment>', 'such as functions (repeatable)', collectValue)
    .option('--out <directory>', 'for the report, and the runs to resume from (default: PAPER-results)')
    .option('--replace', 'discard stored runs whose settings have changed')
    .option('--seed <number>', 'each run’s seed is derived from this one (default: 1)', parseNumber)
    .option('--json', 'print one JSON document');
  addWorkersFlag(command).action(runReproduce);
}
