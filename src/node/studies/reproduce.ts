import { join } from 'node:path';
import { createNote, formatDiagnostics } from '../../core/diagnostics.ts';
import { checkChoice, createInvalidValueError } from '../../core/errors.ts';
import type { ParameterFormatter } from '../../core/message.ts';
import {
  defineBoolean,
  defineFunction,
  defineSetting,
  defineString,
  parseSettings,
  type SettingsOf,
  withDefault,
} from '../../core/settings.ts';
import { buildPaperReport, type PaperReport } from '../../reports/papers/report.ts';
import type { Controls } from '../../runtime/progress.ts';
import { CONTROL_SETTINGS, createStageControls } from '../../runtime/progress.ts';
import { SEED_SETTING } from '../../search/limits.ts';
import type { ExperimentResult, PaperName, Reproduction } from '../../studies/papers/paper.ts';
import { PROTOCOLS } from '../../studies/papers/protocols.ts';
import type { RunRecord } from '../../studies/record.ts';
import { RunIndex } from '../../studies/run-index.ts';
import type { TuneResult } from '../../studies/tuning/result.ts';
import { createDirectory } from '../files.ts';
import { writeDocument } from '../report-files.ts';
import { COMPARE_SETTINGS, type CompareSettings, compare } from './compare.ts';
import { emitDiagnostic, NOTE_SETTING } from './note-listener.ts';
import { checkDataDirectory, findTables } from './paper-tables.ts';
import { tune } from './tune.ts';

const REPRODUCE_SETTINGS = {
  /** The directory of the tables that aren't bundled. */
  data: defineString(),
  /** Uses fewer runs and smaller budgets, as a smoke test. */
  quick: withDefault(defineBoolean(), false),
  /** The names of the experiments to run. Default: all. */
  only: defineSetting((parameter, value) => {
    if (Array.isArray(value)) return value as readonly string[];
    throw createInvalidValueError(parameter, 'an array of experiment names', value);
  }),
  /** The directory of the report, with a resumable subdirectory for each study. */
  out: defineString(),
  /** How the report names a setting. Default: as the library does. */
  formatParameter: defineFunction<ParameterFormatter>(),
  workers: COMPARE_SETTINGS.workers,
  replace: COMPARE_SETTINGS.replace,
  ...SEED_SETTING,
  ...NOTE_SETTING,
  ...CONTROL_SETTINGS,
};

export interface ReproduceSettings extends SettingsOf<typeof REPRODUCE_SETTINGS> {}

export interface ReproduceResult extends Reproduction, PaperReport {
  readonly stopReason: 'finished' | 'aborted';
  readonly written: readonly string[];
  readonly seconds: number;
}

const ABORT_NOTE = createNote(
  'incomplete-result',
  'This run was aborted, and its unfinished experiments are omitted. The same command resumes it.',
);
const TUNING = 'tuning';

/** Returns only the requested runs, though `out` may store more. Undefined if an abort left some unfinished. */
async function runExperiment(name: string, settings: CompareSettings): Promise<ExperimentResult | undefined> {
  const collectedRecords: RunRecord[] = [];
  const collectRecord = (record: RunRecord): void => void collectedRecords.push(record);
  let manifest!: ExperimentResult['manifest'];
  const { counts } = await compare({
    ...settings,
    onRecord: collectRecord,
    onStoredRecord: collectRecord,
    onPlan(study) {
      manifest = study;
    },
  });
  if (counts.kept + counts.ran < counts.total) return undefined;
  const index = new RunIndex(manifest);
  const records = new Array<RunRecord>(index.size);
  for (const record of collectedRecords) {
    const position = index.getPosition(record);
    if (position === undefined) continue;
    if (record.status === 'failed')
      throw new Error(`${record.algorithm} failed on ${record.problem}: ${record.message}`);
    records[position] = record;
  }
  return { name, manifest, records };
}

/** Runs a paper's experiments on the available tables, and tests its claims against the results. */
export async function reproduce(paper: PaperName, settings: ReproduceSettings = {}): Promise<ReproduceResult> {
  const startTime = performance.now();
  checkChoice(['The paper'], paper, Object.keys(PROTOCOLS));
  const { data, quick, out, seed, workers, replace, signal, onNote, formatParameter } = parseSettings(
    REPRODUCE_SETTINGS,
    settings,
  );
  const protocol = PROTOCOLS[paper](quick);
  const names = [...protocol.experiments.map(({ name }) => name), ...(protocol.tuning ? [TUNING] : [])];
  const { only = names } = settings;
  for (const name of only) checkChoice('only', name, names);
  checkDataDirectory(data);

  const requested = protocol.experiments.filter(({ name }) => only.includes(name));
  const foundTables = await Promise.all(requested.map((experiment) => findTables(experiment, data)));
  if (out !== undefined) await createDirectory(out);

  const createStepControls = (step: number): Controls =>
    createStageControls(settings, step / only.length, (step + 1) / only.length);
  const experiments: ExperimentResult[] = [];
  for (const [step, { name, study, tables }] of requested.entries()) {
    if (signal?.aborted || (tables && foundTables[step].problems.length === 0)) continue;
    emitDiagnostic(onNote, createNote('method-detail', `Running ${name}`, { experiment: name }));
    const result = await runExperiment(name, {
      ...study,
      ...(tables && { problems: foundTables[step].problems }),
      out: out && join(out, quick ? `${name}-quick` : name),
      ...{ seed, workers, replace, ...createStepControls(step) },
    });
    if (result) experiments.push(result);
  }
  let tuning: TuneResult | undefined;
  if (protocol.tuning && only.includes(TUNING) && !signal?.aborted) {
    emitDiagnostic(onNote, createNote('method-detail', `Running ${TUNING}`, { experiment: TUNING }));
    tuning = await tune({ ...protocol.tuning, seed, workers, ...createStepControls(requested.length) }).catch(
      (error) => {
        if (signal?.aborted) return undefined;
        throw error;
      },
    );
  }

  const diagnostics = [...foundTables.flatMap((found) => found.diagnostics), ...(signal?.aborted ? [ABORT_NOTE] : [])];
  const reproduction: Reproduction = {
    paper,
    quick,
    seed,
    experiments,
    tuning,
    tables: foundTables.flatMap(({ tables }) => tables),
    missing: foundTables.flatMap(({ missing }) => missing),
    notes: formatDiagnostics(diagnostics, 'note'),
    diagnostics,
  };
  const report = await buildPaperReport(reproduction, { formatParameter });
  return {
    ...reproduction,
    ...report,
    stopReason: signal?.aborted ? 'aborted' : 'finished',
    written: out === undefined ? [] : await writeDocument(out, report.document),
    seconds: (performance.now() - startTime) / 1000,
  };
}
