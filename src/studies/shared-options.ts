import { describeValue, InputError } from '../core/errors.ts';
import type { OptionOverrides } from '../search/options.ts';
import type { AlgorithmEntry } from './description.ts';
import { getAlgorithmLabel } from './names.ts';

/**
 * Distributes study-level options: `pso.inertia` to the entry labelled pso, and an unprefixed name to every entry that
 * declares it. `declared` holds each entry's option names, or undefined if it has no option schema.
 */
export function distributeOptions(
  shared: OptionOverrides,
  entries: readonly AlgorithmEntry[],
  declared: readonly (readonly string[] | undefined)[],
): AlgorithmEntry[] {
  const used = new Set<string>();
  const distributed = entries.map((entry, index) => {
    const prefix = `${getAlgorithmLabel(entry)}.`;
    const unprefixed = Object.keys(shared).filter((name) => declared[index]?.includes(name) ?? !name.includes('.'));
    const prefixed = Object.keys(shared).filter((name) => name.startsWith(prefix));
    for (const name of [...unprefixed, ...prefixed]) used.add(name);
    const options = Object.fromEntries([
      ...unprefixed.map((name) => [name, shared[name]]),
      ...Object.entries(entry.options ?? {}),
      ...prefixed.map((name) => [name.slice(prefix.length), shared[name]]),
    ]);
    return { ...entry, options: Object.keys(options).length > 0 ? options : undefined };
  });
  const unused = Object.keys(shared).find((name) => !used.has(name));
  if (unused === undefined) return distributed;
  throw new InputError(
    'unknown-name',
    `No algorithm of the study has the option ${describeValue(unused)}. \`yayla list\` shows their options.`,
    { received: unused },
  );
}
