// V8 rebuilds a vector constant from integer registers at each use, even inside a loop. One load is quicker,
// so this pass moves the constants of a compiled module into its memory.
import binaryen from 'assemblyscript/binaryen';

const VECTOR_CONSTANT = /\(v128\.const i32x4((?: 0x[0-9a-f]{8}){4})\)/g;
// All zeros and all ones each take one instruction, so they stay inline.
const INLINE_CONSTANTS = [' 0x00000000'.repeat(4), ' 0xffffffff'.repeat(4)];

function enableFeatures(module: binaryen.Module): binaryen.Module {
  module.setFeatures(binaryen.Features.All);
  return module;
}

/** Stores the constants from the address `start`. Returns the new binary, its text, and the address after the last. */
export function poolConstants(binary: Uint8Array, start: number): { binary: Uint8Array; text: string; end: number } {
  const original = enableFeatures(binaryen.readBinary(binary)).emitText();
  const codeOffset = original.indexOf('\n (func ');
  const pool: string[] = [];
  const body = original.slice(codeOffset).replace(VECTOR_CONSTANT, (constant, words) => {
    if (INLINE_CONSTANTS.includes(words)) return constant;
    if (!pool.includes(words)) pool.push(words);
    return `(v128.load (i32.const ${start + 16 * pool.indexOf(words)}))`;
  });
  const bytes = Buffer.from(Uint32Array.from(pool.join('').split(' ').slice(1), Number).buffer);
  const segment = `\n (data $pool (i32.const ${start}) "${bytes.toString('hex').replace(/../g, '\\$&')}")`;
  const text = original.slice(0, codeOffset) + segment + body;
  return { binary: enableFeatures(binaryen.parseText(text)).emitBinary(), text, end: start + bytes.length };
}
