import type { Diagnostic } from '../../core/diagnostics.ts';
import type { Verdict } from '../../statistics/verdict.ts';
import type { AlgorithmEntry, StudyDescription } from '../description.ts';
import type { Factor } from './factors.ts';
import type { Configuration, Level } from './settings.ts';

export interface MainEffect {
  readonly factor: string;
  readonly levels: readonly Level[];
  /** One for each level. */
  readonly means: readonly number[];
  readonly signalToNoise: readonly number[];
}

export interface TaguchiResult {
  readonly array: string;
  /** The averaged quantity. It is `rank` if the runs share no scale: on several problems, or with a target. */
  readonly response: 'cost' | 'error' | 'rank';
  readonly rows: readonly { readonly choice: Configuration; readonly mean: number; readonly signalToNoise: number }[];
  readonly effects: readonly MainEffect[];
  readonly bestByMeans: Configuration;
  readonly bestBySignalToNoise: Configuration;
}

export interface RankedCandidate {
  readonly choice: Configuration;
  /** The run count per problem and instance, until its elimination or the end of the race. */
  readonly runs: number;
  /** The mean normalised rank in its last round, from 0 (best) to 1. */
  readonly meanRank: number;
}

export interface ConfirmedProblem {
  readonly problem: string;
  readonly value: 'cost' | 'error';
  readonly tuned: readonly number[];
  readonly defaults: readonly number[];
  /** Present if a run stopped at the target: the median evaluations, Infinity unless most runs reached it. */
  readonly medianEvaluations?: { readonly tuned: number; readonly defaults: number };
  /** The Mann-Whitney p-value, before Holm's correction over the problems. */
  readonly p: number;
  readonly verdict: Verdict;
}

export interface Confirmation {
  /** The outcome of testing the winner against the defaults, on the ranks of the runs within each problem. */
  readonly verdict: Verdict;
  readonly p: number;
  /** The mean evaluation count of a run. */
  readonly evaluations: { readonly tuned: number; readonly defaults: number };
  readonly problems: readonly ConfirmedProblem[];
}

export interface TuneResult {
  readonly algorithm: string;
  readonly method: 'taguchi' | 'race';
  readonly factors: readonly Factor[];
  /** The winner's value of each factor. */
  readonly best: Configuration;
  /** The winner's options and the fixed ones, for any call's `options`. */
  readonly options: Configuration;
  /** The winner as an algorithm of a study. */
  readonly entry: AlgorithmEntry;
  /** A study of the winner and the defaults, which repeats the confirmation with the same seeds. */
  readonly study: StudyDescription;
  /** Absent after an abort. */
  readonly confirmation?: Confirmation;
  readonly taguchi?: TaguchiResult;
  /** The candidates of the final race, best first. */
  readonly finalists: readonly RankedCandidate[];
  readonly candidates: number;
  readonly runs: number;
  readonly stopReason: 'finished' | 'aborted';
  readonly notes: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
  readonly seed: number;
  readonly seconds: number;
}
