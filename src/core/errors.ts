import { createDiagnostic, type Diagnostic, type DiagnosticValues, type ErrorCode } from './diagnostics.ts';
import { formatMessage, type Message, message, param } from './message.ts';

/** The caller's input or settings are invalid. The message names the cause and the fix; the command exits with 2. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
  readonly code: ErrorCode;
  /** The first setting that the message names, such as `maxFeatures`. */
  readonly parameter: string | undefined;
  readonly values: DiagnosticValues;
  /** The message, for `formatMessage` to name settings in another way. */
  readonly parts: Message;

  constructor(code: ErrorCode, text: string | Message, values?: DiagnosticValues, options?: ErrorOptions) {
    const diagnostic = createDiagnostic('error', code, text, values);
    super(formatMessage(diagnostic.parts), options);
    this.code = diagnostic.code;
    this.parameter = diagnostic.parameter;
    this.values = diagnostic.values;
    this.parts = diagnostic.parts;
  }

  /** An error loses its class and fields between threads, so it is serialised as a Diagnostic. */
  toDiagnostic(): Diagnostic<ErrorCode> {
    return createDiagnostic('error', this.code, this.parts, this.values);
  }

  static fromDiagnostic({ code, parts, values }: Diagnostic<ErrorCode>): InputError {
    return new InputError(code, parts, values);
  }
}

/** Formats a received value for a message. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (Array.isArray(value)) return 'an array';
  if (typeof value === 'function') return 'a function';
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

/** The subject of a validation error: a setting's name, or a description such as message`The lower bound of ${name}`. */
export type Subject = string | Message;

/** "SUBJECT must be REQUIREMENT; received VALUE." */
export function createInvalidValueError(
  subject: Subject,
  requirement: string | Message,
  value: unknown,
  values?: DiagnosticValues,
): InputError {
  const description = describeValue(value);
  const name = typeof subject === 'string' ? param(subject) : subject;
  // Only a primitive is certain to be cloneable to another thread.
  const received = Object(value) === value || typeof value === 'symbol' ? description : value;
  return new InputError('invalid-setting', message`${name} must be ${requirement}; received ${description}.`, {
    received,
    ...values,
  });
}

export function createUnknownNameError(kind: string | Message, name: unknown, known: readonly string[]): InputError {
  const choices = known.length > 0 ? `Choose from: ${known.join(', ')}.` : 'There are none to choose from.';
  const received = typeof name === 'string' ? name : describeValue(name);
  return new InputError('unknown-name', message`Unknown ${kind} ${describeValue(name)}. ${choices}`, {
    received,
    choices: known,
  });
}

/** A misspelt setting would otherwise be silently ignored. */
export function rejectUnknownKeys(kind: string, input: unknown, known: readonly string[]): void {
  if (typeof input !== 'object' || input === null) throw createInvalidValueError([`The ${kind}s`], 'an object', input);
  for (const key of Object.keys(input)) if (!known.includes(key)) throw createUnknownNameError(kind, key, known);
}

export interface NumberRange {
  readonly min?: number;
  readonly max?: number;
  readonly integer?: boolean;
}

export function checkNumber(subject: Subject, value: unknown, { min, max, integer }: NumberRange = {}): number {
  const isNumber = integer ? Number.isSafeInteger(value) : Number.isFinite(value);
  const number = value as number;
  if (isNumber && number >= (min ?? -Infinity) && number <= (max ?? Infinity)) return number;
  let range = '';
  if (min !== undefined) range = max === undefined ? ` of at least ${min}` : ` from ${min} to ${max}`;
  else if (max !== undefined) range = ` of at most ${max}`;
  throw createInvalidValueError(subject, `${integer ? 'an integer' : 'a number'}${range}`, value, { min, max });
}

export function checkChoice<Choice extends string>(
  subject: Subject,
  value: unknown,
  choices: readonly Choice[],
): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  throw createInvalidValueError(subject, `one of ${choices.join(', ')}`, value, { choices });
}

export function checkBoolean(subject: Subject, value: unknown): boolean {
  if (typeof value !== 'boolean') throw createInvalidValueError(subject, 'true or false', value);
  return value;
}

export function checkType<Value>(subject: Subject, value: unknown, type: 'string' | 'function'): Value {
  if (typeof value !== type) throw createInvalidValueError(subject, `a ${type}`, value);
  return value as Value;
}
