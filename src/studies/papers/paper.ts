// A paper's experiments are studies, and at most one tuning.
import type { Diagnostic } from '../../core/diagnostics.ts';
import type { ProblemEntry, StudyDescription } from '../description.ts';
import type { StudyManifest } from '../manifest.ts';
import type { RunRecord } from '../record.ts';
import type { TuneResult } from '../tuning/result.ts';
import type { TuneDescription } from '../tuning/settings.ts';
import type { DataSet, DataSetName } from './data-sets.ts';

export type PaperName = 'qashqai' | 'kmica' | 'ema' | 'laga';

export interface Experiment {
  /** Also the name of its output subdirectory. */
  readonly name: string;
  readonly study: StudyDescription;
  /** Each table that is found becomes a problem of the study. */
  readonly tables?: {
    readonly names: readonly DataSetName[];
    /** Used if none of `names` is found. */
    readonly fallback?: DataSetName;
    createProblem(name: DataSetName, targets: string[]): ProblemEntry;
  };
}

export interface Protocol {
  readonly experiments: readonly Experiment[];
  readonly tuning?: TuneDescription;
}

export interface ExperimentResult {
  readonly name: string;
  readonly manifest: StudyManifest;
  /** In the study's order. */
  readonly records: readonly RunRecord[];
}

export interface UsedTable {
  readonly name: DataSetName;
  /** Whether the copy is bundled or the user's. */
  readonly origin: string;
  readonly creators: string;
}

export interface Reproduction {
  readonly paper: PaperName;
  readonly quick: boolean;
  readonly seed: number;
  /** Omits an experiment for which no table was found. */
  readonly experiments: readonly ExperimentResult[];
  readonly tuning?: TuneResult;
  readonly tables: readonly UsedTable[];
  readonly missing: readonly (DataSet & { readonly file: string })[];
  readonly notes: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}
