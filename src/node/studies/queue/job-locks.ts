// Detects dead workers by counting polls, not seconds. Redis expires keys by the wall clock, so a short lock would
// expire under a live worker whenever Redis is unresponsive. Instead a lock lasts for days, each poll by `compare`
// subtracts a step from its TTL, and each renewal by the worker restores it. An outage of Redis costs one step.
import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';

export const POLL_INTERVAL_MS = 1000;
const MAX_POLLS_WITHOUT_RENEWAL = 6;
const TTL_STEP_MS = 24 * 3600 * 1000;

/** Options of BullMQ's Worker. Its stalled check requeues a job once the lock has expired. */
export const LOCK_OPTIONS = {
  lockDuration: MAX_POLLS_WITHOUT_RENEWAL * TTL_STEP_MS,
  lockRenewTime: POLL_INTERVAL_MS / 2,
  stalledInterval: POLL_INTERVAL_MS / 2,
} as const;

/** KEYS: the lists of job ids. ARGV: the key prefix, the TTL step, then job ids. A TTL of 0 or less deletes a key. */
const POLL_SCRIPT = `
local listed, absent = {}, {}
for _, list in ipairs(KEYS) do
  for _, id in ipairs(redis.call('LRANGE', list, 0, -1)) do listed[id] = true end
end
for index = 3, #ARGV do
  local id = ARGV[index]
  local key = ARGV[1] .. id
  local ttl = redis.call('PTTL', key .. ':lock')
  if ttl > 0 then
    redis.call('PEXPIRE', key .. ':lock', ttl - ARGV[2])
  elseif not listed[id] or redis.call('EXISTS', key) == 0 then
    redis.call('DEL', key)
    table.insert(absent, id)
  end
end
return absent`;

/** Shortens the locks of `jobIds`, and returns the ids that are neither queued nor running: finished, or lost. */
export function pollJobs(redis: Redis, queue: Queue, jobIds: readonly string[]): Promise<string[]> {
  const lists = ['wait', 'paused', 'active'].map((name) => queue.toKey(name));
  const parameters = [...lists, queue.toKey(''), String(TTL_STEP_MS), ...jobIds];
  return redis.call('EVAL', [POLL_SCRIPT, lists.length, ...parameters]) as Promise<string[]>;
}
