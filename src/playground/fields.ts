// Form fields as data. Each is named after the library setting that it sets.

import { createInvalidValueError } from '../core/errors.ts';
import { formatLibraryParameter, type ParameterFormatter } from '../core/message.ts';
import { type Html, html } from '../reports/html.ts';

export type Choice = readonly [value: string, text: string];

export interface Field {
  readonly name: string;
  readonly label: string;
  /** Default: text, or a list if there are choices. */
  readonly kind?: 'number' | 'switch';
  readonly choices?: readonly Choice[];
  readonly value?: string | number | boolean;
  /** Describes the default that an empty field selects. */
  readonly placeholder?: string;
  /** The entry that sets the setting to false. Default: off. */
  readonly falseValue?: string;
}

export type FieldValues = Record<string, string | number | boolean>;

export const SEED_FIELD: Field = { name: 'seed', label: 'Seed', kind: 'number', value: 1 };

/** Names a setting by its field's label, followed by the suggested value if there is one: “Header row” 3. */
export function createFieldFormatter(fields: readonly Field[]): ParameterFormatter {
  return (reference) => {
    const { parameter, value } = reference;
    const field = fields.find(({ name }) => name === parameter);
    if (!field) return formatLibraryParameter(reference);
    if (value === undefined || value === true) return `“${field.label}”`;
    const entry = typeof value === 'object' ? Object.values(Object(value)).join('; ') : value;
    return `“${field.label}” ${value === false ? (field.falseValue ?? 'off') : entry}`;
  };
}

export function toChoices(names: readonly string[]): Choice[] {
  return names.map((name) => [name, name]);
}

export function renderOptions(choices: readonly Choice[], selected: Field['value']): Html[] {
  return choices.map(
    ([value, text]) => html`<option value="${value}"${value === selected && ' selected'}>${text}</option>`,
  );
}

export function renderField({ name, label, kind, choices, value, placeholder = '' }: Field): Html {
  if (kind === 'switch') {
    return html`<label class="switch"><input type="checkbox" name="${name}"${value === true && ' checked'}> <span>${label}</span></label>`;
  }
  const control = choices
    ? html`<select name="${name}" aria-label="${label}">${renderOptions(placeholder ? [['', placeholder], ...choices] : choices, value)}</select>`
    : html`<input name="${name}" value="${String(value ?? '')}" placeholder="${placeholder}" autocomplete="off" autocapitalize="off" spellcheck="false">`;
  return html`<label class="field${kind === 'number' && ' short'}"><span>${label}</span>${control}</label>`;
}

/** Empty fields are omitted, so that the library's defaults apply. */
export function readFields(form: HTMLFormElement, fields: readonly Field[]): FieldValues {
  const values: FieldValues = {};
  for (const { name, kind } of fields) {
    const { value, checked } = form.elements.namedItem(name) as HTMLInputElement;
    if (kind === 'switch') values[name] = checked;
    else if (kind !== 'number') Object.assign(values, value !== '' && { [name]: value });
    else if (!Number.isFinite(Number(value))) throw createInvalidValueError(name, 'a number', value);
    else if (value.trim() !== '') values[name] = Number(value);
  }
  return values;
}
