// Any Unicode text as LaTeX that pdfLaTeX compiles with the T1 font encoding and no other package.
import { toSingleLine } from './text.ts';

const ASCII_COMMANDS: Readonly<Record<string, string>> = {
  '\\': '\\textbackslash{}',
  '^': '\\textasciicircum{}',
  '~': '\\textasciitilde{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '"': '\\textquotedbl{}',
  '`': '\\textasciigrave{}',
  // After the \\ that ends a row, these two would be read as its arguments.
  '[': '{[}',
  '*': '{*}',
  '-': '-{}',
};

/** Each entry is a character followed by its math-mode source. */
const MATH_ENTRIES = String.raw`α\alpha β\beta γ\gamma δ\delta ε\epsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda
  μ\mu ν\nu ξ\xi οo π\pi ρ\rho ς\varsigma σ\sigma τ\tau υ\upsilon φ\phi χ\chi ψ\psi ω\omega ϑ\vartheta ϖ\varpi ϱ\varrho
  Α\mathrm{A} Β\mathrm{B} Γ\Gamma Δ\Delta Ε\mathrm{E} Ζ\mathrm{Z} Η\mathrm{H} Θ\Theta Ι\mathrm{I} Κ\mathrm{K} Λ\Lambda
  Μ\mathrm{M} Ν\mathrm{N} Ξ\Xi Ο\mathrm{O} Π\Pi Ρ\mathrm{P} Σ\Sigma Τ\mathrm{T} Υ\Upsilon Φ\Phi Χ\mathrm{X} Ψ\Psi Ω\Omega
  ≤\le ≥\ge −- ≠\ne ≈\approx ∞\infty ′' ″'' ‴''' ∆\Delta ∇\nabla ∂\partial ∑\sum ∏\prod ∫\int √\surd ∈\in ∉\notin
  ∓\mp ∗\ast ∘\circ ⋅\cdot ⋆\star ∼\sim ≃\simeq ≡\equiv ∝\propto ≪\ll ≫\gg ∩\cap ∪\cup ⊂\subset ⊆\subseteq ∧\wedge
  ∨\vee ⊕\oplus ⊗\otimes ∀\forall ∃\exists ∅\emptyset ℓ\ell ↔\leftrightarrow ⇒\Rightarrow ⇐\Leftarrow ⁄/ ∕/`;
const MATH_SOURCES: ReadonlyMap<string, string> = /* @__PURE__ */ new Map(
  /* @__PURE__ */ MATH_ENTRIES.split(/\s+/).map((entry) => [entry[0], entry.slice(1)]),
);

/** The LaTeX accent command for each combining mark. */
const ACCENT_COMMANDS: Readonly<Record<string, string>> = {
  '\u0300': '`',
  '\u0301': "'",
  '\u0302': '^',
  '\u0303': '~',
  '\u0304': '=',
  '\u0306': 'u',
  '\u0307': '.',
  '\u0308': '"',
  '\u030a': 'r',
  '\u030b': 'H',
  '\u030c': 'v',
  '\u0323': 'd',
  '\u0327': 'c',
};

/** A subset of what t1enc.dfu and ts1enc.dfu declare. */
const NATIVE_CHARACTER =
  /^[\u00a0-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e\u0218-\u021b\u2010-\u2016‘’‚“”„†‡•…‰‹›€℃№™←↑→↓]$/;
const SUBSCRIPT = /^[\u2080-\u209c\u1d62-\u1d6a]$/;
const SUPERSCRIPT = /^[\u2070-\u207f\u02b0-\u02b8\u1d2c-\u1d61]$/;
/** An ASCII special, or a character with its combining marks unless it is plain ASCII. */
const ESCAPED_SEQUENCE = /\P{M}?\p{M}+|[\\^~<>|"`[*{}$&#%_]|-(?=-)|[^ -~]/gu;

function escapeCharacter(character: string): string {
  if (/^[{}$&#%_]$/.test(character)) return `\\${character}`;
  if (character <= '~') return ASCII_COMMANDS[character] ?? character;
  if (NATIVE_CHARACTER.test(character)) return character;
  if (MATH_SOURCES.has(character)) return `$${MATH_SOURCES.get(character)}$`;
  const compatible = character.normalize('NFKC');
  if (compatible !== character) {
    const latex = escapeLatex(compatible);
    if (SUBSCRIPT.test(character)) return `\\textsubscript{${latex}}`;
    return SUPERSCRIPT.test(character) ? `\\textsuperscript{${latex}}` : latex;
  }
  // pdfLaTeX has no glyph. The code point keeps different names distinct.
  const codePoint = (character.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, '0');
  return `{[}U+${codePoint}]\\allowbreak{}`;
}

function escapeSequence(sequence: string): string {
  const [base, ...marks] = sequence.normalize('NFD');
  const hasAccents = marks.length > 0 && marks.length <= 2 && marks.every((mark) => mark in ACCENT_COMMANDS);
  if (hasAccents && /[a-zΑ-ω]/i.test(base) && !NATIVE_CHARACTER.test(sequence)) {
    return marks.reduce((latex, mark) => `\\${ACCENT_COMMANDS[mark]}{${latex}}`, escapeCharacter(base));
  }
  return [...sequence].map(escapeCharacter).join('');
}

export function escapeLatex(text: string): string {
  return toSingleLine(text).normalize().replace(ESCAPED_SEQUENCE, escapeSequence);
}
