// The `@unmanaged` classes of assembly/, written from TypeScript by field name.
import type { Workspace } from './workspace.ts';

/** As DataView's methods name it. */
type FieldType = 'Int32' | 'Float32' | 'Float64' | 'Uint8';

/** Exported by `#wasm/NAME` for each class (scripts/struct-layouts.ts). `values` only carries the fields' type. */
export interface StructLayout<Values> {
  readonly byteLength: number;
  readonly fields: Readonly<Record<string, readonly [offset: number, type: FieldType]>>;
  readonly values?: Values;
}

/** Sets some fields of the struct at `pointer`. */
export function updateStruct<Values extends object>(
  workspace: Workspace,
  { fields }: StructLayout<Values>,
  pointer: number,
  values: NoInfer<Partial<Values>>,
): void {
  const view = new DataView(workspace.buffer);
  for (const name in values) {
    const [offset, type] = fields[name];
    const value = Number(values[name] ?? 0);
    // Calling by a computed method name is slower, and a search sets up a struct for each of its stages.
    if (type === 'Int32') view.setInt32(pointer + offset, value, true);
    else if (type === 'Float64') view.setFloat64(pointer + offset, value, true);
    else if (type === 'Float32') view.setFloat32(pointer + offset, value, true);
    else view.setUint8(pointer + offset, value);
  }
}

/** Returns a pointer to a new struct. A field that has an initialiser in its class is optional, and starts at 0. */
export function allocateStruct<Values extends object>(
  workspace: Workspace,
  layout: StructLayout<Values>,
  values: NoInfer<Values>,
): number {
  const pointer = workspace.allocate(layout.byteLength);
  updateStruct(workspace, layout, pointer, values);
  return pointer;
}

/** A copy of the struct's fields. An i32 field is read as signed, so convert a pointer with `>>> 0`. */
export function readStruct<Values extends object>(
  workspace: Workspace,
  { fields }: StructLayout<Values>,
  pointer: number,
): Record<keyof Values, number> {
  const view = new DataView(workspace.buffer);
  const values: Record<string, number> = {};
  for (const name in fields) values[name] = view[`get${fields[name][1]}`](pointer + fields[name][0], true);
  return values as Record<keyof Values, number>;
}
