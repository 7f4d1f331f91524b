import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'rolldown';

/** What a page downloads if it imports one name from the package, resolved from `directory`. A Node import throws. */
export async function bundleAlone(name, directory) {
  const input = join(directory, 'entry.js');
  const entryPlugin = {
    name: 'entry',
    resolveId: (id) => (id === input ? id : null),
    load: (id) => (id === input ? `export { ${name} } from 'yayla';` : null),
  };
  const { output } = await build({
    input,
    platform: 'browser',
    plugins: [entryPlugin],
    onLog(_level, { code, message }) {
      if (code === 'UNRESOLVED_IMPORT') throw new Error(message);
    },
    write: false,
    output: { minify: true, comments: false, codeSplitting: false },
  });
  const [{ code, modules, imports }] = output;
  const files = Object.keys(modules).filter((file) => modules[file].renderedLength > 0);
  return { code, gzippedBytes: gzipSync(code).length, files, imports };
}
