import type { Diagnostic } from '../../core/diagnostics.ts';
import { formatMessage } from '../../core/message.ts';
import { defineFunction } from '../../core/settings.ts';
/** `text` names settings as the library does. `formatMessage(diagnostic.parts, ...)` can name them another way. */
export type NoteListener = (text: string, diagnostic: Diagnostic) => void;

export const NOTE_SETTING = {
  /** Receives each note about the tables, the queue and the stored runs: its text, then its Diagnostic. */
  onNote: defineFunction<NoteListener>(),
};

export function emitDiagnostic(listener: NoteListener | undefined, diagnostic: Diagnostic): void {
  listener?.(formatMessage(diagnostic.parts), diagnostic);
}
