import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { renderLatex } from '../../src/reports/latex.ts';
import { escapeLatex } from '../../src/reports/latex-text.ts';
import { createTemporaryDirectory } from '../cli/run-cli.ts';
import { range, SPECIAL_CHARACTER_NAMES } from './runs.ts';

const hasPdflatex = spawnSync('pdflatex', ['--version']).status === 0;

test.each([
  ['Ψ′-ES', "$\\Psi$$'$-ES"],
  ['f₂⁴', 'f\\textsubscript{2}\\textsuperscript{4}'],
  ['Müller ẽ', 'Müller \\~{e}'],
  ['ｄｅ＆', 'de\\&'],
  ['日', '{[}U+65E5]\\allowbreak{}'],
])('%s is written as %s', (text, expected) => expect(escapeLatex(text)).toBe(expected));

test.skipIf(!hasPdflatex && process.env.CI !== 'true')(
  'pdflatex compiles names in any script',
  () => {
    const codePoints = [...range(0x3400), ...range(0x500, 0xfb00), ...range(0x400, 0x1d400), 0x4e00, 0xd800, 0x1f600];
    const lines = range(Math.ceil(codePoints.length / 64)).map((line) =>
      String.fromCodePoint(...codePoints.slice(64 * line, 64 * line + 64)),
    );
    const names = [...SPECIAL_CHARACTER_NAMES, 'Ψ′ ά ệ x̄', '\u0301%\u0301', '［ж］', '👩‍🔧', '日'.repeat(200)];
    const tables = names.map((name) => ({
      kind: 'table',
      caption: name,
      head: [name, name],
      rows: [[name, { text: name, strong: true }]],
    }));
    const directory = createTemporaryDirectory();
    const sections = [{ title: names[5], blocks: [...lines.map((text) => ({ kind: 'paragraph', text })), ...tables] }];
    writeFileSync(join(directory, 'report.tex'), renderLatex({ title: names[5], sections }));
    const { status, stdout } = spawnSync(
      'pdflatex',
      ['-draftmode', '-halt-on-error', '-interaction=nonstopmode', 'report.tex'],
      { cwd: directory, encoding: 'utf8' },
    );
    expect(status, stdout?.slice(-600)).toBe(0);
  },
  60_000,
);
