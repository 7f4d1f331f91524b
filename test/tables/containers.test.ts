import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { readTable as readTableInNode } from '../../src/node/read-table.ts';
import { readTable } from '../../src/tables/index.ts';
import { getContents } from './contents.ts';

const CSV = 'a,b\n1,2\n3,4\n';
const EXPECTED = { 'a: number': [1, 3], 'b: number': [2, 4] };

describe.each([
  ['browsers', readTable],
  ['Node', readTableInNode],
])('gzip in %s', (_, readSource) => {
  test('can contain any format', async () => {
    const workbook = await writeWorkbook([
      ['a', 'b'],
      [1, 2],
      [3, 4],
    ]).toBuffer();
    for (const bytes of [CSV, workbook])
      expect(getContents(await readSource(new Blob([gzipSync(bytes)])))).toEqual(EXPECTED);
  });

  test('is rejected if it is truncated, corrupt or exceeds the compression ratio limit', async () => {
    const bytes = gzipSync(CSV);
    await expect(readSource(bytes.subarray(0, -9))).rejects.toThrow(/gzip data is truncated/);
    bytes[bytes.length - 8] ^= 1;
    await expect(readSource(bytes)).rejects.toThrow(/corrupt/);
    await expect(readSource(gzipSync(`${'x'.repeat(9999)}\n`.repeat(1700)))).rejects.toThrow(/200 times/);
  });
});

test('Node reads every gzip member', async () => {
  const bytes = Buffer.concat([gzipSync(CSV.slice(0, 8)), gzipSync(CSV.slice(8))]);
  expect(getContents(await readTableInNode(bytes))).toEqual(EXPECTED);
});

test.each(['\x89PNG\r\n\x1a\n', '\xff\xd8\xff\xe0', 'GIF89a\x10\0', 'RIFF\x10\0\0\0WEBP', 'II*\0', 'MM\0*', '<svg>'])(
  'the image %j is rejected',
  (start) => expect(readTable(Buffer.from(start, 'latin1'))).rejects.toThrow(/an image, not a table/),
);

test.each(['BMI', 'GIF89a', 'RIFF'])('a column may be named %s', async (name) => {
  expect((await readTable(`${name},b\n1,2\n3,4\n`)).columns[0].name).toBe(name);
});

test('a row over MAX_ROW_BYTES is rejected', async () => {
  await expect(readTable(`${CSV}5,${'x'.repeat(1e7)}\n`)).rejects.toThrow(/limit of 8,000,000 bytes/);
});
