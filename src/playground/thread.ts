// The playground's worker. All computing happens here, and the page only draws.
import { serveCalls } from '../browser/serve-calls.ts';
import { listComparisonChoices, recordComparison } from './optimizers/record-comparison.ts';
import { timeKernels } from './speed/time-kernels.ts';
import * as tableCalls from './tables/calls.ts';

const calls = { ...tableCalls, listComparisonChoices, recordComparison, timeKernels };

export type ThreadCalls = typeof calls;

serveCalls(calls);
