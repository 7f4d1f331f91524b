// Flags that several commands share. The library checks the values.
import { type Command, InvalidArgumentError } from 'commander';
import type { OptionOverrides } from '../search/options.ts';

export function parseNumber(text: string): number {
  const value = text.trim() === '' ? Number.NaN : Number(text);
  if (Number.isNaN(value)) throw new InvalidArgumentError('It must be a number.');
  return value;
}

/** For a flag that may be repeated. */
export function collectValue(value: string, previous: readonly string[] = []): string[] {
  return [...previous, value];
}

/** Splits `name=value` at its first equals sign. */
export function parseAssignment(text: string, example: string): [name: string, value: string] {
  const separatorIndex = text.indexOf('=');
  if (separatorIndex < 1) throw new InvalidArgumentError(`Write it as ${example}.`);
  return [text.slice(0, separatorIndex).trim(), text.slice(separatorIndex + 1).trim()];
}

export function parseOptionValue(text: string): number | string | boolean {
  if (text === 'true' || text === 'false') return text === 'true';
  return text === '' || Number.isNaN(Number(text)) ? text : Number(text);
}

export function collectOption(text: string, previous: OptionOverrides = {}): OptionOverrides {
  const [name, value] = parseAssignment(text, 'name=value, such as populationSize=50');
  return { ...previous, [name]: parseOptionValue(value) };
}

export interface SearchFlags {
  readonly algorithm?: string;
  readonly set?: OptionOverrides;
  readonly evaluations?: number;
  readonly iterations?: number;
  readonly time?: number;
  readonly seed?: number;
  readonly json?: boolean;
}

export function addSearchFlags(command: Command): Command {
  return command
    .option('-a, --algorithm <name>', 'the search algorithm (see `yayla list`)')
    .option('--set <name=value>', 'an option of the algorithm (repeatable)', collectOption)
    .option('--evaluations <count>', 'stop after this many evaluations', parseNumber)
    .option('--iterations <count>', 'stop after this many generations', parseNumber)
    .option('--time <seconds>', 'stop after this long', parseNumber)
    .option('--seed <number>', 'the same seed gives the same result (default: 1)', parseNumber)
    .option('--json', 'print one JSON document');
}

export type SearchSettings = Omit<SearchFlags, 'set' | 'json'> & { readonly options?: OptionOverrides };

export function toSearchSettings({ algorithm, set, evaluations, iterations, time, seed }: SearchFlags): SearchSettings {
  return { algorithm, options: set, evaluations, iterations, time, seed };
}

export function addWorkersFlag(command: Command): Command {
  return command.option('--workers <count>', 'threads to use (default: all cores)', parseNumber);
}
