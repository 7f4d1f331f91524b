// build/browser: the library with its dependencies bundled, for a page without a bundler, and the playground.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build, type RolldownOutput } from 'rolldown';
import { collectLicenseNotices } from './license-notices.ts';

const OUTPUT_DIRECTORY = 'build/browser';
const MINIFY_OPTIONS = { minify: true, comments: false } as const;
/** In cascade order. */
const STYLE_SHEETS = ['layout', 'controls', 'tables', 'optimizers', 'narrow-screens'];

async function buildModules(): Promise<void> {
  const { output } = await build({
    input: { yayla: 'src/index.ts', worker: 'src/browser/index.ts', thread: 'src/browser/thread.ts' },
    output: {
      ...MINIFY_OPTIONS,
      dir: OUTPUT_DIRECTORY,
      cleanDir: true,
      postBanner: '/*! yayla. Licences: NOTICES.txt */',
    },
  });
  writeFileSync(`${OUTPUT_DIRECTORY}/NOTICES.txt`, collectLicenseNotices(output));
}

function bundleScript(input: string): Promise<RolldownOutput> {
  return build({ input, write: false, output: { ...MINIFY_OPTIONS, format: 'iife', strict: true } });
}

async function buildPlayground(): Promise<void> {
  const [thread, page] = await Promise.all(['src/playground/thread.ts', 'src/playground/main.ts'].map(bundleScript));
  const examples = readdirSync('examples/data')
    .filter((file) => file.endsWith('.csv'))
    .map((file) => [file, readFileSync(`examples/data/${file}`, 'utf8')]);
  const embedded = {
    thread: thread.output[0].code,
    examples: Object.fromEntries(examples),
    notices: collectLicenseNotices([...thread.output, ...page.output]),
  };
  // Inside a script element, `<!--` or `</script` would change where the HTML parser ends it.
  const script = page.output[0].code.replace(/<(?=!--|\/script)/gi, '\\x3c');
  const parts: Record<string, string> = {
    script,
    hash: createHash('sha256').update(script).digest('base64'),
    style: STYLE_SHEETS.map((name) => readFileSync(`src/playground/styles/${name}.css`, 'utf8')).join('\n'),
    embedded: JSON.stringify(embedded).replaceAll('<', '\\u003c'),
  };
  const template = readFileSync('src/playground/page.html', 'utf8');
  writeFileSync(
    `${OUTPUT_DIRECTORY}/playground.html`,
    template.replace(/\/\*\{(\w+)\}\*\/|"?\{\{(\w+)\}\}"?/g, (_, inComment, name) => parts[inComment ?? name]),
  );
}

export async function buildBrowser(): Promise<void> {
  await buildModules();
  await buildPlayground();
}
