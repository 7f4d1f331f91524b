import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createTemporaryDirectory } from '../../cli/run-cli.ts';
import { startCli, startProcess, waitUntil } from './study-files.ts';

export const PASSWORD = 'open sesame/42';
export const skipRedisTests = spawnSync('redis-server', ['--version']).status !== 0 && process.env.CI !== 'true';

export async function findFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export async function startRedis(requestedPort, extraFlags = []) {
  const port = requestedPort ?? (await findFreePort());
  const flags = ['--port', port, '--bind', '127.0.0.1', '--save', '', '--requirepass', PASSWORD];
  const server = startProcess('redis-server', [...flags, ...extraFlags], { cwd: createTemporaryDirectory() });
  await waitUntil(() => server.log.includes('Ready to accept'));
  return { server, port, queue: `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}` };
}

export const startWorker = (queue, flags = [], options = {}) =>
  startCli(['worker', '--queue', queue, '--workers', 1, ...flags], options);
