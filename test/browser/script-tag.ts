// build/browser, served as plain files.
import { readFileSync } from 'node:fs';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { afterAll, beforeAll, expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { getExamplePath } from '../cli/run-cli.ts';
import { INSTALLED, PROJECT, run, writeFiles } from '../package/project.ts';
import { serveDirectory } from './chromium.ts';
import { describeInChromium, newPage, openPage } from './pages.ts';

const POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'";
const BUILD = '/node_modules/yayla/build/browser';

const FILES = {
  'page.html': '<!doctype html><script type="module" src="page.js"></script>',
  'page.js': `
    import * as yayla from '${BUILD}/yayla.js';
    import * as workers from '${BUILD}/worker.js';
    import { seededRuns } from './seeded-runs.js';
    Object.assign(globalThis, { yayla, workers, seededRuns });`,
  'own-worker.js': `
    import { minimize } from '${BUILD}/yayla.js';
    import { serveCalls } from '${BUILD}/worker.js';
    serveCalls({
      nearest: (goal, settings) => minimize({ objective: ([x]) => (x - goal) ** 2, bounds: [[-9, 9]], ...settings }),
      fail() {
        let calls = 0;
        const objective = () => { if (++calls > 1) throw new RangeError('No more.'); return 5; };
        return minimize({ objective, bounds: [[0, 1]] });
      },
    });`,
  'seeded-runs.js': readFileSync(new URL('seeded-runs.js', import.meta.url)),
  'in-node.js': `
    import { readFileSync } from 'node:fs';
    import * as yayla from 'yayla';
    import { seededRuns } from './seeded-runs.js';
    console.log(JSON.stringify(await seededRuns(yayla, yayla, readFileSync(process.argv[2]))));`,
};

describeInChromium('from a script tag', () => {
  const servers = {};
  const openStrictPage = () => openPage(`${servers.strict.origin}/page.html`);

  beforeAll(async () => {
    writeFiles(FILES);
    servers.strict = await serveDirectory(PROJECT, { 'content-security-policy': POLICY });
    servers.open = await serveDirectory(INSTALLED);
    servers.cdn = await serveDirectory(INSTALLED, { 'access-control-allow-origin': '*' });
    const { origin } = servers.cdn;
    servers.usingCdn = await serveDirectory(PROJECT, {
      'content-security-policy': `${POLICY} ${origin}; worker-src blob: ${origin}`,
    });
  });
  afterAll(() => {
    for (const server of Object.values(servers)) server.close();
  });

  test('one seed gives the same bits in Node, in a page and in its worker, under a strict policy', async () => {
    const inNode = JSON.parse(run(process.execPath, ['in-node.js', getExamplePath('wine.csv')]));
    expect(inNode['cluster 1'].sizes).toHaveLength(3);
    const page = await openStrictPage();
    const csv = readFileSync(getExamplePath('wine.csv'), 'utf8');
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
    expect(await page.evaluate((text) => seededRuns(yayla, yayla, text), csv)).toEqual(inNode);
    expect(await page.evaluate((text) => seededRuns(yayla, workers.startWorker(), text), csv)).toEqual(inNode);
  });

  test('the xlsx and Parquet readers and the charts load only when used, under a strict policy', async () => {
    const page = await newPage();
    const fetched = [];
    page.on('request', (request) => fetched.push(request.url()));
    const listLazyChunks = () => fetched.flatMap((url) => /\/(workbook|parquet|draw)-/.exec(url)?.[1] ?? []);
    await page.goto(`${servers.strict.origin}/page.html`);
    const read = (bytes) =>
      page.evaluate(async (base64) => {
        const file = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
        return [...(await yayla.readTable(file)).columns[0].values];
      }, Buffer.from(bytes).toString('base64'));

    // Enough rows that the unzipper would want a thread of its own.
    const sizes = Array.from({ length: 20_000 }, (_, row) => row + 0.5);
    expect(await read(`size,n\n${sizes.map((size) => `${size},1`).join('\n')}`)).toEqual(sizes);
    expect(listLazyChunks()).toEqual([]);
    expect(await read(await writeWorkbook([['size', 'n'], ...sizes.map((size) => [size, 1])]).toBuffer())).toEqual(
      sizes,
    );
    expect(await read(parquetWriteBuffer({ columnData: [{ name: 'size', data: sizes, type: 'DOUBLE' }] }))).toEqual(
      sizes,
    );
    const chart = { kind: 'bars', bars: [{ name: 'only bar', value: 1 }], x: {} };
    expect(await page.evaluate((given) => yayla.drawChart(given), chart)).toContain('only bar');
    expect(listLazyChunks()).toEqual(['workbook', 'parquet', 'draw']);
  });

  test("a worker reports progress, leaves the page's timers running, and gives its best when aborted", async () => {
    const page = await openStrictPage();
    const { best, shares, unstarted } = await page.evaluate(async () => {
      const worker = workers.startWorker();
      const unboundedSettings = {
        objective: await yayla.testFunction('rastrigin'),
        algorithm: 'pso',
        evaluations: 1e12,
      };
      const [stop, shares] = [new AbortController(), []];
      setInterval(() => shares.length >= 3 && stop.abort(), 5);
      const best = await worker.minimize({
        ...unboundedSettings,
        signal: stop.signal,
        onProgress: ({ share }) => shares.push(share),
      });
      return { best, shares, unstarted: await worker.minimize({ ...unboundedSettings, signal: stop.signal }) };
    });
    expect(shares[1]).toBeGreaterThan(shares[0]);
    expect([best.stopReason, unstarted.stopReason]).toEqual(['aborted', 'aborted']);
    expect(best.cost).toBeLessThan(unstarted.cost);
  });

  test("a worker's input errors are InputErrors, and closing it rejects the pending calls", async () => {
    const page = await openStrictPage();
    const outcomes = await page.evaluate(async () => {
      const worker = workers.startWorker();
      const captureError = (call) => call.catch((error) => [error instanceof yayla.InputError, error.message]);
      const rejections = [
        await captureError(worker.kmeans([[1], [2]], { k: 0 })),
        await captureError(worker.minimize({ objective: ([x]) => x, bounds: [[0, 1]] })),
        await captureError(workers.connectWorker(new Worker('absent.js')).anything()),
      ];
      const objective = await yayla.testFunction('sphere');
      const closed = await captureError(worker.minimize({ objective, evaluations: 1e12, onProgress: worker.close }));
      return [...rejections, closed, await captureError(worker.kmeans([[1]], { k: 1 }))];
    });
    expect(outcomes).toEqual([
      [true, expect.stringMatching(/k must be an integer/)],
      [true, expect.stringMatching(/Only data can be sent.*serveCalls/)],
      [false, expect.stringMatching(/script did not load/)],
      [false, 'The worker was closed.'],
      [false, 'The worker was closed.'],
    ]);
  });

  test('a custom worker serves functions, and their errors keep the best so far', async () => {
    const page = await openStrictPage();
    const { found, failure } = await page.evaluate(async () => {
      const customWorker = workers.connectWorker(new Worker('own-worker.js', { type: 'module' }));
      const found = await customWorker.nearest(4, { evaluations: 500, onProgress() {} });
      return {
        found,
        failure: await customWorker.fail().catch(({ name, message, best }) => [name, message, best.cost]),
      };
    });
    expect(found.x[0]).toBeCloseTo(4, 6);
    expect(failure).toEqual(['RangeError', expect.stringContaining('No more.'), 5]);
  });

  test('a worker starts when the library comes from another origin', async () => {
    const page = await openPage(`${servers.usingCdn.origin}/page.html`);
    const fit = await page.evaluate(
      `import('${servers.cdn.origin}/build/browser/worker.js').then((it) => it.startWorker().kmeans([[0], [4]], { k: 1 }))`,
    );
    expect(fit.centers).toEqual([[2]]);
  });

  test('without SIMD, the error says what is needed', async () => {
    const page = await openStrictPage();
    const message = await page.evaluate(() => {
      // Chromium can no longer turn SIMD off. An engine without it refuses the module in this way.
      WebAssembly.Module = class {
        constructor() {
          throw new WebAssembly.CompileError('invalid value type 0x7b');
        }
      };
      return yayla.kmeans([[0], [4]], { k: 1 }).catch((error) => error.message);
    });
    expect(message).toMatch(/needs WebAssembly with SIMD.*Safari 27\.3/);
  });

  test.each([
    ['optimize-in-a-page', 'At 4.00, 3.00, which is 20.00 km'],
    ['kmeans-in-a-worker', '16 colours after'],
  ])('the example %s runs', async (name, text) => {
    const page = await openPage(`${servers.open.origin}/examples/${name}.html`);
    expect(await page.getByText(text).evaluate((element) => element.tagName)).toBe('OUTPUT');
  });
});
