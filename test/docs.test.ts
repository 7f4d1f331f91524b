// Runs the `sh` and `js` blocks of each page, in order, in an empty directory where the package is installed.
// A `json` block that follows a file name in backticks and a colon is written to that file.
// Outputs are checked too: `console.log(a, b); // 1, [2]` must print those values, and the lines of a `text output`
// block must occur, in order, in what the preceding example printed.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, createTemporaryDirectory, ROOT } from './cli/run-cli.ts';

const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((file) => file.endsWith('.md'))
    .map((file) => `docs/${file}`),
];
const BLOCK = /(?:`([\w.-]+\.\w+)`:\n\n)?^```(\w+)( output)?\n([\s\S]*?)^```$/gm;

const readPage = (page) => readFileSync(join(ROOT, page), 'utf8');
const listBlocks = (page) =>
  [...readPage(page).matchAll(BLOCK)].map(([, file, language, isOutput, code]) => ({ file, language, isOutput, code }));
const isExecutable = ({ file, language }) => !file && (language === 'sh' || language === 'js');

function createInstalledDirectory() {
  const cwd = createTemporaryDirectory();
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  symlinkSync(ROOT, join(cwd, 'node_modules/yayla'));
  symlinkSync(CLI, join(cwd, 'node_modules/.bin/yayla'));
  cpSync(join(ROOT, 'examples'), join(cwd, 'examples'), { recursive: true });
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  return cwd;
}

/** Replaces each `console.log(...); // VALUES` with an assertion. Typed arrays are compared as arrays. */
function assertLoggedValues(code) {
  const header = `import { deepEqual as expectLogged } from 'node:assert/strict';
const toPlain = (values) => JSON.parse(JSON.stringify(values, (_, each) => (ArrayBuffer.isView(each) ? [...each] : each)));
`;
  const body = code.replace(
    /console\.log\((.*)\); \/\/ (.*)/g,
    (_, args, expected) => `expectLogged(toPlain([${args}]), [${expected.replace(/\w+Array /g, '')}]);`,
  );
  return body === code ? code : header + body;
}

test('an example that logs other values than its comment fails', () => {
  const getStatus = (code) =>
    spawnSync(process.execPath, ['--input-type=module', '-e', assertLoggedValues(code)]).status;
  expect(getStatus('console.log(Int32Array.of(1), 2); // Int32Array [1], 2')).toBe(0);
  expect(getStatus('console.log(Int32Array.of(1), 2); // Int32Array [1], 3')).toBe(1);
});

test.each(PAGES.filter((page) => listBlocks(page).some(isExecutable)))('the examples in %s run', (page) => {
  const cwd = createInstalledDirectory();
  const env = { ...process.env, PATH: join(cwd, 'node_modules/.bin') + delimiter + process.env.PATH };
  let printedLines = [];
  for (const block of listBlocks(page)) {
    if (block.isOutput) {
      const expectedLines = block.code.trimEnd().split('\n');
      expect(printedLines.filter((line) => expectedLines.includes(line))).toEqual(expectedLines);
    }
    const file = block.file ?? `example.${block.language}`;
    writeFileSync(join(cwd, file), block.language === 'js' ? assertLoggedValues(block.code) : block.code);
    if (!isExecutable(block)) continue;
    const [program, ...flags] = block.language === 'sh' ? ['bash', '-eo', 'pipefail'] : [process.execPath];
    const { status, stdout, stderr } = spawnSync(program, [...flags, file], {
      cwd,
      env,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    expect(status, `${block.code}\n${stderr}`).toBe(0);
    printedLines = stdout.split('\n');
  }
});

const listAnchors = (page) =>
  [...readPage(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d -]/gu, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('the links in %s resolve', (page) => {
  const broken = [
    ...readPage(page)
      .replace(BLOCK, '')
      .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
  ].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor !== undefined && !listAnchors(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the library reference names every export', async () => {
  const page = readPage('docs/library.md');
  expect(Object.keys(await import('yayla')).filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
