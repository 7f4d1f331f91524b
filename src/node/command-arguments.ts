// The arguments of a shell command that may be file paths, classified from the command's text.

import { basename } from 'node:path';
import { tokenizeCommand, unquoteWord } from '../studies/shell-words.ts';

export interface PathArgument {
  readonly path: string;
  /** `program` is the first word of a command; `output` is a file that the command appears to write. */
  readonly role: 'program' | 'input' | 'output';
}

const OUTPUT_OPTION =
  /^(>.?|tee|-o)$|(^|[-_])(log|out|output|save|write|dump|trace|history|cache)(file|path|[-_](file|path|to))?$/i;
const OUTPUT_NAME = /\.(log|out|err|pid|lock|tmp)$|^(log|out|output)[._-]/i;
const WRITE_CALL = /open\w*\(.*,\s*(mode\s*=\s*)?['"][wax]|(append|write)File|WriteStream|>\s*"?\$\{?\d/;

/** Removes shell quoting and expands `~` and environment variables. */
export function expandWord(word: string): string {
  return unquoteWord(word)
    .replace(/(?<=^|=)~(?=\/)/, '$HOME')
    .replace(/\$\{?(\w+)(?:(?::\?)?\})?/g, (reference, name) => process.env[name] ?? reference);
}

/** Resolves `eval "${NAME:?}"`, with which a study file reads a whole command from the environment. */
export function expandCommand(command: string): string {
  return /^eval "\$\{\w+:\?\}"$/.test(command) ? expandWord(command.slice('eval '.length)) : command;
}

/** The 1-based indices of the arguments that a script opens for writing, as in `open(sys.argv[2], 'a')`. */
export function findWrittenArguments(scriptText: string): number[] {
  return scriptText
    .split(/[\n;]/)
    .filter((statement) => statement.length < 1000 && WRITE_CALL.test(statement))
    .flatMap((statement) => {
      const match = /(?:open|File|Stream)\w*\((process\.)?[\w.]*argv\[(\d+)\]|>\s*"?\$\{?(\d)/.exec(statement);
      return match ? Number(match[2] ?? match[3]) - (match[1] ? 1 : 0) : [];
    });
}

/** `getWrittenArguments` returns `findWrittenArguments` for a word that names a script, and otherwise nothing. */
export function listPathArguments(command: string, getWrittenArguments: (word: string) => number[]): PathArgument[] {
  const words = tokenizeCommand(expandCommand(command)).map(expandWord);
  const writtenIndices = new Set<number>();
  let expectsProgram = true;
  return words.flatMap((word, index): PathArgument[] => {
    const isSeparator = /^[;&|(\n]$/.test(word);
    const [, key, value = word] = /^([\w-]+)=(.*)$/s.exec(word) ?? [];
    const isProgram = expectsProgram && key === undefined;
    expectsProgram = isSeparator || (expectsProgram && !isProgram);
    if (isSeparator) return [];
    for (const offset of getWrittenArguments(word)) writtenIndices.add(index + offset);
    const previous = words[index - 1] ?? '';
    const option = key ?? (previous === '-a' && words[index - 2] === 'tee' ? 'tee' : previous);
    const isOutput = writtenIndices.has(index) || OUTPUT_OPTION.test(option) || OUTPUT_NAME.test(basename(value));
    const argument: PathArgument = { path: value, role: isProgram ? 'program' : isOutput ? 'output' : 'input' };
    // The argument of `sh -c` is itself a command.
    const isNested = previous === '-c' && word.length < command.length;
    return isNested ? listPathArguments(word, getWrittenArguments) : [argument];
  });
}
