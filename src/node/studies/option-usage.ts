// Determines whether an ask-and-tell optimiser, which has no option schema, reads an option. Property reads can't be
// observed in a program, after `{ ...defaults, ...options }` or in a rare branch, so this searches the code and then
// runs probes.
import { statSync } from 'node:fs';
import type { OptionOverrides } from '../../search/options.ts';
import { JAVASCRIPT_PATH, SCRIPT_PATH } from '../../studies/names.ts';
import { digestScripts, listCodeFiles, readBytes } from '../code-files.ts';
import { createLocalRunner } from './local-runner.ts';
import { type ProbedOptimizer, probeOptimizer } from './probe-optimizer.ts';

const JAVASCRIPT_COMMENT = /(?:^|\s)(?:\/\/.*|\/\*[\s\S]*?\*\/)/g;
const HASH_COMMENT = /(?:^|\s)#\s.*|"""[\s\S]*?"""/g;

/** A larger file that a command names is data, and is not searched. */
const MAX_CODE_BYTES = 2 ** 26;

function readCode(path: string): string {
  if (statSync(path).size > MAX_CODE_BYTES) return '';
  const text = readBytes(path).toString();
  if (!SCRIPT_PATH.test(path)) return text;
  return text.replace(JAVASCRIPT_PATH.test(path) ? JAVASCRIPT_COMMENT : HASH_COMMENT, ' ');
}

/** Whether `name` occurs as a string (also in a binary), a member, an object key or a keyword parameter. */
function isNamedInCode(name: string, source: ProbedOptimizer, directory: string): boolean {
  const code = [source.command, ...listCodeFiles(source, directory).map(readCode)].join('\n');
  const word = RegExp.escape(name);
  const uses = [
    `["'\`\\0]${word}\\\\?["'\`\\0]`,
    `[.$]${word}(?![\\w(])`,
    `[{,(]\\s*${word}\\s*[=:}]`,
    `\\{(?:[^{};]{0,1000},)?\\s*${word}\\s*,`,
  ];
  return /options/i.test(code) && new RegExp(uses.join('|')).test(code);
}

function changeValue(value: OptionOverrides[string]): OptionOverrides[string] {
  if (typeof value === 'number') return Number.isInteger(value) ? value + 1 : value / 2;
  return typeof value === 'boolean' ? !value : `${value}-changed`;
}

/** Covers options that are passed on to an installed library. True also if the optimiser fails on every probe. */
async function affectsProbe(
  name: string,
  options: OptionOverrides,
  source: ProbedOptimizer,
  directory: string,
): Promise<boolean> {
  await using runner = createLocalRunner({ workers: 1, directory, isolated: true });
  const optimizer = { ...source, digest: digestScripts(source, directory) };
  const probe = (variant: OptionOverrides): Promise<string | undefined> => probeOptimizer(runner, optimizer, variant);
  const { [name]: value, ...otherOptions } = options;
  const baseline = await probe(options);
  if (baseline === undefined) return true;
  const hasChanged =
    (await probe(otherOptions)) !== baseline || (await probe({ ...options, [name]: changeValue(value) })) !== baseline;
  // An unseeded optimiser differs on every run, so the baseline must be repeatable.
  return hasChanged && (await probe(options)) === baseline;
}

/** `options` holds `name` and the options that accompany it. */
export async function readsOption(
  source: ProbedOptimizer,
  name: string,
  options: OptionOverrides,
  directory: string,
): Promise<boolean> {
  return isNamedInCode(name, source, directory) || affectsProbe(name, options, source, directory);
}
