import { escapeControlCharacters } from '../core/format.ts';

/** Markup that is safe to write into a page or an SVG file. Only `html` and `markTrusted` create it. */
export interface Html {
  readonly markup: string;
}

export type Content = Html | string | number | false | undefined | readonly Content[];

const ENTITIES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

// A symbol brand, so that parsed JSON with a `markup` key is never treated as trusted.
const SAFE = Symbol('safe');

/** Exempts `markup` from escaping. Never pass user input. */
export function markTrusted(markup: string): Html {
  return { markup, [SAFE]: true } as Html;
}

function toMarkup(content: Content): string {
  if (content === false || content === undefined) return '';
  if (typeof content === 'number') return String(content);
  if (Array.isArray(content)) return content.map(toMarkup).join('');
  if (SAFE in Object(content)) return (content as Html).markup;
  return escapeControlCharacters(String(content)).replace(/[&<>"']/g, (character) => ENTITIES[character]);
}

/** A template tag that escapes every value except `Html`: html`<td>${name}</td>`. Quote attribute values. */
export function html(parts: TemplateStringsArray, ...values: readonly Content[]): Html {
  let markup = parts[0];
  for (let index = 0; index < values.length; index++) markup += toMarkup(values[index]) + parts[index + 1];
  return markTrusted(markup);
}
