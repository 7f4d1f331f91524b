// An experiment's records, looked up by problem and algorithm.
import { mannWhitney } from '../../statistics/mann-whitney.ts';
import { type Direction, mean } from '../../statistics/summary.ts';
import { type PairTestResult, type Verdict, verdicts } from '../../statistics/verdict.ts';
import type { ExperimentResult, Reproduction } from '../../studies/papers/paper.ts';
import type { RunRecord } from '../../studies/record.ts';

export interface Measure {
  readonly name: string;
  readonly better?: Direction;
  /** Default: Mann-Whitney. */
  test?(a: readonly number[], b: readonly number[]): PairTestResult;
  read(record: RunRecord): number;
  /** The value that tests compare, with roundoff removed. Default: `read`. */
  readForTest?(record: RunRecord): number;
  format(value: number): string;
}

export interface ExperimentRuns extends ExperimentResult {
  readonly algorithms: readonly string[];
  readonly problems: readonly string[];
  getRecords(problem: string, algorithm: string): readonly RunRecord[];
  getMean(problem: string, algorithm: string, measure: Measure): number;
  /** Tests `subject` against `comparator`. As in the papers, there is no correction for multiple comparisons. */
  testPair(problem: string, subject: string, comparator: string, measure: Measure): { p: number; verdict: Verdict };
}

export function indexRuns(experiment: ExperimentResult): ExperimentRuns {
  const { manifest, records } = experiment;
  const getRecords = (problem: string, algorithm: string): RunRecord[] =>
    records.filter((record) => record.algorithm === algorithm && record.problem === problem);
  return {
    ...experiment,
    algorithms: manifest.algorithms.map(({ label }) => label),
    problems: manifest.problems.map(({ label }) => label),
    getRecords,
    getMean: (problem, algorithm, { read }) => mean(getRecords(problem, algorithm).map(read)),
    testPair(problem, subject, comparator, { read, readForTest = read, test = mannWhitney, better }) {
      const result = test(
        getRecords(problem, subject).map(readForTest),
        getRecords(problem, comparator).map(readForTest),
      );
      return { p: result.p, verdict: verdicts([result], better)[0] };
    },
  };
}

export function findRuns({ experiments }: Reproduction, name: string): ExperimentRuns | undefined {
  const experiment = experiments.find((candidate) => candidate.name === name);
  return experiment && indexRuns(experiment);
}
