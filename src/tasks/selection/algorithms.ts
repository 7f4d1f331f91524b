import { optimizerRegistry } from '../../optimizers/registry.ts';
import { Registry } from '../../search/registry.ts';
import type { SelectionAlgorithm } from './algorithm.ts';
import { autoSelection } from './auto.ts';
import { exhaustiveSelection } from './exhaustive.ts';
import { forwardSelection } from './forward.ts';
import { lagaMc } from './laga-mc.ts';

export const selectionRegistry = new Registry<SelectionAlgorithm>(
  [autoSelection, lagaMc, forwardSelection, exhaustiveSelection],
  optimizerRegistry,
);
