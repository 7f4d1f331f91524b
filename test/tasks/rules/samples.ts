import { readFileSync } from 'node:fs';
import seedrandom from 'seedrandom';
import { readTable } from '../../../src/tables/read-table.ts';

export const readExampleTable = (name) =>
  readTable(readFileSync(new URL(`../../../examples/data/${name}`, import.meta.url)));

/** `createRow` receives a seeded generator and the row index. */
export function generateRows(count, createRow, seed = 'rows') {
  const random = seedrandom(seed);
  return Array.from({ length: count }, (_, row) => createRow(random, row));
}

/** Columns a, b, c and so on, of U(0, 1) to four decimal places. */
export function generateUniformColumns(random, count) {
  return Object.fromEntries([...'abcdefgh'.slice(0, count)].map((name) => [name, Number(random().toFixed(4))]));
}

export const formatRuleLines = (result) =>
  result.rules.map((rule) => `${rule.conditions.join(' AND ')} -> ${rule.prediction}`);

/** Every kind of column, each with missing values, and with names and values that need quoting. */
export function createEdgeCaseRows(count, seed = 'awkward') {
  const cities = ["O'Hare", 'a "b" -- c', '</script>', 'Zürich', 'AND'];
  return generateRows(
    count,
    (random) => {
      const dropRandomly = (value) => (random() < 0.1 ? null : value);
      const size = dropRandomly(Math.round(2000 * random() - 1000) / 10);
      const city = dropRandomly(cities[Math.floor(cities.length * random())]);
      const day = dropRandomly(new Date(Date.UTC(2023, 0, 1 + Math.floor(700 * random()))).toISOString().slice(0, 10));
      const paid = dropRandomly(random() < 0.5 ? 'yes' : 'no');
      let outcome = "it's fine";
      if (size === null) outcome = 'no size';
      else if (city === "O'Hare" || city === '</script>') outcome = "'); DROP TABLE data; --";
      else if (day >= '2024-03-01' && paid === 'yes') outcome = 'late\\';
      else if (size < -40) outcome = '007';
      return { 'size "cm"': size, "city's; name": city, select: day, constructor: paid, outcome };
    },
    seed,
  );
}
