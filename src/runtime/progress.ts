import { createInvalidValueError } from '../core/errors.ts';
import { defineFunction, defineSetting, type SettingsOf } from '../core/settings.ts';

export interface Progress {
  /** The completed fraction, from 0 to 1. */
  readonly share: number;
  readonly evaluations?: number;
  /** The best cost so far. */
  readonly cost?: number;
}

export const CONTROL_SETTINGS = {
  /** Aborting stops the work, and the call resolves with the best result so far. */
  signal: defineSetting((parameter, value) => {
    if (typeof Object(value).aborted === 'boolean') return value as AbortSignal;
    throw createInvalidValueError(parameter, 'an AbortSignal, such as controller.signal', value);
  }),
  /** Called about 40 times a second, and at the end. */
  onProgress: defineFunction<(progress: Progress) => void>(),
};

/** Progress reporting and cancellation of a long call. */
export interface Controls extends SettingsOf<typeof CONTROL_SETTINGS> {}

/** Controls for one stage, whose progress is mapped to the interval [from, to] of the overall progress. */
export function createStageControls({ signal, onProgress }: Controls, from: number, to: number): Controls {
  return {
    signal,
    onProgress: onProgress && ((progress) => onProgress({ ...progress, share: from + progress.share * (to - from) })),
  };
}
