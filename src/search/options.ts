// An algorithm's options are declarative, so that validation, `yayla list` and tuning all read one description.
import { checkBoolean, checkChoice, checkNumber, rejectUnknownKeys } from '../core/errors.ts';
import { type Message, message } from '../core/message.ts';

export interface NumberOption {
  readonly kind: 'number' | 'integer';
  readonly description: string;
  readonly min: number;
  readonly max: number;
  /** Absent when the algorithm derives it from the problem; the description then says how. */
  readonly default?: number;
}

export interface ChoiceOption {
  readonly kind: 'choice';
  readonly description: string;
  readonly choices: readonly string[];
  readonly default: string;
}

export interface BooleanOption {
  readonly kind: 'boolean';
  readonly description: string;
  readonly default: boolean;
}

/** The type, range and default of one option. */
export type Option = NumberOption | ChoiceOption | BooleanOption;
export type OptionSchema = Readonly<Record<string, Option>>;
export type OptionOverrides = Readonly<Record<string, number | string | boolean | undefined>>;

type ValueOf<O extends Option> = O extends ChoiceOption
  ? O['choices'][number]
  : O extends BooleanOption
    ? boolean
    : O extends { readonly default: number }
      ? number
      : number | undefined;

export type OptionValues<Schema extends OptionSchema> = { readonly [Name in keyof Schema]: ValueOf<Schema[Name]> };

/** The metadata of an algorithm. */
export interface AlgorithmInfo<Schema extends OptionSchema = OptionSchema> {
  readonly name: string;
  readonly description: string;
  readonly citation: string;
  readonly options: Schema;
  /** Set for an ask-and-tell generator, which has no schema: its options are passed to it unchecked. */
  readonly acceptsAnyOption?: boolean;
}

export const MAX_POPULATION_SIZE = 100_000;

export function createPopulationOption(size: number, min: number): NumberOption & { readonly default: number } {
  return { kind: 'integer', min, max: MAX_POPULATION_SIZE, default: size, description: 'Members of the population' };
}

function checkOption(subject: Message, option: Option, value: unknown): unknown {
  if (option.kind === 'choice') return checkChoice(subject, value, option.choices);
  if (option.kind === 'boolean') return checkBoolean(subject, value);
  return checkNumber(subject, value, { ...option, integer: option.kind === 'integer' });
}

/** Validates `overrides` and fills in the defaults. */
export function resolveOptions<Schema extends OptionSchema>(
  { name: algorithm, options, acceptsAnyOption }: Pick<AlgorithmInfo<Schema>, 'name' | 'options' | 'acceptsAnyOption'>,
  overrides: OptionOverrides = {},
): OptionValues<Schema> {
  rejectUnknownKeys(`${algorithm} option`, overrides, Object.keys(acceptsAnyOption ? Object(overrides) : options));
  if (acceptsAnyOption) return overrides as OptionValues<Schema>;
  const entries = Object.entries(options).map(([name, option]) => [
    name,
    overrides[name] === undefined
      ? option.default
      : checkOption(message`${algorithm}'s ${name}`, option, overrides[name]),
  ]);
  return Object.fromEntries(entries);
}
