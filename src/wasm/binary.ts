import { instantiateSync } from '@assemblyscript/loader';

/** An embedded module, the default export of `#wasm/NAME`. `kernels` only carries the compiler's export types. */
export interface Binary<Kernels> {
  readonly base64: string;
  readonly kernels?: Kernels;
}

/** A WebAssembly.Memory, which Node's types lack. */
export interface Memory {
  readonly buffer: ArrayBufferLike;
  grow(pages: number): number;
}

const MEMORY_IMPORT = '\x03env\x06memory\x02';

const unsharedModules = new Map<Binary<unknown>, WebAssembly.Module>();
const sharedModules = new Map<Binary<unknown>, WebAssembly.Module>();

/** Rewrites the memory import as shared, with a maximum of 65,535 pages. */
function declareSharedMemory(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  // One character for each byte, so indices are byte offsets.
  const text = new TextDecoder('latin1').decode(bytes);
  const limitsOffset = text.indexOf(MEMORY_IMPORT) + MEMORY_IMPORT.length;
  const limits = [0x03, bytes[limitsOffset + 1], 0xff, 0xff, 0x03];
  const patched = new Uint8Array(bytes.length + 3);
  patched.set(bytes.subarray(0, limitsOffset));
  patched.set(limits, limitsOffset);
  patched.set(bytes.subarray(limitsOffset + 2), limitsOffset + limits.length);
  // The import section's one-byte size precedes its entry count.
  patched[text.indexOf('\x03env') - 2] += 3;
  return patched;
}

function compileModule(binary: Binary<unknown>, isShared: boolean): WebAssembly.Module {
  const bytes = Uint8Array.fromBase64(binary.base64);
  try {
    return new WebAssembly.Module(isShared ? declareSharedMemory(bytes) : bytes);
  } catch (cause) {
    throw new Error(
      "yayla needs WebAssembly with SIMD (Node 26, Chrome 145, Firefox 144 or Safari 27.3), and a content security policy, if there is one, that allows 'wasm-unsafe-eval'.",
      { cause },
    );
  }
}

/** Compiles on first use, then creates an instance that imports `memory`. */
export function instantiate<Kernels>(binary: Binary<Kernels>, memory: Memory): Kernels {
  const isShared = memory.buffer[Symbol.toStringTag] === 'SharedArrayBuffer';
  const compiled = isShared ? sharedModules : unsharedModules;
  const module = compiled.getOrInsertComputed(binary, () => compileModule(binary, isShared));
  // The loader's own `exports` wrap each call in a closure; kernels take only numbers, so the raw exports suffice.
  return instantiateSync(module, { env: { memory: memory as WebAssembly.Memory } }).instance.exports as Kernels;
}
