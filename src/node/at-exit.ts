// Node's 'exit' event doesn't fire when a signal ends the process.
export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const exitHandlers = new Set<() => void>();

function runExitHandlers(): void {
  for (const handler of exitHandlers) handler();
}

/** Ends the process as the signal would have, unless another listener handles it. */
function handleStopSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return;
  runExitHandlers();
  process.off(signal, handleStopSignal).kill(process.pid, signal);
}

function setListeners(action: 'on' | 'off'): void {
  for (const signal of STOP_SIGNALS) process[action](signal, handleStopSignal);
  process[action]('exit', runExitHandlers);
}

/** Runs `handler` if the process ends, by itself or by a signal. Returns a function that unregisters it. */
export function registerExitHandler(handler: () => void): () => void {
  if (exitHandlers.add(handler).size === 1) setListeners('on');
  return () => {
    if (exitHandlers.delete(handler) && exitHandlers.size === 0) setListeners('off');
  };
}
