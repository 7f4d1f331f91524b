// An ask-and-tell optimiser has no option schema, so a misspelt option is detected as one that it never reads.
import { describeValue, InputError } from '../core/errors.ts';
import type { OptionOverrides } from '../search/options.ts';
import type { AlgorithmEntry } from './description.ts';
import type { StudyHost } from './host.ts';
import { getAlgorithmLabel } from './names.ts';

/** Throws unless each of `names` is read by at least one of `entries`, whose `options` hold the values. */
export async function rejectUnreadOptions(
  names: readonly string[],
  entries: readonly (Omit<AlgorithmEntry, 'options'> & { readonly options?: OptionOverrides })[],
  host: Pick<StudyHost, 'readsOption'>,
): Promise<void> {
  for (const name of names) {
    let isRead = false;
    for (const entry of entries) isRead ||= await host.readsOption(entry, name, entry.options ?? {});
    if (isRead) continue;
    const labels = entries.map(({ options: _options, ...entry }) => getAlgorithmLabel(entry)).join(' or ');
    throw new InputError(
      'unknown-name',
      `Unknown option ${describeValue(name)}: the code of ${labels} doesn't name it, and it has no effect on a trial run. ` +
        `Check its spelling, or declare it by quoting its name in the code or the command.`,
      { received: name },
    );
  }
}
