import { join } from 'node:path';
import { build, createServer, preview } from 'vite';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { PROJECT, writeFiles } from '../package/project.ts';
import { describeInChromium, openPage } from './pages.ts';

const FILES = {
  'app/index.html': '<!doctype html><script type="module" src="/main.js"></script>',
  'app/main.js': `
    import { InputError, kmeans, minimize, readTable } from 'yayla';
    import { connectWorker, startWorker } from 'yayla/worker';

    const worker = startWorker();
    const own = connectWorker(new Worker(new URL('./own-worker.js', import.meta.url), { type: 'module' }));
    const table = await readTable('size,kind\\n' + '1,small\\n2,small\\n8,large\\n9,large\\n'.repeat(10));
    document.body.innerHTML = '<output></output>';
    document.querySelector('output').value = JSON.stringify({
      x: (await minimize({ objective: ([x]) => (x - 2) ** 2, bounds: [[-5, 5]] })).x[0].toFixed(4),
      centers: (await kmeans([[0], [1], [2], [9]], { k: 2 })).centers,
      rules: (await worker.learnRules(table)).training.accuracy,
      refusal: await worker.readTable('').catch((error) => error instanceof InputError),
      own: await own.countRows('a,b\\n1,2\\n3,4\\n'),
    });`,
  'app/own-worker.js': `
    import { readTable } from 'yayla';
    import { serveCalls } from 'yayla/worker';
    serveCalls({ countRows: async (text) => (await readTable(text)).rowCount });`,
};

// Only where to find the app and the log level: nothing here is about yayla.
const SETTINGS = { root: join(PROJECT, 'app'), configFile: false, logLevel: 'error' };
const ADDRESS = { host: '127.0.0.1', port: 0 };

async function expectResults(server) {
  onTestFinished(() => server.close());
  const page = await openPage(server.resolvedUrls.local[0]);
  const results = JSON.parse(await page.locator('output:not(:empty)').textContent());
  expect(results).toEqual({ x: '2.0000', centers: [[1], [9]], rules: 1, refusal: true, own: 2 });
}

describeInChromium('in a Vite app with no configuration', () => {
  beforeAll(() => writeFiles(FILES));

  test('the development server runs it in the page and in workers', async () => {
    const server = await createServer({ ...SETTINGS, server: ADDRESS });
    await expectResults(await server.listen());
  });

  test('so does the production build, which has no Node import', async () => {
    const warnings = [];
    const customLogger = {
      info() {},
      warn: (text) => warnings.push(text),
      warnOnce: (text) => warnings.push(text),
      error: console.error,
    };
    await build({ ...SETTINGS, logLevel: 'warn', customLogger });
    expect(warnings.filter((text) => /externalized|resolve/i.test(text))).toEqual([]);
    await expectResults(await preview({ ...SETTINGS, preview: ADDRESS }));
  });
});
