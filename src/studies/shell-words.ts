// The tokeniser of shell commands. It covers quotes, escapes and operators, and evaluates nothing.
const TOKEN = /(?:"[^"]*"|'[^']*'|\\.|[^\s;&|<>()"'])+|>[>&|]?|[<;&|()\n]/g;
const OPERATOR = /^[<>;&|()\n]/;

/** Splits a command into words and operators, keeping quotes. */
export function tokenizeCommand(command: string): string[] {
  return command.match(TOKEN) ?? [];
}

export function unquoteWord(word: string): string {
  return word.replace(/"([^"]*)"|'([^']*)'|\\([ "'])/g, '$1$2$3');
}

/** The unquoted words of a command, without its operators. */
export function listWords(command: string): string[] {
  return tokenizeCommand(command)
    .filter((token) => !OPERATOR.test(token))
    .map(unquoteWord);
}
