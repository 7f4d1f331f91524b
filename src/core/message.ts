// A message refers to settings by name, so that the library, the command and the page can each format the names.

export interface ParameterReference {
  /** The library's name of a setting, such as `maxFeatures`. */
  readonly parameter: string;
  /** Present when the message suggests or quotes a value, as in `header: 3`. Plain JSON. */
  readonly value?: unknown;
}

/** Plain data, so it can be sent to a thread. */
export type Message = readonly (string | ParameterReference)[];

export type ParameterFormatter = (reference: ParameterReference) => string;

export function param(parameter: string, value?: unknown): ParameterReference {
  return value === undefined ? { parameter } : { parameter, value };
}

export function toMessage(text: string | Message): Message {
  return typeof text === 'string' ? [text] : text;
}

/** A template tag: message`${param('folds')} must be at least ${min}.` */
export function message(
  strings: TemplateStringsArray,
  ...insertions: readonly (string | number | ParameterReference | Message)[]
): Message {
  const parts = strings.flatMap((text, index) => [text, insertions[index] ?? []].flat());
  return parts.map((part) => (typeof part === 'object' ? part : String(part))).filter((part) => part !== '');
}

/** `maxFeatures`, or `validate: false`. */
export function formatLibraryParameter({ parameter, value }: ParameterReference): string {
  return value === undefined ? parameter : `${parameter}: ${JSON.stringify(value)}`;
}

export function formatMessage(parts: Message, formatParameter: ParameterFormatter = formatLibraryParameter): string {
  return parts.map((part) => (typeof part === 'string' ? part : formatParameter(part))).join('');
}
