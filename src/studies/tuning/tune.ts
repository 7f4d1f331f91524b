import { sumBy } from '../../core/arrays.ts';
import { createNote, type Diagnostic, formatDiagnostics } from '../../core/diagnostics.ts';
import { InputError } from '../../core/errors.ts';
import { formatQuantity } from '../../core/format.ts';
import { message, param } from '../../core/message.ts';
import { CONTROL_SETTINGS } from '../../runtime/progress.ts';

import type { AlgorithmEntry, StudyDescription } from '../description.ts';
import { portableHost, type StudyHost } from '../host.ts';
import type { StudyManifest } from '../manifest.ts';
import { toAlgorithmEntry } from '../names.ts';
import { checkRunCount, findDeclarations, planStudy } from '../plan.ts';
import { inlineRunner, runInMemory, type StudyResult, splitSettings } from '../run-study.ts';
import type { JobRunner } from '../schedule.ts';
import { rejectUnreadOptions } from '../unread-options.ts';
import { BUDGET_FACTORS, interpolateFactor, planFactors } from './factors.ts';
import { deduplicateConfigurations, FINAL_RACE_MULTIPLIER, runRace, searchOptions, type TrialRunner } from './race.ts';
import type { TaguchiResult, TuneResult } from './result.ts';
import { type Configuration, checkDescription, type TuneSettings } from './settings.ts';
import { computeMainEffects, createTaguchiDesign, selectTaguchiFinalists } from './taguchi.ts';
import { collectOutcomes, computeConfirmation, createEntry, createTrialStudy, splitConfiguration } from './trials.ts';

const DEFAULT_RUNS = 10;
const DEFAULT_CANDIDATES = 96;
const DEFAULT_CONFIRMATION_RUNS = 30;
/** The approximate fraction of the maximum run count that a race uses. It affects only progress reports. */
const RACE_RUN_FRACTION = 0.7;

/** The defaults get the winner's budget, if that was tuned too. */
function createConfirmationStudy(
  shared: Omit<StudyDescription, 'algorithms'>,
  base: AlgorithmEntry,
  name: string,
  best: Configuration,
): StudyDescription {
  const algorithms = [
    createEntry(base, `${name}-tuned`, best),
    createEntry(base, name, splitConfiguration(best).budget),
  ];
  return { ...shared, algorithms };
}

/** The platform-independent tuning: `host` opens files and programs, and `runner` executes the jobs. */
export async function tuneOnHost(settings: TuneSettings, host: StudyHost, runner: JobRunner): Promise<TuneResult> {
  const startTime = performance.now();
  const [{ signal, onProgress }, description] = splitSettings(CONTROL_SETTINGS, settings);
  const {
    algorithm,
    options: fixed,
    method = 'taguchi',
    factors: factorInputs,
    levels,
    candidates = DEFAULT_CANDIDATES,
    runs = DEFAULT_RUNS,
    confirmationRuns = DEFAULT_CONFIRMATION_RUNS,
    ...shared
  } = checkDescription(description);
  if (shared.problems?.some((entry) => typeof entry !== 'string' && (entry.runs ?? entry.options) !== undefined)) {
    throw new InputError(
      'conflicting-settings',
      message`In a tuning, a problem can't have "runs" or "options". Set ${param('runs')} and ${param('options')} for the tuning.`,
    );
  }
  const userEntry = toAlgorithmEntry(algorithm);
  const base = { ...userEntry, options: { ...userEntry.options, ...fixed } };
  const diagnostics: Diagnostic[] = [];
  const study = await planStudy({ ...shared, runs, algorithms: [base] }, host, (note) => diagnostics.push(note));
  const [{ label: name }] = study.algorithms;
  const [{ task }] = study.problems;
  const info = (await findDeclarations(base, [task], host))?.get(task);
  const { factors, diagnostics: factorNotes } = planFactors(info, factorInputs, fixed, userEntry.options);
  diagnostics.push(...factorNotes);
  if (!info) {
    const optionFactors = factors.filter((factor) => !BUDGET_FACTORS.includes(factor.name));
    const configuration = Object.fromEntries(
      optionFactors.map((factor) => [factor.name, interpolateFactor(factor, 0.5)]),
    );
    await rejectUnreadOptions(Object.keys(configuration), [createEntry(base, name, configuration)], host);
  }
  const design = method === 'taguchi' ? createTaguchiDesign(factors, levels) : undefined;

  const instanceCount = sumBy(study.problems, (problem) => problem.instances.length);
  const expectedRuns =
    instanceCount *
    (runs * ((design?.configurations.length ?? RACE_RUN_FRACTION * candidates) + 4 * FINAL_RACE_MULTIPLIER) +
      2 * confirmationRuns);
  const evaluatedConfigurations: Configuration[] = [];
  const failures: string[] = [];
  let runCount = 0;
  async function runManifest(manifest: StudyManifest): Promise<StudyResult | undefined> {
    checkRunCount(manifest);
    const result = await runInMemory(manifest, runner, {
      signal,
      traces: false,
      onRecord({ status, message = '' }) {
        if (status === 'failed') failures.push(message);
        runCount++;
        onProgress?.({ share: Math.min(0.99, runCount / expectedRuns) });
      },
    });
    if (runCount > 0 && failures.length === runCount) throw new Error(`Every run failed: ${failures[0]}`);
    return result.counts.ran === result.counts.total ? result : undefined;
  }
  const runTrial: TrialRunner = async (configurations, count) => {
    const result = await runManifest(createTrialStudy(study, evaluatedConfigurations.length, configurations, count));
    if (result) evaluatedConfigurations.push(...configurations);
    return result && collectOutcomes(result).responses;
  };

  let taguchi: TaguchiResult | undefined;
  let finalCandidates: Configuration[];
  if (design) {
    const responses = await runTrial(design.configurations, runs);
    const { value } = collectOutcomes({ manifest: study, records: [] }).problems[0];
    taguchi = responses && computeMainEffects(design, responses, value);
    finalCandidates = taguchi ? selectTaguchiFinalists(taguchi) : [];
  } else finalCandidates = await searchOptions(factors, { candidates, runs, seed: study.seed }, runTrial);
  if (signal?.aborted && evaluatedConfigurations.length === 0)
    throw new Error('Stopped before any options could be compared.');

  const finalists = await runRace(finalCandidates, FINAL_RACE_MULTIPLIER * runs, runTrial);
  const best = finalists[0].choice;
  const confirmationStudy = createConfirmationStudy({ ...shared, runs: confirmationRuns }, base, name, best);
  // The options' names were checked before the first run.
  const confirmationResult = await runManifest(
    await planStudy(confirmationStudy, { ...host, readsOption: async () => true }),
  );
  const entry = confirmationStudy.algorithms[0] as AlgorithmEntry;
  if (failures.length > 0)
    diagnostics.push(
      createNote(
        'failed-evaluations',
        `${formatQuantity(failures.length, 'run')} failed, and ranked last. The first: ${failures[0]}`,
        { count: failures.length },
      ),
    );
  onProgress?.({ share: 1 });
  return {
    algorithm: name,
    method,
    factors,
    best,
    options: { ...entry.options },
    entry,
    study: confirmationStudy,
    confirmation: confirmationResult && computeConfirmation(confirmationResult),
    taguchi,
    finalists,
    candidates: deduplicateConfigurations([...evaluatedConfigurations, best]).length,
    runs: runCount,
    stopReason: confirmationResult ? 'finished' : 'aborted',
    notes: formatDiagnostics(diagnostics, 'note'),
    diagnostics,
    seed: study.seed,
    seconds: (performance.now() - startTime) / 1000,
  };
}

/** Finds good options for an algorithm on test functions. In Node it also takes tables, modules and programs. */
export function tune(settings: TuneSettings): Promise<TuneResult> {
  return tuneOnHost(settings, portableHost, inlineRunner);
}
