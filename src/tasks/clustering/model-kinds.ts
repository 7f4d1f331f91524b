import type { ModelKind } from '../../learners/saved-model.ts';
import { clusterKind } from './model.ts';

export const clusteringModelKinds: readonly ModelKind[] = [clusterKind];
