import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Queue, QueueEvents } from 'bullmq';
import { describe, expect, test } from 'vitest';
import { createTemporaryDirectory, expectInputError, getExamplePath, runCliJson } from '../../cli/run-cli.ts';
import { PASSWORD, skipRedisTests, startRedis, startWorker } from './redis-server.ts';
import {
  readRunsWithoutTimes,
  readStoredLines,
  STALL_OPTIONS,
  startCli,
  waitUntil,
  writeFileIn,
  writeStallingStudy,
} from './study-files.ts';

const smallStudyFlags = ['--functions', 'sphere', '--runs', 2, '--evaluations', 50];

test('without its packages, a queue says how to install them', () => {
  const hooks = `export const resolve = (name, context, next) => next(name === 'bullmq' ? 'no-such-package' : name, context);`;
  const cwd = createTemporaryDirectory();
  writeFileIn(cwd, 'hooks.mjs', hooks);
  writeFileIn(cwd, 'register.mjs', `import { register } from 'node:module'; register('./hooks.mjs', import.meta.url);`);
  const env = { ...process.env, NODE_OPTIONS: '--import ./register.mjs' };
  expectInputError(['worker', '--queue', 'redis://127.0.0.1:1'], /npm install bullmq ioredis/, { cwd, env });
});

test('an address that lacks its --queue is not shown', () =>
  expectInputError(['compare', 'redis://:hunter2@127.0.0.1:1'], /^error: Put the address of Redis after --queue.\n$/));

describe.skipIf(skipRedisTests)('with Redis', () => {
  test('two workers, of which one is killed mid-run, give the records of one thread', async () => {
    const { queue } = await startRedis();
    const directory = createTemporaryDirectory();
    const study = writeStallingStudy(directory);
    const [local, queued] = [join(directory, 'local'), join(directory, 'queued')];
    const module = ['--module', join(directory, 'stalling.mjs')];
    runCliJson(['compare', study, '--workers', 1, '--out', local]);

    const compareProcess = startCli(['compare', study, '--queue', queue, '--out', queued]);
    const killedWorker = startWorker(queue, module, STALL_OPTIONS);
    await waitUntil(() => existsSync(join(directory, 'stuck')));
    const survivingWorker = startWorker(queue, module);
    await waitUntil(() => readStoredLines(queued).length >= 47);
    killedWorker.child.kill('SIGKILL');
    expect(await compareProcess.ended, compareProcess.log).toBe(0);
    expect(readRunsWithoutTimes(queued)).toEqual(readRunsWithoutTimes(local));

    survivingWorker.child.kill('SIGTERM');
    expect(await survivingWorker.ended).toBe(0);
    expect(survivingWorker.log).toMatch(/Stopped after \d+ runs/);
    const written = [
      compareProcess.log,
      killedWorker.log,
      survivingWorker.log,
      readFileSync(join(queued, 'manifest.json'), 'utf8'),
    ];
    expect(written.join()).not.toMatch(/sesame/);
  });

  test('a worker runs only the code that it was started with, continues after invalid jobs, and needs no copy of a table', async () => {
    const { queue, port } = await startRedis();
    const cwd = createTemporaryDirectory();
    const createMarkerModule = (name) =>
      `require('fs').writeFileSync('${name}', ''); module.exports = function* () { yield []; };`;
    const workerDirectory = createTemporaryDirectory();
    writeFileIn(workerDirectory, 'mine.cjs', createMarkerModule('other version ran'));
    writeFileIn(cwd, 'mine.cjs', createMarkerModule('module ran'));
    startWorker(queue, ['--module', 'mine.cjs', '--command', 'true'], { cwd: workerDirectory });
    const expectRejected = (flags, message) =>
      expectInputError(['compare', ...smallStudyFlags, ...flags, '--queue', queue], message, { cwd });

    expectRejected(['--algorithms', join(cwd, 'mine.cjs')], /Start each worker with --module and an exact copy/);
    expectRejected(['--algorithm-command', 'touch ran'], /Start each worker with --command 'touch ran'/);
    expectRejected(['-a', 'qa', '--command', 'touch ran', '--bounds', '0:1'], /Start each worker with --command/);
    for (const name of ['ran', 'module ran', 'other version ran'])
      expect(existsSync(join(workerDirectory, name))).toBe(false);

    const connection = { host: '127.0.0.1', port, password: PASSWORD };
    const jobs = new Queue('yayla', { connection });
    // From the first event: by default, one that comes before the listener's first read is missed.
    const events = new QueueEvents('yayla', { connection, lastEventId: '0' });
    const job = await jobs.add('runs', { command: 'touch ran' });
    await expect(job.waitUntilFinished(events)).rejects.toThrow(/session is missing/);
    await Promise.all([jobs.close(), events.close()]);

    // The worker has no such file: the table reaches it through Redis.
    copyFileSync(getExamplePath('iris.csv'), join(cwd, 'iris.csv'));
    const selection = ['compare', '-a', 'forward', '--select', 'iris.csv', '--runs', 2];
    runCliJson([...selection, '--queue', queue, '--out', 'queued'], { cwd });
    runCliJson([...selection, '--workers', 1, '--out', 'local'], { cwd });
    expect(readRunsWithoutTimes(join(cwd, 'queued'))).toEqual(readRunsWithoutTimes(join(cwd, 'local')));
  });

  test('a study finishes after a Redis restart that loses its jobs', async () => {
    const { server, port, queue } = await startRedis();
    const out = createTemporaryDirectory();
    const compareProcess = startCli(['compare', '-a', 'qa', ...smallStudyFlags, '--queue', queue, '--out', out]);
    await waitUntil(() => existsSync(join(out, 'runs.csv')) && compareProcess.log.includes('2 runs'));
    expect(compareProcess.log).toContain(
      `Waiting for a worker. Start one with: yayla worker --queue redis://127.0.0.1:${port}`,
    );
    server.child.kill('SIGKILL');
    await waitUntil(() => compareProcess.log.includes('Lost Redis'));
    await startRedis(port);
    startWorker(`redis://127.0.0.1:${port}`, [], { env: { ...process.env, YAYLA_QUEUE_PASSWORD: PASSWORD } });
    expect(await compareProcess.ended, compareProcess.log).toBe(0);
    expect(readStoredLines(out)).toHaveLength(2);
  });

  test('Ctrl-C ends a worker and a study while Redis is unreachable', async () => {
    const { server, queue } = await startRedis();
    const longStudyFlags = [
      '-a',
      'qa',
      '-f',
      'sphere',
      '--runs',
      1e6,
      '--evaluations',
      50,
      '--out',
      createTemporaryDirectory(),
    ];
    const processes = [startWorker(queue), startCli(['compare', ...longStudyFlags, '--queue', queue, '--workers', 2])];
    await waitUntil(() => readStoredLines(longStudyFlags.at(-1)).length > 0);
    server.child.kill('SIGKILL');
    await waitUntil(() => processes.every(({ log }) => log.includes('Lost Redis')));
    for (const { child } of processes) child.kill('SIGINT');
    expect(await Promise.all(processes.map(({ ended }) => ended))).toEqual([0, 0]);
  });

  test('a wrong address or password is rejected without being printed', async () => {
    const { server, port } = await startRedis();
    const expectRejected = (address, message) =>
      expectInputError(['worker', '--queue', address], new RegExp(`^(?![^]*hunter2)[^]*${message}`));
    expectRejected(`redis://:hunter2@127.0.0.1:${port}`, 'WRONGPASS');
    expectRejected(`http://:hunter2@127.0.0.1:${port}`, 'must have the form redis://');
    server.child.kill('SIGKILL');
    await server.ended;
    expectRejected(`redis://:hunter2@127.0.0.1:${port}`, 'ECONNREFUSED');
  });
});
