// How the command names the library's settings in errors and notes.
import { formatLibraryParameter, type ParameterReference } from '../core/message.ts';

/** Settings whose flag is not their name in kebab case. */
const FLAGS: Readonly<Record<string, string>> = {
  k: '-k',
  options: '--set',
  variables: '--bounds',
  constraints: '--constraint',
  sourceColumns: '--source-column',
};

function quoteShellWord(word: string): string {
  return /^[\w.,:=+/@%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** `--max-features`, `--header 3`, `--no-validate` or `--kind zip=category`. */
export function formatFlag(reference: ParameterReference): string {
  const { parameter, value } = reference;
  // A path such as bounds[0] has no flag.
  if (!/^[a-z]\w*$/.test(parameter)) return formatLibraryParameter(reference);
  const name = parameter.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const flag = FLAGS[parameter] ?? `--${name}`;
  if (value === false) return `--no-${name}`;
  if (value === undefined || value === true) return flag;
  const isRecord = typeof value === 'object' && value !== null && !Array.isArray(value);
  const words = isRecord ? Object.entries(value).map((entry) => entry.join('=')) : [String(value)];
  return words.map((word) => `${flag} ${quoteShellWord(word)}`).join(' ');
}
