import { readdirSync, readFileSync } from 'node:fs';
import type { OutputAsset, OutputChunk } from 'rolldown';

function readLicense(packageDirectory: string): string {
  // The loader is published without the licence of the project that it is part of.
  const directory = packageDirectory.replace('@assemblyscript/loader', 'assemblyscript');
  const readText = (file: string): string => readFileSync(`${directory}/${file}`, 'utf8').trim();
  const files = readdirSync(directory).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  if (files.length > 0) return files.sort().map(readText).join('\n\n');
  const readmeMatch = /^Copyright .*\n+Permission[\s\S]*/m.exec(readText('README.md'));
  if (!readmeMatch) throw new Error(`${directory} is bundled, but its licence was not found.`);
  return readmeMatch[0];
}

/** The licence of every package that has code in these outputs. */
export function collectLicenseNotices(outputs: readonly (OutputChunk | OutputAsset)[]): string {
  const moduleIds = outputs.flatMap((output) => (output.type === 'chunk' ? output.moduleIds : []));
  // A virtual module's id starts with a zero byte.
  const directories = new Set(
    moduleIds.flatMap((id) => /^[^\0]*node_modules\/(@[^/]+\/)?[^/]+/.exec(id.replaceAll('\\', '/'))?.[0] ?? []),
  );
  // Packages with the same licence text are listed together.
  const namesByText = new Map([[readFileSync('LICENSE', 'utf8').trim(), new Set(['yayla'])]]);
  for (const directory of [...directories].sort()) {
    namesByText.getOrInsert(readLicense(directory), new Set()).add(directory.replace(/.*node_modules\//, ''));
  }
  return [...namesByText].map(([text, names]) => `===== ${[...names].join(', ')} =====\n\n${text}\n`).join('\n');
}
