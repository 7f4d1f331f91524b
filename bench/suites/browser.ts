// The same bundle of kernels timed in Chromium and in Node, and the size of one function in a browser bundle.

import { fileURLToPath } from 'node:url';
import { runInThisContext } from 'node:vm';
import { build } from 'rolldown';
import { maximum, minimum } from '../../src/core/arrays.ts';
import { CHROMIUM, launchChromium } from '../../test/browser/chromium.ts';
import { bundleAlone } from '../../test/package/bundle-alone.ts';
import { computeGeometricMean, median, printTable, reportSkipped } from '../harness.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const PAGE_COUNT = 3;
const ROUND_COUNT = 7;

async function printSizes(): Promise<void> {
  const rows = [];
  for (const name of ['minimize', 'kmeans']) {
    const { code, gzippedBytes } = await bundleAlone(name, ROOT);
    rows.push([name, code.length / 1000, gzippedBytes / 1000]);
  }
  printTable('A browser bundle of one function, WASM included', ['Import', 'Minified, kB', 'Gzipped, kB'], rows);
}

type Sample = readonly [node: number, chromium: number];

/**
 * [kernel][round]. A machine's speed drifts, so each kernel's two samples are taken back to back, in alternating order,
 * and its rounds are spread over the whole run. Round -1 is a JIT warm-up and is discarded.
 */
async function sampleAlternately(
  names: readonly string[],
  evaluateInChromium: (code: string) => Promise<number>,
): Promise<Sample[][]> {
  const samples = names.map((): Sample[] => []);
  for (let round = -1; round < ROUND_COUNT; round++) {
    for (const index of names.keys()) {
      const code = `speed.measureMicroseconds(pairs[${index}].kernel)`;
      const nodeTimeIfFirst = round % 2 === 0 ? runInThisContext(code) : undefined;
      const chromium = await evaluateInChromium(code);
      const node = nodeTimeIfFirst ?? runInThisContext(code);
      if (round >= 0) samples[index].push([node, chromium]);
    }
  }
  return samples;
}

async function printTimes(): Promise<void> {
  const input = `${ROOT}/src/playground/speed/time-kernels.ts`;
  const { output } = await build({ input, write: false, output: { format: 'iife', name: 'speed' } });
  const script = `${output[0].code}; var pairs = speed.listPairs();`;
  const names: string[] = runInThisContext(`${script} pairs.map(({ name }) => name)`);
  const browser = await launchChromium();
  const pages: Sample[][][] = [];
  while (pages.length < PAGE_COUNT) {
    const page = await browser.newPage();
    await page.addScriptTag({ content: script });
    pages.push(await sampleAlternately(names, (code) => page.evaluate(code)));
    await page.close();
  }
  const title = `Kernels in Chromium ${browser.version()} and in Node: medians of ${ROUND_COUNT} pairs in each of ${PAGE_COUNT} new pages`;
  await browser.close();

  const computeMedianRatio = (samples: readonly Sample[]): number =>
    median(samples.map(([node, chromium]) => chromium / node));
  const rows = names.map((name, index) => {
    const samples = pages.flatMap((page) => page[index]);
    const [node, chromium] = [0, 1].map((side) => median(samples.map((sample) => sample[side])));
    const pageRatios = pages.map((page) => computeMedianRatio(page[index]));
    return [name, node, chromium, computeMedianRatio(samples), minimum(pageRatios), maximum(pageRatios)] as const;
  });
  const ratios = rows.map((row) => row[3]);
  printTable(
    title,
    ['Kernel', 'Node, µs', 'Chromium, µs', 'Chromium / Node', 'Best page', 'Worst page'],
    [
      ...rows,
      ['Geometric mean', undefined, undefined, computeGeometricMean(ratios), undefined, undefined],
      ['Worst kernel', undefined, undefined, maximum(ratios), undefined, maximum(rows.map((row) => row[5]))],
    ],
  );
}

export async function run(): Promise<void> {
  await printSizes();
  if (CHROMIUM) await printTimes();
  else reportSkipped('the kernels in a browser', 'chromium on PATH');
}
