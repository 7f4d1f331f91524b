export { type AuditResult, type AuditSettings, audit } from './audit.ts';
export { type CompareSettings, compare } from './compare.ts';
export { type WorkerSettings, workQueue } from './queue/work-queue.ts';
export { readStudy, type StoredStudy } from './read-study.ts';
export { readStudyFile } from './study-file.ts';
