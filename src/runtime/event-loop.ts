// A loop that never leaves the microtask queue processes no abort, timer or input event.

const YIELD_INTERVAL_MS = 25;

// Shared by all runs, so that a sequence of short runs also yields.
let lastYieldTime: number | undefined;
// Concurrent runs wait for the same macrotask.
let pendingYield: Promise<void> | undefined;

export function isYieldDue(now: number = performance.now()): boolean {
  lastYieldTime ??= now;
  return now - lastYieldTime >= YIELD_INTERVAL_MS;
}

/** Unlike setTimeout, neither setImmediate nor a MessageChannel has a minimum delay. In Node, the first MessageEvent takes about 30 ms to load its class. */
function scheduleMacrotask(callback: () => void): void {
  if (typeof setImmediate === 'function') {
    setImmediate(callback);
    return;
  }
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = (): void => {
    port1.close();
    callback();
  };
  port2.postMessage(null);
}

/** Resolves in a new macrotask. */
export function yieldToEventLoop(): Promise<void> {
  pendingYield ??= new Promise((resolve) =>
    scheduleMacrotask(() => {
      lastYieldTime = performance.now();
      pendingYield = undefined;
      resolve();
    }),
  );
  return pendingYield;
}
