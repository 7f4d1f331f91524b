// Default labels of algorithms and problems.

import type { AlgorithmEntry } from './description.ts';
import { listWords } from './shell-words.ts';

export const JAVASCRIPT_PATH = /\.[cm]?[jt]s$/;
export const SCRIPT_PATH = /\.([cm]?[jt]s|py|r|jl|m|sh|rb|pl|lua|jar|php|ps1|java|go)$/i;

const COMMAND_SUBSTITUTION = /\$\([^)]*\)|`[^`]*`/g;
/** A flag, an assignment, a URL, or a keyword that precedes assignments. */
const NON_PROGRAM_WORD = /^-|=|:\/\/|^(?:export|env)$/;

/** Whether the name of a flag or variable suggests that its value is a credential. */
export function isCredentialName(name: string): boolean {
  return /^[\w-]*(?:pass|pwd|token|secret|key|auth|credential)[\w-]*$/i.test(name);
}

/** The file name without its directory or extension. */
export function getFileStem(path: string): string {
  return path.replace(/^.*[\\/]/, '').replace(/(?<=.)\.[^.]*$/, '');
}

/** Whether `name` is a module path rather than a registered name. */
export function isModulePath(name: string): boolean {
  return /[\\/]/.test(name) || JAVASCRIPT_PATH.test(name);
}

export function toAlgorithmEntry(input: string | AlgorithmEntry): AlgorithmEntry {
  if (typeof input !== 'string') return input;
  return isModulePath(input) ? { module: input } : { algorithm: input };
}

/** The file name of a command's script or program. A credential's value is skipped even if it resembles a script. */
export function getProgramName(command: string): string {
  const words = listWords(command.replace(COMMAND_SUBSTITUTION, '')).filter((word, index, allWords) => {
    const previous = allWords[index - 1] ?? '';
    return !NON_PROGRAM_WORD.test(word) && !(previous.startsWith('-') && isCredentialName(previous));
  });
  return (words.find((word) => SCRIPT_PATH.test(word)) ?? words[0] ?? 'program').replace(/^.*[\\/]/, '');
}

export function getAlgorithmLabel({ label, algorithm, module, command = '' }: AlgorithmEntry): string {
  return label ?? algorithm ?? getFileStem(module ?? getProgramName(command));
}
