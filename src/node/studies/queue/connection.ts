// The connection to Redis. Its address is never printed with its user name or password.

import { isIP } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { createWarning } from '../../../core/diagnostics.ts';
import { InputError } from '../../../core/errors.ts';
import { formatMessage, type Message, message, param } from '../../../core/message.ts';
import { emitDiagnostic, type NoteListener } from '../note-listener.ts';
import { redisKeys } from './protocol.ts';
import { checkServer, describeRedisError, getEvictionPolicy, isReplyError } from './server-check.ts';

const CONNECT_TIMEOUT_MS = 5000;
export const RETRY_MS = 500;
/** A return value of ioredis's `reconnectOnError`. */
const RECONNECT_AND_RESEND = 2;

export interface Connection {
  readonly bullmq: typeof import('bullmq');
  readonly redis: Redis;
  /** For each BullMQ object. Its version check needs INFO, which `checkServer` does not. */
  readonly bullmqOptions: { readonly connection: Redis; readonly skipVersionCheck: true };
  /** Safe to print. */
  readonly address: string;
  /** Reports BullMQ's errors. BullMQ retries indefinitely, so an unreported error would appear as a hang. */
  onError(error: Error): void;
  /** Reports an error such as OOM and retries until `disconnect`, so that it neither fails a run nor loses a result. */
  retryCommand<Reply>(sendCommand: () => Promise<Reply>): Promise<Reply>;
  /** Also ends the retries of the connections that BullMQ duplicates. */
  disconnect(): void;
}

function parseAddress(queue: string): URL {
  const url = URL.canParse(queue) ? new URL(queue) : undefined;
  if (
    !url ||
    !['redis:', 'rediss:'].includes(url.protocol) ||
    url.hostname === '' ||
    !/^\/?\d*$/.test(url.pathname) ||
    url.search ||
    url.hash
  ) {
    throw new InputError(
      'invalid-setting',
      message`${param('queue')} must have the form redis://HOST:PORT, or rediss:// for TLS. Put a password in YAYLA_QUEUE_PASSWORD, or percent-encode it in the address.`,
    );
  }
  return url;
}

function getCredentials({ username, password }: URL): { username?: string; password?: string } {
  try {
    return {
      username: decodeURIComponent(username) || undefined,
      password: decodeURIComponent(password) || process.env.YAYLA_QUEUE_PASSWORD,
    };
  } catch {
    throw new InputError(
      'invalid-setting',
      message`A % in the password of ${param('queue')} must be written %25. Or put it in YAYLA_QUEUE_PASSWORD.`,
    );
  }
}

async function loadPackages(): Promise<[Connection['bullmq'], { Redis: typeof Redis }]> {
  try {
    return await Promise.all([import('bullmq'), import('ioredis')]);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new InputError(
      'queue-unavailable',
      message`${param('queue')} requires two optional packages. Install them beside yayla: npm install bullmq ioredis`,
    );
  }
}

/** Throws if Redis is unreachable or unsuitable. A connection that is lost later is retried indefinitely. */
export async function connectRedis(queue: string, onNote?: NoteListener): Promise<Connection> {
  const url = parseAddress(queue);
  const address = `${url.protocol}//${url.host}${url.pathname}`;
  const [bullmq, { Redis }] = await loadPackages();

  const host = url.hostname.replace(/^\[|\]$/g, '');
  let [isConnected, isOpen] = [true, true];
  let isChecked = false;
  const warn = (text: string | Message): void =>
    emitDiagnostic(onNote, createWarning('method-detail', text, { address }));
  const redis: Redis = new Redis({
    ...getCredentials(url),
    host,
    port: Number(url.port || 6379),
    db: Number(url.pathname.slice(1)),
    // Node sends no SNI server name by default, and some hosts route by it.
    tls: url.protocol === 'rediss:' ? { servername: isIP(host) ? undefined : host } : undefined,
    maxRetriesPerRequest: null,
    retryStrategy: () => (isOpen ? RETRY_MS : null),
    // The ready check needs INFO. Instead, a command that a loading or busy server rejects is sent again.
    enableReadyCheck: false,
    reconnectOnError(error: Error): typeof RECONNECT_AND_RESEND | false {
      // After a failover, the address leads to the new primary only on a new connection.
      const isDemoted = isChecked && error.message.startsWith('READONLY');
      if (isDemoted) onError(error);
      return isDemoted || /^(LOADING|BUSY) /.test(error.message) ? RECONNECT_AND_RESEND : false;
    },
  });
  const evictionPolicy = await new Promise<string | undefined>((resolve, reject) => {
    redis.on('error', reject).once('ready', () => {
      checkServer(redis)
        .then(() => getEvictionPolicy(redis))
        .then(resolve, reject);
    });
    setTimeout(reject, CONNECT_TIMEOUT_MS, new Error('the connection timed out')).unref();
  }).catch((error: Error) => {
    redis.disconnect();
    throw new InputError('queue-unavailable', message`Can't use Redis at ${address}: ${describeRedisError(error)}`);
  });
  isChecked = true;
  if (evictionPolicy) {
    warn(
      `Redis at ${address} has maxmemory-policy ${evictionPolicy}. Runs whose keys it evicts are repeated; noeviction prevents that.`,
    );
  }
  redis.on('reconnecting', () => {
    if (isConnected) warn(`Lost Redis at ${address}. Reconnecting.`);
    isConnected = false;
  });
  redis.on('ready', () => {
    // A server that is loading or read-only accepts connections, so only a write confirms recovery.
    redis.del(redisKeys.presence('probe')).then(() => {
      isConnected = true;
    }, onError);
  });
  const reportedErrors = new Set<string>();
  function onError(error: Error): void {
    // The 'reconnecting' listener reports a lost connection.
    const isConnectionError = !isReplyError(error) && (redis.status !== 'ready' || 'syscall' in error);
    const cause = isReplyError(error) ? describeRedisError(error) : [error.message];
    const key = formatMessage(cause);
    if (!isOpen || isConnectionError || reportedErrors.has(key)) return;
    reportedErrors.add(key);
    warn(message`Queue error at ${address}: ${cause}`);
  }
  return {
    bullmq,
    redis,
    bullmqOptions: { connection: redis, skipVersionCheck: true },
    address,
    onError,
    async retryCommand<Reply>(sendCommand: () => Promise<Reply>): Promise<Reply> {
      for (;;) {
        try {
          return await sendCommand();
        } catch (error) {
          if (!isOpen || !isReplyError(error)) throw error;
          onError(error as Error);
          await delay(RETRY_MS);
        }
      }
    },
    disconnect(): void {
      isOpen = false;
      redis.disconnect();
    },
  };
}
