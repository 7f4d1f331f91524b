// `yayla/worker`. It is separate from `yayla` because a bundler emits the worker's script whenever this module is imported.
export { type Connection, connectWorker } from './connect-worker.ts';
export { serveCalls } from './serve-calls.ts';
export { startWorker, type YaylaWorker } from './start-worker.ts';
