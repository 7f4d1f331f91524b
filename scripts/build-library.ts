// build/lib: one module for each source file, so that bundlers drop what a page doesn't use.
import { execSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { build } from 'rolldown';
import { collectLicenseNotices } from './license-notices.ts';

/** Bundled, so that users don't install @stdlib's many packages. */
async function bundleDistributions(): Promise<void> {
  const { output } = await build({
    input: 'src/statistics/distributions.ts',
    write: false,
    output: { minify: true, comments: false },
  });
  const notices = collectLicenseNotices(output).replaceAll('*/', '* /');
  const banner = `/* This file bundles parts of stdlib (https://stdlib.io).\n\n${notices}*/\n`;
  writeFileSync('build/lib/statistics/distributions.js', banner + output[0].code);
}

export async function buildLibrary(): Promise<void> {
  rmSync('build/lib', { recursive: true, force: true });
  execSync('npx tsc --noCheck', { stdio: ['ignore', 2, 2] });
  await bundleDistributions();
  // Vite's development server would serve a worker's CommonJS dependencies unconverted, so bundlers get the browser build.
  writeFileSync('build/lib/browser/thread.js', "import '../../browser/thread.js';\n");
}
