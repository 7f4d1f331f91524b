// One schema gives a call's settings their type, their key list, their checks and their defaults.
import { checkBoolean, checkChoice, checkNumber, checkType, type NumberRange, rejectUnknownKeys } from './errors.ts';

export interface Setting<Value, Default = undefined> {
  /** Receives a defined value. Returns it, or throws an InputError that names `parameter`. */
  readonly check: (parameter: string, value: unknown) => Value;
  readonly default: Default;
}

export type SettingsSchema = Readonly<Record<string, Setting<unknown, unknown>>>;

type ValueOf<Entry> = Entry extends Setting<infer Value, unknown> ? Value : never;

/** What a caller passes. A mapped type keeps the TSDoc of the schema's entries. */
export type SettingsOf<Schema extends SettingsSchema> = { readonly [Name in keyof Schema]?: ValueOf<Schema[Name]> };

/** The settings after validation, with defaults applied. */
export type ParsedSettings<Schema extends SettingsSchema> = {
  readonly [Name in keyof Schema]: ValueOf<Schema[Name]> | Schema[Name]['default'];
};

/** Without `check`, the value is checked where it is used, such as a column name against the table. */
export function defineSetting<Value>(check: Setting<Value>['check'] = (_, value) => value as Value): Setting<Value> {
  return { check, default: undefined };
}

export function withDefault<Value>({ check }: Setting<Value>, value: NoInfer<Value>): Setting<Value, Value> {
  return { check, default: value };
}

export function defineNumber(range?: NumberRange): Setting<number> {
  return defineSetting((parameter, value) => checkNumber(parameter, value, range));
}

export function defineInteger(range?: NumberRange): Setting<number> {
  return defineNumber({ ...range, integer: true });
}

export function defineChoice<const Choice extends string>(choices: readonly Choice[]): Setting<Choice> {
  return defineSetting((parameter, value) => checkChoice(parameter, value, choices));
}

export function defineBoolean(): Setting<boolean> {
  return defineSetting(checkBoolean);
}

export function defineString(): Setting<string> {
  return defineSetting((parameter, value) => checkType<string>(parameter, value, 'string'));
}

export function defineFunction<Callback>(): Setting<Callback> {
  return defineSetting((parameter, value) => checkType<Callback>(parameter, value, 'function'));
}

interface SchemaDescription {
  readonly names: readonly string[];
  readonly defaults: Readonly<Record<string, unknown>>;
}

// Copying the defaults is several times faster than adding each key, which matters in a call of microseconds.
const descriptions = new WeakMap<SettingsSchema, SchemaDescription>();

function describeSchema(schema: SettingsSchema): SchemaDescription {
  return descriptions.getOrInsertComputed(schema, () => ({
    names: Object.keys(schema),
    defaults: Object.fromEntries(Object.entries(schema).map(([name, setting]) => [name, setting.default])),
  }));
}

/** Checks the schema's settings and ignores any others, for a step that receives its caller's full settings object. */
export function pickSettings<Schema extends SettingsSchema>(
  schema: Schema,
  input: NoInfer<SettingsOf<Schema>>,
): ParsedSettings<Schema> {
  const { names, defaults } = describeSchema(schema);
  const parsed: Record<string, unknown> = { ...defaults };
  for (const name of names) {
    const value = input[name];
    if (value !== undefined) parsed[name] = schema[name].check(name, value);
  }
  return parsed as ParsedSettings<Schema>;
}

/** As `pickSettings`, and an unknown key is an error. */
export function parseSettings<Schema extends SettingsSchema>(
  schema: Schema,
  input: NoInfer<SettingsOf<Schema>>,
): ParsedSettings<Schema> {
  rejectUnknownKeys('setting', input, describeSchema(schema).names);
  return pickSettings(schema, input);
}
