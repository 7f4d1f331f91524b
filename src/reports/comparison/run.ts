import type { IdentifiedRun } from '../../studies/distinct-runs.ts';
import type { RunRecord } from '../../studies/record.ts';

/** A study record, or the subset of its fields that another tool provides. */
export interface ComparedRun extends IdentifiedRun, Partial<Omit<RunRecord, keyof IdentifiedRun>> {}

/** Resource usage. Unlike a cost, it is comparable across the instances of a problem. */
const RESOURCE_METRICS = ['seconds', 'evaluations', 'generations', 'bestGeneration'] as const;

export function isResourceMetric(value: string | undefined): value is (typeof RESOURCE_METRICS)[number] {
  return (RESOURCE_METRICS as readonly unknown[]).includes(value);
}

/** The names that `readValue` accepts for this run. */
export function listValueNames(run: ComparedRun): string[] {
  const builtInNames = (['cost', 'error', ...RESOURCE_METRICS] as const).filter((name) => run[name] !== undefined);
  return [...builtInNames, ...Object.keys(run.measures ?? {})];
}

/** NaN for a failed run, and undefined if the run has no such value. */
export function readValue(run: ComparedRun, name: string): number | undefined {
  if (run.status === 'failed') return Number.NaN;
  if (name === 'cost' || name === 'error' || isResourceMetric(name)) return run[name];
  return run.measures && Object.hasOwn(run.measures, name) ? run.measures[name] : undefined;
}
