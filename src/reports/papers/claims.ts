// Evaluates claims against runs by one prespecified criterion.
import type { Verdict } from '../../statistics/verdict.ts';
import type { Section } from '../document.ts';
import type { ExperimentRuns, Measure } from './runs.ts';

export type SupportLevel = 'supported' | 'partly supported' | 'not supported' | 'not tested';

export interface Claim {
  readonly claim: string;
  readonly support: SupportLevel;
  readonly evidence: string;
}

/** The evaluated claims and report sections of one paper. */
export interface Findings {
  readonly title: string;
  readonly citation: string;
  readonly claims: readonly Claim[];
  /** The same tests, for this library's default algorithm against the paper's method. */
  readonly added: readonly Claim[];
  readonly sections: readonly Section[];
}

export const SUPPORT_CRITERION =
  'A claim of being better is supported if it wins at least half of its tests and loses none, partly supported if it wins more than it loses, and otherwise not supported. Tests are two-sided, at 0.05, and uncorrected.';

export function createUntestedClaim(claim: string): Claim {
  return { claim, support: 'not tested', evidence: 'Its experiment did not run' };
}

export function evaluateClaim(claim: string, outcomes: readonly Verdict[]): Claim {
  const countOutcomes = (expected: Verdict): number => outcomes.filter((verdict) => verdict === expected).length;
  const [wins, losses] = [countOutcomes('better'), countOutcomes('worse')];
  if (countOutcomes('too few') > 0) return { claim, support: 'not tested', evidence: 'Too few runs for a test' };
  let support: SupportLevel = wins > losses ? 'partly supported' : 'not supported';
  if (losses === 0 && 2 * wins >= outcomes.length) support = 'supported';
  return { claim, support, evidence: `${wins} won, ${losses} lost, ${countOutcomes('no difference')} undecided` };
}

/** Evaluates the claim that `subject` is better than each of `comparators` on each problem. */
export function evaluateSuperiority(
  claim: string,
  runs: ExperimentRuns | undefined,
  subject: string,
  comparators: readonly string[],
  measure: Measure,
): Claim {
  if (!runs) return createUntestedClaim(claim);
  return evaluateClaim(
    claim,
    runs.problems.flatMap((problem) =>
      comparators.map((comparator) => runs.testPair(problem, subject, comparator, measure).verdict),
    ),
  );
}

/** Evaluates the claim that every element of `cases` is true. */
export function evaluateCases(claim: string, cases: readonly boolean[], description: string): Claim {
  const count = cases.filter(Boolean).length;
  const support =
    count === cases.length ? 'supported' : 2 * count >= cases.length ? 'partly supported' : 'not supported';
  return { claim, support, evidence: `${count} of ${cases.length} ${description}` };
}
