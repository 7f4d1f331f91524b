import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { digestScripts, listDataFiles } from '../../src/node/code-files.ts';
import { createTemporaryDirectory } from '../cli/run-cli.ts';

const FILES = {
  'main.mjs': `import { a } from './lib/a.mjs'; import fs from 'node:fs'; fs.writeFileSync('run.log', '');`,
  'lib/a.mjs': `export * from "../main.mjs"; await import('./b.cjs');`,
  'lib/b.cjs': `require('./weights.json'); require('./c');`,
  'lib/c.js': '',
  'lib/weights.json': '[]',
  'solve.py': 'import sys, helper as h  # not plot\nfrom tools import (\n  moves,\n)\n',
  'helper.py': '',
  'plot.py': '',
  'tools/__init__.py': '',
  'tools/__main__.py': 'import helper',
  'tools/moves.py': 'from .steps import step',
  'tools/steps.py': '',
  'run.sh': '# see plot.py\nSEED=1 bin/solver --log run.log',
  'fit.R': 'source("lib/d.R")',
  'lib/d.R': '',
  'bin/solver': '',
  'venv/bin/python': '',
  'run.log': '',
  'my data.csv': '',
  'visited.csv': '',
  'append.py': `open(sys.argv[2], 'a')`,
};
const PYTHON = ['solve.py', 'helper.py', 'tools/__init__.py', 'tools/moves.py', 'tools/steps.py'];

test.each([
  [{ module: 'main.mjs' }, ['main.mjs', 'lib/a.mjs', 'lib/b.cjs', 'lib/c.js', 'lib/weights.json']],
  [{ command: 'venv/bin/python solve.py; echo done' }, PYTHON],
  [{ command: 'python3 -m tools' }, ['helper.py', 'tools/__init__.py', 'tools/__main__.py']],
  [{ command: 'bin/solver --log run.log' }, ['bin/solver']],
  [{ command: 'sh run.sh' }, ['run.sh', 'bin/solver']],
  [{ command: 'Rscript "fit.R"' }, ['fit.R', 'lib/d.R']],
  [{ command: 'cat' }, []],
  [{ command: 'X=$(python3 plot.py); (python3 helper.py)>run.log' }, ['helper.py', 'plot.py']],
  [{ command: 'cat --data="my data.csv" 2>>visited.csv' }, ['my data.csv']],
  [{ command: 'DATA="my data.csv" cat --output visited.csv' }, ['my data.csv']],
  [{ command: 'python3 append.py "my data.csv" visited.csv' }, ['my data.csv', 'append.py']],
  [{ command: 'cd lib && cat weights.json' }, ['lib/weights.json']],
])('the scripts and data files of %j are exactly %j', (source, expected) => {
  const directory = createTemporaryDirectory();
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    appendFileSync(join(directory, name), text);
  }
  const dependencies = Object.keys(FILES).filter((name) => {
    const before = digestScripts(source, directory);
    appendFileSync(join(directory, name), '\n');
    return (
      digestScripts(source, directory) !== before || listDataFiles(source, directory).includes(join(directory, name))
    );
  });
  expect(dependencies).toEqual(expected);
});
