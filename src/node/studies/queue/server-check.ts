// Checks that a Redis server supports the queue, before any job depends on it.

import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { type Message, message, param } from '../../../core/message.ts';
import { QUEUE_NAME, redisKeys } from './protocol.ts';

/**
 * The commands that the queue and BullMQ's scripts send. Redis checks arity, then permissions, then types, so each has
 * enough arguments. KEY holds a string: most then end in WRONGTYPE, and none blocks or creates a key.
 */
const REQUIRED_COMMANDS = [
  ...['GET', 'EXISTS', 'PTTL', 'INCR', 'HGETALL', 'LLEN', 'SMEMBERS', 'SCARD', 'ZCARD', 'ZPOPMIN'].map(
    (name) => `${name} KEY`,
  ),
  ...['EXPIRE', 'PEXPIRE', 'HGET', 'HMGET', 'LPUSH', 'RPUSH', 'SADD', 'SREM', 'BZPOPMIN'].map(
    (name) => `${name} KEY 60000`,
  ),
  ...['HSET', 'HMSET', 'HINCRBY', 'LREM', 'LRANGE', 'ZADD', 'ZRANGE', 'ZRANGEBYSCORE'].map((name) => `${name} KEY 1 1`),
  'RPOPLPUSH KEY KEY',
  'XADD KEY * a 1',
  'XTRIM KEY MAXLEN 1',
  'XREAD STREAMS KEY 0',
  'EVAL return 1 KEY',
  'EVALSHA 0 1 KEY',
  'DEL KEY',
];

const ADVICE: readonly (readonly [RegExp, string | Message])[] = [
  [
    /^(CROSSSLOT|CLUSTERDOWN|MOVED)|cluster mode/,
    message`Cluster mode is not supported. Set ${param('queue')} to a standalone server.`,
  ],
  [/^READONLY/, message`Set ${param('queue')} to the primary server, not a replica.`],
  [/^OOM/, 'Redis is out of memory. Delete keys or raise maxmemory.'],
  [/^NOPERM|user executing the script/, `The Redis user needs +@all -@dangerous ~yayla:* ~bull:${QUEUE_NAME}:*`],
  // A server at maxclients closes the socket, often before its error can be read.
  [
    /max number of clients|EPIPE|ECONNRESET|Connection is closed/,
    'Check maxclients (each process needs 2 connections), and whether the server requires rediss://.',
  ],
  [/unknown command/, 'The queue needs Redis 6.2 or later, with that command enabled.'],
];

/** An error that the server sent, as opposed to a lost connection. */
export const isReplyError = (error: unknown): boolean => error instanceof Error && error.name === 'ReplyError';

/** The cause and its remedy. Redis echoes the arguments of an unknown command, which for AUTH include the password. */
export function describeRedisError({ message: text, code }: NodeJS.ErrnoException): Message {
  const cause = (text || String(code)).replace(/, with args beginning with.*| script: \w{40}.*/s, '');
  const advice =
    ADVICE.find(([pattern]) => pattern.test(cause))?.[1] ?? message`Check ${param('queue')} and its password.`;
  return message`${cause.replace(/\.$/, '')}. ${advice}`;
}

/** BullMQ blocks on a second connection, and would retry it without reporting that the server rejects it. */
async function checkSecondConnection(redis: Redis): Promise<void> {
  const duplicate = redis.duplicate({ retryStrategy: () => null });
  await new Promise((resolve, reject) => duplicate.on('error', reject).ping().then(resolve, reject)).finally(() =>
    duplicate.disconnect(),
  );
}

/** Rejects if the server is a cluster node or a replica, is out of memory or connections, or denies a command. */
export async function checkServer(redis: Redis): Promise<void> {
  const probeKey = `bull:${QUEUE_NAME}:probe-${randomUUID()}`;
  const rejectIfMatching = (pattern: RegExp) => (error: Error) => {
    if (!isReplyError(error) || pattern.test(error.message)) throw error;
  };
  // These two keys hash to different slots, which every cluster node rejects.
  await redis.exists(redisKeys.presence('probe'), `bull:${QUEUE_NAME}:probe`);
  await redis.set(probeKey, 'probe', 'EX', 60);
  await Promise.all([
    checkSecondConnection(redis),
    // BullMQ tolerates a server without CLIENT, but not a user who is denied it.
    redis.client('SETNAME', QUEUE_NAME).catch(rejectIfMatching(/^NOPERM/)),
    ...REQUIRED_COMMANDS.map((command) => {
      const [name, ...parameters] = command.replaceAll('KEY', probeKey).split(' ');
      return redis.call(name, parameters).catch(rejectIfMatching(/^NOPERM|unknown command/));
    }),
  ]);
}

/** The policy by which Redis may evict keys. Undefined if it evicts none, or if the user is denied INFO. */
export async function getEvictionPolicy(redis: Redis): Promise<string | undefined> {
  const info = await redis.info('memory').catch(() => '');
  return /^maxmemory:[1-9]/m.test(info) ? info.match(/^maxmemory_policy:(?!noeviction)(\S+)/m)?.[1] : undefined;
}
