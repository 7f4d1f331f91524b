import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { writeFileAtomically } from '../../node/files.ts';
import { print, printJson } from '../output.ts';

async function run({ out, json }: { out: string; json?: boolean }): Promise<void> {
  // From build/node, where this module is bundled.
  await writeFileAtomically(out, await readFile(new URL('../browser/playground.html', import.meta.url)));
  if (json) printJson({ file: resolve(out) });
  else print(`Wrote ${out}. Open it in a browser; it needs no network.`, pathToFileURL(out).href);
}

export function define(command: Command): void {
  command
    .option('-o, --out <file>', 'where to write the page', 'yayla-playground.html')
    .option('--json', 'print one JSON document')
    .action(run);
}
