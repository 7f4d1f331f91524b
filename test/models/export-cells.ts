// Arbitraries of { cell, value, isSupported }. Exported code must accept a supported cell if `predict` does.
import * as fc from 'fast-check';

const MISSING_CELLS = ['', ' ', 'NA', 'n/a', 'N.A.', 'NaN', 'NULL', '??', '#DIV/0!', '###', 'Err:502', '<NA>', '\\N'];
const NUMERIC_MISSING_CELLS = [...MISSING_CELLS, 'Na', 'None', '-', '.', '(blank)', '-999', '-999.0', 'unknown'];

/** Adds `fixedCells`, and copies of the valid cells with one character inserted, replaced or deleted. */
function addVariants(validCells, fixedCells, characters) {
  const mutatedCells = fc
    .tuple(validCells, fc.nat(), fc.constantFrom('', ...characters), fc.nat(1))
    .map(([{ cell, value }, position, character, deleteCount]) => {
      const letters = [...cell];
      return { cell: letters.toSpliced(position % (letters.length + 1), deleteCount, character).join(''), value };
    });
  const constantCells = fc.constantFrom(...fixedCells).map((cell) => ({ cell, value: 0 }));
  return fc.oneof({ arbitrary: validCells, weight: 3 }, { arbitrary: mutatedCells, weight: 4 }, constantCells);
}

export function generateNumberCells({ decimal, unit = '' }) {
  const validCells = fc
    .tuple(fc.integer({ min: -3e6, max: 3e6 }), fc.nat(4), fc.boolean(), fc.constantFrom(unit, unit, ''))
    .map(([integer, scale, useGrouping, cellUnit]) => {
      const value = Number(`${integer}e${-scale - (cellUnit === '%' ? 2 : 0)}`);
      const options = { useGrouping, minimumFractionDigits: scale };
      const digits = (Math.abs(integer) / 10 ** scale).toLocaleString(decimal === 'comma' ? 'de' : 'en', options);
      const cell = (integer < 0 ? '-' : '') + (cellUnit === '$' ? `$${digits}` : digits + cellUnit);
      return { cell, value, isSupported: Boolean(decimal) || !useGrouping };
    });
  const fixedCells = [...NUMERIC_MISSING_CELLS, '0', '0x1f', '0b1', 'Infinity', '1e999', '1e', 'e5', '+', '007', '5.'];
  return addVariants(validCells, fixedCells, '0.,-+e %$k\u00a0\t');
}

export function generateDateCells({ dateOrder }) {
  const dates = fc.date({ min: new Date('1890-01-01'), max: new Date('2110-01-01'), noInvalidDate: true });
  const validCells = fc
    .tuple(dates, fc.nat(5), fc.nat(6), fc.constantFrom('/', '-', '.'))
    .map(([date, dayFormat, timeFormat, separator]) => {
      const [year, month, day, hours, minutes, seconds, milliseconds] = date.toISOString().split(/\D/);
      const monthName = date.toLocaleString('en', { month: 'long', timeZone: 'UTC' });
      const fields = dateOrder === 'month-first' ? [month, day, year] : [day, month, year];
      const dayText = [
        [year, month, day].join(separator),
        fields.join(separator),
        fields.map(Number).join(separator),
        `${day}-${monthName.slice(0, 3)}-${year}`,
        `${monthName} ${Number(day)}, ${year}`,
        fields.with(2, year.slice(2)).join(separator),
      ][dayFormat];
      const time = Math.floor(date / 60_000) * 60_000;
      const [timeText, value] = [
        ['', Date.parse(`${year}-${month}-${day}`)],
        [` ${hours}:${minutes}`, time],
        [`T${hours}:${minutes}:${seconds}.${milliseconds}Z`, date.getTime()],
        [`, ${hours % 12 || 12}:${minutes} ${hours < 12 ? 'AM' : 'PM'}`, time],
        [` ${hours}:${minutes}:00+05:30`, time - 330 * 60_000],
        [` ${hours}:${minutes} -0800`, time + 480 * 60_000],
        [` ${hours}:${minutes}:00 UTC`, time],
      ][timeFormat];
      return { cell: dayText + timeText, value, isSupported: Boolean(dateOrder) || ![1, 2, 5].includes(dayFormat) };
    });
  const fixedCells = [
    ...NUMERIC_MISSING_CELLS,
    '2023-02-29',
    '1900-02-29',
    '2024-04-31',
    '45000',
    '45000.25',
    '20240131',
    'now',
    '1.2.10',
  ];
  return addVariants(validCells, fixedCells, '0139-/.:, TZa+');
}

export function generateCategoryCells({ categories }) {
  const variantFunctions = [
    (text) => text,
    (text) => text.toUpperCase(),
    (text) => text.toLowerCase(),
    (text) => text.normalize('NFD'),
    (text) => ` ${text.replace(' ', '    \u00a0')}\t`,
    (text) => `${text.replace("'", '’').replace('-', '–')}.`,
    (text) => text.replace('.', ','),
  ];
  const otherCells = ['TRUE', 'f', 'y', '1', '0.00', '3.0', '3.100', '100', 'Genève', '北', 'izmir', 'TBD', '-999'];
  const validCells = fc
    .tuple(fc.constantFrom(...categories, ...categories, ...otherCells), fc.constantFrom(...variantFunctions))
    .map(([text, toVariant]) => ({ cell: toVariant(text), isSupported: true }));
  return addVariants(
    validCells,
    [...MISSING_CELLS, 'Na', 'Nan', '.', '-', 'ＮＡ', '？', 'ａ'],
    '0a.,; \r\u200b\u3000\u00ad',
  );
}
