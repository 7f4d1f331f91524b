import { crc32 } from 'node:zlib';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { computeCrc32 } from '../../src/tables/formats/xlsx/checksums.ts';
import { readTable, typedRows } from '../../src/tables/index.ts';

const STRICT = 'http://purl.oclc.org/ooxml/officeDocument/relationships';
const STYLES =
  '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="49"/></cellXfs><dxfs><numFmt numFmtId="0" formatCode="yy"/></dxfs>';

/** A strict workbook with a prefix on every element, and no part at its customary path. */
function createWorkbook(rows, { strings = '', trailer = '' } = {}) {
  const createLink = (type, target) => `<Relationship Id="${type}" Type="${STRICT}/${type}" Target="${target}"/>`;
  const links =
    createLink('worksheet', '/Data/S.xml') + createLink('sharedStrings', 't.xml') + createLink('styles', 'f.xml');
  const parts = {
    '_rels/.rels': `<Relationships>${createLink('officeDocument', 'b/book.xml')}</Relationships>`,
    'b/_rels/book.xml.rels': `<Relationships>${links}</Relationships>`,
    'b/book.xml': '<workbook><sheets><sheet name="S" q:id="worksheet"/></sheets></workbook>',
    'b/t.xml': `<sst>${strings}</sst>`,
    'b/f.xml': `<styleSheet>${STYLES}</styleSheet>`,
    'data/s.xml': `<worksheet><dimension ref="A1:XFD1048576"/><sheetData>${rows}</sheetData>${trailer}</worksheet>`,
  };
  return zipSync(
    Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml.replace(/<\/?/g, '$&x:'))])),
  );
}
const createNumber = (value) => `<c><v>${value}</v></c>`;
const createRow = (...values) => `<row>${values.map(createNumber).join('')}</row>`;
const readRows = async (...parts) => [
  ...typedRows(await readTable(createWorkbook(...parts), { header: false, footer: 0 })),
];

test.each([
  ['<c t="inlineStr"><is><r><t>a </t></r> <r><rPr><b/></rPr><t>b</t></r></is></c>', 'a b'],
  ['<c t="s"><v>1</v></c>', '東京'],
  ['<c t="str"><f>A1&amp;B1</f><v>a_x000D_\nb_x005F_x000D_</v></c>', 'a\nb_x000D_'],
  ['<c t="str"><v>&#128512;&#x1F600;&amp;lt;</v></c>', '😀😀&lt;'],
  ['<c t="b"><v>0</v></c>', 'false'],
  ['<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', '#DIV/0!'],
  ['<c t="d" s="1"><v>2024-01-15T10:30:00</v></c>', '2024-01-15T10:30:00'],
  ['<c s="1"><v>45322</v></c>', '2024-01-31'],
  ['<c s="1"><v>1</v></c>', '1900-01-01'],
  ['<c s="1"><v>1E+20</v></c>', '100000000000000000000'],
  ['<c s="1"/>', ''],
])('the cell %s', async (cell, expected) => {
  const strings = '<si/><si><t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh></si>';
  expect(await readRows(`<row>${createNumber(7)}${cell}${createNumber(8)}</row>`, { strings })).toEqual([
    ['7', expected, '8'],
  ]);
});

test('a row or cell with no address follows the previous one', async () => {
  const rows = `<row r="3"><c r="B3"><v>1</v></c>${createNumber(2)}</row><row/>${createRow(3, 4, 5)}`;
  const table = await readTable(createWorkbook(rows), { header: false });
  expect([...typedRows(table)].map(String)).toEqual([',1,2', '3,4,5']);
  expect([...table.cells.rowNumbers]).toEqual([3, 5]);
});

test('a distant cell and a huge merged range add no empty cells', async () => {
  const rows = `${createRow(1, 2)}<row><c r="ZZ50000"><v>9</v></c></row>`;
  const trailer = '<mergeCells><mergeCell ref="A1:A1048576"/></mergeCells>';
  expect((await readRows(rows, { trailer })).map(String)).toEqual(['1,2,', '1,,9']);
});

test('a long shared string fills many cells', async () => {
  const text = 'ab'.repeat(10_000);
  const rows = await readRows('<row><c t="s"><v>0</v></c></row>'.repeat(500), { strings: `<si><t>${text}</t></si>` });
  expect(rows.filter(([cell]) => cell === text)).toHaveLength(500);
});

test('malformed XML and a missing shared string are rejected', async () => {
  await expect(readRows('<row><c><v>1</v></row>')).rejects.toThrow(/not a readable xlsx/);
  await expect(readRows('<row><c t="s"><v>4</v></c></row>')).rejects.toThrow(/not a readable xlsx/);
});

test('strings in Text format stay categories if they would merge as numbers', async () => {
  const createCell = (text, style) => `<c t="str" s="${style}"><v>${text}</v></c>`;
  const rows = [
    ['3.1', '1.5'],
    ['3.10', '2'],
    ['3.1', '7'],
  ].map(([version, amount]) => `<row>${createCell(version, 2)}${createCell(version, 0)}${createCell(amount, 2)}</row>`);
  const { columns } = await readTable(createWorkbook(rows.join('')), { header: false, footer: 0 });
  expect(columns.map(({ kind }) => kind)).toEqual(['category', 'number', 'number']);
  expect(columns[0].categories).toEqual(['3.1', '3.10']);
});

test('computeCrc32 equals zlib at every length and alignment', () => {
  const bytes = Uint8Array.from({ length: 70 }, (_, index) => index * 151);
  for (let start = 0; start <= bytes.length; start++)
    expect(computeCrc32(bytes.subarray(start))).toBe(crc32(bytes.subarray(start)));
});

test.each([2, 2000])('a changed cell in a sheet of %i rows fails the CRC-32 check', async (rowCount) => {
  const parts = unzipSync(createWorkbook(createRow(12345, 2).repeat(rowCount)));
  const bytes = Buffer.from(zipSync(parts, { level: 0 }));
  expect((await readTable(bytes, { header: false })).rowCount).toBe(rowCount);
  bytes.write('9', bytes.indexOf('12345'));
  await expect(readTable(bytes)).rejects.toMatchObject({
    code: 'malformed-input',
    message: expect.stringContaining('CRC-32'),
  });
});
