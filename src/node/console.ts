import { Console } from 'node:console';

/** Reserves standard output for the result, even if a user's module logs. */
export function logToStandardError(): void {
  globalThis.console = new Console(process.stderr);
}
