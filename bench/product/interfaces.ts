// Times a case through each interface, always without warm-up: a new process, or a new page.
import type { Browser } from 'playwright-core';
import { LIBRARY, runCommand, runNode } from '../processes.ts';
import type { BenchmarkCase } from './cases.ts';

function buildScript({ setUp = '', call }: BenchmarkCase, library: string, readBytes?: string): string {
  const load = readBytes
    ? `const bytes = ${readBytes}; const table = ${call.includes('readTable') ? 'null' : 'await yayla.readTable(bytes)'};`
    : '';
  return `(async () => {
    const yayla = await import('${library}');
    ${load} ${setUp}
    const started = performance.now();
    await ${call};
    return performance.now() - started;
  })()`;
}

export function timeLibrary(benchmarkCase: BenchmarkCase, directory: string, file?: string): number {
  const code = buildScript(benchmarkCase, LIBRARY, file && `require('node:fs').readFileSync('${file}')`);
  return Number(runNode(['-e', `${code}.then(console.log)`], directory).stdout);
}

/** `round` keeps a repeated study from resuming the one before. */
export function timeCommand(
  { prepare, command }: BenchmarkCase,
  directory: string,
  file = '',
  round = 0,
): { milliseconds: number; megabytes: number } {
  if (!command) return { milliseconds: Number.NaN, megabytes: Number.NaN };
  const toArgs = (text: string): string[] => text.replace('TABLE', file).replace('ROUND', String(round)).split(' ');
  if (prepare && round === 0) runCommand(toArgs(prepare), directory);
  const { seconds, megabytes } = runCommand(toArgs(command), directory);
  return { milliseconds: 1000 * seconds, megabytes };
}

export async function timeBrowser(
  benchmarkCase: BenchmarkCase,
  browser: Browser,
  origin: string,
  file?: string,
): Promise<number> {
  const page = await browser.newPage();
  try {
    await page.goto(`${origin}/blank.html`);
    return await page.evaluate(
      buildScript(
        benchmarkCase,
        '/yayla/yayla.js',
        file && `new Uint8Array(await (await fetch('/${file}')).arrayBuffer())`,
      ),
    );
  } finally {
    await page.close();
  }
}
