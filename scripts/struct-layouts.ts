// Reads the layout of each `@unmanaged` class from the compiler, so that TypeScript sets fields by name (src/wasm/struct.ts).
import { Class, DecoratorFlags, type Program, PropertyPrototype } from 'assemblyscript';

interface Field {
  readonly name: string;
  readonly offset: number;
  readonly type: string;
  readonly isOptional: boolean;
}

/** DataView type names by kind and byte size. Fields of other types, such as v128, can be set only by kernels. */
const FIELD_TYPES: Readonly<Record<string, string>> = { i4: 'Int32', i1: 'Uint8', f4: 'Float32', f8: 'Float64' };

function listFields(struct: Class): Field[] {
  return [...(struct.members?.values() ?? [])].flatMap((member) => {
    const property = member instanceof PropertyPrototype && member.isField && member.instance;
    if (!property) return [];
    const type = FIELD_TYPES[`${property.type.isFloatValue ? 'f' : 'i'}${property.type.byteSize}`];
    return type
      ? { name: property.name, offset: property.memoryOffset, type, isOptional: !!member.initializerNode }
      : [];
  });
}

/** The source and the declarations of one export for each class: `PartitionLayout` for `Partition`. */
export function generateStructLayouts(program: Program): { source: string; declarations: string } {
  let [source, declarations] = ['', ''];
  for (const struct of new Set(program.instancesByName.values())) {
    if (!(struct instanceof Class) || !struct.hasDecorator(DecoratorFlags.Unmanaged)) continue;
    const fields = listFields(struct);
    if (struct.isDeclaredInLibrary || struct.typeArguments?.length || fields.length === 0) continue;
    const layout = {
      byteLength: struct.nextMemoryOffset,
      fields: Object.fromEntries(fields.map(({ name, offset, type }) => [name, [offset, type]])),
    };
    const members = fields.map(
      ({ name, type, isOptional }) =>
        `${name}${isOptional ? '?' : ''}: ${type === 'Uint8' ? 'number | boolean' : 'number'}`,
    );
    source += `export const ${struct.name}Layout = ${JSON.stringify(layout)};\n`;
    declarations += `export declare const ${struct.name}Layout: {
  readonly byteLength: number;
  readonly fields: Record<string, [number, 'Int32' | 'Float32' | 'Float64' | 'Uint8']>;
  readonly values?: { ${members.join('; ')} };
};\n`;
  }
  return { source, declarations };
}
