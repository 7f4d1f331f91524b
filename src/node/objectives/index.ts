export type { ObjectiveDescription } from '../../tasks/minimize/objective-description.ts';
export { checkpointFile } from '../checkpoint-file.ts';
export { loadAlgorithm } from '../load-algorithm.ts';
export { type OpenObjective, openObjective } from './open.ts';
