// The parts of an OPC package (ECMA-376 part 2): a zip archive of XML files linked by relationships.
import { unzipSync } from 'fflate';
import { describeValue, InputError } from '../../../core/errors.ts';
import { checkCompressionRatio, checkLimit, MAX_INFLATED_WORKBOOK_BYTES } from '../../limits.ts';
import { computeCrc32, generateStoredChecksums } from './checksums.ts';
import { decodeEntities, parseXml, type XmlHandler } from './xml.ts';

/** Parts up to this size are inflated while the directory is read, so many small sheets cost one scan of it. */
const MAX_PRELOADED_BYTES = 16_384;

export interface Relationship {
  readonly id: string;
  /** The last segment of the type's URI, which transitional and strict OOXML share. */
  readonly type: string;
  readonly path: string;
}

/** Part names are case-insensitive, and some producers write Windows separators. */
function normalizePath(path: string, base: string = ''): string {
  return new URL(path.replaceAll('\\', '/'), `file:///${base}`).pathname.slice(1).toLowerCase();
}

export class Archive {
  private readonly bytes: Uint8Array;
  private readonly entries = new Map<
    string,
    { readonly name: string; readonly size: number; readonly checksum: number }
  >();
  private readonly preloaded: Record<string, Uint8Array>;
  private inflatedBytes = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    const checksums = generateStoredChecksums(bytes);
    this.preloaded = unzipSync(bytes, {
      filter: ({ name, originalSize }) => {
        this.entries.set(normalizePath(name), { name, size: originalSize, checksum: checksums.next().value });
        return originalSize <= MAX_PRELOADED_BYTES && /\.(xml|rels)$/i.test(name);
      },
    });
  }

  isSmallPart(path: string): boolean {
    return (this.entries.get(path)?.size ?? Infinity) <= MAX_PRELOADED_BYTES;
  }

  parsePart(path: string, handler: XmlHandler): void {
    const entry = this.entries.get(path);
    if (!entry) throw new Error(`The archive has no part ${path}.`);
    const { name, size, checksum } = entry;
    this.inflatedBytes += size;
    checkLimit(this.inflatedBytes, MAX_INFLATED_WORKBOOK_BYTES, 'bytes for an unpacked workbook (CSV can be larger)');
    checkCompressionRatio(this.inflatedBytes, this.bytes.length);
    const part = this.preloaded[name] ?? unzipSync(this.bytes, { filter: (file) => file.name === name })[name];
    if (computeCrc32(part) !== checksum) {
      const text = `The workbook is corrupt: its part ${describeValue(name)} fails the CRC-32 check. Copy or download the file again.`;
      throw new InputError('malformed-input', text, { part: name });
    }
    parseXml(part, handler);
  }

  /** The relationships of the part at `path`, except those to absent optional parts. An empty `path` is the package itself. */
  readRelationships(path: string): Relationship[] {
    const relationshipsPath = path.replace(/[^/]*$/, '_rels/$&.rels');
    const relationships: Relationship[] = [];
    if (!this.entries.has(relationshipsPath)) return relationships;
    this.parsePart(relationshipsPath, {
      openElement(name, getAttributes): void {
        if (name !== 'Relationship') return;
        const { Id: id = '', Type: type = '', Target: target, TargetMode: mode } = getAttributes();
        if (mode === 'External') return;
        const targetPath = normalizePath(decodeEntities(target), path);
        relationships.push({ id, type: type.slice(type.lastIndexOf('/') + 1), path: targetPath });
      },
    });
    return relationships.filter(({ type, path }) => type === 'worksheet' || this.entries.has(path));
  }
}
