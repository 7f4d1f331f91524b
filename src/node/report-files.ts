// Writes a report's files to an output directory.

import { readSync, writeFileSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { drawChart } from '../reports/charts/chart.ts';
import type { FileChunk } from '../reports/comparison/iohprofiler.ts';
import type { ReportDocument } from '../reports/document.ts';
import { assignChartFileNames } from '../reports/file-names.ts';
import { renderLatex } from '../reports/latex.ts';
import { renderMarkdown } from '../reports/markdown.ts';
import { renderPage } from '../reports/page.ts';
import { type Contents, createDirectory, createFileError, writeFileAtomically } from './files.ts';

export const DOCUMENT_FORMATS = ['html', 'markdown', 'latex', 'svg'] as const;

const MAX_BUFFERED_CHARACTERS = 8e6;
/** Each write blocks on disk I/O. */
const MAX_CONCURRENT_WRITES = 16;

async function writeFiles(
  outputDirectory: string,
  files: readonly (readonly [name: string, contents: Contents])[],
): Promise<void> {
  for (const parent of new Set(files.map(([name]) => dirname(join(outputDirectory, name)))))
    await createDirectory(parent);
  for (let startIndex = 0; startIndex < files.length; startIndex += MAX_CONCURRENT_WRITES) {
    const batch = files.slice(startIndex, startIndex + MAX_CONCURRENT_WRITES);
    const writes = batch.map(([name, contents]) => writeFileAtomically(join(outputDirectory, name), contents));
    // Wait for every write before throwing, because they may be reading a spool file that the caller then closes.
    await Promise.allSettled(writes);
    await Promise.all(writes);
  }
}

/** `chunks` may interleave files. They are spooled to one unlinked temporary file, so that each file is written atomically. */
export async function writeFileChunks(outputDirectory: string, chunks: AsyncIterable<FileChunk>): Promise<void> {
  await createDirectory(outputDirectory);
  const spoolPath = join(outputDirectory, `.yayla-${process.pid}.tmp`);
  await using spool = await open(spoolPath, 'w+').catch((error) =>
    Promise.reject(createFileError('write', outputDirectory, error)),
  );
  const byteRanges = new Map<string, (readonly [start: number, length: number])[]>();
  function* readSpooledChunks(name: string): Generator<string> {
    for (const [start, length] of byteRanges.get(name) ?? []) {
      const bytes = Buffer.allocUnsafe(length);
      yield bytes.toString('utf8', 0, readSync(spool.fd, bytes, 0, length, start));
    }
  }
  const buffers = new Map<string, string>();
  let [bufferedLength, spoolOffset] = [0, 0];
  const flushBuffers = (): void => {
    for (const [name, text] of buffers) {
      const bytes = Buffer.from(text);
      writeFileSync(spool.fd, bytes);
      byteRanges.getOrInsertComputed(name, () => []).push([spoolOffset, bytes.length]);
      spoolOffset += bytes.length;
    }
    buffers.clear();
    bufferedLength = 0;
  };
  try {
    await rm(spoolPath);
    for await (const { path, text } of chunks) {
      buffers.set(path, (buffers.get(path) ?? '') + text);
      bufferedLength += text.length;
      if (bufferedLength > MAX_BUFFERED_CHARACTERS) flushBuffers();
    }
    flushBuffers();
    const files = [...byteRanges.keys()].map((name) => [name, readSpooledChunks(name)] as const);
    await writeFiles(outputDirectory, files);
  } catch (error) {
    throw createFileError('write', outputDirectory, error);
  }
}

/** Writes the `formats` among report.html, report.md, report.tex and charts/, and returns their paths. */
export async function writeDocument(
  outputDirectory: string,
  document: ReportDocument,
  formats: readonly string[] = DOCUMENT_FORMATS,
  inputs: readonly string[] = [],
): Promise<string[]> {
  const charts = formats.includes('svg') ? assignChartFileNames(document) : undefined;
  const files = [
    ['html', 'report.html', () => renderPage(document)],
    ['markdown', 'report.md', () => renderMarkdown(document, charts)],
    ['latex', 'report.tex', () => renderLatex(document)],
  ] as const;
  const writtenPaths: string[] = [];
  await createDirectory(outputDirectory);
  for (const [, name, render] of files.filter(([format]) => formats.includes(format))) {
    await writeFileAtomically(join(outputDirectory, name), await render(), inputs);
    writtenPaths.push(join(outputDirectory, name));
  }
  const svgFiles = [...(charts ?? [])].map(async ([{ chart }, path]) => [path, `${await drawChart(chart)}\n`] as const);
  await writeFiles(outputDirectory, await Promise.all(svgFiles));
  return charts?.size ? [...writtenPaths, join(outputDirectory, 'charts')] : writtenPaths;
}
