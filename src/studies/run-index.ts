import { sumBy } from '../core/arrays.ts';
import type { StudyManifest, StudyProblem } from './manifest.ts';
import type { RunIdentity } from './record.ts';

export function getProblemKey(label: string, dimensions: number): string {
  return `${dimensions} ${label}`;
}

export function countRuns({ algorithms, problems }: Pick<StudyManifest, 'algorithms' | 'problems'>): number {
  return algorithms.length * sumBy(problems, ({ instances, runs }) => instances.length * runs);
}

/** The fixed cost of an evaluation, including the algorithm's step, in units of one coordinate's cost. */
const EVALUATION_OVERHEAD = 10;
const MAX_SHORT_STUDY_WORK = 6e6;

/** Whether the study will finish before a worker thread could start and warm up. */
export function isShortStudy({ algorithms, problems }: StudyManifest): boolean {
  const work = sumBy(problems, (problem) => {
    const { dimensions, limits } = problem;
    const evaluations = problem.function === undefined ? Infinity : (limits.evaluations ?? Infinity);
    return countRuns({ algorithms, problems: [problem] }) * evaluations * (dimensions + EVALUATION_OVERHEAD);
  });
  return work <= MAX_SHORT_STUDY_WORK && algorithms.every(({ algorithm, limits }) => algorithm && !limits);
}

interface ProblemBlock {
  readonly start: number;
  readonly runs: number;
  readonly instances: ReadonlyMap<number, number>;
}

/** Numbers a study's runs from 0, by problem, algorithm, instance and run, so that a typed array can track them. */
export class RunIndex {
  readonly size: number = 0;
  private readonly algorithms: ReadonlyMap<string, number>;
  private readonly blocks = new Map<string, ProblemBlock>();

  constructor({ algorithms, problems }: Pick<StudyManifest, 'algorithms' | 'problems'>) {
    this.algorithms = new Map(algorithms.map(({ label }, index) => [label, index]));
    for (const problem of problems) {
      this.blocks.set(getProblemKey(problem.label, problem.dimensions), createBlock(problem, this.size));
      this.size += countRuns({ algorithms, problems: [problem] });
    }
  }

  /** Undefined if the study has no such run. */
  getPosition({ algorithm, problem, dimensions, instance, run }: RunIdentity): number | undefined {
    const block = this.blocks.get(getProblemKey(problem, dimensions));
    const algorithmIndex = this.algorithms.get(algorithm);
    const instanceIndex = block?.instances.get(instance);
    if (!block || algorithmIndex === undefined || instanceIndex === undefined) return undefined;
    if (run < 1 || run > block.runs) return undefined;
    return block.start + (algorithmIndex * block.instances.size + instanceIndex) * block.runs + run - 1;
  }
}

function createBlock({ runs, instances }: StudyProblem, start: number): ProblemBlock {
  return { start, runs, instances: new Map(instances.map((instance, index) => [instance, index])) };
}
