import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createTemporaryDirectory } from '../../cli/run-cli.ts';
import { findFreePort, PASSWORD, skipRedisTests, startRedis, startWorker } from './redis-server.ts';
import { readLines, readStoredLines, startCli, waitUntil, writeFileIn } from './study-files.ts';

const SMALL_STUDY = ['compare', '-a', 'qa', '-f', 'sphere', '--runs', 2, '--evaluations', 50];

/** Logs each evaluation, and blocks until the file `release` exists. */
const BLOCKING_OBJECTIVE = `
import { appendFileSync, existsSync } from 'node:fs';
export const bounds = [[-5, 5], [-5, 5]];
export default ([x, y]) => {
  appendFileSync(new URL('evaluations', import.meta.url), x + '\\n');
  while (!existsSync(new URL('release', import.meta.url))) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  return x * x + y * y;
};`;

function connectClient(port) {
  const client = new Redis({ host: '127.0.0.1', port, password: PASSWORD }).on('error', () => {});
  onTestFinished(() => client.disconnect());
  return client;
}

/** Resolves when a worker is in the first of the run's 20 evaluations. */
async function startBlockedRun(workerCount, threadCount = 1) {
  const { server, port, queue } = await startRedis();
  const directory = createTemporaryDirectory();
  const module = writeFileIn(directory, 'blocking.mjs', BLOCKING_OBJECTIVE);
  const study = { algorithms: ['de'], problems: [{ objective: { module } }], runs: 1, evaluations: 20 };
  const out = join(directory, 'out');
  const flags = ['--module', module, '--workers', threadCount];
  const workers = Array.from({ length: workerCount }, () => startWorker(queue, flags));
  await waitUntil(() => workers.every(({ log }) => log.includes('Working for')));
  const compareProcess = startCli([
    'compare',
    writeFileIn(directory, 'study.json', study),
    '--queue',
    queue,
    '--out',
    out,
  ]);
  const countEvaluations = () => readLines(join(directory, 'evaluations')).length;
  await waitUntil(() => countEvaluations() > 0);
  const releaseRun = () => writeFileIn(directory, 'release', '');
  async function expectSingleRun() {
    releaseRun();
    expect(await compareProcess.ended, compareProcess.log).toBe(0);
    expect(readStoredLines(out).map((line) => JSON.parse(line).status)).toEqual(['ok']);
    expect(countEvaluations()).toBe(20);
  }
  return {
    server,
    client: connectClient(port),
    workers,
    comparing: compareProcess,
    releaseRun,
    countEvaluations,
    expectSingleRun,
  };
}

describe.skipIf(skipRedisTests)('failures of Redis', () => {
  test('a run is executed once by two workers, across seven freezes', async () => {
    const { server, workers, expectSingleRun } = await startBlockedRun(2);
    for (const freezeMs of [7000, 1100, 1100, 1100, 1100, 1100, 1100]) {
      server.child.kill('SIGSTOP');
      await delay(freezeMs);
      server.child.kill('SIGCONT');
      await delay(freezeMs === 7000 ? 1500 : 50);
    }
    await expectSingleRun();
    expect(workers.map(({ log }) => log).join()).not.toContain('Queue error');
  });

  test.each([1, 2])('a worker with %i threads that loses its lock does not repeat the run', async (threadCount) => {
    const { client, expectSingleRun } = await startBlockedRun(1, threadCount);
    const [jobId] = await client.lrange('bull:yayla:active', 0, -1);
    await client.del(`bull:yayla:${jobId}:lock`);
    await waitUntil(() =>
      client.hget(`bull:yayla:${jobId}`, threadCount === 1 ? 'stc' : 'ats').then((count) => count >= threadCount),
    );
    await expectSingleRun();
  });

  test('a result is kept until Redis accepts it', async () => {
    const {
      client,
      workers,
      comparing: compareProcess,
      releaseRun,
      countEvaluations,
      expectSingleRun,
    } = await startBlockedRun(1);
    await client.config('SET', 'maxmemory', 1);
    releaseRun();
    await waitUntil(
      () => countEvaluations() === 20 && [...workers, compareProcess].every(({ log }) => log.includes('out of memory')),
    );
    await delay(300);
    await client.config('SET', 'maxmemory', 0);
    await expectSingleRun();
  });

  test('a run is executed once across a period as a read-only replica', async () => {
    const { client, workers, comparing: compareProcess, releaseRun, expectSingleRun } = await startBlockedRun(2);
    await client.replicaof('127.0.0.1', await findFreePort());
    releaseRun();
    await waitUntil(() => [...workers, compareProcess].every(({ log }) => log.includes('READONLY')));
    await delay(1500);
    await client.replicaof('NO', 'ONE');
    await expectSingleRun();
    expect(compareProcess.log.match(/Lost Redis/g)).toHaveLength(1);
  });

  test('signals end a worker and a study while Redis is frozen', async () => {
    const { server, workers, comparing: compareProcess } = await startBlockedRun(2);
    server.child.kill('SIGSTOP');
    for (const { child } of workers) child.kill('SIGTERM');
    compareProcess.child.kill('SIGINT');
    expect(await Promise.all(workers.map(({ ended }) => ended))).toEqual([0, 0]);
    await compareProcess.ended;
  });

  test('a user without INFO, restricted to the documented keys, can run a study', async () => {
    const rules = ['on', '>sesame', '+@all', '-@dangerous', '~yayla:*', '~bull:yayla:*'];
    const { port } = await startRedis(undefined, ['--user', 'limited', ...rules]);
    const queue = `redis://limited:sesame@127.0.0.1:${port}`;
    const out = createTemporaryDirectory();
    const [worker, compareProcess] = [startWorker(queue), startCli([...SMALL_STUDY, '--queue', queue, '--out', out])];
    expect(await compareProcess.ended, compareProcess.log).toBe(0);
    expect(readStoredLines(out)).toHaveLength(2);
    worker.child.kill('SIGTERM');
    expect(await worker.ended).toBe(0);
    expect(worker.log + compareProcess.log).not.toMatch(/NOPERM|sesame/);
  });

  test('jobs whose list is evicted are sent again', async () => {
    const { port, queue } = await startRedis(undefined, ['--maxmemory', '100mb', '--maxmemory-policy', 'allkeys-lru']);
    const [client, out] = [connectClient(port), createTemporaryDirectory()];
    const compareProcess = startCli([...SMALL_STUDY, '--queue', queue, '--out', out]);
    await waitUntil(() => client.del('bull:yayla:wait'));
    startWorker(queue);
    expect(await compareProcess.ended, compareProcess.log).toBe(0);
    expect(readStoredLines(out)).toHaveLength(2);
    expect(compareProcess.log.match(/allkeys-lru/g)).toHaveLength(1);
  });

  const denyRule = (rule) => ['ACL', 'SETUSER', 'default', rule];
  test.each([
    ['cluster mode', ['--cluster-enabled', 'yes', '--cluster-port', 'FREE_PORT'], undefined, /Cluster mode is not/],
    ['a replica', ['--replicaof', '127.0.0.1', 'FREE_PORT'], undefined, /READONLY.*not a replica/],
    ['no free memory', ['--maxmemory', 1], undefined, /out of memory/],
    ['too few connections', ['--maxclients', 1], undefined, /Check maxclients/],
    ['denied scripts', [], denyRule('-@scripting'), /NOPERM.*'eval'/],
    ['a denied stream command', [], denyRule('-xread'), /NOPERM.*'xread'/],
    ['denied keys', [], denyRule('resetkeys'), /NOPERM.*~yayla:\*/],
    ['no AUTH', ['--rename-command', 'AUTH', '', '--rename-command', 'HELLO', ''], undefined, /unknown command|NOAUTH/],
  ])('both commands reject a server with %s', async (_name, flags, command, expectedMessage) => {
    const unusedPort = await findFreePort();
    const { port, queue } = await startRedis(
      undefined,
      flags.map((flag) => (flag === 'FREE_PORT' ? unusedPort : flag)),
    );
    if (command) await connectClient(port).call(...command);
    for (const started of [
      startWorker(queue),
      startCli([...SMALL_STUDY, '--queue', queue, '--out', createTemporaryDirectory()]),
    ]) {
      expect(await started.ended, started.log).toBe(2);
      expect(started.log).toMatch(/^error: Can't use Redis at [^\n]*\n$/);
      expect(started.log).toMatch(expectedMessage);
      expect(started.log).not.toContain('sesame');
    }
  });

  test('while scripts are denied, both commands report the cause and back off, then recover', async () => {
    const { client, workers, comparing: compareProcess, expectSingleRun } = await startBlockedRun(2);
    await client.call(...denyRule('-@scripting'));
    await waitUntil(() => [...workers, compareProcess].every(({ log }) => log.includes('NOPERM')));
    await client.config('RESETSTAT');
    // Wakes the idle worker, whose fetch is then rejected.
    await client.zadd('bull:yayla:marker', 0, '0');
    await delay(2000);
    const rejectionCount = Number((await client.info('stats')).match(/total_error_replies:(\d+)/)[1]);
    expect(rejectionCount).toBeLessThan(60);
    await client.call(...denyRule('+@scripting'));
    await expectSingleRun();
  });
});
