// The clock that all time limits use. A deadline is in milliseconds, and Infinity without a limit. It can be sent to a thread.

/** Monotonic, and the same in every thread. */
export function readClock(): number {
  return performance.timeOrigin + performance.now();
}

export function createDeadline(seconds: number = Infinity): number {
  return readClock() + 1000 * seconds;
}

export function isExpired(deadline: number): boolean {
  return deadline < Infinity && readClock() >= deadline;
}

/** The remaining seconds, as a value for the `time` setting: undefined if `deadline` is Infinity. */
export function getSecondsLeft(deadline: number): number | undefined {
  return deadline < Infinity ? Math.max(0, deadline - readClock()) / 1000 : undefined;
}

/** An earlier deadline, at `fraction` of the time remaining until `deadline`. */
export function splitDeadline(deadline: number, fraction: number): number {
  const now = readClock();
  return now + fraction * (deadline - now);
}
