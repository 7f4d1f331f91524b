import { isMainThread } from 'node:worker_threads';
import type { JobKind } from '../../runtime/executor.ts';
import type { Controls } from '../../runtime/progress.ts';
import { hasUserCode, runJob, type StudyJob } from '../../studies/job.ts';
import { createJobHost } from './job-host.ts';
import type { ProgramLink } from './program-bridge.ts';

interface ThreadJob {
  readonly job: StudyJob;
  readonly directory: string;
  readonly link?: ProgramLink;
}

export const studyJobKind: JobKind<ThreadJob, string[]> = {
  name: 'studies/runs',
  async run({ job, directory, link }: ThreadJob, controls: Controls): Promise<string[]> {
    if (!isMainThread && hasUserCode([job.algorithm], [job.problem]))
      (await import('../console.ts')).logToStandardError();
    return runJob(job, createJobHost(directory, link), controls);
  },
};
