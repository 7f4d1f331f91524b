import type { Block, ChartBlock, ReportDocument } from './document.ts';

const MAX_SLUG_LENGTH = 60;

/** Converts `text` to a file name component that is valid on every platform and in a URL. */
export function toSlug(text: string): string {
  return text
    .replace(/[^A-Za-z0-9]+/g, '-')
    .slice(0, MAX_SLUG_LENGTH)
    .replace(/^-|-$/g, '');
}

function collectCharts(blocks: readonly Block[]): ChartBlock[] {
  return blocks.flatMap((block) =>
    block.kind === 'details' ? collectCharts(block.blocks) : block.kind === 'chart' ? block : [],
  );
}

/** Assigns each chart a unique path, relative to the document. */
export function assignChartFileNames({ sections }: ReportDocument): Map<ChartBlock, string> {
  const files = new Map<ChartBlock, string>();
  const usedNames = new Set<string>();
  for (const block of collectCharts(sections.flatMap(({ blocks }) => blocks))) {
    const stem = toSlug(block.name ?? '').toLowerCase() || 'chart';
    let name = stem;
    for (let suffix = 2; usedNames.has(name); suffix++) name = `${stem}-${suffix}`;
    usedNames.add(name);
    files.set(block, `charts/${name}.svg`);
  }
  return files;
}
