// Detects unsupported binary formats by their magic bytes.
import { InputError } from '../../core/errors.ts';

const IMAGE_DESCRIPTION = 'an image, not a table. Export its source data as CSV';

/** Each pattern has a non-text byte or a long literal, so no header such as BMI or GIF87a_count matches it. */
const SIGNATURES: readonly (readonly [hexPattern: RegExp, description: string])[] = [
  [/^d0cf11e0/, 'an old Excel file (xls), or a workbook with a password. Save it as xlsx or CSV'],
  [/^255044462d/, 'a PDF. Export its table as CSV'],
  [/^53514c69746520666f726d6174/, 'a database. Export one of its tables as CSV'],
  // PNG, JPEG, JPEG XL, JPEG 2000
  [/^(89504e47|ffd8ff|ff0a|0000000c(4a584c20|6a502020))/, IMAGE_DESCRIPTION],
  // GIF87a or GIF89a, and a control byte in the screen descriptor
  [/^474946383[79]61(..){0,10}0[0-8]/, IMAGE_DESCRIPTION],
  // WebP, TIFF and BigTIFF in both byte orders, BMP, ICO, Photoshop
  [/^(52494646.{8}57454250|49492[ab]00|4d4d002[ab]|424d.{8}00000000|00000100..00|384250530001)/, IMAGE_DESCRIPTION],
  // "ftyp" and then avif, avis, heic, heix or mif1
  [/^00.{6}66747970(617669(66|73)|686569(63|78)|6d696631)/, IMAGE_DESCRIPTION],
  // bzip2, xz, Zstandard, 7-Zip
  [/^(425a683.314159265359|fd377a585a00|28b52ffd|377abcaf271c)/, 'compressed, but not with gzip. Decompress it first'],
  // "ustar" at byte 257
  [/^.{514}7573746172(00|202000)/, 'a tar archive. Extract its table first'],
  [/^1f8b/, 'compressed with gzip twice. Decompress it first'],
];
const SIGNATURE_BYTES = 265;

export function rejectKnownBinary(firstChunk: Uint8Array): void {
  const hex = firstChunk.subarray(0, SIGNATURE_BYTES).toHex();
  const description = SIGNATURES.find(([pattern]) => pattern.test(hex))?.[1];
  if (description) throw new InputError('unsupported-format', `The file is ${description}.`);
}
