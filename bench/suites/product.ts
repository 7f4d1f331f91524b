// Every feature through the library, the command and a browser, on synthetic inputs that were not used for tuning.
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { kmeans, minimize } from 'yayla';
import { CHROMIUM, launchChromium, serveDirectory } from '../../test/browser/chromium.ts';
import { type BenchSettings, type Cell, measureTime, median, printTable, reportSkipped, runPeer } from '../harness.ts';
import { BUILD, CLI, createTemporaryDirectory, runJrip, runNode, WEKA_JAR } from '../processes.ts';
import { type BenchmarkCase, listProductCases } from '../product/cases.ts';
import { timeBrowser, timeCommand, timeLibrary } from '../product/interfaces.ts';
import { writeArff, writeTable } from '../product/tables.ts';

/** A case faster than this is run three times, because short timings are noisier. */
const REPEAT_THRESHOLD_MS = 700;

async function timeStartUp(): Promise<void> {
  const timeProcess = (...args: string[]): number =>
    median(Array.from({ length: 9 }, () => 1000 * runNode(args).seconds));
  const timeRepeatedCall = async (call: () => Promise<unknown>): Promise<number> => {
    const times: number[] = [];
    for (let round = 0; round < 21; round++) times.push(1000 * (await measureTime(call)).seconds);
    return median(times.slice(1));
  };
  printTable(
    'Start-up, medians',
    ['What', 'ms'],
    [
      ['`node -e 0`', timeProcess('-e', '0')],
      ['`yayla --help`', timeProcess(CLI, '--help')],
      [
        '`yayla optimize sphere -d 2 --evaluations 100`',
        timeProcess(CLI, 'optimize', 'sphere', '-d', '2', '--evaluations', '100'),
      ],
      [
        '`minimize` of 10 evaluations, after the first call',
        await timeRepeatedCall(() => minimize({ objective: (x) => x[0], bounds: [[0, 1]], evaluations: 10 })),
      ],
      [
        '`kmeans` of 4 rows, after the first call',
        await timeRepeatedCall(() => kmeans([[0], [1], [5], [6]], { k: 2 })),
      ],
    ],
  );
}

async function measureMedianTime(measure: (round: number) => number | Promise<number>): Promise<number> {
  const first = await measure(0);
  return first < REPEAT_THRESHOLD_MS ? median([first, await measure(1), await measure(2)]) : first;
}

function timeJrip(arff: string): Promise<number> {
  return measureMedianTime(async () => 1000 * (await measureTime(() => runJrip('-t', arff, '-x', '5'))).seconds);
}

async function timePeers(
  settings: BenchSettings,
  cases: readonly BenchmarkCase[],
  directory: string,
): Promise<number[]> {
  const jobs = cases.map(({ peer, shape }) =>
    peer && peer[0] !== 'jrip'
      ? { name: peer[0], argument: peer[1], file: shape && join(directory, writeTable(directory, shape)) }
      : null,
  );
  const pythonTimes = runPeer<(number | null)[]>(settings, 'product', jobs);
  if (!WEKA_JAR) reportSkipped('JRip', "the path of Weka's jar in WEKA_JAR");
  const times: number[] = [];
  for (const [index, { peer, shape }] of cases.entries()) {
    const isJrip = WEKA_JAR && shape && peer?.[0] === 'jrip';
    times.push(isJrip ? await timeJrip(writeArff(directory, shape)) : (pythonTimes?.[index] ?? Number.NaN));
  }
  return times;
}

async function timeCases(
  settings: BenchSettings,
  cases: readonly BenchmarkCase[],
  directory: string,
): Promise<Cell[][]> {
  const files = cases.map(({ shape }) => shape && writeTable(directory, shape));
  const peers = await timePeers(settings, cases, directory);
  const rows: Cell[][] = [];
  for (const [index, benchmarkCase] of cases.entries()) {
    const library = await measureMedianTime(() => timeLibrary(benchmarkCase, directory, files[index]));
    let peakMegabytes = Number.NaN;
    const command = await measureMedianTime((round) => {
      const { milliseconds, megabytes } = timeCommand(benchmarkCase, directory, files[index], round);
      peakMegabytes = megabytes;
      return milliseconds;
    });
    // JRip can only be timed as a whole process.
    const yaylaTime = benchmarkCase.peer?.[0] === 'jrip' ? command : library;
    rows.push([
      benchmarkCase.feature,
      benchmarkCase.input,
      library,
      command,
      peakMegabytes,
      peers[index],
      peers[index] / yaylaTime,
    ]);
  }

  if (!CHROMIUM) reportSkipped('the browser', 'chromium on PATH');
  const [server, browser] = [await serveDirectory(directory), CHROMIUM && (await launchChromium())];
  try {
    for (const [index, benchmarkCase] of cases.entries()) {
      const time =
        browser && (await measureMedianTime(() => timeBrowser(benchmarkCase, browser, server.origin, files[index])));
      rows[index].splice(3, 0, time || undefined);
    }
  } finally {
    server.close();
    if (browser) await browser.close();
  }
  return rows;
}

export async function run(settings: BenchSettings): Promise<void> {
  if (!settings.only) await timeStartUp();
  const cases = listProductCases().filter(({ feature, input }) =>
    new RegExp(settings.only ?? '').test(`${feature} ${input}`),
  );
  const directory = createTemporaryDirectory();
  symlinkSync(fileURLToPath(new URL('browser', BUILD)), join(directory, 'yayla'));
  writeFileSync(join(directory, 'blank.html'), '<!doctype html><title>yayla</title>');
  printTable(
    'Milliseconds for a first call. The command is a whole process on all cores; the rest are the work alone, on one',
    ['Feature', 'Input', 'Library', 'Browser', 'Command', 'Its peak MB', 'Peer', 'Peer / ours'],
    await timeCases(settings, cases, directory),
  );
}
