import { InputError } from '../../core/errors.ts';
import { message, param } from '../../core/message.ts';
import type { AlgorithmInfo } from '../../search/options.ts';
import type { Table } from '../../tables/table.ts';
import type { SettingsRecord } from '../manifest.ts';
import type { SolverOutcome } from '../problem.ts';

/** The adapter between a study and a task on a table. */
export interface TableTask {
  findAlgorithm(name: string): AlgorithmInfo;
  /** The task validates `settings`. */
  solve(table: Table, settings: SettingsRecord): Promise<SolverOutcome>;
}

/**
 * The search cost is fitted to the training rows and differs between algorithms, so `heldOutLoss` replaces it where
 * available. The trace tracks the search cost, and is then dropped.
 */
export function applyHeldOutLoss(
  heldOutLoss: number | undefined,
  outcome: SolverOutcome,
  { validate }: SettingsRecord,
): SolverOutcome {
  if (heldOutLoss === undefined && validate !== false && outcome.stopReason === 'time') {
    throw new InputError(
      'limit-exceeded',
      message`The time limit expired before the held-out estimate was complete. Increase ${param('time')}, or set ${param('validate', false)}.`,
    );
  }
  if (heldOutLoss === undefined) return outcome;
  return { ...outcome, cost: heldOutLoss, trace: [], measures: { ...outcome.measures, searchCost: outcome.cost } };
}
