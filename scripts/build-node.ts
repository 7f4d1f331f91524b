// build/node: the command, the library and the worker, in chunks that they share.
// They are CommonJS, which Node loads faster than ES modules.
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { build, type OutputChunk, type Plugin } from 'rolldown';
import { collectLicenseNotices } from './license-notices.ts';

const OUTPUT_DIRECTORY = 'build/node';
// Every command loads some of these, and loading their many files takes tens of milliseconds.
const BUNDLED_PACKAGES = ['@assemblyscript/loader', '@exodus/bytes', 'commander', 'seedrandom', 'zod'];

/** seedrandom loads crypto only to seed itself, and every stream here has an explicit seed. */
const stubCryptoPlugin: Plugin = {
  name: 'stub-crypto',
  resolveId: (id, importer) => (id === 'crypto' && importer?.includes('seedrandom') ? '\0empty' : null),
  load: (id) => (id === '\0empty' ? 'module.exports = {};' : null),
};

export async function buildNode(): Promise<void> {
  const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const external = Object.keys({ ...dependencies, ...peerDependencies }).filter(
    (name) => !BUNDLED_PACKAGES.includes(name),
  );
  const { output } = await build({
    input: { cli: 'src/cli/main.ts', library: 'src/node/index.ts', worker: 'src/node/worker.ts' },
    platform: 'node',
    external: external.map((name) => new RegExp(`^${name}(/|$)`)),
    plugins: [stubCryptoPlugin],
    output: {
      dir: OUTPUT_DIRECTORY,
      cleanDir: true,
      format: 'cjs',
      strict: true,
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      comments: false,
      // Identifiers and line breaks are preserved, for stack traces and profiles.
      minify: { mangle: false, codegen: false },
    },
  });
  const { exports: names } = output.find(({ fileName }) => fileName === 'library.cjs') as OutputChunk;
  writeFileSync(
    `${OUTPUT_DIRECTORY}/index.js`,
    `import { createRequire } from 'node:module';

export const { ${names.join(', ')} } = createRequire(import.meta.url)('./library.cjs');
`,
  );
  writeFileSync(`${OUTPUT_DIRECTORY}/NOTICES.txt`, collectLicenseNotices(output));
  chmodSync(`${OUTPUT_DIRECTORY}/cli.cjs`, 0o755);
}
