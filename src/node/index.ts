export * from '../index.ts';
export { readModel, saveModel } from './model-files.ts';
export * from './objectives/index.ts';
export { readTable } from './read-table.ts';
export { type ReportResult, type ReportSettings, report } from './report.ts';
export * from './studies/index.ts';
export { type ReproduceResult, type ReproduceSettings, reproduce } from './studies/reproduce.ts';
export { type NodeTuneSettings, tune } from './studies/tune.ts';
export { type WorkerPool, workerPool } from './worker-pool.ts';
