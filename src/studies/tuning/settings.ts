import * as z from 'zod/mini';
import { InputError } from '../../core/errors.ts';
import { message, param } from '../../core/message.ts';
import type { Controls } from '../../runtime/progress.ts';
import { type AlgorithmEntry, optionsSchema, type StudyDescription, studySchema } from '../description.ts';
import { validateSettings } from '../validate.ts';
import { MAX_LEVELS } from './orthogonal-arrays.ts';

export type Level = number | string | boolean;
/** A value for each factor. */
export type Configuration = Record<string, Level>;

const MAX_CANDIDATES = 10_000;
const defineCount = (min: number, max: number) => z.optional(z.int().check(z.minimum(min), z.maximum(max)));

const tuneSchema = z.extend(z.omit(studySchema, { $schema: true, algorithms: true, out: true }), {
  algorithm: z.optional(z.union([z.string(), z.record(z.string(), z.unknown())])),
  options: z.optional(optionsSchema),
  method: z.optional(z.enum(['taguchi', 'race'])),
  factors: z.optional(
    z.record(
      z.string(),
      z.union([
        z.array(z.union([z.number(), z.string(), z.boolean()])),
        z.strictObject({ min: z.optional(z.number()), max: z.optional(z.number()) }),
      ]),
    ),
  ),
  levels: defineCount(2, MAX_LEVELS),
  candidates: defineCount(2, MAX_CANDIDATES),
  confirmationRuns: defineCount(1, 100_000),
});

/** The algorithm and factors to tune. The problems and limits are specified as in a study. */
export interface TuneDescription extends Omit<StudyDescription, '$schema' | 'algorithms' | 'out'> {
  /** A name, a module's path, or an entry as in a study. */
  readonly algorithm: string | AlgorithmEntry;
  /** Default: taguchi. */
  readonly method?: 'taguchi' | 'race';
  /** For each option to tune: its levels, or a range with optional endpoints. Default: every option. */
  readonly factors?: Readonly<Record<string, readonly Level[] | { readonly min?: number; readonly max?: number }>>;
  /** Taguchi only: the number of levels per range. Default: 5. */
  readonly levels?: number;
  /** Race only: the number of configurations to sample. Default: 96. */
  readonly candidates?: number;
  /** The run count of the winner and of the defaults, per problem. Default: 30. */
  readonly confirmationRuns?: number;
}

export interface TuneSettings extends TuneDescription, Controls {}

export function checkDescription(input: TuneDescription): TuneDescription {
  const description = validateSettings(tuneSchema, input, 'The tuning') as TuneDescription;
  const { algorithm, method = 'taguchi', levels, candidates } = description;
  if (algorithm === undefined)
    throw new InputError('missing-setting', message`Set ${param('algorithm')} to the algorithm to tune.`);
  if (method === 'race' && levels !== undefined)
    throw new InputError('conflicting-settings', message`${param('levels')} requires ${param('method', 'taguchi')}.`);
  if (method !== 'race' && candidates !== undefined)
    throw new InputError('conflicting-settings', message`${param('candidates')} requires ${param('method', 'race')}.`);
  return description;
}
